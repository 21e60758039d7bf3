// What is typed into a form, and its way to JSON. Numbers stay text throughout, so 64 bits are exact.
import { hasItems, inRange, numberAt, partsOf, TAG_SIZE, tagOf, textAt, bytesAt } from "./places.js";
import { spellNumber } from "./spell.js";
/** @import { Field, Type } from "./catalog.js" */
/** @import { Place } from "./places.js" */

/**
 * @typedef {object} Draft
 * @property {string} text A number, a bool or text; all the numbers of an array; an enum's number; a union's tag.
 * @property {Draft[]} parts Fields or items; or the one value of an option or a union, if it has one.
 */

/** A mistake in a form, which is shown beside the control with that path. */
export class Mistake extends Error {
  /**
   * @param {string} path
   * @param {string} message
   */
  constructor(path, message) {
    super(message);
    this.path = path;
  }
}

/**
 * Whether an array or a list is typed on one line.
 * @param {Type} type
 */
export const isNumbers = (type) => hasItems(type) && (type.elem.kind === "integer" || type.elem.kind === "float");

/** @param {Type} type */
export function limitsOf({ size, signed }) {
  const values = 1n << BigInt(8 * size);
  return signed ? [-values / 2n, values / 2n - 1n] : [0n, values - 1n];
}

/**
 * A draft with the schema's defaults. A number whose range lacks 0 starts at the low end.
 * @param {Type} type
 * @param {Field | null} field
 * @returns {Draft}
 */
export function freshDraft(type, field) {
  const leaf = (/** @type {string} */ text) => ({ text: field?.default ?? text, parts: [] });
  switch (type.kind) {
    case "message":
      return { text: "", parts: type.fields.map((member) => freshDraft(member.type, member)) };
    case "array": {
      const items = Array.from({ length: type.length }, () => freshDraft(type.elem, field));
      return isNumbers(type) ? leaf(items.map(({ text }) => text).join(", ")) : { text: "", parts: items };
    }
    case "integer":
    case "float":
      return leaf(inRange(field, type, 0) ? "0" : (field?.range?.[0] ?? "0"));
    case "bool":
      return leaf("false");
    case "enum":
      return leaf(String((type.values.find(({ number }) => number === 0n) ?? type.values[0])?.number ?? 0));
    case "flags":
    case "union":
      return leaf("0");
    default:
      return leaf("");
  }
}

/**
 * The draft that would give a value.
 * @param {Place} place
 * @returns {Draft}
 */
export function draftOf(place) {
  const { type, data } = place;
  if (!data) return freshDraft(type, place.field);
  const parts = Array.from(partsOf(place), (part) => {
    if (hasItems(type) || part.field?.type.kind !== "option") return draftOf(part);
    return { text: "", parts: part.data ? [draftOf(part)] : [] };
  });
  if (isNumbers(type)) return { text: parts.map(({ text }) => text).join(", "), parts: [] };
  if (hasItems(type) || type.kind === "message") return { text: "", parts };
  if (type.kind === "text") return { text: textAt(place, data), parts };
  if (type.kind === "union") {
    const unknown = { text: bytesAt(data, place.offset + TAG_SIZE, type.size - TAG_SIZE).join(", "), parts: [] };
    return { text: String(tagOf(place)), parts: tagOf(place) !== 0 && parts.length === 0 ? [unknown] : parts };
  }
  const number = numberAt(place, data);
  return { text: type.kind === "enum" || type.kind === "flags" ? String(number) : spellNumber(type, number), parts };
}

/**
 * @param {string} text In any base that a schema takes.
 * @returns {bigint | null}
 */
export function readInteger(text) {
  const match = /^([-+]?)(0x[\da-f]+|0b[01]+|0o[0-7]+|\d+)$/i.exec(text.trim().replaceAll("_", ""));
  return match ? BigInt(match[2] ?? 0) * (match[1] === "-" ? -1n : 1n) : null;
}

/**
 * @param {Type} type
 * @param {Field | null} field
 * @param {string} typed
 * @param {string} path
 */
