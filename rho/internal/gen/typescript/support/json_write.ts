import { rhoShortestF32 } from "./floats.js";
import type { RhoArm, RhoShape } from "./layout.js";
import { rhoWellFormed } from "./text.js";

/** What `JSON.parse` gives, and `JSON.stringify` takes. */
export type RhoJSON = null | boolean | number | string | RhoJSON[] | { [key: string]: RhoJSON };

// The value is one that a read gave.
export function rhoToJSON(shape: RhoShape, value: unknown): RhoJSON {
  if (value === null || typeof value === "boolean") return value;
  if (typeof value === "bigint") return value.toString();
  if (typeof value === "string") return rhoWellFormed(value);
  if (typeof shape === "string" || "enum" in shape || "text" in shape) {
    const number = value as number;
    return !Number.isFinite(number) ? String(number) : shape === "f32" ? rhoShortestF32(number) : number;
  }
  if ("option" in shape) return rhoToJSON(shape.option, value);
  if ("length" in shape) return (value as unknown[]).map((item) => rhoToJSON("list" in shape ? shape.list : shape.array, item));
  if ("fields" in shape.layout) {
    const message = value as Record<string, unknown>;
    return Object.fromEntries(shape.layout.fields.map(({ name, key = name, type }) => [key, rhoToJSON(type, message[name])]));
  }
  const held = value as NonNullable<RhoArm>;
  if ("tag" in held) return { [held.tag]: held.bytes };
  const arm = shape.layout.arms.find(({ name }) => name === held.kind)!;
  return { [arm.key ?? arm.name]: rhoToJSON(arm.type, held.value) };
}

// JSON.stringify would drop the sign of -0.
export function rhoStringify(json: RhoJSON): string {
  if (typeof json !== "object" || json === null) return Object.is(json, -0) ? "-0" : JSON.stringify(json);
  if (Array.isArray(json)) return `[${json.map(rhoStringify).join()}]`;
  return `{${Object.entries(json).map(([key, value]) => `"${key}":${rhoStringify(value)}`).join()}}`;
}
