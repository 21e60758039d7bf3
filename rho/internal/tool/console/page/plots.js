// The Plots view: panes over one time axis.
import { begin } from "./canvas.js";
import * as clock from "./clock.js";
import { arrange, emptyState, h, show } from "./dom.js";
import { Pane } from "./pane.js";
import { hoverX, listenForGestures } from "./plot_gestures.js";
import { onRender, poll, render } from "./render.js";
import { fetchSeries } from "./series.js";
import { session } from "./session.js";
import { TimeAxis } from "./time_axis.js";
import { isLine, panes } from "./traces.js";

/** Milliseconds between drawings of plots that are moving, at the least. */
const FRAME = 30;

const stack = h("div", "panes");
const ruler = h("canvas", { class: "ruler", "aria-hidden": "true" });
const area = h("div", { class: "plot-area", tabindex: 0, role: "group", "aria-label": "Plots. The arrow keys move the cursor." }, stack, ruler);
const empty = emptyState("Nothing is plotted", "Click a field in Messages. Numbers become lines, and enums and flags become timelines.");
export const plots = h("div", "view", empty, area);

/** @type {Map<string, Pane>} */
let views = new Map();
let drawnAt = 0;

function axisNow() {
  const width = stack.clientWidth;
  const axis = new TimeAxis(clock.shown(), width, clock.moment());
  if (hoverX !== null) axis.cursor = Math.min(axis.timeAt(hoverX), axis.to);
  return axis;
}

function draw() {
  drawnAt = performance.now();
  const axis = axisNow();
  ruler.style.width = `${stack.clientWidth}px`;
  for (const pane of views.values()) pane.draw(axis);
  const surface = begin(ruler);
  if (surface) axis.draw(surface);
  return axis;
}

onRender(() => {
  if (plots.hidden) return;
  const all = panes();
  const entries = all.map((traces, index) => {
    const above = all
      .slice(0, index)
      .flat()
      .findLast(({ place }) => isLine(place.type));
    const key = JSON.stringify([session.state?.session, session.state?.edition, above?.key, traces.map((trace) => [trace.key, trace.color])]);
    return /** @type {const} */ ([key, views.get(key) ?? new Pane(traces, above)]);
  });
  const before = new Set([...views.values()].flatMap((pane) => pane.traces.map(({ key }) => key)));
  views = new Map(entries);
  arrange(
    stack,
    entries.map(([, pane]) => pane.element),
  );
  show(empty, views.size === 0);
  show(area, views.size > 0);
  if (views.size === 0) return;
  const axis = draw();
  for (const pane of views.values()) {
    pane.updateLegend(axis);
    if (before.size > 0 && pane.traces.some(({ key }) => !before.has(key))) pane.element.scrollIntoView({ block: "nearest" });
  }
});

/** Between renders, moving plots are drawn as often as they move by a pixel. */
function glide() {
  requestAnimationFrame(glide);
  if (!clock.isRunning() || session.trouble || plots.hidden || views.size === 0) return;
  if (performance.now() - drawnAt >= Math.max(FRAME, clock.span() / 1000 / ruler.width)) draw();
}

listenForGestures(area, axisNow);
new ResizeObserver(render).observe(stack);
glide();
poll(50, async () => {
  if (plots.hidden || document.hidden) return;
  const fetched = await fetchSeries(panes().flat(), clock.shown(), axisNow().pixels);
  if (fetched && !clock.isRunning()) render();
});
