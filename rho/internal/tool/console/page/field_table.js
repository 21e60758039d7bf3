// A message that no longer changes, as a table of its fields.
import { arrowKeys, h } from "./dom.js";
import { hasItems, hasParts, lengthOf, outOfRange, partsOf } from "./places.js";
import { describe, spell, spellOpened, unitOf } from "./spell.js";
/** @import { Place } from "./places.js" */

const PAGE = 100;

/**
 * @param {Place} parent
 * @param {number} depth
 * @returns {Generator<{ place: Place, depth: number, open: boolean }>}
 */
function* rowsOf(parent, depth) {
  for (const place of partsOf(parent)) {
    const isShort = hasItems(place.type) && !hasParts(place.type.elem) && lengthOf(place) <= 8;
    const open = place.data !== null && hasParts(place.type) && !isShort;
    yield { place, depth, open };
    if (open) yield* rowsOf(place, depth + 1);
  }
}

/**
 * @param {Place} root
 * @param {(row: HTMLElement, place: Place) => void} [decorate]
 */
export function fieldTable(root, decorate) {
  const table = h("div", "field-table");
  arrowKeys(table);
  const rows = rowsOf(root, 0);
  let next = rows.next();
  const more = h("button", { type: "button", class: "quiet small", click: addPage }, "More fields");
  function addPage() {
    for (let added = 0; added < PAGE && !next.done; added++, next = rows.next()) {
      const { place, depth, open } = next.value;
      const value = h("span", outOfRange(place) ? "value bad" : "value", open ? spellOpened(place) : spell(place, 400));
      const row = h(
        "div",
        { "data-path": place.path, title: describe(place) },
        h("span", "name", place.name),
        value,
        h("span", "unit", open ? "" : unitOf(place)),
      );
      row.style.setProperty("--depth", String(depth));
      decorate?.(row, place);
      table.append(row);
    }
    if (next.done) more.remove();
    else table.append(more);
  }
  addPage();
  return table;
}
