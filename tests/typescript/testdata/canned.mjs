// A client whose gateway gives one answer to everything.
import { MotorClient } from "./gen/motor/v1/protocol.js";

export const STREAM = { "Content-Type": "application/vnd.rho.stream" };

export const answering = (body, init) => new MotorClient("/motor", { fetch: async () => new Response(body, init) });

export function record(kind, bytes = []) {
  const body = Buffer.from(bytes);
  const header = Buffer.of(kind, 0, 0, 0, 0);
  header.writeUInt32LE(body.length, 1);
  return Buffer.concat([header, body]);
}

export const sample = (rpm) => record(1, [1, ...Array(8).fill(255), rpm, 0]);

export function inPieces(bytes, size, cancel) {
  let at = 0;
  return new ReadableStream({ pull: (out) => (at < bytes.length ? out.enqueue(bytes.subarray(at, (at += size))) : out.close()), cancel });
}

export async function follow(records, options, size = 1e6) {
  const seen = [];
  try {
    const motor = answering(inPieces(Buffer.concat(records), size), { headers: STREAM });
    for await (const { rpm } of motor.telemetry(options?.(seen))) seen.push(rpm);
  } catch (error) {
    seen.push(`${error.name} ${error.status ?? error.code} ${error.message}`);
  }
  return seen;
}
