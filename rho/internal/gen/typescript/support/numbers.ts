import { rhoExpected, rhoFault, type RhoFault } from "./errors.js";

// Floats and 64-bit integers pass through here, as a DataView of each input would cost more than reading it.
const rhoScratch = /* @__PURE__ */ new DataView(/* @__PURE__ */ new ArrayBuffer(8));

export function rhoGetBool(bytes: Uint8Array, at: number): boolean {
  return bytes[at] !== 0;
}

export function rhoGetU8(bytes: Uint8Array, at: number): number {
  return bytes[at]!;
}

export function rhoGetI8(bytes: Uint8Array, at: number): number {
  return (bytes[at]! << 24) >> 24;
}

export function rhoGetU16(bytes: Uint8Array, at: number): number {
  return bytes[at]! | (bytes[at + 1]! << 8);
}

export function rhoGetI16(bytes: Uint8Array, at: number): number {
  return bytes[at]! | ((bytes[at + 1]! << 24) >> 16);
}

export function rhoGetU32(bytes: Uint8Array, at: number): number {
  return rhoGetI32(bytes, at) >>> 0;
}

export function rhoGetI32(bytes: Uint8Array, at: number): number {
  return bytes[at]! | (bytes[at + 1]! << 8) | (bytes[at + 2]! << 16) | (bytes[at + 3]! << 24);
}

export function rhoGetU64(bytes: Uint8Array, at: number): bigint {
  return rhoLoad64(bytes, at).getBigUint64(0, true);
}

export function rhoGetI64(bytes: Uint8Array, at: number): bigint {
  return rhoLoad64(bytes, at).getBigInt64(0, true);
}

export function rhoGetF32(bytes: Uint8Array, at: number): number {
  rhoScratch.setInt32(0, rhoGetI32(bytes, at), true);
  return rhoScratch.getFloat32(0, true);
}

export function rhoGetF64(bytes: Uint8Array, at: number): number {
  return rhoLoad64(bytes, at).getFloat64(0, true);
}

function rhoLoad64(bytes: Uint8Array, at: number): DataView {
  rhoScratch.setInt32(0, rhoGetI32(bytes, at), true);
  rhoScratch.setInt32(4, rhoGetI32(bytes, at + 4), true);
  return rhoScratch;
}

export function rhoPutBool(bytes: Uint8Array, at: number, value: unknown): void {
  if (typeof value !== "boolean") throw rhoFault("value", at, rhoExpected("true or false", value));
  bytes[at] = value ? 1 : 0;
}

export function rhoPutU8(bytes: Uint8Array, at: number, value: unknown): void {
  if (typeof value !== "number" || (value & 0xff) !== value) throw rhoNoInteger(at, value, 0, 0xff);
  bytes[at] = value;
}

export function rhoPutI8(bytes: Uint8Array, at: number, value: unknown): void {
  if (typeof value !== "number" || (value << 24) >> 24 !== value) throw rhoNoInteger(at, value, -0x80, 0x7f);
  bytes[at] = value;
}

export function rhoPutU16(bytes: Uint8Array, at: number, value: unknown): void {
  if (typeof value !== "number" || (value & 0xffff) !== value) throw rhoNoInteger(at, value, 0, 0xffff);
  rhoStore16(bytes, at, value);
}

export function rhoPutI16(bytes: Uint8Array, at: number, value: unknown): void {
  if (typeof value !== "number" || (value << 16) >> 16 !== value) throw rhoNoInteger(at, value, -0x8000, 0x7fff);
  rhoStore16(bytes, at, value);
}

export function rhoPutU32(bytes: Uint8Array, at: number, value: unknown): void {
  if (typeof value !== "number" || value >>> 0 !== value) throw rhoNoInteger(at, value, 0, 0xffffffff);
  rhoStore32(bytes, at, value);
}

export function rhoPutI32(bytes: Uint8Array, at: number, value: unknown): void {
  if (typeof value !== "number" || (value | 0) !== value) throw rhoNoInteger(at, value, -0x80000000, 0x7fffffff);
  rhoStore32(bytes, at, value);
}

export function rhoPutU64(bytes: Uint8Array, at: number, value: unknown): void {
  if (typeof value !== "bigint" || BigInt.asUintN(64, value) !== value) throw rhoNoInteger(at, value, 0n, 2n ** 64n - 1n);
  rhoScratch.setBigUint64(0, value, true);
  rhoStore64(bytes, at);
}

export function rhoPutI64(bytes: Uint8Array, at: number, value: unknown): void {
  if (typeof value !== "bigint" || BigInt.asIntN(64, value) !== value) throw rhoNoInteger(at, value, -(2n ** 63n), 2n ** 63n - 1n);
  rhoScratch.setBigInt64(0, value, true);
  rhoStore64(bytes, at);
}

export function rhoPutF32(bytes: Uint8Array, at: number, value: unknown): void {
  if (typeof value === "number" && Number.isFinite(Math.fround(value))) {
    rhoScratch.setFloat32(0, value, true);
    rhoStore32(bytes, at, rhoScratch.getInt32(0, true));
  } else {
    rhoStore32(bytes, at, rhoNotFinite(at, value, 0x7f800000, 0x7fc00000));
  }
}

export function rhoPutF64(bytes: Uint8Array, at: number, value: unknown): void {
  if (typeof value === "number" && Number.isFinite(value)) {
    rhoScratch.setFloat64(0, value, true);
    rhoStore64(bytes, at);
  } else {
    rhoStore32(bytes, at + 4, rhoNotFinite(at, value, 0x7ff00000, 0x7ff80000));
  }
}

// Returns a float's top 32 bits. Every NaN gets the same, so that equal values give equal bytes.
function rhoNotFinite(at: number, value: unknown, infinity: number, nan: number): number {
  if (typeof value !== "number") throw rhoFault("value", at, rhoExpected("a number", value));
  if (Number.isFinite(value)) throw rhoFault("value", at, `${value} is too large for an f32`);
  return Number.isNaN(value) ? nan : value > 0 ? infinity : infinity | 0x80000000;
}

function rhoNoInteger(at: number, value: unknown, low: number | bigint, high: number | bigint): RhoFault {
  return rhoFault("value", at, rhoExpected(`${typeof low === "bigint" ? "a bigint" : "an integer"} from ${low} to ${high}`, value));
}

export function rhoStore16(bytes: Uint8Array, at: number, bits: number): void {
  bytes[at] = bits;
  bytes[at + 1] = bits >> 8;
}

export function rhoStore32(bytes: Uint8Array, at: number, bits: number): void {
  bytes[at] = bits;
  bytes[at + 1] = bits >> 8;
  bytes[at + 2] = bits >> 16;
  bytes[at + 3] = bits >> 24;
}

function rhoStore64(bytes: Uint8Array, at: number): void {
  rhoStore32(bytes, at, rhoScratch.getInt32(0, true));
  rhoStore32(bytes, at + 4, rhoScratch.getInt32(4, true));
}
