// The keys that work anywhere, and the card that lists them.
import { rearrange } from "./arrangement.js";
import { calls, callSearch } from "./calls.js";
import * as clock from "./clock.js";
import { h, show } from "./dom.js";
import { messages, search } from "./messages.js";

/** @type {Record<string, () => void>} */
const actions = {
  "/"() {
    rearrange({ showMessages: true });
    show(messages, true);
    search.select();
  },
  c() {
    rearrange({ showCalls: true });
    show(calls, true);
    callSearch.select();
  },
  1: () => rearrange({ view: "Plots" }),
  2: () => rearrange({ view: "Traffic" }),
  3: () => rearrange({ view: "Health" }),
  " ": clock.toggle,
  "+": () => clock.zoom(0.5),
  "=": () => clock.zoom(0.5),
  "-": () => clock.zoom(2),
  0: clock.showAll,
  "?": showKeys,
};

/** @type {[keys: string[], meaning: string][]} */
const legend = [
  [["/"], "Find a message or field"],
  [["C"], "Find a call"],
  [["↑", "↓", "←", "→"], "Move in a list, close and open"],
  [["Enter"], "Plot a field, or send a form"],
  [["Esc"], "Leave a box"],
  [["1", "2", "3"], "Plots, Traffic, Health"],
  [["Space"], "Pause, go live or play"],
  [["+", "−", "0"], "Zoom in, out, and to all"],
  [["←", "→"], "In the plots, move the cursor; faster with Shift"],
];

/** @type {HTMLDialogElement} */
const card = h(
  "dialog",
  { "aria-label": "Keys" },
  h("h2", {}, "Keys"),
  h("dl", {}, ...legend.flatMap(([keys, meaning]) => [h("dt", {}, ...keys.map((key) => h("kbd", {}, key))), h("dd", {}, meaning)])),
  h("p", "faint", "In the plots, the wheel zooms and dragging pans. A click pauses at that moment, and a double click goes back to the latest."),
  h("button", { type: "button", click: () => card.close() }, "Close"),
);

export function showKeys() {
  document.body.append(card);
  card.showModal();
}

addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented || card.open || !(target instanceof HTMLElement)) return;
  if (target.matches("input:not([type=range]), select")) {
    if (key === "Escape" && !(target instanceof HTMLInputElement && target.type === "search" && target.value)) target.blur();
    return;
  }
  const action = actions[key.length === 1 ? key.toLowerCase() : ""];
  if (!action || (key === " " && target.matches("button"))) return;
  event.preventDefault();
  action();
});
