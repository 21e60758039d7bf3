import type { RhoNames } from "./layout.js";

/** Returns the first name of a value, if it has one: `enumName(Mode, 16)` is `"RUN"`. */
export function enumName<Names extends RhoNames>(names: Names, value: number | bigint): (keyof Names & string) | undefined {
  return Object.keys(names).find((name) => names[name] === value);
}

/** Returns the names of the flags that a value has: `flagNames(Faults, 3)` is `["DRY", "HOT"]`. */
export function flagNames<Names extends RhoNames>(names: Names, value: number | bigint): (keyof Names & string)[] {
  return Object.keys(names).filter((name) => {
    const mask = BigInt(names[name]!);
    return mask !== 0n && (BigInt(value) & mask) === mask;
  });
}
