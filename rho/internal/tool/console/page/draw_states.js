// Draws an enum, flags, a bool or a union's arm as a timeline.
import { fit, GUTTER, inPlot } from "./canvas.js";
import { spellNumber } from "./spell.js";
/** @import { Surface } from "./canvas.js" */
/** @import { Type } from "./catalog.js" */
/** @import { Bucket } from "./series.js" */
/** @import { TimeAxis } from "./time_axis.js" */

/** @typedef {{ from: number, to: number, value: number | bigint | null }} Run A null value is several, too close to tell apart. */

const BAND = 24;
const LANE = 18;

/**
 * A lane for each flag, and one for any bits that have no name.
 * @param {Type} type
 * @param {Bucket[]} buckets
 */
function lanesOf(type, buckets) {
  const lanes = type.values.filter(({ number }, index) => number !== 0n && type.values.findIndex((value) => value.number === number) === index);
  const named = lanes.reduce((bits, { number }) => bits | number, 0n);
  const hasOthers = buckets.some(({ high }) => (BigInt(high) & ~named) !== 0n);
  const sets = lanes.map(({ name, number }) => ({ name, isSet: (/** @type {bigint} */ bits) => (bits & number) === number }));
  return hasOthers ? [...sets, { name: "other bits", isSet: (/** @type {bigint} */ bits) => (bits & ~named) !== 0n }] : sets;
}

/**
 * @param {Type} type
 * @param {Bucket[]} buckets
 */
export function heightOfStates(type, buckets) {
  return 6 + (type.kind === "flags" ? Math.max(1, lanesOf(type, buckets).length) * LANE : BAND);
}

/**
 * Joins buckets into runs of one value. A value lasts until the next sample, unless a gap comes first.
 * @param {Bucket[]} buckets
 * @param {(bucket: Bucket) => Run["value"]} whole The value to show for a bucket up to its last sample.
 * @param {(bucket: Bucket) => Run["value"]} last That sample's.
 */
function runsOf(buckets, whole, last) {
  /** @type {Run[]} */
  const runs = [];
  const add = (/** @type {Run} */ run, /** @type {boolean} */ joins) => {
    const before = runs.at(-1);
    if (joins && before && before.value === run.value) before.to = run.to;
    else runs.push(run);
  };
  buckets.forEach((bucket, index) => {
    const next = buckets[index + 1];
    add({ from: bucket.from, to: bucket.to, value: whole(bucket) }, !bucket.afterGap);
    add({ from: bucket.to, to: next && !next.afterGap ? next.from : bucket.to, value: last(bucket) }, true);
  });
  return runs;
}

/**
 * @param {Surface} surface
 * @param {TimeAxis} axis
 * @param {Run[]} runs
 * @param {{ top: number, height: number }} band
 * @param {(value: Run["value"]) => { color: string | undefined, alpha: number, label: string }} look
 */
function drawRuns({ context, width, palette }, axis, runs, { top, height }, look) {
  context.textAlign = "left";
  const placed = runs.map(({ from, to, value }) => {
    const left = Math.max(axis.x(from), GUTTER - 2);
    return { left, size: Math.min(axis.x(to), width) - left, ...look(value) };
  });
  // The shortest go on top, and are never thinner than can be seen.
  for (const { left, size, color, alpha, label } of placed.filter(({ size }) => size >= 0).sort((a, b) => b.size - a.size)) {
    context.fillStyle = color ?? palette.faint;
    context.globalAlpha = size < 3 && alpha > 0.2 ? 1 : alpha;
    context.fillRect(left, top, Math.max(size, 2), height);
    context.globalAlpha = 1;
    if (!label || size < 3) continue;
    context.fillRect(left, top, 2, height);
    context.fillStyle = palette.text;
    if (size > 24) context.fillText(fit(context, label, size - 10), left + 7, top + height / 2 + 0.5);
  }
}

/**
 * @param {Surface} surface
 * @param {TimeAxis} axis
 * @param {Type} type
 * @param {Bucket[]} buckets
 */
export function drawStates(surface, axis, type, buckets) {
  const { context, palette } = surface;
  const colorAt = (/** @type {number} */ index) => (index < 0 ? undefined : palette.traces[index % palette.traces.length]);
  if (type.kind !== "flags") {
    const runs = runsOf(
      buckets,
      ({ first, changes }) => (changes <= 1 ? first : null),
      ({ last }) => last,
    );
    const indexOf = (/** @type {number | bigint} */ value) => {
      if (type.kind === "bool") return value ? 2 : -1;
      return type.kind === "union"
        ? type.fields.findIndex(({ tag }) => tag === Number(value))
        : type.values.findIndex(({ number }) => number === BigInt(value));
    };
    const look = (/** @type {Run["value"]} */ value) =>
      value === null
        ? { color: palette.text, alpha: 0.6, label: "" }
        : { color: colorAt(indexOf(value)), alpha: 0.28, label: spellNumber(type, value) };
    return inPlot(surface, () => drawRuns(surface, axis, runs, { top: 1, height: BAND }, look));
  }
  lanesOf(type, buckets).forEach(({ name, isSet }, index) => {
    const top = 1 + index * LANE;
    const runs = runsOf(
      buckets,
      ({ high }) => Number(isSet(BigInt(high))),
      ({ last }) => Number(isSet(BigInt(last))),
    );
    const look = (/** @type {Run["value"]} */ value) => ({ color: value ? colorAt(index + 1) : undefined, alpha: value ? 0.55 : 0.1, label: "" });
    inPlot(surface, () => drawRuns(surface, axis, runs, { top, height: LANE - 3 }, look));
    context.fillStyle = palette.text;
    context.textAlign = "left";
    context.fillText(name, GUTTER + 7, top + LANE / 2 - 1);
  });
}
