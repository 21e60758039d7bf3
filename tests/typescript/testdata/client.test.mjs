// What a real gateway never sends: a proxy's pages, and streams that are cut or split anywhere.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import test from "node:test";
import { answering, follow, inPieces, record, sample, STREAM } from "./canned.mjs";
import { ResetError } from "./gen/geometry/v2/protocol.js";
import { MotorClient, RhoCallError, RhoError, SetSpeedError } from "./gen/motor/v1/protocol.js";

const WIRE = { "Content-Type": "application/octet-stream" };
const RESPONSE = Uint8Array.of(1, 7, 0, 250, 0);

test("a call sends wire bytes, with defaults and headers", async () => {
  let sent;
  const fetch = async (url, { method, headers, body }) => {
    sent = [url, method, Object.fromEntries(headers), [...body]];
    return new Response(RESPONSE, { headers: WIRE });
  };
  const motor = new MotorClient("/motor/", { fetch, headers: { A: "1", B: "1", "content-type": "text/plain" } });
  assert.deepEqual(await motor.setSpeed({ rpm: -2 }, { headers: { b: "2" } }), { previousRpm: 7, rampMs: 250 });
  const headers = { a: "1", b: "2", "content-type": "application/octet-stream", "rho-wire-detail": "1" };
  assert.deepEqual(sent, ["/motor/SetSpeed", "POST", headers, [1, 0xfe, 0xff, 250, 0]]);
});

test("a bad request is never sent", async () => {
  const motor = new MotorClient("/motor", { fetch: () => assert.fail("it was sent") });
  for (const [request, code] of [[{ rpm: 3001 }, "range"], [{ rpm: 1e5 }, "value"], [{ rampMs: 1 }, "value"], [undefined, "value"]]) {
    await assert.rejects(motor.setSpeed(request), { name: "RhoError", code, path: "SetSpeedRequest.rpm" });
  }
  await assert.rejects(motor.setSpeed({ rpm: 1, ramp_ms: 1 }), { name: "RhoError", code: "value", message: /no field "ramp_ms"/ });
  for (const body of [undefined, "text", [1, 2]]) {
    await assert.rejects(motor.update({ tag: [1, 2, 3] }, body), { name: "RhoError", code: "value", path: "Update" });
  }
});

