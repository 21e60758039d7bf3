import { rhoDescribe, RhoError, rhoExpected } from "./errors.js";
import { rhoNearestF32, rhoWithoutLastZeros } from "./floats.js";
import { RhoDigits, rhoRepeated } from "./json_text.js";
import type { RhoMessageShape, RhoNames, RhoScalar, RhoShape, RhoUnionShape } from "./layout.js";
import { rhoWellFormed } from "./text.js";

// The caller then writes the result, which checks that each number, text and array fits.
export function rhoFromJSON(shape: RhoShape, json: unknown, path: string): unknown {
  if (json === rhoRepeated) throw new RhoError("json", path, "the key is given twice");
  if (shape === "bool") {
    if (typeof json !== "boolean") throw rhoMismatch(path, "true or false", json);
    return json;
  }
  if (shape === "f32" || shape === "f64") return rhoFloatFromJSON(shape, json, path);
  if (typeof shape === "string") return rhoIntegerFromJSON(shape, json, path);
  if ("enum" in shape) {
    if (shape.flags && Array.isArray(json)) {
      const mask = json.reduce((bits: bigint, name) => bits | BigInt(rhoValueOfName(shape.names, name, path)), 0n);
      return shape.enum === "u64" ? mask : Number(mask);
    }
    const isName = typeof json === "string" && !(shape.enum.endsWith("64") && /^[-\d]/.test(json));
    return isName ? rhoValueOfName(shape.names, json, path) : rhoIntegerFromJSON(shape.enum, json, path);
  }
  if ("text" in shape) {
    if (typeof json !== "string") throw rhoMismatch(path, "a string", json);
    return rhoWellFormed(json);
  }
  if ("option" in shape) return json === null ? null : rhoFromJSON(shape.option, json, path);
  if ("length" in shape) return rhoItemsFromJSON("list" in shape ? shape.list : shape.array, json, path);
  return "fields" in shape.layout ? rhoMessageFromJSON(shape.layout, json, path) : rhoUnionFromJSON(shape.layout, json, path);
}

function rhoMismatch(path: string, wanted: string, json: unknown): RhoError {
  return new RhoError("json", path, json instanceof RhoDigits ? `expected ${wanted}, found ${json.text.slice(0, 80)}` : rhoExpected(wanted, json));
}

function rhoFloatFromJSON(scalar: "f32" | "f64", json: unknown, path: string): number {
  if (json === "NaN" || json === "Infinity" || json === "-Infinity") return Number(json);
  if (!(json instanceof RhoDigits) && typeof json !== "number" && typeof json !== "bigint") {
    throw rhoMismatch(path, 'a number, "NaN", "Infinity" or "-Infinity"', json);
  }
  const decimal = json instanceof RhoDigits ? json.text : Object.is(json, -0) ? "-0" : String(json);
  const value = scalar === "f32" ? rhoNearestF32(decimal) : Number(decimal);
  if (!Number.isFinite(value)) throw rhoMismatch(path, `a number that fits an ${scalar}`, json);
  return value;
}

function rhoIntegerFromJSON(scalar: RhoScalar, json: unknown, path: string): number | bigint {
  const wide = scalar.endsWith("64");
  let value: bigint | undefined;
  if (json instanceof RhoDigits) {
    value = rhoWholeNumber(json.text);
  } else if (typeof json === "bigint") {
    value = json;
  } else if (typeof json === "number" && Number.isInteger(json)) {
    if (wide && !Number.isSafeInteger(json)) {
      throw new RhoError("json", path, `${json} is beyond 2^53, so JSON.parse may have rounded it; give it as a string, or give the text to parse`);
    }
    value = BigInt(json);
  } else if (wide && typeof json === "string" && (scalar === "i64" ? /^[+-]?\d+$/ : /^(\d+|-0)$/).test(json)) {
    value = rhoWholeNumber(json);
  }
  if (value === undefined) throw rhoMismatch(path, `an integer that fits ${scalar}`, json);
  return wide ? value : Number(value);
}

