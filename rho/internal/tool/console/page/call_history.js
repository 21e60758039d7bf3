// The calls that have been made, newest first, each with its answer.
import { address, bytesOf, post } from "./api.js";
import { send, whyNotSend } from "./call_form.js";
import { catalogOf } from "./catalog.js";
import { arrange, h, rebuild, setText } from "./dom.js";
import { fieldTable } from "./field_table.js";
import { bareName, duration, sentence, size, timeOfDay } from "./format.js";
import { rootPlace } from "./places.js";
import { session } from "./session.js";
import { spellParts } from "./spell.js";
/** @import { Call } from "./api.js" */
/** @import { Action } from "./catalog.js" */
/** @import { Place } from "./places.js" */

/** @typedef {(action: Action, request: Place) => void} Edit */

/**
 * @param {Call} call
 * @param {Action} action
 * @param {Edit} edit
 */
function contents(call, action, edit) {
  const request = rootPlace(action.request, bytesOf(call.request));
  const answerType = call.state === "done" ? action.response : action.error;
  const isTransfer = action.kind === "upload" || action.kind === "download";
  const outcome = { waiting: "Waiting", done: action.kind === "publish" ? "Sent" : "OK", failed: "Failed" }[call.state];
  const problem = h("div", { class: "problem", role: "alert" });
  const current = session.catalog.actions.get(call.name);
  const button = (/** @type {string} */ label, /** @type {() => unknown} */ click, disabled = false) =>
    h("button", { type: "button", class: "quiet small", click, disabled }, label);
  const tools =
    call.state === "waiting"
      ? [button("Cancel", () => post("cancel", { call: call.id }).catch(() => setText(problem, "It could not be cancelled.")))]
      : [
          call.state === "done" &&
            action.kind === "download" &&
            h("a", { class: "button small", href: address("download", { call: call.id }), download: "" }, "Save file"),
          current && button("Repeat", async () => setText(problem, await send(current, call.json)), whyNotSend() !== ""),
          current?.request === action.request && action.request.fields.length > 0 && button("Edit", () => edit(current, request)),
        ];
  return [
    h(
      "div",
      "caption",
      h("span", "name", bareName(call.name)),
      h("span", `badge ${call.state}`, outcome),
      h("span", "took", call.state === "waiting" ? "" : duration(call.took)),
    ),
    action.request.fields.length > 0 && h("div", { class: "request", title: spellParts(request, 600) }, spellParts(request, 120)),
    isTransfer && h("div", "moved", call.state === "waiting" && h("progress"), h("span")),
    call.error && h("div", "problem", sentence(call.error)),
    call.answer && answerType && answerType.fields.length > 0 && fieldTable(rootPlace(answerType, bytesOf(call.answer))),
    h("div", "footer", h("time", {}, timeOfDay(session.state?.origin ?? 0, call.t, 0)), ...tools),
    problem,
  ];
}

/** @param {Edit} edit */
export function callHistory(edit) {
  const element = h("div", { class: "history", role: "log", "aria-label": "History of calls" });
  /** @type {Map<number, HTMLElement>} */
  let cards = new Map();
  const update = () => {
    cards = new Map(session.calls.toReversed().map(({ id }) => [id, cards.get(id) ?? h("article", "call")]));
    for (const call of session.calls) {
      const [card, action] = [cards.get(call.id), catalogOf(call).actions.get(call.name)];
      if (!card || !action) continue;
      rebuild(card, [call.t, call.state, whyNotSend(), session.state?.edition], () => contents(call, action, edit));
      const [moved, bar] = [card.querySelector(".moved span"), card.querySelector("progress")];
      if (moved) setText(moved, size(call.moved) + (call.size > call.moved ? ` of ${size(call.size)}` : ""));
      if (bar && call.size > 0) bar.value = call.moved / call.size;
    }
    arrange(element, [...cards.values()]);
  };
  return { element, update };
}
