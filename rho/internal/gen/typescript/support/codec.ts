import { RhoError, rhoExpected } from "./errors.js";
import { rhoFromJSON } from "./json_read.js";
import { rhoParseJSON } from "./json_text.js";
import { rhoStringify, rhoToJSON, type RhoJSON } from "./json_write.js";
import { rhoNamed, type RhoLayout, type RhoMessageShape, type RhoUnionShape, type RhoWire } from "./layout.js";
import { rhoCheckRanges } from "./ranges.js";

/** A `Uint8Array` with a buffer of its own, as each version of TypeScript spells that. */
export type RhoBytes = ReturnType<Uint8Array["slice"]>;

/** Reads and writes a message or a union. Each function throws a {@link RhoError} that names the field. */
export interface RhoCodec<T> {
  /** The number of bytes that every value takes. */
  readonly WIRE_SIZE: number;
  /** Returns the wire bytes. It does not check ranges. */
  readonly encode: (value: T) => RhoBytes;
  /** Reads wire bytes, and ignores any after the value. It does not check ranges. */
  readonly decode: (bytes: Uint8Array | ArrayBuffer) => T;
  /** Throws unless the value can be written, and each number is in its range. */
  readonly validate: (value: T) => void;
  /** Returns the value as JSON, with keys in snake case and 64-bit integers as strings. */
  readonly toJSON: (value: T) => RhoJSON;
  /** Reads what `JSON.parse` gave. It refuses a 64-bit integer that may have been rounded. */
  readonly fromJSON: (json: unknown) => T;
  /** Returns the text of `toJSON`. */
  readonly stringify: (value: T) => string;
  /** Reads JSON text, and keeps every digit of a 64-bit integer. */
  readonly parse: (text: string) => T;
  /** For generated code alone. */
  readonly layout: RhoLayout<T>;
}

/** Reads, writes and makes a message. */
export interface RhoMessage<T> extends RhoCodec<T> {
  /** The size without the extensions, which is the least that `decode` takes. */
  readonly MIN_WIRE_SIZE: number;
  /** The message's id in a frame, if it has one. */
  readonly ID: number | undefined;
  /** Returns a message with the given fields. The others have their defaults, or are zero or empty. */
  readonly create: (fields?: Partial<T>) => T;
  /** For generated code alone. */
  readonly layout: RhoMessageShape & RhoWire<T>;
}

export function rhoMessage<T extends object>(layout: RhoMessageShape<T> & RhoWire<T>): RhoMessage<T> {
  const extensions = layout.fields.filter((field) => field.extension);
  const least = extensions[0]?.at ?? layout.size;
  let defaults: Uint8Array | undefined;

  // An older writer may stop before any extension. The rest then have their defaults.
  const codec: RhoCodec<T> = rhoCodec(layout, (bytes) => {
    if (!extensions.some(({ at }) => at === bytes.length)) {
      const sizes = `${layout.size} bytes${least < layout.size ? `, or ${least} and whole extensions` : ""}`;
      const version = bytes.length > 0 && bytes[0] !== layout.version ? `; and its version byte is ${bytes[0]}, not ${layout.version}` : "";
      const field = layout.fields.filter(({ at }) => at <= bytes.length).pop();
      throw new RhoError("short", layout.name + (field ? `.${field.name}` : ""), rhoTooShort(sizes, bytes) + version);
    }
    defaults ??= codec.encode(layout.defaults());
    const whole = defaults.slice();
    whole.set(bytes);
    return whole;
  });

  function create(fields: Partial<T> = {}): T {
    const value: T = layout.defaults();
    for (const field of layout.fields) {
      const name = field.name as keyof T;
      const given = fields[name] as T[keyof T] | undefined;
      if (given !== undefined) value[name] = given;
    }
    return value;
  }

  return { ...codec, MIN_WIRE_SIZE: least, ID: layout.id, create, layout };
}

export function rhoUnion<T>(layout: RhoUnionShape & RhoWire<T>): RhoCodec<T> {
  return rhoCodec(layout, (bytes) => {
    throw new RhoError("short", layout.name, rhoTooShort(`${layout.size} bytes`, bytes));
  });
}

function rhoTooShort(sizes: string, bytes: Uint8Array): string {
  return `the input is too short: ${rhoExpected(sizes, bytes.length)}`;
}

// Lengthen is given an input that is short, and returns the whole value's bytes or throws.
function rhoCodec<T>(layout: RhoLayout<T>, lengthen: (bytes: Uint8Array) => Uint8Array): RhoCodec<T> {
  const { name, size, read, write } = layout;

  function encode(value: T): RhoBytes {
    const bytes = new Uint8Array(size);
    try {
      write(bytes, 0, value);
    } catch (error) {
      throw rhoNamed(error, layout, bytes);
    }
    return bytes;
  }

  function decode(input: Uint8Array | ArrayBuffer): T {
    let bytes = input instanceof Uint8Array ? input : rhoBytesOf(input, name);
    if (bytes.length < size) bytes = lengthen(bytes);
    try {
      return read(bytes, 0);
    } catch (error) {
      throw rhoNamed(error, layout, bytes);
    }
  }

  // The rest go by way of the wire, so that they carry and refuse exactly what it does.
  const carried = (value: unknown): T => decode(encode(value as T));
  const toJSON = (value: T): RhoJSON => rhoToJSON({ layout }, carried(value));
  const fromJSON = (json: unknown): T => carried(rhoFromJSON({ layout }, json, name));

  return {
    WIRE_SIZE: size,
    encode,
    decode,
    validate: (value) => rhoCheckRanges({ layout }, carried(value), name),
    toJSON,
    fromJSON,
    stringify: (value) => rhoStringify(toJSON(value)),
    parse: (text) => fromJSON(rhoParseJSON(text, name)),
    layout,
  };
}

// This avoids instanceof, which fails for the bytes of another realm, such as a test runner's.
function rhoBytesOf(input: unknown, path: string): Uint8Array {
  if (ArrayBuffer.isView(input)) return new Uint8Array(input.buffer, input.byteOffset, input.byteLength);
  if (Object.prototype.toString.call(input).endsWith("ArrayBuffer]")) return new Uint8Array(input as ArrayBuffer);
  throw new RhoError("value", path, rhoExpected("a Uint8Array or an ArrayBuffer", input));
}
