import assert from "node:assert/strict";
import test from "node:test";
import { runInNewContext } from "node:vm";
import * as geometry from "./gen/geometry/v2/protocol.js";
import { Command, enumName, Epoch, Faults, flagNames, GAIN, Mode, Numbers, Path, RhoError, Spare, Status } from "./gen/motor/v1/protocol.js";

const hex = (bytes) => Buffer.from(bytes).toString("hex");
const bytesOf = (digits) => Buffer.from(digits.replaceAll(" ", ""), "hex");

function refuses(step, code, path, message = /./) {
  assert.throws(step, (error) => {
    assert.ok(error instanceof RhoError && error instanceof geometry.RhoError && error instanceof Error, error);
    assert.deepEqual([error.code, error.path], [code, path]);
    assert.ok(error.message.startsWith(`${path}: `), error.message);
    assert.match(error.message, message);
    return true;
  });
}

test("the ends of each type are exact", () => {
  const value = { on: true, a: 255, b: -128, c: 65535, d: -32768, e: 2 ** 32 - 1, f: -(2 ** 31), g: 2n ** 64n - 1n, h: -(2n ** 63n), i: -0, j: -Infinity };
  const wire = bytesOf("01 01 ff 80 ffff 0080 ffffffff 00000080 ffffffffffffffff 0000000000000080 00000080 000000000000f0ff");
  assert.equal(hex(Numbers.encode(value)), hex(wire));
  assert.deepEqual(Numbers.decode(wire), value);
  assert.deepEqual(structuredClone(Numbers.decode(wire)), value);
  assert.match(Numbers.stringify(value), /"g":"18446744073709551615","h":"-9223372036854775808","i":-0,"j":"-Infinity"}$/);
});

test("a number that does not fit is refused", () => {
  const wrong = {
    on: [1, 0, "true"], a: [256, -1, 0.5, 1n], b: [128, -129], c: [65536, -1], d: [32768, -32769], e: [2 ** 32, -1, NaN, Infinity],
    f: [2 ** 31, -(2 ** 31) - 1], g: [2n ** 64n, -1n, 1], h: [2n ** 63n, -(2n ** 63n) - 1n, 1], i: [3.5e38, -1e300, 1n], j: [1n],
  };
  for (const [field, values] of Object.entries(wrong)) {
    for (const value of [...values, undefined, null, "1", [1], {}, Symbol()]) {
      for (const step of [Numbers.encode, Numbers.toJSON, Numbers.validate]) {
        refuses(() => step({ ...Numbers.create(), [field]: value }), "value", `Numbers.${field}`);
      }
    }
  }
  refuses(() => Numbers.encode(Numbers.create({ a: 300 })), "value", "Numbers.a", /expected an integer from 0 to 255, found 300$/);
  refuses(() => Status.encode(Status.create({ faults: Faults.DRY | Faults.LAST })), "value", "Status.faults");
  refuses(() => Status.encode(Status.create({ inletKpa: 1e6 })), "value", "Status.inletKpa");
});

test("an error has the whole path, through other files too", () => {
  const point = { x: 0, y: 0 };
  for (const [fields, code, path] of [
    [{ name: "123456789" }, "text", "name"],
    [{ name: "1234567é" }, "text", "name"],
    [{ name: "a\0" }, "text", "name"],
    [{ name: "\ud83d" }, "text", "name"],
    [{ name: 7 }, "value", "name"],
    [{ points: Array(5).fill(point) }, "count", "points"],
    [{ points: "ab" }, "value", "points"],
    [{ points: [point, { x: 0, y: "1" }] }, "value", "points[1].y"],
    [{ points: Array(1) }, "value", "points[0]"],
    [{ grid: [[0, 0]] }, "count", "grid"],
    [{ grid: [[0], [0, 0]] }, "count", "grid[0]"],
    [{ grid: [[0, 0], null] }, "value", "grid[1]"],
    [{ grid: [[128, 0], [0, 0]] }, "value", "grid[0][0]"],
    [{ next: { kind: "stop" } }, "tag", "next"],
    [{ next: { rpm: 1 } }, "value", "next"],
    [{ next: { kind: "goal", value: { x: 0 } } }, "value", "next.goal.y"],
    [{ extra: { kind: "unknown", tag: 1, bytes: [] } }, "tag", "extra"],
    [{ extra: { kind: "unknown", tag: 2 ** 32, bytes: [] } }, "value", "extra"],
    [{ extra: { kind: "unknown", tag: 7, bytes: [1, 2, 3, 4] } }, "count", "extra"],
    [{ extra: { kind: "unknown", tag: 7, bytes: [1, 256] } }, "value", "extra.bytes[1]"],
  ]) {
    refuses(() => Path.encode(Path.create(fields)), code, `Path.${path}`);
  }
  refuses(() => Path.encode(null), "value", "Path");
  refuses(() => Command.encode(undefined), "value", "Command");
  refuses(() => Path.validate(Path.create({ next: { kind: "rpm", value: 3000.1 } })), "range", "Path.next.rpm", /3000.1 is outside the range -3000 to 3000$/);
});

