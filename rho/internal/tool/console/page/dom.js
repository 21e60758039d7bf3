// Builds and updates elements. A string only ever becomes a text node or an attribute's value, never markup.

/** @typedef {Node | string | null | false | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: never) => unknown)>} Attributes */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Attributes} [attributes] A string is the class. A function listens for the event that its key names.
 * @param {...Child} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(typeof attributes === "string" ? { class: attributes } : attributes)) {
    if (typeof value === "function") element.addEventListener(name, /** @type {EventListener} */ (value));
    else if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  fill(element, ...children);
  return element;
}

/**
 * @param {Element} element
 * @param {...Child} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
}

/**
 * Like the other setters it leaves alone what is right already, which keeps a selection and saves a layout.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * @param {Element} element
 * @param {string} name
 * @param {string | number | boolean | null} value Null removes it.
 */
export function setAttribute(element, name, value) {
  if (value === null) element.removeAttribute(name);
  else if (element.getAttribute(name) !== String(value)) element.setAttribute(name, String(value));
}

/**
 * @param {Element} element
 * @param {boolean} shown
 */
export function show(element, shown) {
  element.toggleAttribute("hidden", !shown);
}

/** @type {WeakMap<Element, string>} */
const builtFor = new WeakMap();

/**
 * Fills an element anew, unless it was last filled for an equal key.
 * @param {Element} element
 * @param {unknown} key
 * @param {() => Child[]} build
 */
export function rebuild(element, key, build) {
  const text = JSON.stringify(key);
  if (builtFor.get(element) === text) return;
  builtFor.set(element, text);
  fill(element, ...build());
}

/**
 * Gives an element these children, moving as few as it can, so that focus stays where it is.
 * @param {Element} parent
 * @param {Element[]} children
 */
export function arrange(parent, children) {
  const kept = new Set(children);
  for (const child of [...parent.children]) if (!kept.has(child)) child.remove();
  let next = parent.firstElementChild;
  for (const child of children) {
    if (child === next) next = child.nextElementSibling;
    else parent.insertBefore(child, next);
  }
}

/**
 * Says why there is nothing to show, and what to do about it.
 * @param {string} title
 * @param {...Child} advice
 */
export function emptyState(title, ...advice) {
  return h("div", "empty", h("strong", {}, title), h("p", {}, ...advice));
}

/**
 * A box that filters a list. Escape empties it.
 * @param {string} label
 * @param {(text: string) => void} changed
 */
export function searchBox(label, changed) {
  const input = h("input", { type: "search", placeholder: label, "aria-label": label, spellcheck: "false", autocomplete: "off" });
  input.addEventListener("input", () => changed(input.value.trim().toLowerCase()));
  return input;
}

/**
 * Lets the arrow keys, Home and End move the focus among an element's children.
 * @param {HTMLElement} list
 */
export function arrowKeys(list) {
  list.addEventListener("keydown", (event) => {
    const items = [...list.querySelectorAll(":scope > [tabindex]")];
    const at = items.findIndex((item) => item === event.target);
    const to = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: items.length - 1, PageDown: at + 12, PageUp: at - 12 }[event.key];
    if (to === undefined || at < 0) return;
    event.preventDefault();
    /** @type {HTMLElement} */ (items[Math.max(0, Math.min(to, items.length - 1))]).focus();
  });
  list.addEventListener("focusin", (event) => {
    if (!(event.target instanceof HTMLElement) || event.target.parentElement !== list) return;
    list.querySelector(':scope > [tabindex="0"]')?.setAttribute("tabindex", "-1");
    event.target.tabIndex = 0;
  });
}

/**
 * Makes sure that Tab reaches one child of a list that has arrowKeys.
 * @param {HTMLElement} list
 */
export function keepTabStop(list) {
  if (!list.querySelector(':scope > [tabindex="0"]')) list.querySelector(":scope > [tabindex]")?.setAttribute("tabindex", "0");
}
