import { rhoMessage, type RhoBytes, type RhoMessage } from "./codec.js";
import { rhoDescribe, RhoError, rhoPrintable } from "./errors.js";
import { rhoFromBase64 } from "./json_read.js";
import { RhoDigits, rhoParseJSON } from "./json_text.js";
import type { RhoMessageShape, RhoWire } from "./layout.js";

/** A call that got no response: the gateway or the node refused it, or could not be reached. */
export class RhoCallError extends Error {
  override readonly name = "RhoCallError";
  /** The full name of the rpc or event, as in `motor.v1.SetSpeed`. */
  readonly rpc: string;
  /** The HTTP status, or 0 if there was no answer or it broke off. */
  readonly status: number;
  /** The fields of the rpc's error block, if that is the cause. */
  readonly detail: unknown;

  constructor(rpc: string, status: number, reason: string, detail?: unknown) {
    super(`${rhoRouteOf(rpc)}: ${reason}`);
    this.rpc = rpc;
    this.status = status;
    this.detail = detail;
  }

  /** Each generated file has this class, and `instanceof` takes the errors of all. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    return value instanceof Error && value.name === "RhoCallError";
  }
}

/** The message of an rpc's error block. */
export interface RhoFailure<T> extends RhoMessage<T> {
  /** Reports whether a call threw this error, whose fields are then under `detail`. */
  readonly is: (error: unknown) => error is RhoCallError & { readonly detail: T };
}

export function rhoFailure<T extends object>(rpc: string, layout: RhoMessageShape<T> & RhoWire<T>): RhoFailure<T> {
  return {
    ...rhoMessage(layout),
    is: (error): error is RhoCallError & { readonly detail: T } => error instanceof RhoCallError && error.rpc === rpc && error.detail !== undefined,
  };
}

/** A request, in which the fields `Keys` may be left out. */
export type RhoRequest<T, Keys extends keyof T> = Omit<T, Keys> & { [Key in Keys]?: T[Key] | undefined };

/** What a client adds to each of its calls. */
export interface RhoClientOptions {
  /** Takes the place of the global `fetch`, as to add credentials or in a test. */
  readonly fetch?: ((url: string, init: RequestInit) => Promise<Response>) | undefined;
  readonly headers?: Readonly<Record<string, string>> | undefined;
}

/** What one call may be given. */
export interface RhoCallOptions {
  /** Ends the call, which then throws the signal's reason. `AbortSignal.timeout` makes a deadline. */
  readonly signal?: AbortSignal | undefined;
  readonly headers?: Readonly<Record<string, string>> | undefined;
}

export interface RhoGateway extends RhoClientOptions {
  readonly baseURL: string;
}

// An rpc or an event.
export interface RhoRoute<Failed> {
  readonly name: string;
  readonly error?: RhoMessage<Failed>;
}

export interface RhoRPC<Asked, Answered, Failed> extends RhoRoute<Failed> {
  readonly request: RhoMessage<Asked>;
  readonly response: RhoMessage<Answered>;
}

export const rhoWireType = "application/octet-stream";

export async function rhoCall<Asked, Answered, Failed>(
  gateway: RhoGateway,
  rpc: RhoRPC<Asked, Answered, Failed>,
  request: unknown,
  options: RhoCallOptions = {},
): Promise<Answered> {
  const body = rpc.request.encode(rhoValidRequest(rpc.request, request));
  const answer = await rhoFetch(gateway, rpc, "", { method: "POST", body, headers: { "Content-Type": rhoWireType } }, options);
  return rhoResponse(rpc, answer, options);
}

// Gives the fields that may be left out their defaults, and validates the result.
export function rhoValidRequest<T>(codec: RhoMessage<T>, request: unknown): T {
  const value = codec.create(request ?? {});
  for (const { name, optional } of codec.layout.fields) {
    if (!optional && (request as Record<string, unknown> | undefined)?.[name] === undefined) {
      throw new RhoError("value", `${codec.layout.name}.${name}`, "the field is missing, and has no default");
    }
  }
  // A misspelt field would otherwise take its default.
  const stray = Object.keys(request ?? {}).find((key) => !Object.prototype.hasOwnProperty.call(value, key));
  if (stray !== undefined) throw new RhoError("value", codec.layout.name, `there is no field ${rhoDescribe(stray)}`);
  codec.validate(value);
  return value;
}

export function rhoRouteOf(fullName: string): string {
  return fullName.slice(fullName.lastIndexOf(".") + 1);
}

// Returns an answer whose status is below 400.
export async function rhoFetch<Failed>(
  gateway: RhoGateway,
  rpc: RhoRoute<Failed>,
  query: string,
  init: RequestInit & { headers: Record<string, string> },
  options: RhoCallOptions,
): Promise<Response> {
  const headers = new Headers(rpc.error ? { "Rho-Wire-Detail": "1" } : {});
  for (const given of [gateway.headers, options.headers, init.headers]) {
    for (const [name, value] of Object.entries(given ?? {})) headers.set(name, value);
  }
  const url = `${gateway.baseURL.replace(/\/$/, "")}/${rhoRouteOf(rpc.name)}${query}`;
  const send = gateway.fetch ?? fetch;
  const answer = await rhoOverNetwork(rpc.name, options, () => send(url, { ...init, headers, signal: options.signal ?? null }));
  if (answer.status < 400) return answer;
  // The error's JSON may be many times the size of its bytes.
  const body = await rhoReadBody(rpc.name, answer, 16384 + 512 * (rpc.error?.WIRE_SIZE ?? 0), options);
  throw rhoRefusal(rpc, body, answer);
}

// Runs a step that the network can fail, or the signal can end.
async function rhoOverNetwork<T>(rpc: string, { signal }: RhoCallOptions, step: () => Promise<T>): Promise<T> {
  try {
    return await step();
  } catch (cause) {
    if (signal?.aborted) throw signal.reason;
    throw Object.assign(new RhoCallError(rpc, 0, `the connection failed: ${cause instanceof Error ? cause.message : rhoDescribe(cause)}`), { cause });
  }
}

// The body is a failure's JSON. One within a stream has no answer of its own, and holds its status.
export function rhoRefusal<Failed>(rpc: RhoRoute<Failed>, body: Uint8Array, answer?: Response): RhoCallError {
  const json = rhoAttempt(() => rhoParseJSON(new TextDecoder().decode(body), rpc.name));
  const [error, wire, detail, stated] = ["error", "wire", "detail", "status"].map((key): unknown => (json instanceof Map ? json.get(key) : undefined));
  const status = answer?.status ?? (stated instanceof RhoDigits ? Number(stated.text) : 502);
  const statusLine = answer ? rhoStatusLine(answer) : `HTTP ${status}`;
  const isOurs = typeof error === "string" && error !== "";
  let failure: Failed | undefined;
  // Other servers have a "detail" too.
  if (isOurs || status === 422) {
    const bytes = typeof wire === "string" ? rhoFromBase64(wire) : undefined;
    failure = rhoAttempt(() => rpc.error?.decode(Uint8Array.from(bytes ?? []))) ?? rhoAttempt(() => rpc.error?.fromJSON(detail));
  }
  return new RhoCallError(rpc.name, status, isOurs ? `${statusLine}: ${rhoPrintable(error)}` : statusLine, failure);
}

function rhoAttempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

export function rhoStatusLine(answer: Response): string {
  return `HTTP ${answer.status}${answer.redirected ? ` (after a redirect to ${rhoDescribe(answer.url)})` : ""}`;
}

// Anything but a 200 of the type that was asked for is from a proxy, a login page or the wrong server, and must not be decoded.
export async function rhoCheckType(rpc: string, answer: Response, wanted: string): Promise<void> {
  const type = answer.headers.get("Content-Type") ?? "";
  if (answer.status === 200 && type.split(";")[0]?.trim().toLowerCase() === wanted) return;
  await rhoHangUp(answer.body);
  const found = `${rhoStatusLine(answer)} has the content type ${rhoDescribe(type)}`;
  throw new RhoCallError(rpc, answer.status, `${found}, and is no 200 of ${wanted}; check the URL, and any proxy or login page on the way`);
}

export async function rhoResponse<Asked, Answered, Failed>(rpc: RhoRPC<Asked, Answered, Failed>, answer: Response, options: RhoCallOptions): Promise<Answered> {
  const { WIRE_SIZE, MIN_WIRE_SIZE, decode } = rpc.response;
  // A proxy may have dropped the type. The size must then vouch for the bytes.
  const untyped = answer.status === 200 && !answer.headers.has("Content-Type");
  if (!untyped) await rhoCheckType(rpc.name, answer, rhoWireType);
  const body = await rhoReadBody(rpc.name, answer, WIRE_SIZE + 16384, options);
  if (untyped && body.length !== WIRE_SIZE && (MIN_WIRE_SIZE === WIRE_SIZE || body.length < MIN_WIRE_SIZE)) {
    throw new RhoCallError(rpc.name, 200, `${rhoStatusLine(answer)} has no content type, and ${body.length} bytes where the response has ${WIRE_SIZE}`);
  }
  return decode(body);
}

// Reads no further once it has as many bytes as the limit.
async function rhoReadBody(rpc: string, answer: Response, limit: number, options: RhoCallOptions): Promise<Uint8Array> {
  const pieces: Uint8Array[] = [];
  let size = 0;
  for await (const piece of rhoPieces(rpc, answer, options)) {
    pieces.push(piece);
    size += piece.length;
    if (size >= limit) break;
  }
  return rhoJoined(pieces);
}

// Yields a body as it arrives, and hangs up if its caller stops early. Not every browser can iterate a stream itself.
export async function* rhoPieces(rpc: string, answer: Response, options: RhoCallOptions): AsyncGenerator<Uint8Array, void> {
  if (!answer.body) return;
  const reader = (answer.body as ReadableStream<Uint8Array>).getReader();
  try {
    for (;;) {
      const piece = await rhoOverNetwork(rpc, options, () => reader.read());
      if (piece.done) return;
      yield piece.value;
    }
  } finally {
    await rhoHangUp(reader);
  }
}

// Cancelling fails only if the stream has failed already, which its reader has been told.
export async function rhoHangUp(body: { cancel(): Promise<void> } | null): Promise<void> {
  await body?.cancel().catch(() => undefined);
}

function rhoJoined(pieces: readonly Uint8Array[]): RhoBytes {
  const whole = new Uint8Array(pieces.reduce((size, piece) => size + piece.length, 0));
  let at = 0;
  for (const piece of pieces) {
    whole.set(piece, at);
    at += piece.length;
  }
  return whole;
}