test("only a response is decoded", async () => {
  for (const [body, init, message] of [
    [RESPONSE, { headers: { "Content-Type": "text/html" } }, /"text\/html".*login page/],
    [RESPONSE, { status: 202, headers: WIRE }, /HTTP 202/],
    [Uint8Array.of(...RESPONSE, 0), {}, /no content type, and 6 bytes where the response has 5/],
    ["<h1>Bad gateway</h1>", { status: 502 }, /^SetSpeed: HTTP 502$/],
    ['{"detail": {"limit": 1, "serial": 2}}', { status: 404 }, /^SetSpeed: HTTP 404$/],
    ['{"error": "the link is down"}', { status: 502 }, /^SetSpeed: HTTP 502: the link is down$/],
    ['{"error": "\\u001b[2J"}', { status: 500 }, /HTTP 500: \ufffd\[2J$/],
    ["null", { status: 500 }, /HTTP 500/],
  ]) {
    const error = await answering(body, init).setSpeed({ rpm: 1 }).catch((error) => error);
    assert.ok(error instanceof RhoCallError && !(error instanceof RhoError) && !SetSpeedError.is(error), error);
    assert.match(error.message, message);
    assert.equal(error.status, init.status ?? 200);
  }
  assert.equal((await answering(RESPONSE).setSpeed({ rpm: 1 })).previousRpm, 7);
  await assert.rejects(answering(RESPONSE.subarray(0, 4), { headers: WIRE }).setSpeed({ rpm: 1 }), { name: "RhoError", code: "short" });
});

test("an rpc's error is exact without its wire bytes too, and is no other rpc's", async () => {
  const motor = answering('{"error": "no", "detail": {"limit": 1, "serial": 18446744073709551615}}', { status: 422 });
  const error = await motor.setSpeed({ rpm: 1 }).catch((error) => error);
  assert.deepEqual([SetSpeedError.is(error), ResetError.is(error), error.detail], [true, false, { limit: 1, serial: 2n ** 64n - 1n }]);
});

test("an endless body is not read for ever", async () => {
  const endless = new ReadableStream({ pull: (out) => out.enqueue(new Uint8Array(4096)) });
  await assert.rejects(answering(endless, { status: 500 }).hang(), { status: 500 });
});

test("a server that hangs up gives the status 0, and the cause", async (t) => {
  const server = createServer((request) => request.socket.destroy()).listen(0, "127.0.0.1");
  t.after(() => server.close());
  await once(server, "listening");
  const error = await new MotorClient(new URL(`http://127.0.0.1:${server.address().port}`)).hang().catch((error) => error);
  assert.deepEqual([error.name, error.status, error.cause.name], ["RhoCallError", 0, "TypeError"]);
});

test("a download that a redirect has parted from its request is refused", async (t) => {
  const server = createServer((request, answer) => {
    if (request.url === "/old/ReadLog") answer.writeHead(302, { Location: "/new/ReadLog" }).end();
    else answer.writeHead(200, STREAM).end(Buffer.concat([record(1, [1]), record(3, [1, 0, 0, 0, 0])]));
  }).listen(0, "127.0.0.1");
  t.after(() => server.close().closeAllConnections());
  await once(server, "listening");
  const motor = new MotorClient(`http://127.0.0.1:${server.address().port}/old`);
  await assert.rejects(motor.readLog({ size: 1 }, () => assert.fail("it was written")), /after a redirect to ".*\/new\/ReadLog".*final URL/);
});

test("records may be split anywhere", async () => {
  const records = [record(0), sample(1), record(2, [3, 0, 0, 0, 0, 0, 0, 0]), record(99, [1]), record(5, '{"error": "bad", "status": 502}'),
    record(1, [9]), sample(2), record(4, '{"error": "gone", "status": 504}')];
  const options = (seen) => ({ onMissed: (count) => seen.push(`missed ${count}`), onSkipped: (error) => seen.push(`skipped ${error.name}`) });
  for (let size = 1; size < 140; size++) {
    assert.deepEqual(await follow(records, options, size), [1, "missed 3", "skipped RhoCallError", "skipped RhoError", 2, "RhoCallError 504 Telemetry: HTTP 504: gone"]);
  }
});

test("a stream that is cut anywhere is an error", async () => {
  const whole = Buffer.concat([sample(1), record(3)]);
  assert.deepEqual(await follow([whole]), [1]);
  for (let size = 0; size < whole.length; size++) {
    assert.deepEqual(await follow([whole.subarray(0, size)]), [...(size >= 16 ? [1] : []), "RhoCallError 0 Telemetry: the stream was cut"]);
  }
  assert.match((await follow([Buffer.of(1, 1, 0, 16, 0)]))[0], /1048577 bytes, which is more than 1 MiB/);
  assert.match((await follow([record(1, [9]), sample(1)])).join(), /^RhoError short [^,]*,[^,]*,[^,]*$/);
  await assert.rejects(answering(record(1, [1, 2]), { headers: STREAM }).readLog({ size: 2 }, () => {}), /the stream was cut/);
  await assert.rejects(answering("data: {}", { headers: { "Content-Type": "text/event-stream" } }).telemetry().next(), /text\/event-stream/);
});

test("leaving a loop hangs up, and a signal ends one with samples in hand", async () => {
  let cancelled = false;
  const samples = Buffer.concat(Array(9).fill(sample(1)));
  for await (const first of answering(inPieces(samples, 32, () => (cancelled = true)), { headers: STREAM }).telemetry()) if (first) break;
  assert.ok(cancelled);
  const stop = new AbortController();
  const stream = answering(samples, { headers: STREAM }).telemetry({ signal: stop.signal });
  await stream.next();
  stop.abort(new Error("enough"));
  await assert.rejects(stream.next(), /enough/);
});

test("a download waits for its writer, and ends with what that throws", async () => {
  const download = (write) => answering(Buffer.concat([record(1, [1]), record(0), record(1, [2]), record(3, [1, 9, 0, 0, 0])]), { headers: STREAM }).readLog({ size: 2 }, write);
  const steps = [];
  const response = await download(async (piece) => {
    steps.push(...piece);
    await new Promise(setImmediate);
    steps.push("written");
  });
  assert.deepEqual([steps, response], [[1, "written", 2, "written"], { crc: 9 }]);
  await assert.rejects(download(() => Promise.reject(new Error("the disk is full"))), /^Error: the disk is full$/);
});