test("bad bytes are refused, with the field", () => {
  const good = Path.encode(Path.create({ points: [{ x: 1, y: 2 }, { x: 3, y: 4 }] }));
  for (const [at, code, path] of [[0, "version", "Path"], [9, "count", "Path.points"], [20, "version", "Path.points[1]"], [51, "tag", "Path.next"]]) {
    refuses(() => Path.decode(good.with(at, 9)), code, path);
  }
  refuses(() => Path.decode(good.subarray(0, 50)), "short", "Path.grid", /expected 72 bytes, found 50$/);
  refuses(() => Path.decode(Uint8Array.of(2)), "short", "Path.name", /version byte is 2, not 1$/);
  refuses(() => Path.decode(new Uint8Array()), "short", "Path");
  refuses(() => Command.decode(new Uint8Array(4)), "short", "Command");
  refuses(() => Status.decode(bytesOf("01 00000000 00000000 02 0000")), "tag", "Status.inletKpa");
  refuses(() => Status.decode(bytesOf("01 00000000 00000000 00 0000 07 01")), "short", "Status.hours");
  for (const input of [[...good], "text", undefined, 72]) refuses(() => Path.decode(input), "value", "Path");
});

test("bytes may be a part of a buffer, a whole one, or of another realm", () => {
  const wire = [2, 0, 0, 0xc0, 0x3f, 0, 0, 0, 0xc0];
  const padded = Uint8Array.of(9, ...wire, 9);
  for (const input of [padded.subarray(1), new DataView(padded.buffer, 1), Uint8Array.from(wire).buffer,
    runInNewContext(`Uint8Array.of(${wire})`), runInNewContext(`Uint8Array.of(${wire}).buffer`)]) {
    assert.deepEqual(geometry.Point.decode(input), { x: 1.5, y: -2 });
  }
  assert.equal(geometry.Point.encode({ x: 0, y: 0 }).buffer.byteLength, 9);
  assert.equal(hex(Spare.encode(Spare.create({ neverUsed: Uint8Array.of(1, 2, 3) }))).slice(0, 8), "01010203");
});

test("text keeps a byte order mark, and bytes that are not UTF-8", () => {
  for (const [digits, name, json] of [
    ["efbbbf61", "\ufeffa", "\ufeffa"],
    ["61626364656667c3", "abcdefg\udcc3", "abcdefg\ufffd"],
    ["c080eda080", "\udcc0\udc80\udced\udca0\udc80", "\ufffd".repeat(5)],
    ["f4908080f09f9a80", "\udcf4\udc90\udc80\udc80🚀", "\ufffd".repeat(4) + "🚀"],
    ["e08080f09f9280", "\udce0\udc80\udc80💀", "\ufffd".repeat(3) + "💀"],
  ]) {
    const wire = Path.encode(Path.create());
    wire.set(bytesOf(digits), 1);
    const path = Path.decode(wire);
    assert.deepEqual([path.name, Path.toJSON(path).name, Path.encode(path)], [name, json, wire]);
  }
});

test("defaults are new each time, and fill what an older writer lacks", () => {
  const [first, second] = [Path.create(), Path.create({ name: undefined })];
  first.grid[0][0] = 1;
  assert.deepEqual([first.grid, second.grid, second.name, second.frame], [[[1, 0], [0, 0]], [[0, 0], [0, 0]], "", geometry.Frame.WORLD]);
  assert.deepEqual(Status.decode(bytesOf("01 07000000 03000000 01 feff")), { mode: 7, faults: 3, inletKpa: -2, limit: 80, hours: null });
  assert.deepEqual([Status.ID, Path.ID, Status.WIRE_SIZE, Status.MIN_WIRE_SIZE], [0x210, undefined, 18, 12]);
});

test("an f32 is the nearest, and is shown with the fewest digits", () => {
  const read = geometry.Point.decode(geometry.Point.encode({ x: 0.1, y: NaN }));
  assert.deepEqual([read.x, geometry.Point.toJSON(read)], [GAIN, { x: 0.1, y: "NaN" }]);
  assert.equal(hex(geometry.Point.encode(geometry.Point.decode(bytesOf("02 ffffffff 0100807f")))), "020000c07f0000c07f");
  // By way of an f64, these digits would give the next f32.
  const midway = geometry.Point.decode(bytesOf("02 fd43ae15 fe43ae15"));
  assert.deepEqual(geometry.Point.toJSON(midway), { x: 7.038531e-26, y: 7.0385313e-26 });
  assert.deepEqual(geometry.Point.fromJSON(geometry.Point.toJSON(midway)), midway);
});

test("JSON never rounds a 64-bit integer", () => {
  const text = Numbers.stringify(Numbers.create()).replace('"g":"0"', '"g":18446744073709551615');
  assert.equal(Numbers.parse(text).g, 2n ** 64n - 1n);
  refuses(() => Numbers.fromJSON(JSON.parse(text)), "json", "Numbers.g", /JSON.parse may have rounded it/);
  refuses(() => Status.fromJSON({ mode: 0 }), "json", "Status.faults", /the key "faults" is missing/);
  refuses(() => Status.fromJSON({ faults: 0, inletKpa: 1 }), "json", "Status", /unknown key "inletKpa"; the keys are mode, faults, inlet_kpa/);
  refuses(() => Status.parse('{"faults": 0, "faults": 0}'), "json", "Status.faults", /twice/);
  refuses(() => Status.parse("{faults: 0}"), "json", "Status", /bad JSON/);
});

test("values and flags have names", () => {
  assert.deepEqual([enumName(Mode, 16), enumName(Mode, 7), enumName(Epoch, -1n)], ["RUN", undefined, "BEFORE"]);
  assert.deepEqual(flagNames(Faults, 0x80000005), ["DRY", "LAST"]);
});
