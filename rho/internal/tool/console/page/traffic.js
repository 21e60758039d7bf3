// The Traffic view: frames in both directions, newest first, and the one that is opened.
import { bytesOf, get } from "./api.js";
import { arrangement, rearrange } from "./arrangement.js";
import { loadCatalogs } from "./catalog.js";
import * as clock from "./clock.js";
import { arrange, arrowKeys, emptyState, fill, h, keepTabStop, rebuild, searchBox, setAttribute, show } from "./dom.js";
import { bareName, timeOfDay } from "./format.js";
import { factsOf, frameDetail, linesOf, summarize } from "./frame_detail.js";
import { iconButton } from "./icons.js";
import { onRender, poll, render } from "./render.js";
import { session } from "./session.js";
/** @import { Frame } from "./api.js" */

const PAGE = 60;

/** @type {Frame[]} */
let frames = [];
/** The filter and moment for which they were fetched, and the n up to which they were sought. */
let fetched = { key: "", next: 0 };
/** Set while the list stands still: the n before which each page ends, with the one in view last. @type {number[]} */
let held = [];
/** @type {Frame | null} */
let opened = null;
/** @type {Map<number, HTMLElement>} */
let rows = new Map();

function release() {
  held = [];
  opened = null;
  list.scrollTop = 0;
  render();
}

/** Keeps the rows that are in view, which would otherwise run from under the pointer. */
function hold() {
  if (held.length > 0 || !frames[0]) return;
  held = [frames[0].n + 1];
  fetched.key = JSON.stringify(query());
  render();
}

/**
 * @param {string} label
 * @param {"trafficKind" | "trafficWay"} setting
 * @param {Record<string, string>} choices
 */
function menu(label, setting, choices) {
  const element = h("select", { "aria-label": label }, ...Object.entries(choices).map(([value, text]) => h("option", { value }, text)));
  element.value = arrangement[setting];
  element.addEventListener("change", () => {
    rearrange({ [setting]: element.value });
    release();
  });
  return element;
}

const search = searchBox("Filter by name or id; -name hides", (trafficText) => {
  rearrange({ trafficText });
  release();
});
search.value = arrangement.trafficText;
const resume = h("button", { type: "button", class: "small", click: release }, "Latest");
const newer = h("button", { type: "button", class: "small", click: () => held.pop() }, "Newer");
const older = h("button", { type: "button", class: "small" }, "Older");
older.addEventListener("click", () => {
  hold();
  held.push(frames.at(-1)?.n ?? 0);
  list.scrollTop = 0;
});
const list = h("div", { class: "frames", role: "listbox", "aria-label": "Frames" });
const advice = h("div");
const printed = h("div", "printed");
const detail = h("section", { class: "detail", "aria-label": "Frame" });
const kinds = menu("Kind of frame", "trafficKind", {
  all: "Everything",
  events: "Events",
  calls: "Calls",
  channel: "Channel",
  problems: "Problems",
  text: "Text",
});
const ways = menu("Direction", "trafficWay", { both: "Both ways", received: "From the node", sent: "To the node" });
const heldNote = h("span", "faint", "The list stands still.");
const pager = h("div", "bar pager", heldNote, resume, newer, older);
export const traffic = h("div", "view", h("div", "bar", search, kinds, ways), printed, advice, list, pager, detail);

/** @param {Frame} frame */
function frameRow(frame) {
  const open = () => {
    hold();
    opened = frame;
    render();
  };
  const way = frame.kind === "notice" ? "" : frame.sent ? "TX" : "RX";
  return h(
    "div",
    { class: `frame ${frame.kind}${frame.outOfRange ? " out-of-range" : ""}`, role: "option", tabindex: -1, pointerdown: open, focus: open },
    h("time", {}, timeOfDay(session.state?.origin ?? 0, frame.t, 3)),
    h("span", { class: `way ${way}`, title: frame.sent ? "To the node" : "From the node" }, way),
    h("span", "name", bareName(frame.name)),
    h("span", "summary", summarize(frame)),
  );
}

function query() {
  const { trafficText: text, trafficKind: kind, trafficWay: way } = arrangement;
  return { session: session.state?.session ?? 0, text, kind, way, at: clock.moment(), before: held.at(-1) ?? null, limit: PAGE };
}

let listedFor = "";
arrowKeys(list);
list.addEventListener("scroll", () => list.scrollTop > 0 && hold());
list.addEventListener("keydown", ({ key }) => key === "Escape" && release());

onRender(() => {
  const scene = JSON.stringify([session.state?.session, clock.moment()]);
  if (scene !== listedFor) release();
  listedFor = scene;
  if (traffic.hidden) return;
  rows = new Map(frames.map((frame) => [frame.n, rows.get(frame.n) ?? frameRow(frame)]));
  for (const [n, row] of rows) setAttribute(row, "aria-selected", n === opened?.n);
  arrange(list, [...rows.values()]);
  keepTabStop(list);
  for (const element of [heldNote, resume]) show(element, held.length > 0);
  newer.disabled = held.length < 2;
  older.disabled = frames.length < PAGE;
  const { text, kind, way, before } = query();
  const why = frames.length > 0 || !fetched.key ? null : before ? "older" : text || kind !== "all" || way !== "both" ? "filter" : "none";
  rebuild(advice, why, () => [
    why === "older" && emptyState("No older frames", "This is as far back as the history goes."),
    why === "filter" && emptyState("No frame matches", "Nothing in the history passes this filter."),
    why === "none" && emptyState("No traffic", "Nothing has crossed the link by this time."),
  ]);
  const unfinished = clock.moment() === null && session.state?.source.unfinished;
  rebuild(printed, unfinished, () =>
    unfinished ? [h("div", "heading", "Text, with no frame after it yet"), h("pre", {}, linesOf(bytesOf(unfinished)).slice(-8).join("\n"))] : [],
  );
  show(detail, opened !== null);
  const frame = opened;
  rebuild(detail, frame?.n, () =>
    frame
      ? [
          h("div", "bar", h("h3", {}, frame.name), h("span", "facts", factsOf(frame)), iconButton("close", "Close the frame", release)),
          frameDetail(frame),
        ]
      : [],
  );
});

poll(150, async () => {
  const { state } = session;
  if (traffic.hidden || document.hidden || !state) return;
  const asked = query();
  const key = JSON.stringify(asked);
  const continues = key === fetched.key;
  if (continues && (fetched.next >= state.next || asked.at !== null || asked.before !== null)) return;
  /** @type {{ frames: Frame[], next: number }} */
  const sent = await get("traffic", { ...asked, since: continues ? fetched.next : 0 });
  await loadCatalogs(sent.frames);
  if (key !== JSON.stringify(query())) return;
  if (!continues) {
    rows.clear();
    fill(list);
  }
  frames = [...sent.frames, ...(continues ? frames : [])].slice(0, PAGE);
  fetched = { key, next: sent.next };
  render();
});
