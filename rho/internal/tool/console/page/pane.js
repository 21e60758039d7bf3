// One plot: its legend, with the values at the cursor, and its canvas.
import { bytesOf } from "./api.js";
import { begin } from "./canvas.js";
import { catalogOf } from "./catalog.js";
import { h, setAttribute, setText } from "./dom.js";
import { drawLines } from "./draw_lines.js";
import { drawStates, heightOfStates } from "./draw_states.js";
import { bareName, count, visible } from "./format.js";
import { iconButton } from "./icons.js";
import { inRange, placeAt, rootPlace } from "./places.js";
import { bucketsOf, indexAt, within } from "./series.js";
import { session } from "./session.js";
import { spell, spellNumber } from "./spell.js";
import { isLine, join, split, unplot } from "./traces.js";
/** @import { TimeAxis } from "./time_axis.js" */
/** @import { Plotted } from "./traces.js" */

/**
 * Why the latest frame gives a trace no sample, if it does not.
 * @param {Plotted} trace
 */
function absenceOf({ message, path }) {
  const frame = session.latest.get(message);
  const type = frame?.kind === "message" && catalogOf(frame).messages.get(message)?.type;
  const place = type && placeAt(rootPlace(type, bytesOf(frame.bytes)), path);
  return place && (!place.data || spell(place) === "NaN") ? spell(place) : "";
}

/**
 * What a trace has at the cursor, or else at the end of the plot.
 * @param {Plotted} trace
 * @param {TimeAxis} axis
 */
function reading(trace, axis) {
  const {
    key,
    place: { type, field },
  } = trace;
  const buckets = bucketsOf(key);
  const t = axis.cursor ?? axis.to;
  const index = indexAt(buckets, t);
  const bucket = buckets[index];
  const inGap = bucket && t > bucket.to + 4 * axis.perPixel && buckets[index + 1]?.afterGap;
  const absence = index === buckets.length - 1 && t > (bucket?.to ?? 0) + 4 * axis.perPixel && absenceOf(trace);
  if (absence) return { text: absence, isBad: false };
  if (!bucket || inGap) return { text: "—", isBad: false };
  const isSeveral = axis.cursor !== null && t < axis.to && bucket.low !== bucket.high;
  const values = !isSeveral ? [bucket.last] : type.kind === "flags" ? [bucket.high] : [bucket.low, bucket.high];
  const text = values.map((value) => spellNumber(type, value)).join(" … ");
  return { text: field?.unit ? `${text} ${visible(field.unit)}` : text, isBad: isLine(type) && values.some((value) => !inRange(field, type, value)) };
}

/** @param {Plotted} trace */
function chip({ key, message, path, color, place }) {
  const value = h("span", "value");
  const name = h("span", { class: "name", title: place.field?.doc || `${message}.${path}` }, h("span", "faint", `${bareName(message)}.`), path);
  const remove = iconButton("close", `Stop plotting ${path}`, () => unplot(key));
  return { value, element: h("span", { class: "chip", "data-key": key, "data-color": isLine(place.type) && color }, name, value, remove) };
}

export class Pane {
  /**
   * @param {Plotted[]} traces
   * @param {Plotted | undefined} above A line of a pane above, which these could join.
   */
  constructor(traces, above) {
    this.traces = traces;
    this.chips = traces.map(chip);
    const [first] = traces;
    this.state = first && !isLine(first.place.type) ? first : null;
    this.canvas = h("canvas", { role: "img" });
    const tools = h(
      "span",
      "tools",
      first && traces.length > 1 && iconButton("split", "Give each line its own plot", () => split(first)),
      above && !this.state && iconButton("join", "Join the plot above", () => join(traces, above)),
    );
    this.element = h(
      "div",
      this.state ? "pane states" : "pane lines",
      h("div", "legend", ...this.chips.map(({ element }) => element), tools),
      this.canvas,
    );
  }

  /** @param {TimeAxis} axis */
  draw(axis) {
    const lines = this.traces.map(({ key, color, place: { type, field } }) => {
      return { buckets: within(bucketsOf(key), axis), color, whole: type.kind !== "float", range: field?.range?.map(Number) ?? [] };
    });
    const { state } = this;
    const buckets = lines[0]?.buckets ?? [];
    if (state) this.canvas.style.height = `${heightOfStates(state.place.type, buckets)}px`;
    const surface = begin(this.canvas);
    if (surface) axis.around(surface, () => (state ? drawStates(surface, axis, state.place.type, buckets) : drawLines(surface, axis, lines)));
  }

  /** @param {TimeAxis} axis */
  updateLegend(axis) {
    const summaries = this.traces.map((trace, index) => {
      const { text, isBad } = reading(trace, axis);
      const value = this.chips[index]?.value;
      if (value) setText(value, text);
      value?.classList.toggle("bad", isBad);
      return `${trace.path}, ${count(
        within(bucketsOf(trace.key), axis).reduce((sum, bucket) => sum + bucket.count, 0),
        "sample",
      )}`;
    });
    setAttribute(this.canvas, "aria-label", `Plot of ${summaries.join("; ")}`);
  }
}
