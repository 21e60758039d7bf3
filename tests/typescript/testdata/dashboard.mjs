// Uses the gateway, from Node or from a page. Each function returns what it saw.
import { ResetError } from "./gen/geometry/v2/protocol.js";
import { MotorClient, ReadLogError, RhoCallError, SetSpeedError, Telemetry, UpdateError } from "./gen/motor/v1/protocol.js";

const client = (origin) => new MotorClient(`${origin}/motor`);
const next = async (origin) => (await fetch(`${origin}/next`)).text();
const failure = (call, type) => call.catch((error) => [error instanceof RhoCallError, type.is(error), error.status, error.detail]);
const pattern = (length) => Uint8Array.from({ length }, (_, i) => i % 251);

export async function calls(origin) {
  return [await client(origin).setSpeed({ rpm: 3000 }), await client(origin).echo({ big: 2n ** 64n - 1n, small: -(2n ** 63n) })];
}

export function failures(origin) {
  const motor = client(origin);
  return Promise.all([
    failure(motor.setSpeed({ rpm: 2999 }), SetSpeedError),
    failure(motor.setSpeed({ rpm: 2998 }), SetSpeedError),
    failure(motor.reset(), ResetError),
    failure(new MotorClient(`${origin}/nowhere`).reset(), ResetError),
  ]);
}

export async function abort(origin) {
  const stop = new AbortController();
  const call = client(origin).hang({}, { signal: stop.signal }).catch((error) => error.name);
  const first = await next(origin);
  stop.abort();
  return [first, await call, await next(origin)];
}

export async function events(origin) {
  const samples = [];
  for await (const sample of client(origin).telemetry()) if (samples.push(sample) === 1000) break;
  return [samples, await next(origin)];
}

export async function abortWhileIdle(origin) {
  const stop = new AbortController();
  const streams = [client(origin).telemetry({ signal: stop.signal }), client(origin).telemetry({ signal: stop.signal })];
  for (let i = 0; i < 1000; i++) await Promise.all(streams.map((stream) => stream.next()));
  const ends = Promise.all(streams.map((stream) => stream.next().catch((error) => error)));
  stop.abort("enough");
  return [...(await ends), await next(origin), await next(origin)];
}

export async function eventSource(origin) {
  const source = new EventSource(`${origin}/motor/Telemetry`);
  const { data } = await new Promise((resolve) => (source.onmessage = resolve));
  source.close();
  return [Telemetry.parse(data), await next(origin)];
}

export async function uploads(origin) {
  // In base64, these need both of the digits that a URL changes.
  const [motor, request, image] = [client(origin), { tag: [251, 255, 248] }, pattern(3_000_000)];
  const bodies = [image, image.buffer, new Blob([image]), new Uint8Array()];
  return [...(await Promise.all(bodies.map((body) => motor.update(request, body)))), await failure(motor.update({ tag: [0, 0, 0] }, image), UpdateError)];
}

export function streamedUpload(origin) {
  return client(origin).update({ tag: [251, 255, 248] }, new Blob([pattern(3_000_000)]).stream());
}

export async function downloads(origin) {
  let size = 0;
  let right = true;
  const check = (piece) => piece.forEach((byte) => (right = size++ % 251 === byte && right));
  const response = await client(origin).readLog({ size: 3_000_000 }, check);
  return [size, right, response, await failure(client(origin).readLog({ size: 100_000, fail: true }, () => {}), ReadLogError)];
}
