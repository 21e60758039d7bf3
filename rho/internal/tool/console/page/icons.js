// The page's icons, as strokes on a grid of 16.
import { h } from "./dom.js";

const paths = {
  chevron: "M6 4l4 4-4 4",
  close: "M4.5 4.5l7 7M11.5 4.5l-7 7",
  help: "M6 6a2 2 0 1 1 3 1.8c-.7.4-1 .8-1 1.5M8 11.5v.1M8 14.5a6.5 6.5 0 1 1 0-13 6.5 6.5 0 0 1 0 13",
  join: "M8 13V6M5 8.5l3-3 3 3M3 2.5h10",
  left: "M2 3h12v10H2zM6 3v10",
  minus: "M3.5 8h9",
  pause: "M5.5 3.5v9M10.5 3.5v9",
  play: "M5 3l8 5-8 5z",
  plot: "M1.5 9h3l2-5.5 3 9 2-4.5h3",
  plus: "M3.5 8h9M8 3.5v9",
  right: "M2 3h12v10H2zM10 3v10",
  split: "M8 3v7M5 7.5l3 3 3-3M3 13.5h10",
  theme: "M13.5 9.5a5.8 5.8 0 0 1-7-7 5.8 5.8 0 1 0 7 7",
};

/** @typedef {keyof typeof paths} IconName */

/** @param {IconName} name */
export function icon(name) {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  svg.setAttribute("viewBox", "0 0 16 16");
  svg.setAttribute("class", `icon ${name}`);
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(namespace, "path")).setAttribute("d", paths[name]);
  return svg;
}

/**
 * @param {IconName} name
 * @param {string} label
 * @param {() => unknown} click
 */
export function iconButton(name, label, click) {
  return h("button", { type: "button", class: "quiet square", title: label, "aria-label": label, click }, icon(name));
}
