// The stretch of time that the plots show, and the moment that the other views show.
import { arrangement, rearrange } from "./arrangement.js";
import { SECOND } from "./format.js";
import { render } from "./render.js";
import { session } from "./session.js";

const SHORTEST_SPAN = 1000;
const LONGEST_LIVE_SPAN = 24 * 3600 * SECOND;

/** Null while the page follows the present. @type {{ end: number, moment: number } | null} */
let held = null;
/** When a capture that is playing last advanced, by performance.now. @type {number | null} */
let playedAt = null;
/** A capture has a span of its own, which at first is all of it. @type {number | null} */
let captureSpan = null;

const isCapture = () => session.state?.source.kind === "capture";

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export const clamp = (value, low, high) => Math.max(low, Math.min(value, high));

/** The times that there is history for. Between answers of the server, the present runs on. */
export function extent() {
  const { state, heardAt } = session;
  const since = state?.source.kind === "live" ? Math.min(performance.now() - heardAt, 1000) : 0;
  return { from: state?.start ?? 0, to: (state?.now ?? 0) + since * 1000 };
}

export function span() {
  return isCapture() ? (captureSpan ?? Math.max(extent().to - extent().from, SHORTEST_SPAN)) : arrangement.span;
}

export function shown() {
  const to = held?.end ?? extent().to;
  return { from: to - span(), to };
}

/** Null stands for the present, or the end of a capture. */
export function moment() {
  return held && Math.round(held.moment);
}

export function isRunning() {
  return isCapture() ? playedAt !== null : held === null;
}

/**
 * @param {number} end
 * @param {number} at
 */
function hold(end, at) {
  const { from, to } = extent();
  const kept = clamp(end, Math.min(from + span(), to, held?.end ?? to), to);
  held = { end: kept, moment: clamp(at, Math.max(kept - span(), Math.min(from, kept)), kept) };
  render();
}

/**
 * Goes to a moment, and moves the plots only if they do not show it.
 * @param {number} t
 */
export function seek(t) {
  hold(clamp(shown().to, t, t + span()), t);
}

/** @param {number} by */
export function pan(by) {
  const end = shown().to + by;
  hold(end, held && held.moment < held.end ? held.moment : end);
}

/**
 * @param {number} factor Above 1 shows more.
 * @param {number} [around] The time that stays in its place. While the plots follow the present, that does.
 */
export function zoom(factor, around) {
  const [before, end] = [span(), shown().to];
  const after = clamp(before * factor, SHORTEST_SPAN, isCapture() ? extent().to - extent().from : LONGEST_LIVE_SPAN);
  if (isCapture()) captureSpan = after;
  else rearrange({ span: after });
  if (!held && !isCapture()) return;
  const fixed = around ?? held?.moment ?? end;
  hold(fixed + ((end - fixed) * after) / before, held?.moment ?? end);
}

export function showAll() {
  const { from, to } = extent();
  zoom((to - from) / span());
  if (held) hold(to, held.moment);
}

export function follow() {
  held = playedAt = null;
  render();
}

/** Pauses or resumes a live link; plays or stops a capture. */
export function toggle() {
  const { from, to } = extent();
  if (isCapture()) {
    playedAt = playedAt === null ? performance.now() : null;
    if (playedAt !== null && (moment() ?? to) >= to) seek(from);
    render();
  } else if (held) follow();
  else hold(to, to);
}

/** Moves a capture that is playing on to now. */
export function advance() {
  if (playedAt === null || !held) return;
  const t = held.moment + (performance.now() - playedAt) * 1000;
  playedAt = t < extent().to ? performance.now() : null;
  seek(t);
}
