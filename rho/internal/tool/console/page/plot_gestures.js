// What the pointer and the keys do over the plots.
import { GUTTER } from "./canvas.js";
import * as clock from "./clock.js";
import { render } from "./render.js";
/** @import { TimeAxis } from "./time_axis.js" */

/** Where the pointer is across the plots, if it is over one. @type {number | null} */
export let hoverX = null;

/**
 * @param {HTMLElement} area
 * @param {() => TimeAxis} axisNow
 */
export function listenForGestures(area, axisNow) {
  /** @type {{ x: number, moved: boolean } | null} */
  let drag = null;
  const xOf = (/** @type {MouseEvent} */ event) => event.clientX - area.getBoundingClientRect().left;
  const isOnPlot = (/** @type {MouseEvent} */ event) => event.target instanceof HTMLCanvasElement && xOf(event) >= GUTTER;

  area.addEventListener("pointerdown", (event) => {
    if (!isOnPlot(event) || event.button !== 0) return;
    drag = { x: xOf(event), moved: false };
    area.setPointerCapture(event.pointerId);
  });
  area.addEventListener("pointermove", (event) => {
    hoverX = isOnPlot(event) ? xOf(event) : null;
    if (drag && (drag.moved || Math.abs(xOf(event) - drag.x) > 3)) {
      clock.pan((drag.x - xOf(event)) * axisNow().perPixel);
      drag = { x: xOf(event), moved: true };
    }
    render();
  });
  area.addEventListener("pointerup", (event) => {
    if (drag && !drag.moved) clock.seek(axisNow().timeAt(xOf(event)));
  });
  area.addEventListener("lostpointercapture", () => (drag = null));
  area.addEventListener("pointerleave", () => {
    hoverX = null;
    render();
  });
  area.addEventListener("dblclick", () => clock.follow());
  area.addEventListener(
    "wheel",
    (event) => {
      if (!isOnPlot(event)) return;
      event.preventDefault();
      const axis = axisNow();
      const scale = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
      if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) clock.pan(event.deltaX * scale * axis.perPixel);
      else clock.zoom(2 ** ((event.deltaY * scale) / 300), axis.timeAt(xOf(event)));
    },
    { passive: false },
  );
  area.addEventListener("keydown", (event) => {
    const way = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (way === undefined || event.target !== area || event.altKey) return;
    event.preventDefault();
    const axis = axisNow();
    hoverX = null;
    clock.seek((clock.moment() ?? axis.to) + way * axis.perPixel * (event.shiftKey ? 40 : 1));
  });
}
