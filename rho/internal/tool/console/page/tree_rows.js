// Turns the schema, the latest frames and a search into the rows of the message tree.
import { bytesOf } from "./api.js";
import { arrangement } from "./arrangement.js";
import { catalogOf } from "./catalog.js";
import { bareName, count, hex } from "./format.js";
import { hasItems, hasParts, lengthOf, partOf, rootPlace } from "./places.js";
import { session } from "./session.js";
import { spellBytes } from "./spell.js";
/** @import { Frame } from "./api.js" */
/** @import { Field, Message, Type } from "./catalog.js" */
/** @import { Place } from "./places.js" */

/**
 * @typedef {{ kind: "heading", key: string, text: string, total: number }} HeadingRow
 * @typedef {{ kind: "group", key: string, text: string, total: number, open: boolean }} GroupRow
 * @typedef {{ kind: "message", key: string, name: string, label: string, open: boolean, frame: Frame | undefined, message: Message | undefined }} MessageRow
 * @typedef {{ kind: "field", key: string, message: string, depth: number, open: boolean | null, place: Place }} FieldRow
 * @typedef {{ kind: "note", key: string, text: string, bad: boolean }} NoteRow
 * @typedef {{ kind: "more", key: string, depth: number, text: string }} MoreRow
 * @typedef {HeadingRow | GroupRow | MessageRow | FieldRow | NoteRow | MoreRow} Row
 */

const PAGE = 32;
const MOST_FIELD_ROWS = 600;
/** With up to this many messages, the tree starts open. */
const FEW = 6;

export class TreeRows {
  /** @type {string[]} */
  #words = [];
  /** What was opened or closed during this search, which the arrangement does not keep. @type {Record<string, boolean>} */
  #openedInSearch = {};
  /** @type {Map<Type, Map<string, boolean>>} */
  #holds = new Map();
  /** How many pages of its items each long array shows. @type {Map<string, number>} */
  #pages = new Map();
  /** @type {Row[]} */
  #rows = [];
  #fieldRows = 0;

  /** @param {string} text */
  search(text) {
    this.#words = text.split(/[\s.]+/).filter(Boolean);
    this.#openedInSearch = {};
    this.#holds.clear();
  }

  get opened() {
    return this.#words.length > 0 ? this.#openedInSearch : arrangement.opened;
  }

  /** @param {string} key Of a MoreRow. */
  showMore(key) {
    this.#pages.set(key, 2 * (this.#pages.get(key) ?? 1));
  }

