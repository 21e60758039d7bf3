// One frame opened: its fields beside its bytes. Pointing at either lights up the other.
import { bytesOf } from "./api.js";
import { catalogOf } from "./catalog.js";
import { h } from "./dom.js";
import { fieldTable } from "./field_table.js";
import { count, hex, sentence, visible } from "./format.js";
import { rootPlace } from "./places.js";
import { spellBytes, spellParts } from "./spell.js";
/** @import { Frame } from "./api.js" */
/** @import { Place } from "./places.js" */

/** The version byte and the code, which come before the error's own message. */
const FAILURE_HEAD = 5;
const PAGE = 1024;

/**
 * The message that a frame holds, if it could be read.
 * @param {Frame} frame
 * @param {Uint8Array} bytes
 */
function messageIn(frame, bytes) {
  const type = catalogOf(frame).messages.get(frame.name)?.type;
  if (!type || !["message", "failure", "channel"].includes(frame.kind)) return null;
  return rootPlace(type, bytes, frame.kind === "failure" ? FAILURE_HEAD : 0);
}

/**
 * What a node has printed, without the codes that colour it.
 * @param {Uint8Array} bytes
 */
export function linesOf(bytes) {
  return new TextDecoder()
    .decode(bytes)
    .trim()
    .split(/\r?\n/)
    .map((line) => visible(line).replace(/\\x1B\[[\d;]*m/g, ""));
}

/**
 * A frame on one line.
 * @param {Frame} frame
 */
export function summarize(frame) {
  const bytes = bytesOf(frame.bytes);
  if (frame.kind === "text") return linesOf(bytes).filter(Boolean).join(" ⏎ ");
  const message = messageIn(frame, bytes);
  const rest = message ? spellParts(message, 160) : frame.kind === "unknown" ? spellBytes(bytes, 90) : "";
  return [visible(frame.note), rest].filter(Boolean).join(" · ");
}

/** @param {Uint8Array} bytes */
function byteGrid(bytes) {
  const element = h("div", "bytes");
  /** @type {HTMLElement[]} */
  const cells = [];
  const more = h("button", { type: "button", class: "quiet small", click: addPage }, "More bytes");
  function addPage() {
    for (let at = cells.length, end = Math.min(at + PAGE, bytes.length); at < end; at += 8) {
      const some = Array.from(bytes.subarray(at, at + 8));
      const added = some.map((byte, index) => h("span", { class: byte ? "byte" : "byte zero", "data-at": at + index }, hex(byte, 2)));
      const ascii = some.map((byte) => (byte >= 0x20 && byte < 0x7f ? String.fromCharCode(byte) : "·")).join("");
      cells.push(...added);
      element.append(h("div", {}, h("span", "offset", hex(at, 4)), h("span", "cells", ...added), h("span", "ascii", ascii)));
    }
    if (cells.length < bytes.length) element.append(more);
    else more.remove();
  }
  addPage();
  return { element, cells };
}

/** @param {Frame} frame */
export function factsOf(frame) {
  const size = count(bytesOf(frame.bytes).length, "byte");
  if (frame.format === 0) return frame.kind === "notice" ? "" : size;
  return [`id 0x${hex(frame.id, 4)}`, frame.tx && `tx ${frame.tx}`, frame.format === 2 && `seq ${frame.seq}`, `format ${frame.format}`, size]
    .filter(Boolean)
    .join(" · ");
}

/** @param {Frame} frame */
export function frameDetail(frame) {
  const bytes = bytesOf(frame.bytes);
  const message = messageIn(frame, bytes);
  const grid = byteGrid(bytes);
  /** @type {{ row: HTMLElement, from: number, to: number }[]} */
  const spans = [];
  const light = (/** @type {(typeof spans)[number] | undefined} */ lit) => {
    for (const span of spans) span.row.classList.toggle("lit", span === lit);
    grid.cells.forEach((cell, at) => cell.classList.toggle("lit", lit !== undefined && lit.from <= at && at < lit.to));
  };
  const decorate = (/** @type {HTMLElement} */ row, /** @type {Place} */ { start, offset, type }) => {
    const span = { row, from: start, to: type.size ? offset + type.size : bytes.length };
    spans.push(span);
    row.tabIndex = spans.length === 1 ? 0 : -1;
    for (const event of ["pointerenter", "focus"]) row.addEventListener(event, () => light(span));
  };
  grid.element.addEventListener("pointerover", ({ target }) => {
    const at = target instanceof HTMLElement ? Number(target.dataset.at) : NaN;
    light(spans.findLast(({ from, to }) => from <= at && at < to));
  });
  const fields = h(
    "div",
    "meaning",
    frame.note && h("p", frame.kind === "notice" || frame.kind === "channel" || frame.kind === "message" ? "doc" : "problem", sentence(frame.note)),
    frame.kind === "text" && h("pre", {}, linesOf(bytes).join("\n")),
    message && (message.type.fields.length > 0 ? fieldTable(message, decorate) : h("p", "doc", "It has no fields.")),
  );
  return h("div", "detail-body", fields, bytes.length > 0 && grid.element);
}
