import { rhoExpected, rhoFault, type RhoFault } from "./errors.js";
import { rhoGetU16, rhoPutU32, rhoStore16 } from "./numbers.js";

export function rhoCheckVersion(bytes: Uint8Array, at: number, version: number): void {
  if (bytes[at] !== version) throw rhoFault("version", at, rhoExpected(`the version byte ${version}`, bytes[at]));
}

export function rhoPutVersion(bytes: Uint8Array, at: number, message: unknown, version: number): void {
  if (typeof message !== "object" || message === null) throw rhoFault("value", at, rhoExpected("an object", message));
  bytes[at] = version;
}

export function rhoGetCount(bytes: Uint8Array, at: number, bound: number): number {
  const count = rhoGetU16(bytes, at);
  if (count > bound) throw rhoTooMany(at, count, bound);
  return count;
}

export function rhoPutCount<T>(bytes: Uint8Array, at: number, items: readonly T[], bound: number): readonly T[] {
  rhoStore16(bytes, at, rhoAtMost(at, items, bound).length);
  return items;
}

export function rhoAtMost<T>(at: number, items: readonly T[], bound: number): readonly T[] {
  if (!rhoIsArray(items)) throw rhoFault("value", at, rhoExpected("an array", items));
  if (items.length > bound) throw rhoTooMany(at, items.length, bound);
  return items;
}

export function rhoExactly<T>(at: number, items: readonly T[], length: number, rank = 1): readonly T[] {
  if (!rhoIsArray(items)) throw rhoFault("value", at, rhoExpected("an array", items), rank);
  if (items.length !== length) throw rhoFault("count", at, rhoExpected(`${length} items`, items.length), rank);
  return items;
}

// A typed array will do too.
function rhoIsArray(items: unknown): boolean {
  return Array.isArray(items) || (ArrayBuffer.isView(items) && "length" in items);
}

function rhoTooMany(at: number, count: number, bound: number): RhoFault {
  return rhoFault("count", at, rhoExpected(`at most ${bound} items`, count));
}

export function rhoGetPresence(bytes: Uint8Array, at: number): boolean {
  if (bytes[at]! > 1) throw rhoFault("tag", at, rhoExpected("an option to begin with 0 or 1", bytes[at]));
  return bytes[at] === 1;
}

export function rhoPutPresence<T>(bytes: Uint8Array, at: number, value: T | null | undefined): value is T {
  if (value === null || value === undefined) return false;
  bytes[at] = 1;
  return true;
}

export function rhoUnknownTag(at: number, tag: number): RhoFault {
  return rhoFault("tag", at, `no arm has the tag ${tag}`);
}

export function rhoPutUnknownTag(bytes: Uint8Array, at: number, tag: number, known: readonly number[]): void {
  if (tag === 0 || known.includes(tag)) throw rhoFault("tag", at, `an unknown arm cannot have the tag ${tag}`);
  rhoPutU32(bytes, at, tag);
}

export function rhoCheckNoArm(at: number, value: unknown): void {
  if (value === null) return;
  if (typeof value === "object" && "kind" in value) throw rhoFault("tag", at, rhoExpected("the kind of an arm", value.kind));
  throw rhoFault("value", at, rhoExpected("null, or an object with a kind", value));
}
