// Values as text.
import { count, hex, visible } from "./format.js";
import { bytesAt, hasItems, lengthOf, numberAt, partsOf, TAG_SIZE, tagOf, textAt } from "./places.js";
/** @import { Field, Type } from "./catalog.js" */
/** @import { Place } from "./places.js" */

/**
 * The fewest digits that give the same float again.
 * @param {number} number
 * @param {number} size
 */
function spellFloat(number, size) {
  if (Object.is(number, -0)) return "-0";
  for (let digits = 1; size === 4 && Number.isFinite(number) && digits <= 9; digits++) {
    const short = Number(number.toPrecision(digits));
    if (Math.fround(short) === number) return String(short);
  }
  return String(number);
}

/**
 * @param {Type} type
 * @param {bigint} bits
 */
function spellFlags(type, bits) {
  const names = [];
  let left = bits;
  for (const { name, number } of type.values) {
    if ((bits & number) === number && (bits === 0n || left & number)) {
      names.push(name);
      left &= ~number;
    }
  }
  if (left) names.push(`0x${hex(left, 1)}`);
  return names.join(" | ") || "none";
}

/**
 * @param {Type} type For a union, the number is its tag.
 * @param {number | bigint} number
 */
export function spellNumber(type, number) {
  switch (type.kind) {
    case "float":
      return spellFloat(Number(number), type.size);
    case "bool":
      return number ? "true" : "false";
    case "flags":
      return spellFlags(type, BigInt(number));
    case "enum":
      return type.values.find((value) => value.number === BigInt(number))?.name ?? String(number);
    case "union":
      return type.fields.find((arm) => arm.tag === Number(number))?.name ?? (number ? `unknown arm ${number}` : "no arm");
    default:
      return String(number);
  }
}

/**
 * @param {Uint8Array} bytes
 * @param {number} room In characters.
 */
export function spellBytes(bytes, room) {
  const shown = bytes.subarray(0, Math.max(1, room / 3));
  return Array.from(shown, (byte) => hex(byte, 2)).join(" ") + (shown.length < bytes.length ? " …" : "");
}

/**
 * A value on one line. What has parts is cut short once it passes the room.
 * @param {Place} place
 * @param {number} [room] In characters.
 * @returns {string}
 */
export function spell(place, room = 60) {
  const { type, data, field } = place;
  if (!data) return place.absence === "not sent" && field?.default ? `not sent, so ${spellDefault(field)}` : place.absence;
  if (type.kind === "text") return `"${visible(textAt(place, data))}"`;
  if (type.kind === "bytes") return spellBytes(bytesAt(data, place.offset, type.size || data.byteLength), room);
  if (hasItems(type)) return `[${spellParts(place, room)}]`;
  if (type.kind === "message") return `{${spellParts(place, room)}}`;
  if (type.kind !== "union") return spellNumber(type, numberAt(place, data));
  const tag = tagOf(place);
  const unknown = tag ? `: ${spellBytes(bytesAt(data, place.offset + TAG_SIZE, type.size - TAG_SIZE), room)}` : "";
  return spellParts(place, room) || spellNumber(type, tag) + unknown;
}

/**
 * @param {Place} place
 * @param {number} room
 */
export function spellParts(place, room) {
  let text = "";
  for (const part of partsOf(place)) {
    if (text.length > room) return `${text}, …`;
    const unit = hasItems(place.type) || !unitOf(part) ? "" : ` ${unitOf(part)}`;
    text += `${text && ", "}${hasItems(place.type) ? "" : `${part.name}: `}${spell(part, room - text.length)}${unit}`;
  }
  return text;
}

/**
 * What stands beside a place whose parts are shown below it.
 * @param {Place} place
 */
export function spellOpened(place) {
  if (!place.data) return place.absence;
  if (place.type.kind === "list") return `${lengthOf(place)} of ${place.type.length}`;
  if (place.type.kind === "array") return count(place.type.length, "item");
  if (place.type.kind !== "union") return "";
  return partsOf(place).next().done ? spell(place) : spellNumber(place.type, tagOf(place));
}

/** @param {Place} place */
export function unitOf({ field, data }) {
  return data && field ? visible(field.unit) : "";
}

/** @param {Field} field */
function spellDefault({ type, default: text }) {
  return type.kind === "enum" || type.kind === "flags" ? spellNumber(type, BigInt(text ?? 0)) : visible(text ?? "");
}

/**
 * All that the schema says of a field, for a tooltip.
 * @param {Place} place
 */
export function describe({ path, type, field }) {
  const lines = [`${path}: ${type.name}`, field?.doc, field?.range && `From ${field.range[0]} to ${field.range[1]}`];
  return [...lines, field?.deprecated && `Deprecated: ${field.deprecated}`].filter(Boolean).join("\n");
}
