/** Why bytes, JSON or a value were refused. */
export type RhoErrorCode = "short" | "version" | "count" | "tag" | "text" | "value" | "range" | "json";

/** The one error that reading, writing and validating throw. */
export class RhoError extends Error {
  override readonly name = "RhoError";
  readonly code: RhoErrorCode;
  /** Names the field, as in `Path.points[2].x`. */
  readonly path: string;

  constructor(code: RhoErrorCode, path: string, reason: string) {
    super(`${path}: ${reason}`);
    this.code = code;
    this.path = path;
  }

  /** Each generated file has this class, and `instanceof` takes the errors of all. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    return value instanceof Error && value.name === "RhoError";
  }
}

// A refusal that knows only its offset on the wire. The field's name is worked out later, so that success pays nothing for it.
export interface RhoFault extends Error {
  code: RhoErrorCode;
  rhoOffset: number;
  // An array begins where its first item does. This counts the arrays, one within another, that are at fault.
  rank: number;
}

export function rhoFault(code: RhoErrorCode, at: number, reason: string, rank = 0): RhoFault {
  return Object.assign(new Error(reason), { code, rhoOffset: at, rank });
}

export function rhoIsFault(error: unknown): error is RhoFault {
  return error instanceof Error && "rhoOffset" in error;
}

// Text from outside must not act on a terminal.
export function rhoPrintable(text: string): string {
  return text.replace(/\p{Cc}/gu, "\ufffd");
}

export function rhoExpected(wanted: string, found: unknown): string {
  return `expected ${wanted}, found ${rhoDescribe(found)}`;
}

export function rhoDescribe(value: unknown): string {
  switch (typeof value) {
    case "string":
      return rhoPrintable(JSON.stringify(value.slice(0, 80)));
    case "bigint":
      return `${value.toString().slice(0, 80)}n`;
    case "function":
      return "a function";
    case "object":
      return value === null ? "null" : Array.isArray(value) ? "an array" : "an object";
    default:
      return String(value);
  }
}
