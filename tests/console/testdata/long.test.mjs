// What is too slow for each push: every view again after an unplugging, the plots' gestures, a shared port, and boards that are not well.
import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import test, { after } from "node:test";
import { checkForm, checkOutcomes, checkTransfers } from "./calls.mjs";
import { chip, eventually, launch, openPage, row, start, startBoard, startConsole, text, texts } from "./rig.mjs";
import { status } from "./values.mjs";
import { checkHealth, checkMessages, checkNoMarkup, checkPlots, checkTraffic, play, view } from "./views.mjs";

const browser = await launch();
after(() => browser.close());

test("a board that comes back", async (t) => {
  const board = startBoard(t);
  await board.run("plug 2 lab.rho one");
  const page = await openPage(t, browser, (await startConsole(t, board.device, "--timeout", "2m")).url);
  await eventually(() => text(page, ".build"), "one");
  await board.run("unplug");
  await eventually(() => text(page, ".status"), "Reconnecting");
  await board.run("plug 2 lab.rho two");
  await eventually(() => text(page, ".build"), "two");
  await play(board);
  for (const check of [checkMessages, checkPlots, checkTraffic, checkForm, checkOutcomes, checkTransfers, checkNoMarkup]) {
    await t.test(check.name, () => check(page, board));
  }
  await t.test("checkHealth", () => checkHealth(page, "1"));

  await t.test("plots join and split", async () => {
    const panes = () => page.$$eval(".pane", (all) => all.map((pane) => pane.querySelectorAll(".chip").length));
    await page.dispatchEvent('[aria-label="Join the plot above"]', "click");
    await eventually(panes, [2, 1, 1]);
    await page.dispatchEvent('[aria-label="Give each line its own plot"]', "click");
    await eventually(panes, [1, 1, 1, 1]);
    for (const name of ["inlet", "hours", "next.speed"])
      await page.dispatchEvent(row(`lab.v1.Status/${name === "hours" ? name : `all.${name}`}`), "click");
    await page.dispatchEvent(row("lab.v1.Status/all.next.goal"), "click");
    for (const name of ["x", "y"]) await page.dispatchEvent(row(`lab.v1.Status/all.next.goal.${name}`), "click");
    await eventually(panes, [1, 1, 1, 1, 1, 1, 1, 2]);
    await eventually(() => text(page, chip("lab.v1.Status/all.next.goal.x")), "—");
  });

  await t.test("a value that becomes absent is not shown as its last", async () => {
    await board.run(status().replace('"inlet":-4', '"inlet":null'));
    await eventually(() => text(page, chip("lab.v1.Status/all.inlet")), "absent");
  });

  await t.test("the keys move the cursor, and dragging pans", async () => {
    const moment = () => text(page, ".transport time");
    await page.press(".plot-area", "+");
    await page.press(".plot-area", "+");
    await page.press(".plot-area", "ArrowLeft");
    await eventually(moment, /^[\d:.]+$/);
    const first = await moment();
    await page.press(".plot-area", "Shift+ArrowLeft");
    await eventually(async () => (await moment()) < first, true);
    const second = await moment();
    await page.mouse.move(400, 300);
    await page.mouse.down();
    await page.mouse.move(900, 300);
    await page.mouse.up();
    await eventually(async () => (await moment()) < second, true);
    await page.click(".toggle");
    await eventually(moment, "Live");
  });
});

test("through a shared port, another program's call is a call", async (t) => {
  const board = startBoard(t);
  await board.run("plug 2 lab.rho one");
  // A socket's path must be short.
  const socket = join(tmpdir(), `share-${process.pid}`);
  start(t, process.env.RHO, ["protocol", "share", board.device, "--listen", `unix://${socket}`]);
  await eventually(() => existsSync(socket), true);
  const page = await openPage(t, browser, (await startConsole(t, `unix://${socket}`)).url);
  await eventually(() => text(page, "h3"), "Echo");
  const call = start(t, process.env.RHO, ["protocol", "call", "--timeout", "1m", `unix://${socket}`, "SetGain", '{"value":1.5}']);
  assert.deepEqual(await once(call.child, "exit"), [0, null]);
  await view(page, "Traffic");
  await page.selectOption('[aria-label="Kind of frame"]', "calls");
  await eventually(() => text(page, ".frame"), /SetGainResponse value: 1.5\n.*SetGainRequest value: 1.5$/);
});

test("a board that is silent, then at another baud rate, then a plain link", async (t) => {
  const board = startBoard(t);
  await board.run("plug 1 lab.rho plain");
  const page = await openPage(t, browser, (await startConsole(t, `${board.device}@9600`)).url);
  await view(page, "Health");
  await eventually(() => text(page, ".callout"), /nothing has arrived/);
  assert.deepEqual(await texts(page, ".side .empty strong"), ["Waiting for the node", "No calls yet"]);
  await board.run("raw f8809800fe86e000");
  await eventually(() => text(page, ".callout"), /Is 9600 the board's baud rate\?/);
  await board.run("frame 0x0123 01ff");
  await eventually(() => text(page, "#messages .empty"), /^No schema .* --schema/);
  assert.equal(await text(page, row("0x0123/#bytes")), "01 FF");
});
