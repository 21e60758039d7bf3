// What the user has set up, kept in the browser across reloads.
import { SECOND } from "./format.js";
import { render } from "./render.js";

/** @typedef {{ message: string, path: string, color: number }} Trace A field that is plotted. */

const KEY = "rho-console-1";

const fresh = {
  theme: "",
  view: "Plots",
  showMessages: true,
  showCalls: true,
  span: 30 * SECOND,
  /** @type {Trace[][]} */
  panes: [],
  /** The namespaces for which the page has chosen first plots. @type {string[]} */
  seeded: [],
  /** The rows of the tree that were opened or closed. @type {Record<string, boolean>} */
  opened: {},
  action: "",
  trafficText: "",
  trafficKind: "all",
  trafficWay: "both",
};

/** @returns {typeof fresh} */
function load() {
  try {
    return { ...fresh, ...JSON.parse(localStorage.getItem(KEY) ?? "{}") };
  } catch {
    return fresh;
  }
}

export const arrangement = load();

/** @param {Partial<typeof fresh>} [changes] */
export function rearrange(changes) {
  Object.assign(arrangement, changes);
  try {
    localStorage.setItem(KEY, JSON.stringify(arrangement));
  } catch {
    // A browser that stores nothing still has a working page.
  }
  render();
}
