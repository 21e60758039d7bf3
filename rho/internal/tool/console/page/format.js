// Quantities and foreign text, as people read them.

export const SECOND = 1e6;

/** @param {number} number */
function threeDigits(number) {
  return number.toFixed(number < 9.995 ? 2 : number < 99.95 ? 1 : 0);
}

/** @param {number} micros */
export function duration(micros) {
  if (micros < 1000) return `${Math.round(micros)} µs`;
  if (micros < SECOND) return `${Number(threeDigits(micros / 1000))} ms`;
  const seconds = micros / SECOND;
  if (seconds < 60) return `${Number(seconds.toFixed(1))} s`;
  return seconds < 3600 ? `${Number((seconds / 60).toFixed(1))} min` : `${Number((seconds / 3600).toFixed(1))} h`;
}

/**
 * Coarser than a duration, so that it does not flicker.
 * @param {number} micros
 */
export function age(micros) {
  const seconds = micros / SECOND;
  if (seconds < 1) return "now";
  return `${duration(seconds < 60 ? Math.floor(seconds) * SECOND : Math.floor(seconds / 60) * 60 * SECOND)} ago`;
}

/** @param {number} perSecond */
export function rate(perSecond) {
  return perSecond >= 999.5 ? `${threeDigits(perSecond / 1000)} kHz` : `${perSecond.toFixed(perSecond < 0.995 ? 2 : perSecond < 9.95 ? 1 : 0)} Hz`;
}

/** @param {number} bytes */
export function size(bytes) {
  if (bytes < 1000) return `${Math.round(bytes)} B`;
  const power = Math.min(Math.floor(Math.log10(bytes) / 3), 4);
  return `${threeDigits(bytes / 1000 ** power)} ${" kMGT"[power]}B`;
}

const grouped = new Intl.NumberFormat("en");

/**
 * @param {number} number
 * @param {string} [noun] In the singular.
 */
export function count(number, noun) {
  return grouped.format(number) + (noun ? ` ${noun}${number === 1 ? "" : "s"}` : "");
}

/**
 * @param {number | bigint} number
 * @param {number} digits
 */
export function hex(number, digits) {
  return number.toString(16).toUpperCase().padStart(digits, "0");
}

/**
 * The local time of day.
 * @param {number} origin In Unix milliseconds.
 * @param {number} t
 * @param {number} decimals
 */
export function timeOfDay(origin, t, decimals) {
  const micros = Math.round(origin * 1000 + t);
  const whole = new Date(Math.floor(micros / 1000)).toTimeString().slice(0, 8);
  return decimals
    ? `${whole}.${String(micros % SECOND)
        .padStart(6, "0")
        .slice(0, decimals)}`
    : whole;
}

/**
 * Spells out the characters that would hide, or reorder their neighbours.
 * @param {string} text
 */
export function visible(text) {
  return text.replace(/[\p{Cc}\p{Bidi_Control}\u2028\u2029\ufeff]/gu, (character) => {
    const code = character.charCodeAt(0);
    return { "\n": "\\n", "\r": "\\r", "\t": "\\t" }[character] ?? (code < 0x100 ? `\\x${hex(code, 2)}` : `\\u${hex(code, 4)}`);
  });
}

/** @param {string} fullName */
export function bareName(fullName) {
  return fullName.slice(fullName.lastIndexOf(".") + 1);
}

/** @param {string} text Such as a Go error. */
export function sentence(text) {
  return text && visible(text.replace(/^[a-z]+ /, (word) => word.charAt(0).toUpperCase() + word.slice(1))) + (/[.?]$/.test(text) ? "" : ".");
}
