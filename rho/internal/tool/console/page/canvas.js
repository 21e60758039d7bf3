// What every drawing shares: a sharp canvas, the theme's colours, and round numbers for axes.
import { COLORS } from "./traces.js";

/** The room left of a plot for its labels, and right of it for the last dot. */
export const GUTTER = 64;
export const MARGIN = 12;

/**
 * @typedef {{ text: string, faint: string, grid: string, bad: string, good: string, surface: string, traces: string[], font: string }} Palette
 * @typedef {{ context: CanvasRenderingContext2D, width: number, height: number, palette: Palette }} Surface
 */

/** @type {{ theme: string | undefined, palette: Palette } | null} */
let cached = null;

function currentPalette() {
  const { theme } = document.documentElement.dataset;
  if (cached && cached.theme === theme) return cached.palette;
  const style = getComputedStyle(document.body);
  const read = (/** @type {string} */ name) => style.getPropertyValue(`--${name}`);
  const traces = Array.from({ length: COLORS }, (_, color) => read(`trace-${color}`));
  const palette = {
    text: read("text"),
    faint: read("faint"),
    grid: read("grid"),
    bad: read("bad"),
    good: read("good"),
    surface: read("surface"),
    traces,
    font: `11px ${style.fontFamily}`,
  };
  cached = { theme, palette };
  return palette;
}

/**
 * Clears a canvas, and gives it a pixel for each of the screen's.
 * @param {HTMLCanvasElement} canvas
 * @returns {Surface | null}
 */
export function begin(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  const context = canvas.getContext("2d");
  if (!context || width <= GUTTER + MARGIN || height === 0) return null;
  const [across, down] = [Math.round(width * devicePixelRatio), Math.round(height * devicePixelRatio)];
  if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
  context.setTransform(across / width, 0, 0, down / height, 0, 0);
  context.clearRect(0, 0, width, height);
  const palette = currentPalette();
  context.font = palette.font;
  context.textBaseline = "middle";
  return { context, width, height, palette };
}

/**
 * Runs some drawing that must not stray over the labels.
 * @param {Surface} surface
 * @param {() => void} draw
 */
export function inPlot({ context, width, height }, draw) {
  context.save();
  context.beginPath();
  context.rect(GUTTER, 0, width - GUTTER - MARGIN / 2, height);
  context.clip();
  draw();
  context.restore();
}

/**
 * The least of 1, 2 or 5 times a power of ten that is not below a number.
 * @param {number} least
 */
export function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}

/**
 * The multiples of a step between two numbers.
 * @param {number} low
 * @param {number} high
 * @param {number} step
 */
export function multiples(low, high, step) {
  const first = Math.ceil(low / step);
  const length = Math.min(Math.floor(high / step) - first + 1, 100);
  return Array.from({ length }, (_, index) => (first + index) * step + 0);
}

/**
 * Shortens a text until it fits.
 * @param {CanvasRenderingContext2D} context
 * @param {string} text
 * @param {number} room
 */
export function fit(context, text, room) {
  if (context.measureText(text).width <= room) return text;
  let kept = text.slice(0, room / 3);
  while (kept && context.measureText(`${kept}…`).width > room) kept = kept.slice(0, -1);
  return kept.length > 1 ? `${kept}…` : "";
}
