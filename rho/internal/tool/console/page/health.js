// The Health view: how the link is doing, and what to try if it is not well.
import { get } from "./api.js";
import { begin } from "./canvas.js";
import * as clock from "./clock.js";
import { h, rebuild, setText, show } from "./dom.js";
import { drawLines } from "./draw_lines.js";
import { count, duration, SECOND, sentence, size, timeOfDay, visible } from "./format.js";
import { onRender, poll, render } from "./render.js";
import { session } from "./session.js";
import { TimeAxis } from "./time_axis.js";
/** @import { Counters, State } from "./api.js" */

const CHART_SECONDS = 60;
/** A start bit, eight of data and a stop bit. */
const BITS_PER_BYTE = 10;
const NEARLY_FULL = 0.9;

/** The growth of the counters in each recent second. @type {Counters[]} */
let seconds = [];

const differing = () => [...session.catalog.messages.values()].filter(({ differs }) => differs);

/** How many things have gone wrong, for the view's tab. */
export function problemCount() {
  const totals = session.state?.totals;
  return totals ? totals.damaged + totals.lost + totals.restarts + totals.misfits + differing().length : 0;
}

/**
 * @param {string} label
 * @param {string} meaning
 * @param {(state: State) => { value: string, note?: string, bad?: boolean, load?: number }} read
 */
function tile(label, meaning, read) {
  const [value, note, meter] = [h("div", "figure"), h("div", "faint"), h("div", "gauge")];
  const element = h("div", { class: "tile", title: meaning, "data-label": label }, h("div", "label", label), value, note, meter);
  const update = (/** @type {State} */ state) => {
    const figure = read(state);
    setText(value, figure.value);
    setText(note, figure.note ?? meaning);
    value.classList.toggle("bad", figure.bad ?? false);
    show(meter, figure.load !== undefined);
    meter.style.setProperty("--load", `${100 * (figure.load ?? 0)}%`);
    meter.classList.toggle("bad", (figure.load ?? 0) > NEARLY_FULL);
  };
  return { element, update };
}

/**
 * @param {string} label
 * @param {"bytesIn" | "bytesOut"} bytes
 * @param {"framesIn" | "framesOut"} frames
 */
function throughput(label, bytes, frames) {
  return tile(label, "Bytes on the line in the last second", ({ second, totals, source: { baud } }) => {
    const load = baud ? (second[bytes] * BITS_PER_BYTE) / baud : undefined;
    const share = load === undefined ? `${count(second[frames])} frames/s` : `${(100 * load).toFixed(load < 0.1 ? 1 : 0)}% of ${count(baud)} baud`;
    return { value: `${size(second[bytes])}/s`, note: `${share} · ${count(totals[frames], "frame")} in all`, load };
  });
}

/**
 * @param {string} label
 * @param {string} meaning
 * @param {"damaged" | "lost" | "repeats" | "restarts" | "misfits"} counter
 */
function tally(label, meaning, counter, needsChannel = true) {
  return tile(label, meaning, ({ totals, peer }) => {
    if (needsChannel && peer.format === 1 && totals[counter] === 0) return { value: "—", note: "Only a channel knows" };
    return { value: count(totals[counter]), bad: totals[counter] > 0 };
  });
}

const rates = [throughput("From the node", "bytesIn", "framesIn"), throughput("To the node", "bytesOut", "framesOut")];
const tallies = [
  tile("Round trip", "Smoothed over calls", ({ totals: { roundTrip } }) =>
    roundTrip ? { value: duration(roundTrip) } : { value: "—", note: "Measured by a call" },
  ),
  tally("Lost", "Frames that never came", "lost"),
  tally("Damaged", "Bytes that were no frame", "damaged", false),
  tally("Repeats", "Calls sent again", "repeats"),
  tally("Restarts", "Of the node", "restarts"),
  tally("Unreadable", "At odds with the schema", "misfits", false),
];

