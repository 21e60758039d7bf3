// Finds the parts of a message in its bytes. Only what is asked for is read, so a large message costs no more than a small one.
/** @import { Field, Type } from "./catalog.js" */

/**
 * @typedef {object} Place
 * @property {string} name
 * @property {string} path As in "points[3].x".
 * @property {Type} type Without its option, if it has one.
 * @property {Field | null} field What gives it a unit and a range.
 * @property {DataView | null} data Null if it has no value.
 * @property {string} absence Why it has no value.
 * @property {number} offset Of the value.
 * @property {number} start Of its bytes, which begin with those of an option.
 */

const COUNT_SIZE = 2;
export const TAG_SIZE = 4;

/**
 * @param {Type} type
 * @param {Uint8Array | null} bytes
 * @param {number} [offset]
 * @returns {Place}
 */
export function rootPlace(type, bytes, offset = 0) {
  const data = bytes && new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  return { name: type.name, path: "", type, field: null, data, absence: "—", offset, start: offset };
}

/**
 * @param {Place} parent A message or a union.
 * @param {Field} field
 * @returns {Place}
 */
function member(parent, field) {
  const start = parent.offset + field.offset;
  const path = parent.path ? `${parent.path}.${field.name}` : field.name;
  const place = { name: field.name, path, type: field.type, field, data: parent.data, absence: "—", offset: start, start };
  const lacks = (/** @type {string} */ absence) => Object.assign(place, { data: null, absence });
  if (place.data && parent.type.kind === "union" && tagOf(parent) !== field.tag) lacks("—");
  if (place.data && field.type.kind !== "bytes" && start + field.type.size > place.data.byteLength) lacks("not sent");
  if (field.type.kind === "option") {
    if (place.data?.getUint8(start) === 0) lacks("absent");
    place.type = field.type.elem;
    place.offset++;
  }
  return place;
}

/**
 * @param {Place} parent An array or a list.
 * @param {number} index
 * @returns {Place}
 */
function item(parent, index) {
  const { elem, kind } = parent.type;
  const offset = parent.offset + (kind === "list" ? COUNT_SIZE : 0) + index * elem.size;
  const data = index < lengthOf(parent) ? parent.data : null;
  return { name: `[${index}]`, path: `${parent.path}[${index}]`, type: elem, field: parent.field, data, absence: "—", offset, start: offset };
}

/** @param {Type} type */
export function hasItems({ kind }) {
  return kind === "array" || kind === "list";
}

/** @param {Type} type */
export function hasParts(type) {
  return hasItems(type) || type.fields.length > 0;
}

/**
 * How many items, fields or arms a place has.
 * @param {Place} place
 */
export function lengthOf({ type, data, offset }) {
  if (type.kind === "list") return data ? Math.min(data.getUint16(offset, true), type.length) : 0;
  return type.kind === "array" ? type.length : type.fields.length;
}

/**
 * @param {Place} place
 * @param {number} index
 */
export function partOf(place, index) {
  const field = place.type.fields[index];
  return field ? member(place, field) : item(place, index);
}

/**
 * The fields, items or arm that a place holds now.
 * @param {Place} place
 */
export function* partsOf(place) {
  if (!place.data) return;
  for (let index = 0, length = lengthOf(place); index < length; index++) {
    const part = partOf(place, index);
    if (part.data || place.type.kind !== "union") yield part;
  }
}

/** @param {Place} union */
export function tagOf({ data, offset }) {
  return data ? data.getUint32(offset, true) : 0;
}

/**
 * @param {Place} root
 * @param {string} path
 */
export function placeAt(root, path) {
  let place = root;
  for (const [, name, index] of path.matchAll(/(\w+)|\[(\d+)\]/g)) {
    const at = name ? place.type.fields.findIndex((field) => field.name === name) : Number(index);
    if (name ? at < 0 : !hasItems(place.type) || at >= place.type.length) return null;
    place = partOf(place, at);
  }
  return place;
}

/**
 * The value of a bool, a number, an enum or flags. Every integer is a bigint, so that 64 bits are exact.
 * @param {Place} place
 * @param {DataView} data
 */
export function numberAt({ type, offset }, data) {
  if (type.kind === "float") return type.size === 4 ? data.getFloat32(offset, true) : data.getFloat64(offset, true);
  let bits = 0n;
  for (let i = type.size - 1; i >= 0; i--) bits = (bits << 8n) | BigInt(data.getUint8(offset + i));
  return type.signed ? BigInt.asIntN(8 * type.size, bits) : bits;
}

/**
 * @param {DataView} data
 * @param {number} from
 * @param {number} size
 */
export function bytesAt(data, from, size) {
  return new Uint8Array(data.buffer, data.byteOffset, data.byteLength).subarray(from, from + size);
}

const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });

/**
 * @param {Place} place
 * @param {DataView} data
 */
export function textAt({ type, offset }, data) {
  const bytes = bytesAt(data, offset, type.size || data.byteLength);
  return utf8.decode(bytes.subarray(0, bytes.includes(0) ? bytes.indexOf(0) : bytes.length));
}

/**
 * @param {Field | null} field
 * @param {Type} type
 * @param {number | bigint} number
 */
export function inRange(field, type, number) {
  if (!field?.range) return true;
  const read = type.kind !== "float" ? BigInt : (/** @type {string} */ end) => (type.size === 4 ? Math.fround(Number(end)) : Number(end));
  return read(field.range[0]) <= number && number <= read(field.range[1]);
}

/**
 * Whether a number in a place, at any depth, lies outside its range.
 * @param {Place} place
 * @returns {boolean}
 */
export function outOfRange(place) {
  const { type, field, data } = place;
  if (!data) return false;
  if (type.kind === "integer" || type.kind === "float") return !inRange(field, type, numberAt(place, data));
  if (hasItems(type) && !field?.range && !hasParts(type.elem)) return false;
  for (const part of partsOf(place)) if (outOfRange(part)) return true;
  return false;
}
