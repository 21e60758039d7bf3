// Brings every view up to date, at most once for each frame of the screen.

/** @type {(() => void)[]} */
const views = [];
let requested = false;

/** @param {() => void} update It runs often, so it changes only what differs. */
export function onRender(update) {
  views.push(update);
}

/** @param {() => void} update It decides which views are shown, so it runs before them. */
export function beforeRender(update) {
  views.unshift(update);
}

export function render() {
  if (requested) return;
  requested = true;
  requestAnimationFrame(() => {
    requested = false;
    for (const update of views) update();
  });
}

/**
 * Runs a step for ever, with a rest between. So a slow server or a busy page asks less often, and nothing queues up.
 * @param {number} rest In milliseconds.
 * @param {() => Promise<void>} step
 */
export async function poll(rest, step) {
  for (;;) {
    // The header tells of a server that does not answer.
    const failed = await step().catch(() => true);
    await new Promise((resolve) => setTimeout(resolve, failed || document.hidden ? 1000 : rest));
  }
}
