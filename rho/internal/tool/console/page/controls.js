// The controls of a form, made from types. Each edits its draft in place.
import { fill, h, show } from "./dom.js";
import { freshDraft, isNumbers, limitsOf, readInteger } from "./drafts.js";
import { visible } from "./format.js";
import { iconButton } from "./icons.js";
import { hasParts } from "./places.js";
/** @import { Field, Type } from "./catalog.js" */
/** @import { Draft } from "./drafts.js" */

/** @typedef {{ type: Type, field: Field | null, draft: Draft, path: string }} Slot */

const OTHER = "other";
/** How many items of an array get their controls at once. */
const PAGE = 16;

/**
 * @param {Draft} draft
 * @param {string} path
 */
function textInput(draft, path) {
  const input = h("input", { type: "text", name: path, "aria-label": path, spellcheck: "false", autocomplete: "off" });
  input.value = draft.text;
  input.addEventListener("input", () => (draft.text = input.value));
  return input;
}

/**
 * @param {string} label
 * @param {string} name
 * @param {boolean} checked
 * @param {(checked: boolean) => void} changed
 */
function checkbox(label, name, checked, changed) {
  const input = h("input", { type: "checkbox", name, "aria-label": name, checked });
  input.addEventListener("change", () => changed(input.checked));
  return { input, element: h("label", "check", input, label) };
}

/**
 * @param {string} path
 * @param {{ value: string, label: string, doc?: string }[]} choices
 * @param {string} chosen
 */
function select(path, choices, chosen) {
  const element = h(
    "select",
    { name: path, "aria-label": path },
    ...choices.map(({ value, label, doc }) => h("option", { value, title: doc || undefined }, label)),
  );
  element.value = choices.some(({ value }) => value === chosen) ? chosen : OTHER;
  return element;
}

/** @param {Slot} slot */
function numberControl({ type, field, draft, path }) {
  const input = textInput(draft, path);
  const box = h("div", "with-unit", input, field?.unit && h("span", "unit", visible(field.unit)));
  const [low, high] = field?.range?.map(Number) ?? [];
  if (
    low === undefined ||
    high === undefined ||
    isNumbers(type) ||
    !Number.isSafeInteger(Math.round(high - low)) ||
    !Number.isSafeInteger(Math.round(high))
  )
    return box;
  const step = type.kind === "float" ? 10 ** Math.floor(Math.log10((high - low) / 100)) : 1;
  const slider = h("input", { type: "range", min: low, max: high, step, tabindex: -1, "aria-hidden": "true" });
  slider.value = draft.text;
  slider.addEventListener("input", () => (draft.text = input.value = slider.value));
  input.addEventListener("input", () => (slider.value = input.value));
  return h("div", "stack", box, slider);
}

/** @param {Slot} slot */
function enumControl({ type, draft, path }) {
  const choices = type.values.map(({ name, number, doc }) => ({ value: String(number), label: name, doc }));
  const menu = select(path, [...choices, { value: OTHER, label: "Another number…" }], draft.text);
  const input = textInput(draft, path);
  const sync = () => show(input, menu.value === OTHER);
  menu.addEventListener("change", () => {
    if (menu.value !== OTHER) draft.text = input.value = menu.value;
    sync();
  });
  sync();
  return h("div", "stack", menu, input);
}

/** @param {Slot} slot */
function flagsControl({ type, draft, path }) {
  const input = textInput(draft, path);
  const bits = () => readInteger(draft.text) ?? 0n;
  const flags = type.values.filter(({ number }) => number !== 0n);
  const boxes = flags.map(({ name, number, doc }) => {
    const box = checkbox(name, `${path}.${name}`, false, (checked) => {
      draft.text = input.value = String(checked ? bits() | number : bits() & ~number);
      sync();
    });
    box.element.title = doc;
    return { number, ...box };
  });
  const sync = () => boxes.forEach(({ input, number }) => (input.checked = (bits() & number) === number));
  input.addEventListener("input", sync);
  sync();
  return h("div", "flags", ...boxes.map(({ element }) => element), input);
}

/** @param {Slot} slot */
function optionControl({ type, field, draft, path }) {
  const value = draft.parts[0] ?? freshDraft(type.elem, field);
  const inner = control({ type: type.elem, field, draft: value, path });
  const present = checkbox("Has a value", `${path}?`, draft.parts.length > 0, (checked) => {
    draft.parts = checked ? [value] : [];
    show(inner, checked);
  });
  show(inner, draft.parts.length > 0);
  return h("div", "stack", present.element, inner);
}