const [verdict, facts, layouts, log] = [h("div"), h("dl", "facts"), h("div", "layouts"), h("div", "log")];
const chart = h("canvas", { role: "img", "aria-label": "Bytes a second over the last minute" });
const key = (/** @type {number} */ color, /** @type {string} */ text) => h("span", { class: "chip", "data-color": color }, text);
export const health = h(
  "div",
  { class: "view health", tabindex: 0 },
  verdict,
  facts,
  layouts,
  h("div", "tiles two", ...rates.map(({ element }) => element)),
  h("div", "tiles", ...tallies.map(({ element }) => element)),
  h("div", "chart", h("div", "legend", h("span", "label", "Bytes a second, over a minute"), key(0, "From the node"), key(1, "To the node")), chart),
  h("div", "heading", "What has happened"),
  log,
);

/**
 * What is wrong as a whole, and what to try.
 * @param {State} state
 */
function diagnose({ source, totals, second, now }) {
  if (source.state === "down") return `${sentence(source.cause)} The console tries again by itself.`;
  if (source.cause) return sentence(source.cause);
  if (source.kind !== "live" || now < 2 * SECOND) return "";
  if (!source.heard) return "The port is open, but nothing has arrived. Check the wiring, and that the board runs its firmware.";
  if (source.unfinished) return "The node prints text, and sends no frames. Traffic shows it.";
  if (totals.framesIn === 0) return `Bytes arrive, but none of them form a frame.${source.baud ? ` Is ${source.baud} the board's baud rate?` : ""}`;
  return source.baud && second.bytesIn * BITS_PER_BYTE > NEARLY_FULL * source.baud
    ? "The line is nearly full, so calls will be slow. Send less, or raise the baud rate."
    : "";
}

/** @param {State} state */
function factsOf({ source, peer, totals }) {
  const from = { none: source.schemaProblem || "None", given: "From --schema", node: "From the node", capture: "From the capture" }[
    session.catalog.from
  ];
  return Object.entries({
    [source.kind === "capture" ? "Capture" : "Connection"]:
      source.address + { up: ", connected", down: ", not connected", loading: ", being read", ended: "" }[source.state],
    Link:
      ["Not known yet", "Plain link (format 1)", `Channel (format 2)${peer.slots ? `, ${count(peer.slots, "call")} at once` : ""}`][peer.format] ??
      "",
    Firmware: peer.build,
    Schema: from + (totals.unknown ? `; ${count(totals.unknown, "frame")} with an id that it lacks` : ""),
  }).filter(([, value]) => value);
}

function drawChart() {
  const surface = begin(chart);
  const to = seconds.at(-1)?.t;
  if (!surface || to === undefined) return;
  const lines = /** @type {const} */ (["bytesIn", "bytesOut"]).map((counter, color) => {
    const buckets = seconds.map(({ t, [counter]: n }) => ({
      from: t,
      to: t,
      count: 2,
      changes: 0,
      afterGap: false,
      first: n,
      last: n,
      low: n,
      high: n,
    }));
    return { buckets, color, whole: true, range: [] };
  });
  drawLines(surface, new TimeAxis({ from: to - CHART_SECONDS * SECOND, to }, surface.width, null), lines);
}

onRender(() => {
  const { state, notices } = session;
  if (health.hidden || !state) return;
  for (const { update } of [...rates, ...tallies]) update(state);
  const [trouble, known] = [diagnose(state), factsOf(state)];
  rebuild(verdict, trouble, () => [trouble && h("p", "callout", trouble)]);
  rebuild(facts, known, () => known.flatMap(([label, value]) => [h("dt", {}, label), h("dd", {}, visible(value))]));
  rebuild(layouts, [state.session, state.edition], () =>
    differing().map(({ name, differs }) => h("p", "callout", h("strong", {}, name), " differs from --schema. ", sentence(differs))),
  );
  rebuild(log, notices, () =>
    notices.toReversed().map(({ t, text, bad }) => h("div", bad ? "bad" : "", h("time", {}, timeOfDay(state.origin, t, 3)), visible(text))),
  );
  drawChart();
});

poll(400, async () => {
  if (health.hidden || document.hidden || !session.state) return;
  seconds = await get("seconds", { at: clock.moment(), limit: CHART_SECONDS + 1 });
  render();
});
