// The element of each kind of row in the message tree.
import { h, setAttribute, setText, show } from "./dom.js";
import { age, count, hex, rate, SECOND } from "./format.js";
import { icon } from "./icons.js";
import { hasItems, outOfRange } from "./places.js";
import { session } from "./session.js";
import { describe, spell, spellOpened, unitOf } from "./spell.js";
import { canPlot } from "./traces.js";
/** @import { FieldRow, GroupRow, HeadingRow, MessageRow, MoreRow, NoteRow, Row } from "./tree_rows.js" */

/**
 * @template R
 * @typedef {{ element: HTMLElement, update: (row: R, colors: Map<string, number>) => void }} RowView
 */

/**
 * @param {string} kind
 * @param {...Node} children
 */
const treeItem = (kind, ...children) => h("div", { class: `row ${kind}`, role: "treeitem", tabindex: -1 }, ...children);

const twisty = () => h("span", "twisty", icon("chevron"));

/** @returns {RowView<HeadingRow | GroupRow>} */
function titleView(/** @type {boolean} */ opens) {
  const [name, total] = [h("span", "name"), h("span", "total")];
  const element = opens ? treeItem("group", twisty(), name, total) : h("div", { class: "heading", role: "none" }, name, total);
  return {
    element,
    update(row) {
      setText(name, row.text);
      setText(total, count(row.total));
      if (row.kind === "group") setAttribute(element, "aria-expanded", row.open);
    },
  };
}

/** @returns {RowView<MessageRow>} */
function messageView() {
  const [name, badge, speed, since] = [h("span", "name"), h("span", "badge bad"), h("span", "rate"), h("span", "age")];
  const element = treeItem("message", twisty(), name, badge, speed, since);
  return {
    element,
    update({ label, name: fullName, open, frame, message }) {
      const elapsed = frame ? Math.max(0, (session.moment ?? session.state?.now ?? 0) - frame.t) : Infinity;
      const flowing = frame !== undefined && !frame.ofCall && frame.rate > 0 && elapsed < SECOND + (3 * SECOND) / frame.rate;
      const problem = message?.differs ? "layout" : frame?.kind === "misfit" ? "unreadable" : frame?.outOfRange ? "range" : "";
      setText(name, label);
      setText(badge, problem);
      show(badge, problem !== "");
      setText(speed, flowing ? rate(frame.rate) : frame ? `${count(frame.count)}×` : "");
      setText(since, frame ? age(elapsed) : "");
      setAttribute(element, "title", message ? `${fullName}, id 0x${hex(message.id, 4)}` : null);
      setAttribute(element, "aria-expanded", open);
      setAttribute(element, "data-state", flowing ? "flowing" : frame ? "quiet" : "unseen");
    },
  };
}

/** @returns {RowView<FieldRow>} */
function fieldView() {
  const [name, value, unit, doc] = [h("span", "name"), h("span", "value"), h("span", "unit"), h("span", "doc")];
  const plot = h("span", "plot-mark", icon("plot"));
  const element = treeItem("field", twisty(), name, value, unit, plot, doc);
  return {
    element,
    update({ key, message, depth, open, place }, colors) {
      const { field } = place;
      const isBad = session.latest.get(message)?.outOfRange === true && outOfRange(place);
      const ownField = place.name === field?.name ? field : null;
      setText(name, place.name);
      setText(value, open ? spellOpened(place) : spell(place));
      setText(unit, open && hasItems(place.type) ? "" : unitOf(place));
      setText(doc, isBad && field?.range ? `Outside ${field.range[0]} to ${field.range[1]}` : (ownField?.doc ?? ""));
      setAttribute(element, "title", describe(place));
      setAttribute(value, "title", place.type.kind === "text" || place.type.kind === "flags" ? value.textContent : null);
      setAttribute(element, "aria-level", depth + 1);
      setAttribute(element, "aria-expanded", open);
      setAttribute(element, "aria-checked", canPlot(place.type) ? colors.has(key) : null);
      setAttribute(element, "data-color", colors.get(key) ?? null);
      setAttribute(element, "data-state", isBad ? "bad" : place.data ? place.type.kind : "absent");
      element.classList.toggle("deprecated", Boolean(ownField?.deprecated));
      element.style.setProperty("--depth", String(depth));
    },
  };
}

/** @returns {RowView<NoteRow | MoreRow>} */
function textView(/** @type {HTMLElement} */ element) {
  return {
    element,
    update(row) {
      setText(element, row.text);
      if (row.kind === "note") element.classList.toggle("bad", row.bad);
      else element.style.setProperty("--depth", String(row.depth));
    },
  };
}

/** @param {Row} row */
export function viewFor({ kind, key }) {
  const view = {
    heading: () => titleView(false),
    group: () => titleView(true),
    message: messageView,
    field: fieldView,
    note: () => textView(h("div", { class: "note", role: "none" })),
    more: () => textView(treeItem("more")),
  }[kind]();
  view.element.dataset.key = key;
  return /** @type {RowView<Row>} */ (view);
}
