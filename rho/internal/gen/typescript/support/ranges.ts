import { RhoError } from "./errors.js";
import { rhoShortestF32 } from "./floats.js";
import type { RhoArm, RhoRange, RhoShape } from "./layout.js";

// The value is one that a read gave.
export function rhoCheckRanges(shape: RhoShape, value: unknown, path: string, range?: RhoRange): void {
  if (value === null) return;
  if (typeof shape === "string") {
    const number = value as number | bigint;
    if (range && !(number >= range[0] && number <= range[1])) {
      const [found, low, high] = [number, ...range].map((n) => (shape === "f32" ? rhoShortestF32(Number(n)) : n));
      throw new RhoError("range", path, `${found} is outside the range ${low} to ${high}`);
    }
  } else if ("option" in shape) {
    rhoCheckRanges(shape.option, value, path, range);
  } else if ("length" in shape) {
    const item = "list" in shape ? shape.list : shape.array;
    if (typeof item === "string" && !range) return;
    for (const [i, held] of (value as unknown[]).entries()) rhoCheckRanges(item, held, `${path}[${i}]`, range);
  } else if ("layout" in shape && "fields" in shape.layout) {
    for (const { name, type, range } of shape.layout.fields) {
      rhoCheckRanges(type, (value as Record<string, unknown>)[name], `${path}.${name}`, range);
    }
  } else if ("layout" in shape && "arms" in shape.layout) {
    const held = value as NonNullable<RhoArm>;
    const arm = shape.layout.arms.find(({ name }) => name === held.kind);
    if (arm && "value" in held) rhoCheckRanges(arm.type, held.value, `${path}.${arm.name}`, arm.range);
  }
}
