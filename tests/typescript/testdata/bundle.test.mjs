import assert from "node:assert/strict";
import test from "node:test";
import { build } from "esbuild";

// Each of these is text that only one message, or the code of clients, has.
const MARKS = { Status: "inlet_kpa", Spare: "never_used", Path: '"grid"', Point: '"Point"', Telemetry: "uptime_us", Reset: "ResetRequest", client: "Rho-Wire-Detail" };

// A project bundles the source, or what tsc made of it.
for (const file of ["protocol.ts", "protocol.js"]) {
  async function bundle(name, use) {
    const contents = `import { ${name} } from "./gen/motor/v1/${file}"; export default ${use};`;
    const { outputFiles } = await build({ stdin: { contents, resolveDir: "." }, bundle: true, minify: true, format: "esm", target: "es2020", write: false });
    const { text } = outputFiles[0];
    const { default: result } = await import(`data:text/javascript,${encodeURIComponent(text)}`);
    return { result, size: text.length, kept: Object.keys(MARKS).filter((mark) => text.includes(MARKS[mark])) };
  }

  test(`${file} leaves only what is used`, async (t) => {
    const constant = await bundle("Mode", "Mode.RUN");
    assert.deepEqual([constant.result, constant.kept], [16, []]);
    const status = await bundle("Status", "Status.encode(Status.create()).length");
    assert.deepEqual([status.result, status.kept], [18, ["Status"]]);
    const path = await bundle("Path", "Path.encode(Path.create()).length");
    assert.deepEqual([path.result, path.kept], [72, ["Path", "Point"]]);
    const client = await bundle("MotorClient", 'typeof new MotorClient("/motor").telemetry');
    assert.deepEqual([client.result, client.kept], ["function", ["Telemetry", "Reset", "client"]]);
    await t.test(`bytes: an enum ${constant.size}, a message ${status.size}, a client ${client.size}`, () => {
      assert.ok(constant.size < 100 && status.size < 14000);
    });
  });
}
