// The Calls view: a list of what can be sent, the chosen one's form, and the history.
import { arrangement, rearrange } from "./arrangement.js";
import { CallForm } from "./call_form.js";
import { callHistory } from "./call_history.js";
import { arrowKeys, emptyState, fill, h, keepTabStop, rebuild, searchBox, setAttribute, show } from "./dom.js";
import { draftOf, freshDraft } from "./drafts.js";
import { bareName } from "./format.js";
import { onRender, render } from "./render.js";
import { session } from "./session.js";
/** @import { Action, Type } from "./catalog.js" */
/** @import { Draft } from "./drafts.js" */

/** What has been typed for each request. A new firmware has new types, and so starts afresh. @type {WeakMap<Type, Draft>} */
const drafts = new WeakMap();
/** @type {CallForm | null} */
let form = null;
let filter = "";

export const callSearch = searchBox("Find a call", (text) => {
  filter = text;
  render();
});
const list = h("div", { class: "actions", role: "listbox", "aria-label": "Calls" });
const formHolder = h("div", "form-holder");
const history = callHistory((action, request) => {
  drafts.set(action.request, draftOf(request));
  form = null;
  choose(action, true);
});
const historyHeading = h("div", "heading", "History");
const bar = h("div", "bar", callSearch, h("kbd", {}, "C"));
export const calls = h("section", { class: "side", id: "calls", "aria-label": "Calls" }, bar, list, formHolder, historyHeading, history.element);

/**
 * @param {Action} action
 * @param {boolean} focus
 */
function choose(action, focus) {
  rearrange({ action: action.name });
  update();
  if (focus) /** @type {HTMLElement | null} */ (formHolder.querySelector("input, select, button"))?.focus();
}

function matches() {
  const words = filter.split(/\s+/);
  const textOf = (/** @type {Action} */ { name, group, doc, request }) =>
    `${bareName(name)} ${group} ${doc} ${request.fields.map((field) => field.name)}`.toLowerCase();
  return [...session.catalog.actions.values()].filter((action) => words.every((word) => textOf(action).includes(word)));
}

/** @param {Action} action */
function option(action) {
  const keydown = (/** @type {KeyboardEvent} */ event) => {
    if (event.key !== "Enter") return;
    // Otherwise this same press would submit the form.
    event.preventDefault();
    choose(action, true);
  };
  const attributes = {
    class: "action",
    role: "option",
    tabindex: -1,
    "data-name": action.name,
    title: action.doc || action.name,
    click: () => choose(action, false),
    keydown,
  };
  const tag = { call: "", upload: "upload", download: "download", publish: "event", edge: "from the node" }[action.kind];
  return h(
    "div",
    attributes,
    h("span", action.deprecated ? "name deprecated" : "name", bareName(action.name)),
    tag && h("span", "badge", tag),
    h("span", "group", action.group),
  );
}

arrowKeys(list);
callSearch.addEventListener("keydown", (event) => {
  const [first] = matches();
  if (!first || (event.key !== "Enter" && event.key !== "ArrowDown")) return;
  event.preventDefault();
  update();
  if (event.key === "Enter") choose(first, true);
  else /** @type {HTMLElement | null} */ (list.firstElementChild)?.focus();
});

function update() {
  if (calls.hidden) return;
  const { catalog, state } = session;
  const edition = [state?.session, state?.edition];
  const action = catalog.actions.get(arrangement.action) ?? catalog.actions.values().next().value;
  rebuild(list, [edition, filter], () => {
    const found = matches();
    if (found.length > 0) return found.map(option);
    if (action) return [h("p", "note", "No call matches.")];
    return [
      catalog.from === "none"
        ? emptyState("No calls yet", "Once there is a schema, each of its rpcs has a form here.")
        : emptyState("No calls", "The schema has no rpc."),
    ];
  });
  for (const item of list.querySelectorAll(".action")) setAttribute(item, "aria-selected", item.getAttribute("data-name") === action?.name);
  keepTabStop(list);
  if (form?.action !== action) {
    if (action && !drafts.has(action.request)) drafts.set(action.request, freshDraft(action.request, null));
    const draft = action && drafts.get(action.request);
    form = action && draft ? new CallForm(action, draft) : null;
    fill(formHolder, form?.element);
  }
  form?.update();
  show(historyHeading, session.calls.length > 0);
  history.update();
}

onRender(update);