/** @param {Slot} slot */
function unionControl({ type, draft, path }) {
  const arms = type.fields.map(({ tag, name, doc }) => ({ value: String(tag), label: name, doc }));
  const menu = select(path, [{ value: "0", label: "No arm" }, ...arms, ...(type.open ? [{ value: OTHER, label: "Another tag…" }] : [])], draft.text);
  const inner = h("div", "nested");
  const chosenArm = () => type.fields.find(({ tag }) => String(tag) === menu.value);
  const sync = () => {
    const [arm, value] = [chosenArm(), draft.parts[0]];
    show(inner, value !== undefined);
    if (!value) fill(inner);
    else if (arm) fill(inner, labelled(arm.name, { type: arm.type, field: arm, draft: value, path: `${path}.${arm.name}` }));
    else fill(inner, h("div", "entry", "tag", textInput(draft, `${path}#tag`)), h("div", "entry", "bytes", textInput(value, `${path}#bytes`)));
  };
  menu.addEventListener("change", () => {
    const arm = chosenArm();
    draft.text = menu.value === OTHER ? "" : menu.value;
    draft.parts = arm ? [freshDraft(arm.type, arm)] : menu.value === OTHER ? [{ text: "", parts: [] }] : [];
    sync();
  });
  sync();
  return h("div", "stack", menu, inner);
}

/** @param {Slot} slot */
function itemsControl({ type, field, draft, path }) {
  const element = h("div", "nested");
  let shown = PAGE;
  /** @param {() => unknown} change */
  const changing = (change) => () => {
    change();
    sync();
    /** @type {HTMLElement | null} */ (element.querySelector(":scope > button") ?? element.querySelector(":scope > :last-child [name]"))?.focus();
    element.dispatchEvent(new Event("input", { bubbles: true }));
  };
  const sync = () => {
    const items = draft.parts.slice(0, shown).map((part, index) => {
      const remove =
        type.kind === "list"
          ? iconButton(
              "close",
              `Remove ${path}[${index}]`,
              changing(() => draft.parts.splice(index, 1)),
            )
          : null;
      return labelled(`[${index}]`, { type: type.elem, field, draft: part, path: `${path}[${index}]` }, remove);
    });
    const more = () => h("button", { type: "button", click: changing(() => (shown += PAGE)) }, `${draft.parts.length - shown} more`);
    const addItem = changing(() => (shown = Math.max(shown, draft.parts.push(freshDraft(type.elem, field)))));
    const add = () => h("button", { type: "button", "aria-label": `Add to ${path}`, click: addItem }, "Add an item");
    fill(element, ...items, draft.parts.length > shown ? more() : draft.parts.length < type.length && add());
  };
  sync();
  return element;
}

/**
 * @param {Slot} slot
 * @returns {HTMLElement}
 */
export function control(slot) {
  const { type, draft, path } = slot;
  switch (type.kind) {
    case "message": {
      const entries = type.fields.map((field, index) => {
        const part = (draft.parts[index] ??= freshDraft(field.type, field));
        return labelled(field.name, { type: field.type, field, draft: part, path: path ? `${path}.${field.name}` : field.name });
      });
      return h("div", path ? "nested" : "fields", ...entries);
    }
    case "array":
    case "list":
      return isNumbers(type) ? numberControl(slot) : itemsControl(slot);
    case "option":
      return optionControl(slot);
    case "union":
      return unionControl(slot);
    case "enum":
      return enumControl(slot);
    case "flags":
      return flagsControl(slot);
    case "bool":
      return checkbox("true", path, draft.text === "true", (checked) => (draft.text = String(checked))).element;
    case "text":
      return textInput(draft, path);
    default:
      return numberControl(slot);
  }
}

/**
 * A control with its name, its type or range, and its comment.
 * @param {string} name
 * @param {Slot} slot
 * @param {HTMLElement | null} [tool]
 */
function labelled(name, slot, tool) {
  const { type, field } = slot;
  const own = field?.name === name ? field : null;
  const shape = type.name.replace(/[\w.]+\./g, "");
  const limits = type.kind === "integer" ? limitsOf(type).join(" to ") : undefined;
  const hint = h("span", { class: "hint", title: limits }, own?.range ? `${shape}, ${own.range.join(" to ")}` : shape);
  const note = [own?.doc, own?.deprecated && `Deprecated: ${own.deprecated}`].filter(Boolean).join("\n");
  const doc = note && h("div", "doc", note);
  const [above, below] = hasParts(type) && !isNumbers(type) ? [doc, null] : [null, doc];
  return h("div", "entry", h("div", "caption", h("span", "name", name), hint, tool), above, control(slot), below);
}
