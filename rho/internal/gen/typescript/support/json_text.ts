import { RhoError, rhoPrintable } from "./errors.js";

// A number of JSON text, with all of its digits.
export class RhoDigits {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

// Stands for the value of a key that is given twice.
export const rhoRepeated = /* @__PURE__ */ Symbol();

// Parses JSON into Maps and RhoDigits, as JSON.parse would round large integers and hide repeated keys.
export function rhoParseJSON(text: string, path: string): unknown {
  try {
    text = text.replace(/^\ufeff/, "");
    JSON.parse(text);
  } catch (error) {
    throw new RhoError("json", path, `bad JSON: ${rhoPrintable((error as Error).message)}`);
  }
  const top: unknown[] = [];
  const open: (unknown[] | Map<unknown, unknown>)[] = [top];
  let key: unknown;
  for (const [token] of text.matchAll(/"[^"\\]*(?:\\.[^"\\]*)*"|[[\]{}]|[\w.+-]+/g)) {
    if (token === "]" || token === "}") {
      open.pop();
      continue;
    }
    const outer = open[open.length - 1]!;
    const inner = token === "[" ? [] : token === "{" ? new Map<unknown, unknown>() : undefined;
    const value: unknown = inner ?? (/^[-\d]/.test(token) ? new RhoDigits(token) : JSON.parse(token));
    if (Array.isArray(outer)) {
      outer.push(value);
    } else if (key === undefined) {
      key = value;
    } else {
      outer.set(key, outer.has(key) ? rhoRepeated : value);
      key = undefined;
    }
    if (inner) open.push(inner);
  }
  return top[0];
}
