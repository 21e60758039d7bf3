// The bar below the views: pause or play, the place in the history, and the zoom.
import * as clock from "./clock.js";
import { h, rebuild, setAttribute, setText } from "./dom.js";
import { duration, timeOfDay } from "./format.js";
import { icon, iconButton } from "./icons.js";
import { onRender } from "./render.js";
import { session } from "./session.js";

const STEPS = 2000;

const toggle = h("button", { type: "button", class: "toggle", title: "Space", click: clock.toggle });
const slider = h("input", { type: "range", min: 0, max: STEPS, "aria-label": "Moment" });
const time = h("time");
const span = h("button", { type: "button", class: "quiet span", title: "Show all of the history", click: clock.showAll });
const zoom = h(
  "span",
  "zoom",
  iconButton("minus", "Zoom out", () => clock.zoom(2)),
  span,
  iconButton("plus", "Zoom in", () => clock.zoom(0.5)),
);
export const transport = h("div", { class: "bar transport", role: "group", "aria-label": "Time" }, toggle, slider, time, zoom);

slider.addEventListener("input", () => {
  const { from, to } = clock.extent();
  if (slider.valueAsNumber === STEPS) clock.follow();
  else clock.seek(from + ((to - from) * slider.valueAsNumber) / STEPS);
});

onRender(() => {
  const { state } = session;
  if (!state) return;
  const { from, to } = clock.extent();
  const moment = clock.moment() ?? to;
  const running = clock.isRunning();
  const label = running ? "Pause" : state.source.kind === "capture" ? "Play" : "Go live";
  rebuild(toggle, label, () => [icon(running ? "pause" : "play"), label]);
  toggle.classList.toggle("primary", label === "Go live");
  slider.valueAsNumber = to > from ? Math.round((STEPS * (moment - from)) / (to - from)) : STEPS;
  const text = running && state.source.kind === "live" ? "Live" : timeOfDay(state.origin, moment, 3);
  setText(time, text);
  setAttribute(slider, "aria-valuetext", text);
  setText(span, duration(clock.span()));
});
