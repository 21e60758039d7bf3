import { RhoError, rhoIsFault, type RhoFault } from "./errors.js";
import { rhoGetU32 } from "./numbers.js";

export type RhoScalar = "bool" | "u8" | "i8" | "u16" | "i16" | "u32" | "i32" | "u64" | "i64" | "f32" | "f64";

export type RhoNames = Readonly<Record<string, number | bigint>>;

// A type, as JSON, validation and the paths of errors need it.
export type RhoShape =
  | RhoScalar
  | { readonly enum: RhoScalar; readonly names: RhoNames; readonly flags?: true }
  | { readonly text: number }
  | { readonly array: RhoShape; readonly length: number }
  | { readonly list: RhoShape; readonly length: number }
  | { readonly option: RhoShape }
  | { readonly layout: RhoMessageShape | RhoUnionShape };

export interface RhoMember {
  readonly name: string;
  // Its key in JSON, if that is not its name.
  readonly key?: string;
  readonly type: RhoShape;
  readonly range?: RhoRange;
}

export type RhoRange = readonly [low: number | bigint, high: number | bigint];

export interface RhoField extends RhoMember {
  readonly at: number;
  // Set for an option, an extension or a field with a default, which JSON and calls may leave out.
  readonly optional?: true;
  readonly extension?: true;
}

export interface RhoMessageShape<T = object> {
  readonly name: string;
  readonly size: number;
  readonly version: number;
  readonly id?: number;
  readonly fields: readonly RhoField[];
  readonly defaults: () => T;
}

export interface RhoUnionShape {
  readonly name: string;
  readonly size: number;
  readonly open?: true;
  readonly arms: readonly (RhoMember & { readonly tag: number })[];
}

// The caller has checked that there is room for the whole value. Bytes to be written are zeros at first.
export interface RhoWire<T> {
  readonly read: (bytes: Uint8Array, at: number) => T;
  readonly write: (bytes: Uint8Array, at: number, value: T) => void;
}

export type RhoLayout<T> = (RhoMessageShape | RhoUnionShape) & RhoWire<T>;

// What a union's value is, whichever union it is.
export type RhoArm = { kind: string; value: unknown } | { kind: "unknown"; tag: number; bytes: number[] } | null;

// Turns a fault into the error that names its field. Anything else, as from a getter, is returned as it is.
export function rhoNamed(error: unknown, layout: RhoMessageShape | RhoUnionShape, bytes: Uint8Array): unknown {
  return rhoIsFault(error) ? new RhoError(error.code, layout.name + rhoPathTo(error, { layout }, bytes, 0), error.message) : error;
}

function rhoPathTo(fault: RhoFault, shape: RhoShape, bytes: Uint8Array, at: number): string {
  const within = fault.rhoOffset - at;
  if (typeof shape === "string" || "enum" in shape || "text" in shape) return "";
  if (within === 0 && rhoRankOf(shape) <= fault.rank) return "";
  if ("option" in shape) return rhoPathTo(fault, shape.option, bytes, at + 1);
  if ("length" in shape) {
    const [item, start] = "list" in shape ? [shape.list, at + 2] : [shape.array, at];
    const index = Math.floor((fault.rhoOffset - start) / rhoSizeOf(item));
    return `[${index}]${rhoPathTo(fault, item, bytes, start + index * rhoSizeOf(item))}`;
  }
  if ("arms" in shape.layout) {
    const arm = shape.layout.arms.find(({ tag }) => tag === rhoGetU32(bytes, at));
    return arm ? `.${arm.name}${rhoPathTo(fault, arm.type, bytes, at + 4)}` : `.bytes[${within - 4}]`;
  }
  const field = shape.layout.fields.filter((field) => field.at <= within).pop();
  return field ? `.${field.name}${rhoPathTo(fault, field.type, bytes, at + field.at)}` : "";
}

function rhoRankOf(shape: RhoShape): number {
  return typeof shape === "object" && "array" in shape ? 1 + rhoRankOf(shape.array) : 0;
}

function rhoSizeOf(shape: RhoShape): number {
  if (typeof shape === "string") return shape === "bool" ? 1 : Number(shape.slice(1)) / 8;
  if ("enum" in shape) return rhoSizeOf(shape.enum);
  if ("text" in shape) return shape.text;
  if ("array" in shape) return shape.length * rhoSizeOf(shape.array);
  if ("list" in shape) return 2 + shape.length * rhoSizeOf(shape.list);
  return "option" in shape ? 1 + rhoSizeOf(shape.option) : shape.layout.size;
}
