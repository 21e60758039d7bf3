// What each view must show of the same traffic, whether it is live or in a capture.
import assert from "node:assert/strict";
import { chip, columns, eventually, row, text, texts, tile } from "./rig.mjs";
import { raw, shown, status, tabled, wave } from "./values.mjs";

export const WAVES = 3000;

/** Puts that traffic on the line. */
export async function play(board) {
  for (const command of [
    raw("\x1b[32mboot <b>2.0</b>\x1b[0m\r\nclock ok\r\n\0"),
    status(101),
    `flood Wave 20000 ${WAVES}`,
    "damage",
    wave({}),
    "frame 0x0777 c0ffee",
    "frame 0x0211 01",
    wave({ n: 77, sine: 0.25 }),
    status(),
  ])
    await board.run(command);
}

export const view = (page, name) => page.click(`[role=tab]:has-text("${name}")`);
const field = (name) => row(`lab.v1.Status/all.${name}`);

export async function checkMessages(page) {
  const rows = Object.keys(shown).map(field).join();
  await eventually(
    () => texts(page, rows),
    Object.entries(shown).map((entry) => entry.join(" ")),
  );
  assert.equal(await text(page, row("lab.v1.Status/hours")), "hours 12 h");
  assert.match(await text(page, row("lab.v1.Wave/")), /^Wave (3,002×|[\d.]+ k?Hz) (now|\d+ \w+ ago)$/);
  assert.equal(await text(page, row("0x0777/#bytes")), "C0 FF EE");

  await page.click(field("next"));
  await eventually(() => texts(page, [field("next"), field("next.goal"), field("next.speed")].join()), ["next speed", "goal —", "speed -300 rpm"]);
}

/** Moves the cursor over the few columns that reach a plot's upper half, and returns its reading of 5 V, or what it found instead. */
async function readTallest(page, key) {
  await page.mouse.move(0, 0);
  await page.evaluate(() => new Promise(requestAnimationFrame));
  const tall = (await columns(page, key)).flatMap((column, x) => (column && column[0] < 0.5 ? [x] : []));
  if (tall.length === 0 || tall.length > 4) return `${tall.length} columns are tall`;
  const { x, y } = await page.locator(`.pane:has([data-key="${key}"]) canvas`).boundingBox();
  let reading = "";
  for (let at = tall[0]; at <= tall.at(-1) + 1 && !reading.endsWith(" 5 V"); at += 0.5) {
    await page.mouse.move(x + at, y + 20);
    await page.evaluate(() => new Promise(requestAnimationFrame));
    reading = await text(page, chip(key));
  }
  return reading;
}

export async function checkPlots(page) {
  // The page has chosen plots of the busiest message by itself.
  const sine = "lab.v1.Wave/sine";
  await eventually(() => text(page, chip(sine)), "0.25 V");
  const isLive = (await text(page, ".toggle")) === "Pause";
  if (isLive) await page.dispatchEvent(".toggle", "click");
  await page.dispatchEvent(".span", "click");
  await eventually(() => page.getAttribute(`.pane:has([data-key="${sine}"]) canvas`, "aria-label"), "Plot of sine, 3,001 samples");
  // One sample in 3,001 is five times as high as the rest. It alone reaches the top, and the cursor finds it there.
  // Until the new span's samples arrive, the old ones are drawn stretched, so the search begins anew each time.
  await eventually(() => readTallest(page, sine), / 5 V$/);
  await page.mouse.move(0, 0);

  const plotted = {
    big: shown.big,
    least: shown.least,
    precise: "-Infinity",
    on: "false",
    mode: "FAULT",
    wide: "TOP",
    faults: shown.faults,
    inlet: "-4 kPa",
    "next.speed": "-300 rpm",
  };
  for (const name of Object.keys(plotted)) await page.dispatchEvent(field(name), "click");
  await page.dispatchEvent(`${field("next")} .plot-mark`, "click");
  const chips = [...Object.keys(plotted), "next"].map((name) => chip(`lab.v1.Status/all.${name}`));
  await eventually(() => texts(page, chips.join()), [...Object.values(plotted), "speed"]);
  for (const name of ["mode", "faults"]) await eventually(async () => (await columns(page, `lab.v1.Status/all.${name}`)).some(Boolean), true);
  for (const name of [...Object.keys(plotted), "next"]) await page.dispatchEvent(`[aria-label="Stop plotting all.${name}"]`, "click");
  await eventually(() => texts(page, chips.join()), []);
  if (isLive) await page.dispatchEvent(".toggle", "click");
}

export async function checkTraffic(page) {
  await view(page, "Traffic");
  const frames = async () => (await texts(page, ".frame")).map((line) => line.replace(/^[\d:.]+ /, ""));
  await page.selectOption('[aria-label="Kind of frame"]', "problems");
  await eventually(
    async () => (await frames()).join("\n"),
    /^RX Wave .*short.*\nRX 0x0777 unknown id · C0 FF EE\nRX Damaged wrong check\nRX Status all: .*level: 101 [^\n]*$/,
  );
  await page.selectOption('[aria-label="Kind of frame"]', "text");
  await eventually(frames, ["RX Text boot <b>2.0</b> ⏎ clock ok"]);

  await page.selectOption('[aria-label="Kind of frame"]', "all");
  await page.fill(".middle [type=search]", "0x210");
  await eventually(async () => (await frames()).map((line) => /level: \d+/.exec(line)?.[0]), ["level: 55", "level: 101"]);
  await page.click(".frame");
  await eventually(() => texts(page, ".detail .field-table > div"), ["all", ...tabled, "hours 12 h"]);
  await page.focus('.detail [data-path="all.least"]');
  assert.deepEqual(await texts(page, ".byte.lit"), ["01", "00", "00", "00", "00", "00", "00", "80"]);
  await page.focus('.detail [data-path="all.inlet"]');
  assert.deepEqual(await texts(page, ".byte.lit"), ["01", "FC", "FF"]);

  await page.fill(".middle [type=search]", "wave -short");
  await eventually(async () => (await frames()).slice(0, 2).map((line) => /n: \d+/.exec(line)?.[0]), ["n: 77", "n: 2999"]);
  await page.click("text=Older");
  await eventually(async () => (await frames())[0], /^RX Wave n: 2940,/);
  await page.fill(".middle [type=search]", "no-such-thing");
  await eventually(() => text(page, ".middle .empty strong"), "No frame matches");
  await page.fill(".middle [type=search]", "");
}

export async function checkHealth(page, restarts = "0") {
  await view(page, "Health");
  await eventually(() => texts(page, ["Lost", "Damaged", "Restarts", "Unreadable"].map(tile).join()), ["1", "1", restarts, "1"]);
  assert.match(await text(page, ".health .facts"), /Channel \(format 2\).* 1 frame with an id that it lacks/);
  await view(page, "Plots");
}

/** Nothing that a node or a schema said has become an element. */
export async function checkNoMarkup(page) {
  assert.equal(await page.locator("body :is(b, i, u, em, script, img:not(h1 img))").count(), 0);
  assert.notEqual(await page.title(), "run");
}
