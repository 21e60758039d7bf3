// What the page shows when the command was given no address: the serial ports, to choose from.
import { explain, get, post } from "./api.js";
import { emptyState, h, rebuild, setText } from "./dom.js";
import { visible } from "./format.js";
import { poll } from "./render.js";

/** @typedef {{ device: string, description: string }} Port */

const RATES = [9600, 19200, 38400, 57600, 115200, 230400, 460800, 921600, 1000000, 2000000];

const baud = h("input", { type: "text", inputmode: "numeric", list: "rates", value: 115200, "aria-label": "Baud rate" });
const list = h("div", "ports");
const problem = h("div", { class: "problem", role: "alert" });
export const ports = h(
  "div",
  { class: "chooser", hidden: true },
  h("h2", {}, "Choose a port"),
  h("p", "faint", "A board with a channel describes itself, so there is nothing else to set up."),
  list,
  h("label", "baud", "Baud rate", baud, h("datalist", { id: "rates" }, ...RATES.map((value) => h("option", { value })))),
  problem,
  h("p", "faint", "For a socket or a capture, name it to the command: ", h("code", {}, "rho protocol console tcp://host:port")),
);

/** @param {Port} port */
function portButton({ device, description }) {
  const click = async () => setText(problem, await post("connect", { device, baud: baud.value.trim() }).then(() => "", explain));
  return h(
    "button",
    { type: "button", click },
    h("span", "name", visible(device)),
    h("span", "faint", visible(description)),
    h("strong", {}, "Connect"),
  );
}

poll(400, async () => {
  if (ports.hidden) return;
  /** @type {Port[]} */
  const found = await get("ports");
  rebuild(list, found, () => (found.length > 0 ? found.map(portButton) : [emptyState("No serial ports", "Plug in a board, and it appears here.")]));
  if (document.activeElement === document.body) list.querySelector("button")?.focus();
});
