import { rhoExpected, rhoFault } from "./errors.js";

// Reads UTF-8 up to the first zero. A byte that is not UTF-8 becomes a lone surrogate, U+DC80 to U+DCFF, which is written back as that byte.
export function rhoGetText(bytes: Uint8Array, at: number, size: number): string {
  const end = at + size;
  let text = "";
  for (; at + 4 <= end; at += 4) {
    const a = bytes[at]!, b = bytes[at + 1]!, c = bytes[at + 2]!, d = bytes[at + 3]!;
    if (a === 0 || b === 0 || c === 0 || d === 0 || (a | b | c | d) >= 0x80) break;
    text += String.fromCharCode(a, b, c, d);
  }
  while (at < end && bytes[at] !== 0) {
    const first = bytes[at]!;
    const point = first < 0x80 ? first : rhoGetCodePoint(bytes, at, end);
    text += point <= 0xffff ? String.fromCharCode(point) : String.fromCodePoint(point);
    at += rhoEncodedSize(point);
  }
  return text;
}

function rhoGetCodePoint(bytes: Uint8Array, at: number, end: number): number {
  const first = bytes[at]!;
  const size = first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
  let valid = first >= 0xc2 && first <= 0xf4 && at + size <= end;
  let point = first & (0x7f >> size);
  for (let i = 1; valid && i < size; i++) {
    valid = bytes[at + i]! >> 6 === 2;
    point = (point << 6) | (bytes[at + i]! & 0x3f);
  }
  return valid && rhoEncodedSize(point) === size && !rhoIsSurrogate(point) && point <= 0x10ffff ? point : 0xdc00 + first;
}

export function rhoPutText(bytes: Uint8Array, at: number, text: unknown, size: number): void {
  if (typeof text !== "string") throw rhoFault("value", at, rhoExpected("a string", text));
  let next = at;
  for (let i = 0; i < text.length; i++) {
    const point = text.codePointAt(i)!;
    const needed = rhoEncodedSize(point);
    if (point === 0) throw rhoFault("text", at, "the text holds a zero byte");
    if (next + needed > at + size) throw rhoFault("text", at, `the text has more than ${size} bytes of UTF-8`);
    if (needed === 1) {
      bytes[next++] = point;
      continue;
    }
    if (rhoIsSurrogate(point)) throw rhoFault("text", at, "the text holds half of a surrogate pair");
    bytes[next++] = (0xff00 >> needed) | (point >> (6 * (needed - 1)));
    for (let shift = 6 * (needed - 2); shift >= 0; shift -= 6) bytes[next++] = 0x80 | ((point >> shift) & 0x3f);
    if (point > 0xffff) i++;
  }
}

function rhoEncodedSize(point: number): number {
  if (point < 0x80 || (point >= 0xdc80 && point <= 0xdcff)) return 1;
  return point < 0x800 ? 2 : point <= 0xffff ? 3 : 4;
}

function rhoIsSurrogate(point: number): boolean {
  return point >= 0xd800 && point <= 0xdfff;
}

// JSON carries only Unicode.
export function rhoWellFormed(text: string): string {
  return text.replace(/[\ud800-\udfff]/gu, "\ufffd");
}