  build() {
    this.#rows = [];
    this.#fieldRows = 0;
    const { catalog, latest } = session;
    const messages = [...catalog.messages.values()].filter(
      ({ role, id, name }) => role !== "channel" && role !== "error" && (id !== 0 || latest.has(name)),
    );
    const isCall = (/** @type {Message} */ { role }) => role === "request" || role === "response";
    const seen = messages.filter(({ name }) => latest.has(name));
    const found = (/** @type {Message[]} */ some) => some.filter((m) => this.#wordsLeft(m).every((word) => this.#typeHolds(m.type, word)));

    const events = seen.filter((m) => !isCall(m));
    this.#section(session.state?.source.kind === "capture" ? "In the capture" : "Live", found(events), events.length <= FEW);
    this.#section("Calls seen", found(seen.filter(isCall)), false);
    this.#unknown();

    /** @type {Map<string, Message[]>} */
    const groups = new Map();
    const unseen = found(messages.filter((m) => !latest.has(m.name) && (!isCall(m) || m.type.fields.length > 0)));
    for (const message of unseen) groups.set(message.group, [...(groups.get(message.group) ?? []), message]);
    if (unseen.length > 0) this.#rows.push({ kind: "heading", key: "#unseen", text: "Not seen yet", total: unseen.length });
    for (const [text, members] of groups) {
      const key = `#group ${text}`;
      const open = this.opened[key] ?? this.#words.length > 0;
      this.#rows.push({ kind: "group", key, text: text || "No namespace", total: members.length, open });
      if (open) for (const message of members) this.#message(message, false);
    }
    if (this.#fieldRows >= MOST_FIELD_ROWS) this.#note("#cut", "Some fields are left out. Close a message, or search for more words.");
    return this.#rows;
  }

  /**
   * @param {string} text
   * @param {Message[]} messages
   * @param {boolean} startOpen
   */
  #section(text, messages, startOpen) {
    if (messages.length > 0) this.#rows.push({ kind: "heading", key: `#${text}`, text, total: messages.length });
    for (const message of messages) this.#message(message, startOpen);
  }

  #unknown() {
    const unknown = [...session.latest.values()].filter(({ kind, edition }) => kind === "unknown" && edition === session.state?.edition);
    const frames = unknown.filter(({ name }) => this.#lacking(this.#words, name).length === 0);
    if (frames.length > 0) this.#rows.push({ kind: "heading", key: "#unknown", text: "Not in the schema", total: frames.length });
    for (const frame of frames.sort((a, b) => a.id - b.id).slice(0, MOST_FIELD_ROWS)) {
      const key = `${frame.name}/`;
      const open = this.opened[key] ?? frames.length <= FEW;
      this.#rows.push({ kind: "message", key, name: frame.name, label: frame.name, open, frame, message: undefined });
      if (open) this.#note(`${key}#bytes`, spellBytes(bytesOf(frame.bytes), 192) || "No bytes");
    }
  }

  /**
   * @param {Message} message
   * @param {boolean} startOpen
   */
  #message(message, startOpen) {
    const { name } = message;
    const frame = session.latest.get(name);
    const words = this.#wordsLeft(message);
    const key = `${name}/`;
    const open = this.opened[key] ?? (this.#words.length > 0 ? words.length > 0 || startOpen || this.#rows.length < FEW : startOpen);
    this.#rows.push({ kind: "message", key, name, label: bareName(name), open, frame, message });
    if (!open) return;
    const problem = frame?.kind === "misfit" ? frame.note : message.differs && `The node differs from --schema: ${message.differs}`;
    if (problem) this.#note(`${key}#problem`, problem, true);
    if (message.type.doc) this.#note(`${key}#doc`, message.type.doc);
    if (message.type.fields.length === 0) this.#note(`${key}#empty`, "It has no fields.");
    const readAs = frame?.kind === "message" && catalogOf(frame).messages.get(name);
    this.#parts(name, readAs ? rootPlace(readAs.type, bytesOf(frame.bytes)) : rootPlace(message.type, null), 1, words);
  }

  /**
   * @param {string} message
   * @param {Place} parent
   * @param {number} depth
   * @param {string[]} words Those of the search that nothing above has matched.
   */
  #parts(message, parent, depth, words) {
    const isItem = hasItems(parent.type);
    const moreKey = `${message}/${parent.path}#more`;
    // A search shows the first item of an empty list, since its fields may be what was found.
    const length = Math.max(lengthOf(parent), isItem && words.length > 0 ? 1 : 0);
    const limit = isItem ? Math.min(length, (words.length > 0 ? 4 : PAGE) * (this.#pages.get(moreKey) ?? 1)) : length;
    for (let index = 0; index < limit && this.#fieldRows < MOST_FIELD_ROWS; index++) {
      const place = partOf(parent, index);
      const left = isItem || !place.field ? words : this.#lacking(words, fieldText(place.field));
      if (!left.every((word) => this.#typeHolds(place.type, word))) continue;
      const key = `${message}/${place.path}`;
      const open = hasParts(place.type) ? (this.opened[key] ?? (left.length > 0 || (place.type.kind === "message" && depth === 1))) : null;
      this.#rows.push({ kind: "field", key, message, depth, open, place });
      this.#fieldRows++;
      if (open) this.#parts(message, place, depth + 1, left);
    }
    if (limit < length) this.#rows.push({ kind: "more", key: moreKey, depth, text: `${count(length - limit)} more` });
  }

  /**
   * @param {string} key
   * @param {string} text
   */
  #note(key, text, bad = false) {
    this.#rows.push({ kind: "note", key, text, bad });
  }

  /**
   * @param {string[]} words
   * @param {string} text
   */
  #lacking(words, text) {
    return words.length > 0 ? words.filter((word) => !text.toLowerCase().includes(word)) : words;
  }

  /**
   * The words that a message's fields would have to match. Every message has its namespace, so that matches only in whole parts.
   * @param {Message} message
   */
  #wordsLeft({ name, id, group, type }) {
    if (this.#words.length === 0) return this.#words;
    const left = this.#lacking(this.#words, `${bareName(name)} 0x${hex(id, 4)} ${type.doc}`);
    return left.filter((word) => !`.${name}.${group}.`.toLowerCase().includes(`.${word}.`));
  }

  /**
   * Whether a word is found within a type, at any depth.
   * @param {Type} type
   * @param {string} word
   * @returns {boolean}
   */
  #typeHolds(type, word) {
    const known = this.#holds.get(type) ?? new Map();
    this.#holds.set(type, known);
    if (!known.has(word)) {
      const inField = (/** @type {Field} */ field) => fieldText(field).toLowerCase().includes(word) || this.#typeHolds(field.type, word);
      const inValues = type.values.some(({ name }) => name.toLowerCase().includes(word));
      known.set(word, inValues || type.fields.some(inField) || (type.elem !== undefined && this.#typeHolds(type.elem, word)));
    }
    return known.get(word);
  }
}

/** @param {Field} field */
function fieldText({ name, unit, doc }) {
  return `${name} ${unit} ${doc}`;
}