// Returns a number such as 1.5e3 with no rounding, unless it is not whole or is far too large for any type.
function rhoWholeNumber(decimal: string): bigint | undefined {
  const [, sign = "", whole = "", fraction = "", exponent = "0"] = /^([+-]?)(\d+)(?:\.(\d+))?(?:e(.+))?$/i.exec(decimal) ?? [];
  const significant = rhoWithoutLastZeros(whole + fraction);
  if (significant === "") return 0n;
  const digits = significant.replace(/^0+/, "");
  const zeros = Number(exponent) + whole.length - significant.length;
  return zeros < 0 || digits.length + zeros > 20 ? undefined : BigInt(sign + digits + "0".repeat(zeros));
}

function rhoValueOfName(names: RhoNames, json: unknown, path: string): number | bigint {
  const named = Object.entries(names).find(([name]) => name === json);
  if (!named) throw rhoMismatch(path, `one of ${rhoSome(Object.keys(names))}`, json);
  return named[1];
}

function rhoSome(names: string[]): string {
  return names.slice(0, 12).join(", ") + (names.length > 12 ? " and others" : "");
}

function rhoItemsFromJSON(item: RhoShape, json: unknown, path: string): unknown[] {
  if (Array.isArray(json)) return Array.from(json, (held, i) => rhoFromJSON(item, held, `${path}[${i}]`));
  const bytes = item === "u8" && typeof json === "string" ? rhoFromBase64(json) : undefined;
  if (!bytes) throw rhoMismatch(path, item === "u8" ? "an array, or base64 with its padding" : "an array", json);
  return bytes;
}

export function rhoFromBase64(text: string): number[] | undefined {
  const digits = text.replace(/[\r\n]/g, "");
  if (digits.length % 4 !== 0 || !/^[A-Za-z0-9+/]*={0,2}$/.test(digits)) return undefined;
  return Array.from(atob(digits), (byte) => byte.charCodeAt(0));
}

// Browsers and Node both have it, but a project may have the types of neither.
declare function atob(digits: string): string;

// A Map, unlike an object, has no keys such as "constructor" of its own.
function rhoEntries(json: unknown, path: string): Map<string, unknown> {
  if (json instanceof Map) return json as Map<string, unknown>;
  if (typeof json !== "object" || json === null || Array.isArray(json) || json instanceof RhoDigits) throw rhoMismatch(path, "an object", json);
  return new Map(Object.entries(json).filter(([, value]) => value !== undefined));
}

function rhoUnknownKey(path: string, key: string, known: string[]): RhoError {
  return new RhoError("json", path, `unknown key ${rhoDescribe(key)}${known.length > 0 ? `; the keys are ${rhoSome(known)}` : ""}`);
}

function rhoMessageFromJSON(message: RhoMessageShape, json: unknown, path: string): object {
  const entries = rhoEntries(json, path);
  const keys = new Set(message.fields.map(({ name, key = name }) => key));
  for (const key of entries.keys()) {
    if (!keys.has(key)) throw rhoUnknownKey(path, key, [...keys]);
  }
  const value = (entries.size < keys.size ? message.defaults() : {}) as Record<string, unknown>;
  for (const { name, key = name, type, optional } of message.fields) {
    if (entries.has(key)) value[name] = rhoFromJSON(type, entries.get(key), `${path}.${name}`);
    else if (!optional) throw new RhoError("json", `${path}.${name}`, `the key "${key}" is missing, and the field has no default`);
  }
  return value;
}

function rhoUnionFromJSON(union: RhoUnionShape, json: unknown, path: string): unknown {
  if (json === null) return null;
  const [entry, another] = rhoEntries(json, path);
  if (!entry || another) throw new RhoError("json", path, "a union is an object with one key, or null");
  const [given, held] = entry;
  const arm = union.arms.find(({ name, key = name }) => key === given);
  if (arm) return { kind: arm.name, value: rhoFromJSON(arm.type, held, `${path}.${arm.name}`) };
  if (!union.open || !/^(0|[1-9]\d{0,9})$/.test(given)) throw rhoUnknownKey(path, given, union.arms.map(({ name, key = name }) => key));
  return { kind: "unknown", tag: Number(given), bytes: rhoFromJSON({ list: "u8", length: union.size - 4 }, held, `${path}.bytes`) };
}
