// Which fields are plotted, and in which panes.
import { arrangement, rearrange } from "./arrangement.js";
import { hasItems, partOf, placeAt, rootPlace } from "./places.js";
import { session } from "./session.js";
/** @import { Trace } from "./arrangement.js" */
/** @import { Type } from "./catalog.js" */
/** @import { Place } from "./places.js" */

export const COLORS = 8;
const FIRST_PANES = 4;

/** @typedef {Trace & { key: string, place: Place }} Plotted */

/** @param {Type} type */
export const isLine = ({ kind }) => kind === "integer" || kind === "float";

/** @param {Type} type */
export const canPlot = (type) => isLine(type) || ["bool", "enum", "flags", "union"].includes(type.kind);

/** @param {{ message: string, path: string }} field */
export const keyOf = ({ message, path }) => `${message}/${path}`;

/** @param {{ message: string, path: string }} field */
function placeOf({ message, path }) {
  const type = session.catalog.messages.get(message)?.type;
  const place = type && placeAt(rootPlace(type, null), path);
  return place && canPlot(place.type) ? place : null;
}

/**
 * The panes that this schema can fill. Those of another board stay in the arrangement for when it is back.
 * @returns {Plotted[][]}
 */
export function panes() {
  return arrangement.panes.flatMap((pane) => {
    const known = pane.flatMap((trace) => {
      const place = placeOf(trace);
      return place ? [{ ...trace, key: keyOf(trace), place }] : [];
    });
    // A new firmware may have turned a number into a state, which needs a pane to itself.
    const lines = known.filter(({ place }) => isLine(place.type));
    return [lines, ...known.filter((trace) => !lines.includes(trace)).map((trace) => [trace])].filter((part) => part.length > 0);
  });
}

/** @param {string} key */
const paneWith = (key) => arrangement.panes.find((pane) => pane.some((trace) => keyOf(trace) === key));

/** @param {...string} keys */
export function unplot(...keys) {
  rearrange({ panes: arrangement.panes.map((pane) => pane.filter((trace) => !keys.includes(keyOf(trace)))).filter((pane) => pane.length > 0) });
}

/**
 * Plots a field, with others of its unit if there are any.
 * @param {string} message
 * @param {string} path
 */
function plot(message, path) {
  const shown = panes();
  const unit = placeOf({ message, path })?.field?.unit;
  const uses = Array.from({ length: COLORS }, (_, color) => shown.flat().filter((trace) => trace.color === color && isLine(trace.place.type)).length);
  const trace = { message, path, color: uses.indexOf(Math.min(...uses)) };
  const neighbour = unit ? shown.find((pane) => pane.every(({ place }) => place.field?.unit === unit))?.[0] : undefined;
  if (neighbour) paneWith(neighbour.key)?.push(trace);
  else arrangement.panes.push([trace]);
}

/**
 * @param {string} message
 * @param {string} path
 */
export function togglePlot(message, path) {
  const key = keyOf({ message, path });
  if (paneWith(key)) return unplot(key);
  plot(message, path);
  rearrange({ view: "Plots" });
}

/**
 * Moves a pane's traces into that of another.
 * @param {Plotted[]} traces
 * @param {Plotted} target
 */
export function join(traces, target) {
  unplot(...traces.map(({ key }) => key));
  paneWith(target.key)?.push(...traces.map(({ message, path, color }) => ({ message, path, color })));
  rearrange();
}

/**
 * Gives each trace of a pane its own.
 * @param {Plotted} member
 */
export function split(member) {
  const pane = paneWith(member.key);
  rearrange({ panes: arrangement.panes.flatMap((other) => (other === pane ? other.map((trace) => [trace]) : [other])) });
}

/**
 * The fields of a message that are likely to be worth a look. A clock or a counter only draws a slope.
 * @param {Place} place
 * @returns {Generator<Place>}
 */
function* likely(place) {
  for (let index = 0; index < place.type.fields.length; index++) {
    const part = partOf(place, index);
    if (part.type.kind === "message") yield* likely(part);
    else if (!hasItems(part.type) && canPlot(part.type) && !/time|stamp|tick|(^|_)(seq|sequence|count|counter|id|n)$/i.test(part.name)) yield part;
  }
}

/** The first time that a board is seen, plots some of its busiest message, so that the page does not open empty. */
export function seedPlots() {
  if (panes().length > 0) return;
  const events = [...session.latest.values()].filter((frame) => frame.kind === "message" && !frame.ofCall && frame.count > 2);
  for (const { name } of events.sort((a, b) => b.count - a.count)) {
    const namespace = name.slice(0, name.lastIndexOf(".") + 1);
    const type = session.catalog.messages.get(name)?.type;
    if (!type || arrangement.seeded.includes(namespace)) continue;
    for (const { path } of likely(rootPlace(type, null))) {
      plot(name, path);
      if (panes().length >= FIRST_PANES || panes().flat().length >= COLORS) break;
    }
    if (panes().length > 0) return rearrange({ seeded: [...arrangement.seeded, namespace] });
  }
}
