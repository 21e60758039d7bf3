// Draws numbers against time. Each bucket shows its lowest and highest sample, so no spike is lost at any zoom.
import { GUTTER, inPlot, MARGIN, multiples, roundStep } from "./canvas.js";
import { indexAt } from "./series.js";
/** @import { Surface } from "./canvas.js" */
/** @import { Bucket } from "./series.js" */
/** @import { TimeAxis } from "./time_axis.js" */

/** @typedef {{ buckets: Bucket[], color: number, whole: boolean, range: number[] }} Line */

const PADDING = 9;

/**
 * The numbers that the plot must have room for.
 * @param {Line[]} lines
 */
function extentOf(lines) {
  let [low, high] = [Infinity, -Infinity];
  const include = (/** @type {number} */ value) => {
    if (!Number.isFinite(value)) return;
    if (value < low) low = value;
    if (value > high) high = value;
  };
  for (const { buckets } of lines) {
    for (const bucket of buckets) {
      include(Number(bucket.low));
      include(Number(bucket.high));
    }
  }
  if (low > high) return null;
  const whole = lines.every((line) => line.whole);
  // A flat line sits in the middle. Near the limits of a double, the halves keep the sums finite.
  const least = Math.max(whole ? 1 : low === high ? Math.abs(low) / 10 || 1 : 0, Math.abs(low) * 1e-14);
  const margin = high / 2 - low / 2 < least / 2 ? least : 0;
  return { low: Math.max(low - margin, -Number.MAX_VALUE), high: Math.min(high + margin, Number.MAX_VALUE), whole };
}

/**
 * Labels that are short and all differ. If the values share many digits, those are split off as a base.
 * @param {number[]} ticks
 * @param {number} step
 */
function labelsFor(ticks, step) {
  const first = ticks[0] ?? 0;
  const base = Math.abs(first) / step >= 1e5 ? first : 0;
  const largest = Math.max(...ticks.map((tick) => Math.abs(tick - base)));
  const spell = (/** @type {number} */ value) => {
    const rounded = Number((Math.round(value / step) * step).toPrecision(7));
    if (rounded === 0) return "0";
    if (largest >= 1e12 || step < 1e-5) return rounded.toExponential();
    const power = largest >= 1e4 ? Math.floor(Math.log10(largest) / 3) : 0;
    return `${Number((rounded / 1000 ** power).toPrecision(7))}${["", "k", "M", "G"][power]}`;
  };
  return { base, labels: ticks.map((tick) => (base ? "+" : "") + spell(tick - base)) };
}

/**
 * @param {Surface} surface
 * @param {TimeAxis} axis
 * @param {Line} line
 * @param {(value: number | bigint) => number} y
 */
function drawLine({ context, palette }, axis, { buckets, color }, y) {
  context.strokeStyle = context.fillStyle = palette.traces[color] ?? palette.text;
  context.lineWidth = 1.5;
  context.lineJoin = "bevel";
  const isSparse = buckets.length < axis.pixels / 8;
  const path = new Path2D();
  let before = { x: -Infinity, top: 0, bottom: 0 };
  buckets.forEach((bucket, index) => {
    const [left, right, top, bottom] = [axis.x(bucket.from), axis.x(bucket.to), y(bucket.high), y(bucket.low)];
    const [first, last] = [y(bucket.first), y(bucket.last)];
    // Where a line from the first sample to the last would miss the extremes, a column covers them all.
    const isColumn = bottom - top > Math.abs(last - first) + 1;
    // Columns that touch need no line between them, and a noisy signal draws far faster without.
    const touches = isColumn && left - before.x < 1 && top <= before.bottom && bottom >= before.top;
    if (bucket.afterGap || index === 0 || touches) path.moveTo(left, first);
    else path.lineTo(left, first);
    if (isColumn) {
      context.fillRect(left - 0.5, top - 0.5, Math.max(right - left + 1, 1.5), bottom - top + 1);
      path.moveTo(right, last);
    } else if (bucket.count > 1) path.lineTo(right, last);
    const isAlone = (bucket.afterGap || index === 0) && (buckets[index + 1]?.afterGap ?? true);
    if (isAlone || (isSparse && bucket.count === 1 && left - before.x > 8)) dot(context, left, y(bucket.first), 2);
    before = { x: right, top, bottom };
  });
  context.stroke(path);
  const picked = axis.cursor === null ? undefined : buckets[indexAt(buckets, axis.cursor)];
  if (picked) dot(context, axis.x(picked.to), y(picked.last), 3.5);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 */
function dot(context, x, y, radius) {
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  context.fill();
}

/**
 * @param {Surface} surface
 * @param {TimeAxis} axis
 * @param {Line[]} lines
 */
export function drawLines(surface, axis, lines) {
  const { context, width, height, palette } = surface;
  const extent = extentOf(lines);
  context.fillStyle = palette.faint;
  context.textAlign = "center";
  if (!extent) return context.fillText("No samples in this stretch of time", (width + GUTTER) / 2, height / 2);

  const { low, high } = extent;
  const half = high / 2 - low / 2;
  const rough = roundStep(half / (Math.min(Math.max(2, height / 21), 9) / 2));
  const step = extent.whole ? Math.max(1, rough) : rough;
  const y = (/** @type {number | bigint} */ value) => {
    const share = (Number(value) / 2 - low / 2) / half;
    return Math.max(0, Math.min(height - PADDING - share * (height - 2 * PADDING), height));
  };
  const ticks = multiples(low, high, step);
  const { base, labels } = labelsFor(ticks, step);
  context.textAlign = "right";
  ticks.forEach((tick, index) => {
    context.fillStyle = palette.grid;
    context.fillRect(GUTTER, Math.floor(y(tick)), width - GUTTER - MARGIN, 1);
    context.fillStyle = palette.faint;
    context.fillText(labels[index] ?? "", GUTTER - 8, y(tick), GUTTER - 10);
  });

  inPlot(surface, () => {
    context.fillStyle = palette.bad;
    context.globalAlpha = 0.09;
    const ranges = lines.map(({ range }) => range).filter((range) => range.length > 0);
    // Only what is out of range for every line that has one is tinted.
    const [least, most] = [Math.min(...ranges.map((range) => range[0] ?? 0)), Math.max(...ranges.map((range) => range[1] ?? 0))];
    if (ranges.length > 0 && most < high) context.fillRect(GUTTER, 0, axis.pixels, y(most));
    if (ranges.length > 0 && least > low) context.fillRect(GUTTER, y(least), axis.pixels, height);
    context.globalAlpha = 1;
    for (const line of lines) drawLine(surface, axis, line, y);
  });
  context.fillStyle = palette.faint;
  context.textAlign = "left";
  if (base) context.fillText(`from ${Number(base.toPrecision(15))}`, GUTTER + 6, PADDING);
}