function numberJSON(type, field, typed, path) {
  const text = typed.trim();
  const outside = (/** @type {unknown[]} */ [low, high]) => new Mistake(path, `${text} is outside ${low} to ${high}`);
  if (text === "") throw new Mistake(path, "Enter a number");
  if (type.kind !== "float") {
    const number = readInteger(text);
    const [low = 0n, high = 0n] = limitsOf(type);
    if (number === null) throw new Mistake(path, `${text} is not a whole number`);
    if (type.kind === "integer" && field?.range && !inRange(field, type, number)) throw outside(field.range);
    if (number < low || number > high) throw outside([low, high]);
    return String(number);
  }
  const isNamed = /^(NaN|-?Infinity)$/.test(text);
  if (!isNamed && !/^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(text)) {
    throw new Mistake(path, `${text} is not a number${text.includes(",") ? "; write a point for the comma" : ""}`);
  }
  const number = type.size === 4 ? Math.fround(Number(text)) : Number(text);
  if (!isNamed && !Number.isFinite(number)) throw new Mistake(path, `${text} is too large for ${type.name}`);
  if (field?.range && !inRange(field, type, number)) throw outside(field.range);
  return isNamed ? `"${text}"` : spellNumber(type, number);
}

/** @param {string} text */
const wordsOf = (text) => text.split(/[\s,;[\]]+/).filter(Boolean);

/**
 * @param {Type} type
 * @param {Draft} draft
 * @param {string} path
 */
function unknownArmJSON(type, { text, parts }, path) {
  const tag = readInteger(text);
  if (tag === null || tag <= 0n || tag > 0xffffffffn) throw new Mistake(`${path}#tag`, "A tag is from 1 to 4294967295");
  if (type.fields.some((arm) => BigInt(arm.tag) === tag)) throw new Mistake(`${path}#tag`, "That tag has a name; choose it above");
  const bytes = wordsOf(parts[0]?.text ?? "").map(readInteger);
  if (bytes.length > type.size - TAG_SIZE || bytes.some((byte) => byte === null || byte < 0n || byte > 255n)) {
    throw new Mistake(`${path}#bytes`, `Enter up to ${type.size - TAG_SIZE} numbers from 0 to 255`);
  }
  return `{"${tag}":[${bytes}]}`;
}

/**
 * Throws a Mistake for the first value that its type does not take.
 * @param {Type} type
 * @param {Field | null} field
 * @param {Draft} draft
 * @param {string} path
 * @returns {string}
 */
export function toJSON(type, field, draft, path) {
  const { text, parts } = draft;
  const keyed = (/** @type {Field} */ member, /** @type {Draft} */ part) =>
    `"${member.key}":${toJSON(member.type, member, part, path ? `${path}.${member.name}` : member.name)}`;
  if (isNumbers(type)) {
    const words = wordsOf(text);
    if (type.kind === "array" ? words.length !== type.length : words.length > type.length) {
      throw new Mistake(path, `There are ${words.length} numbers, and it takes ${type.kind === "list" ? "up to " : ""}${type.length}`);
    }
    return `[${words.map((word) => numberJSON(type.elem, field, word, path))}]`;
  }
  switch (type.kind) {
    case "message":
      return `{${type.fields.map((member, index) => keyed(member, parts[index] ?? freshDraft(member.type, member)))}}`;
    case "array":
    case "list":
      return `[${parts.map((part, index) => toJSON(type.elem, field, part, `${path}[${index}]`))}]`;
    case "option":
      return parts[0] ? toJSON(type.elem, field, parts[0], path) : "null";
    case "union": {
      const arm = type.fields.find(({ tag }) => String(tag) === text);
      return !parts[0] ? "null" : arm ? `{${keyed(arm, parts[0])}}` : unknownArmJSON(type, draft, path);
    }
    case "text": {
      const { length } = new TextEncoder().encode(text);
      if (length > type.size) throw new Mistake(path, `It has ${length} bytes, and may have ${type.size}`);
      return JSON.stringify(text);
    }
    case "bool":
      return text;
    default:
      return numberJSON(type, field, text, path);
  }
}
