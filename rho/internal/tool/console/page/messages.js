// The Messages view: a searchable tree of every message, with its live fields.
import { rearrange } from "./arrangement.js";
import { arrange, arrowKeys, emptyState, h, keepTabStop, rebuild, searchBox } from "./dom.js";
import { sentence } from "./format.js";
import { onRender, render } from "./render.js";
import { session } from "./session.js";
import { canPlot, panes, togglePlot } from "./traces.js";
import { viewFor } from "./tree_row_views.js";
import { TreeRows } from "./tree_rows.js";
/** @import { RowView } from "./tree_row_views.js" */
/** @import { Row } from "./tree_rows.js" */

const source = new TreeRows();
/** @type {Map<string, RowView<Row> & { row: Row }>} */
let views = new Map();

export const search = searchBox("Find a message or field", (text) => {
  source.search(text);
  tree.scrollTop = 0;
  render();
});
const tree = h("div", { class: "tree", role: "tree", "aria-label": "Messages" });
const advice = h("div");
export const messages = h(
  "section",
  { class: "side", id: "messages", "aria-label": "Messages" },
  h("div", "bar", search, h("kbd", {}, "/")),
  advice,
  tree,
);

/** @param {Event} event */
function rowOf({ target }) {
  const key = target instanceof Element ? target.closest("[data-key]")?.getAttribute("data-key") : null;
  return views.get(key ?? "")?.row;
}

/**
 * @param {Row} row
 * @param {boolean} [open] The opposite of what it is, if left out.
 */
function expand(row, open) {
  if (!("open" in row) || row.open === null) return;
  source.opened[row.key] = open ?? !row.open;
  rearrange();
}

/**
 * @param {Row} row
 * @param {boolean} preferPlot Decides for a union, which both opens and plots.
 */
function activate(row, preferPlot) {
  if (row.kind === "more") source.showMore(row.key);
  else if (row.kind === "field" && canPlot(row.place.type) && (preferPlot || row.open === null)) togglePlot(row.message, row.place.path);
  else expand(row);
  render();
}

arrowKeys(tree);
tree.addEventListener("click", (event) => {
  const row = rowOf(event);
  if (row) activate(row, event.target instanceof Element && event.target.closest(".plot-mark") !== null);
});
tree.addEventListener("keydown", (event) => {
  const row = rowOf(event);
  if (!row) return;
  if (event.key === "Enter") activate(row, true);
  else if (event.key === "ArrowRight" || event.key === "ArrowLeft") expand(row, event.key === "ArrowRight");
  else return;
  event.preventDefault();
});
search.addEventListener("keydown", (event) => {
  if (event.key !== "ArrowDown" && event.key !== "Enter") return;
  event.preventDefault();
  update();
  /** @type {HTMLElement | null} */ (tree.querySelector(".field[aria-checked]") ?? tree.querySelector("[tabindex]"))?.focus();
});

/**
 * @param {boolean} isEmpty
 * @returns {[string, string] | null}
 */
function whatIsMissing(isEmpty) {
  const { state, catalog } = session;
  if (!state) return null;
  if (catalog.from !== "none")
    return !isEmpty
      ? null
      : search.value
        ? ["Nothing matches", "Names, ids, units, comments and enum values are searched."]
        : ["No messages", "No message of the schema has an id, so no frame can be named."];
  if (state.source.schemaProblem) return ["No schema", sentence(state.source.schemaProblem)];
  if (state.peer.format === 1 || state.source.kind === "capture")
    return ["No schema", "Nothing here describes the messages. Start the console with --schema to see their fields."];
  if (state.peer.format === 2 || state.source.progress > 0)
    return ["Reading the schema", `The node has sent ${Math.floor(100 * state.source.progress)}% of it.`];
  return ["Waiting for the node", "Its messages appear here once it speaks. If it stays silent, see Health."];
}

function update() {
  if (messages.hidden) return;
  const rows = source.build();
  const colors = new Map(panes().flatMap((pane) => pane.map(({ key, color }) => [key, color])));
  views = new Map(rows.map((row) => [row.key, Object.assign(views.get(row.key) ?? viewFor(row), { row })]));
  for (const view of views.values()) view.update(view.row, colors);
  arrange(
    tree,
    Array.from(views.values(), ({ element }) => element),
  );
  keepTabStop(tree);
  const missing = whatIsMissing(rows.length === 0);
  rebuild(advice, missing, () => [missing && emptyState(...missing)]);
}

onRender(update);
