// The axis that all plots share, and what is drawn across them.
import { fit, GUTTER, inPlot, MARGIN, multiples, roundStep } from "./canvas.js";
import { bareName, SECOND, timeOfDay } from "./format.js";
import { session } from "./session.js";
/** @import { Surface } from "./canvas.js" */

const CLOCK_STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600, 43200].map((seconds) => seconds * SECOND);

export class TimeAxis {
  /**
   * @param {{ from: number, to: number }} stretch
   * @param {number} width Of the canvas.
   * @param {number | null} cursor
   */
  constructor({ from, to }, width, cursor) {
    this.from = from;
    this.to = to;
    this.cursor = cursor;
    this.pixels = width - GUTTER - MARGIN;
    this.perPixel = (to - from) / this.pixels;
    this.origin = session.state?.origin ?? 0;
    const least = this.perPixel * (this.perPixel < 5000 ? 110 : 76);
    this.step = least < SECOND ? roundStep(least) : (CLOCK_STEPS.find((step) => step >= least) ?? roundStep(least / 86400e6) * 86400e6);
    const phase = Math.round(this.origin * 1000) % this.step;
    this.ticks = multiples(from + phase, to + phase, this.step).map((t) => t - phase);
    const calls = session.calls.map(({ t, name, state }) => ({ t, text: bareName(name), bad: state === "failed" }));
    this.marks = [...calls, ...session.notices.filter(({ bad }) => bad)].filter(({ t }) => from <= t && t <= to).sort((a, b) => a.t - b.t);
  }

  /** @param {number} t */
  x(t) {
    return GUTTER + (t - this.from) / this.perPixel;
  }

  /** @param {number} x */
  timeAt(x) {
    return this.from + (x - GUTTER) * this.perPixel;
  }

  /**
   * Draws a pane, between its grid and its cursor.
   * @param {Surface} surface
   * @param {() => void} draw
   */
  around(surface, draw) {
    const { context, height, palette } = surface;
    const rule = (/** @type {number} */ t) => context.fillRect(Math.floor(this.x(t)), 0, 1, height);
    context.fillStyle = palette.grid;
    this.ticks.forEach(rule);
    context.globalAlpha = 0.45;
    for (const { t, bad } of this.marks) {
      context.fillStyle = bad ? palette.bad : palette.faint;
      for (let y = 0; y < height; y += 6) context.fillRect(Math.floor(this.x(t)), y, 1, 3);
    }
    context.globalAlpha = 1;
    draw();
    context.fillStyle = palette.text;
    const { cursor } = this;
    if (cursor !== null) inPlot(surface, () => rule(cursor));
  }

  /**
   * Draws the times, and above them the calls and mishaps.
   * @param {Surface} surface
   */
  draw({ context, width, height, palette }) {
    this.marks.forEach(({ t, text, bad }, index) => {
      const x = Math.floor(this.x(t));
      const next = this.marks[index + 1];
      context.fillStyle = bad ? palette.bad : palette.faint;
      context.fillRect(x, 0, 1, 14);
      context.textAlign = "left";
      context.fillText(fit(context, text, Math.min(160, (next ? this.x(next.t) : width) - x - 8)), x + 4, 9);
    });
    const y = height - 12;
    context.textAlign = "center";
    context.fillStyle = palette.faint;
    const decimals = Math.max(0, 6 - Math.floor(Math.log10(this.step) + 1e-9));
    const label = this.cursor === null ? "" : timeOfDay(this.origin, this.cursor, this.perPixel < 1000 ? 6 : 3);
    const half = context.measureText(label).width / 2 + 6;
    const middle = this.cursor === null ? -Infinity : Math.min(this.x(this.cursor), width - half);
    for (const t of this.ticks) {
      const text = timeOfDay(this.origin, t, decimals);
      const reach = context.measureText(text).width / 2;
      if (this.x(t) + reach <= width && Math.abs(this.x(t) - middle) > half + reach) context.fillText(text, this.x(t), y);
    }
    if (!label) return;
    context.fillStyle = palette.text;
    context.beginPath();
    context.roundRect(middle - half, y - 9, 2 * half, 18, 4);
    context.fill();
    context.fillStyle = palette.surface;
    context.fillText(label, middle, y + 0.5);
  }
}
