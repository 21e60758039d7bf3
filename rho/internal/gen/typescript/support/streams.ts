import {
  RhoCallError, rhoCheckType, rhoFetch, rhoHangUp, rhoPieces, rhoRefusal, rhoResponse, rhoRouteOf, rhoStatusLine, rhoValidRequest, rhoWireType,
  type RhoCallOptions, type RhoGateway, type RhoRoute, type RhoRPC,
} from "./calls.js";
import type { RhoBytes, RhoMessage } from "./codec.js";
import { RhoError, rhoExpected } from "./errors.js";
import { rhoGetU32, rhoGetU64 } from "./numbers.js";

/** What a stream of events may be given. */
export interface RhoEventOptions extends RhoCallOptions {
  /** Is told how many samples the gateway dropped at this point, as the consumer had fallen behind. */
  readonly onMissed?: ((count: number) => void) | undefined;
  /** Is told of a sample that could not be read. Without it, such a sample ends the stream with that error. */
  readonly onSkipped?: ((error: RhoError | RhoCallError) => void) | undefined;
}

/** The bytes of an upload. A browser can send a stream only over HTTP/2 or later. */
export type RhoUpload = Blob | Uint8Array | ArrayBuffer | ReadableStream<Uint8Array>;

/** Takes each piece of a download, and may keep it. The next waits for any promise that it returns. */
export type RhoDownload = (piece: RhoBytes) => unknown;

const rhoStreamType = "application/vnd.rho.stream";

// The kinds of record in a stream.
const rhoKinds = { data: 1, missed: 2, response: 3, failure: 4, skipped: 5 } as const;

export async function* rhoEvents<T>(
  gateway: RhoGateway,
  event: { readonly name: string; readonly message: RhoMessage<T> },
  options: RhoEventOptions = {},
): AsyncGenerator<T, void> {
  const init = { method: "GET", cache: "no-store" as const, headers: { Accept: rhoStreamType } };
  const answer = await rhoFetch(gateway, event, "", init, options);
  const skip = (error: RhoError | RhoCallError): void => {
    if (!options.onSkipped) throw error;
    options.onSkipped(error);
  };
  for await (const { kind, bytes } of rhoRecords(event, answer, options)) {
    if (kind === rhoKinds.missed && bytes.length >= 8) options.onMissed?.(Number(rhoGetU64(bytes, 0)));
    if (kind === rhoKinds.skipped) skip(rhoRefusal(event, bytes));
    if (kind === rhoKinds.response) return;
    if (kind !== rhoKinds.data) continue;
    let sample: T;
    try {
      sample = event.message.decode(bytes);
    } catch (error) {
      skip(error as RhoError);
      continue;
    }
    yield sample;
  }
}

export async function rhoUpload<Asked, Answered, Failed>(
  gateway: RhoGateway,
  rpc: RhoRPC<Asked, Answered, Failed>,
  request: unknown,
  body: RhoUpload,
  options: RhoCallOptions = {},
): Promise<Answered> {
  const wire = rpc.request.encode(rhoValidRequest(rpc.request, request));
  const digits = btoa(Array.from(wire, (byte) => String.fromCharCode(byte)).join(""));
  const query = `?wire=${digits.replace(/\+/g, "-").replace(/\//g, "_").replace(/=/g, "")}`;
  // fetch would turn anything else into text, and send that.
  const kind = ArrayBuffer.isView(body) ? "ArrayBuffer" : /^\[object (Blob|File|ArrayBuffer|ReadableStream)]$/.exec(Object.prototype.toString.call(body))?.[1];
  if (!kind) throw new RhoError("value", rhoRouteOf(rpc.name), rhoExpected("a Blob, bytes or a ReadableStream to upload", body));
  // To be ready for a redirect, Node would keep a copy of all that a stream gave.
  const streaming = kind === "ReadableStream" ? { duplex: "half" as const, redirect: "error" as const } : {};
  const init = { method: "POST", body: body as Blob, headers: { "Content-Type": rhoWireType, Accept: rhoWireType }, ...streaming };
  return rhoResponse(rpc, await rhoFetch(gateway, rpc, query, init, options), options);
}

export async function rhoDownload<Asked, Answered, Failed>(
  gateway: RhoGateway,
  rpc: RhoRPC<Asked, Answered, Failed>,
  request: unknown,
  write: RhoDownload,
  options: RhoCallOptions = {},
): Promise<Answered> {
  const body = rpc.request.encode(rhoValidRequest(rpc.request, request));
  const answer = await rhoFetch(gateway, rpc, "", { method: "POST", body, headers: { "Content-Type": rhoWireType, Accept: rhoStreamType } }, options);
  // A 301, 302 or 303 drops the body, and a gateway would then serve the default request. A page cannot tell those from a 307.
  if (answer.redirected) {
    await rhoHangUp(answer.body);
    throw new RhoCallError(rpc.name, answer.status, `${rhoStatusLine(answer)} may not answer the request; give the client the service's final URL`);
  }
  let last = new Uint8Array();
  for await (const { kind, bytes } of rhoRecords(rpc, answer, options)) {
    if (kind === rhoKinds.data) await write(bytes);
    last = bytes;
  }
  return rpc.response.decode(last);
}

// Yields each record up to the response, which is the last. A failure is thrown, and so is an end with neither.
async function* rhoRecords<Failed>(route: RhoRoute<Failed>, answer: Response, options: RhoCallOptions): AsyncGenerator<{ kind: number; bytes: RhoBytes }, void> {
  await rhoCheckType(route.name, answer, rhoStreamType);
  const header = new Uint8Array(5);
  let part = header;
  let filled = 0;
  for await (const piece of rhoPieces(route.name, answer, options)) {
    for (let at = 0; at < piece.length || filled === part.length; ) {
      const next = piece.subarray(at, at + part.length - filled);
      part.set(next, filled);
      at += next.length;
      filled += next.length;
      if (filled < part.length) break;
      filled = 0;
      if (part === header) {
        const length = rhoGetU32(header, 1);
        if (length > 1 << 20) throw new RhoCallError(route.name, 0, `a record has ${length} bytes, which is more than 1 MiB`);
        part = new Uint8Array(length);
        continue;
      }
      const kind = header[0]!;
      if (options.signal?.aborted) throw options.signal.reason;
      if (kind === rhoKinds.failure) throw rhoRefusal(route, part);
      yield { kind, bytes: part };
      if (kind === rhoKinds.response) return;
      part = header;
    }
  }
  throw new RhoCallError(route.name, 0, "the stream was cut");
}
