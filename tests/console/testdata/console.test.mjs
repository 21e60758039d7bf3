// The console in Chromium. Each test has its own board and command, and all share one browser.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import test, { after } from "node:test";
import { checkForm, checkOutcomes, checkTransfers, choose, lastCall, submit } from "./calls.mjs";
import { chip, columns, eventually, launch, openPage, row, startBoard, startConsole, text, texts, tile } from "./rig.mjs";
import { raw, status, wave } from "./values.mjs";
import { checkHealth, checkMessages, checkNoMarkup, checkPlots, checkTraffic, play, view } from "./views.mjs";

const browser = await launch();
after(() => browser.close());

const connected = (page) => eventually(() => text(page, ".status"), "Connected");
const lab = readFileSync("lab.rho", "utf8");

async function checkViews(t, page) {
  for (const check of [checkMessages, checkPlots, checkTraffic, checkHealth, checkNoMarkup]) await t.test(check.name, () => check(page));
}

test("a board with no schema, and then its recording", async (t) => {
  const board = startBoard(t);
  const live = await startConsole(t, "--ports", board.device, "--record-dir", board.folder, "--timeout", "2m");
  const page = await openPage(t, browser, live.url);

  await t.test("is chosen from the ports", async () => {
    await eventually(() => text(page, ".ports .empty strong"), "No serial ports");
    await board.run("plug 2 lab.rho <b>v1</b>");
    await page.click(".ports button");
    await connected(page);
    await eventually(() => text(page, ".build"), "<b>v1</b>");
    await eventually(() => text(page, ".middle .empty strong"), "Nothing is plotted");
  });
  await page.click(".record");
  await eventually(() => text(page, ".record"), /^Stop/);
  await play(board);
  await checkViews(t, page);
  await page.click(".record");
  await eventually(() => text(page, ".saved"), /^rho-\d+-\d+\.pcapng$/);

  for (const check of [checkForm, checkOutcomes, checkTransfers, checkNoMarkup]) await t.test(check.name, () => check(page, board));

  await t.test("health has the line's load, repeats and the round trip", async () => {
    await board.run("lose");
    await choose(page, "GetGain");
    await submit(page);
    await eventually(() => lastCall(page), /^GetGain OK/);
    await view(page, "Health");
    await eventually(() => text(page, tile("Repeats")), /^[1-9]/);
    assert.match(await text(page, tile("Round trip")), /^[\d.]+ [µm]?s$/);
    assert.match(await text(page, '[data-label="From the node"]'), /% of 115,200 baud/);
  });

  await t.test("the arrangement and the calls survive a reload", async () => {
    await page.dispatchEvent(row("lab.v1.Wave/noise"), "click");
    await page.dispatchEvent(row("lab.v1.Status/all.inlet"), "click");
    await page.click('[aria-label="Switch between light and dark"]');
    await page.click('[aria-label="Zoom out"]');
    const span = await page.evaluate(() => new Promise(requestAnimationFrame).then(() => document.querySelector(".span").innerText));
    await page.reload();
    await eventually(() => texts(page, ".pane .chip .name"), ["Wave.sine", "Wave.saw", "Wave.mode", "Status.all.inlet"]);
    await eventually(() => text(page, chip("lab.v1.Status/all.inlet")), "-4 kPa");
    assert.deepEqual([await page.getAttribute("html", "data-theme"), await text(page, ".span"), await text(page, "h3")], ["dark", span, "GetGain"]);
    assert.match(await lastCall(page), /^GetGain OK/);
  });

  await t.test("the page says when the command has ended", async () => {
    assert.deepEqual(await live.stop(), [0, null]);
    await eventually(() => text(page, ".banner"), /did not answer/);
    await page.close();
  });

  await t.test("the capture", async (t) => {
    const file = join(
      board.folder,
      readdirSync(board.folder).find((name) => name.endsWith(".pcapng")),
    );
    const page = await openPage(t, browser, (await startConsole(t, file)).url);
    await eventually(() => text(page, ".status"), "Capture");
    await checkViews(t, page);
    assert.match(await text(page, ".submit"), /no node to call/);

    // Between the two, the first Status is the latest, and the waves are under way.
    const ask = async (route) => (await fetch(`${page.url()}api/${route}`)).json();
    const [{ now }, { frames }] = [await ask("state"), await ask("traffic?text=status")];
    await page.fill('[aria-label="Moment"]', String(Math.round((1000 * (frames[0].t + frames[1].t)) / now)));
    await eventually(() => text(page, row("lab.v1.Status/all.level")), "level 101 <b>%</b> Outside 10 to 100");
    assert.doesNotMatch(await text(page, row("lab.v1.Wave/")), /3,002/);
    await page.click(".toggle");
    await eventually(() => text(page, row("lab.v1.Status/all.level")), "level 55 <b>%</b>");
  });
});

test("a board that is unplugged, and comes back with other firmware", async (t) => {
  const board = startBoard(t);
  const page = await openPage(t, browser, (await startConsole(t, board.device, "--schema", "lab.rho")).url, { colorScheme: "dark" });
  const sine = "lab.v1.Wave/sine";
  await eventually(() => text(page, ".banner"), /no such file.*goes on once the node is back/);
  await board.run("plug 2 lab.rho one");
  await connected(page);
  await board.run(status());
  await board.run("flood Wave 2000 600");

  await t.test("comments from --schema are text", async () => {
    await eventually(() => text(page, row("lab.v1.Status/#doc")), "Has <script>document.title='run'</script> in it.");
    assert.match(await text(page, row("lab.v1.Status/all.level")), /<img src=x onerror=/);
    assert.match(await text(page, ".call-form"), /Answers with <em>the request<\/em>.*Deprecated: <u>use level<\/u>/);
    await checkNoMarkup(page);
  });

  await t.test("the page keeps what it had, and sends nothing", async () => {
    await eventually(() => text(page, row("lab.v1.Wave/n")), "n 599");
    await board.run("unplug");
    await eventually(() => text(page, ".status"), "Reconnecting");
    assert.equal(await text(page, row("lab.v1.Wave/n")), "n 599");
    assert.ok(await page.isDisabled(".call-form [type=submit]"));
  });

  // The sine has moved and grown, so that the first firmware's offsets would misread it.
  writeFileSync("moved.rho", lab.replace('n: u32\n        sine: f32 @unit("V")', 'sine: f64 @unit("V")\n        n: u32'));
  await new Promise((resolve) => setTimeout(resolve, 1000));
  await board.run("plug 2 moved.rho two");
  await connected(page);
  await eventually(() => text(page, ".build"), "two");
  await board.run("flood Wave 2000 599");
  await board.run(wave({ sine: 0.125, n: 5 }));

  await t.test("the plot goes on, with a gap", async () => {
    await eventually(() => text(page, chip(sine)), "0.125 V");
    await page.keyboard.press("Space");
    await page.keyboard.press("0");
    await eventually(() => page.getAttribute(`.pane:has([data-key="${sine}"]) canvas`, "aria-label"), "Plot of sine, 1,200 samples");
    let drawn = "";
    await eventually(async () => (drawn = (await columns(page, sine)).map((column) => (column ? "#" : " ")).join("")), /# {8,}#/);

    // The cursor reads the first firmware's samples, and a click takes the other views to that moment.
    const box = await page.locator(`.pane:has([data-key="${sine}"]) canvas`).boundingBox();
    const gap = /# {8,}#/.exec(drawn);
    await page.mouse.move(box.x + gap.index + gap[0].length / 2, box.y + 20);
    await eventually(() => text(page, chip(sine)), "—");
    await page.mouse.click(box.x + gap.index + 2, box.y + 20);
    await eventually(() => text(page, row("lab.v1.Wave/n")), "n 599");
    await eventually(() => text(page, chip(sine)), /^0\.29\d+( … 0\.29\d+)? V$|^0\.2\d+ … 0\.29\d+ V$/);

    const span = await text(page, ".span");
    await page.mouse.wheel(0, -600);
    await eventually(async () => (await text(page, ".span")) !== span, true);
    await page.click(".toggle");
    await eventually(() => text(page, row("lab.v1.Wave/n")), "n 5");
  });

  await t.test("health names the layout that differs, and calls work again", async () => {
    await view(page, "Health");
    await eventually(() => text(page, ".layouts"), /^lab\.v1\.Wave differs from --schema\. .*sine/);
    assert.equal(await text(page, tile("Restarts")), "1");
    assert.match(await text(page, ".log"), /The firmware is two.*Disconnected.*The firmware is one/);
    await submit(page);
    await eventually(() => lastCall(page), /^Echo OK/);
    await view(page, "Traffic");
    await page.fill(".middle [type=search]", "link echo");
    await eventually(() => text(page, ".frame"), /RX EchoResponse.*\n.*TX EchoRequest[^]*The node restarted[^]*Disconnected/);
  });
});

test("a plain link under --read-only, with 300 messages, by keyboard", async (t) => {
  const parts = ["Pump", "Valve", "Fan", "Heater", "Door", "Lamp", "Brake", "Winch", "Tank", "Mast"];
  const services = parts.map((part) => {
    const events = Array.from(
      { length: 30 },
      (_, n) =>
        `event ${part}Report${n} @id(${0x1000 + 30 * parts.indexOf(part) + n}) { level: u8  inner: Inner ${part + n === "Winch17" ? "cable_tension: f32" : ""} }`,
    );
    return `service ${part} {\n${events.join("\n")}\nrpc Reset${part} @id(${0x2000 + 2 * parts.indexOf(part)}) {}\n}`;
  });
  writeFileSync("big.rho", `namespace big.v1\nmessage Inner { a: u8  b: u8 }\n${services.join("\n")}`);
  const board = startBoard(t);
  await board.run("plug 1 big.rho plain");
  const page = await openPage(t, browser, (await startConsole(t, board.device, "--schema", "big.rho", "--read-only")).url);
  await eventually(
    () => texts(page, ".tree .row"),
    parts.map((part) => `${part} 30`),
  );

  await board.run(raw("U-Boot 2024\r\nHit any key"));
  await page.keyboard.press("2");
  await eventually(() => text(page, ".printed pre"), "U-Boot 2024 Hit any key");
  await board.run(raw("\0"));

  for (const n of [3, 17]) await board.run(`send WinchReport${n} {"level":1,"inner":{"a":2,"b":3}${n === 17 ? ',"cable_tension":4.5' : ""}}`);
  await eventually(async () => (await texts(page, ".tree > *")).slice(0, 2).join(), /^LIVE 2,WinchReport3 /);
  await page.keyboard.press("/");
  await page.keyboard.type("tension");
  await eventually(async () => (await texts(page, ".tree .row")).join(), /^WinchReport17 [^,]*,cable_tension 4.5$/);
  await page.keyboard.press("Enter");
  await page.keyboard.press("Enter");
  await eventually(() => text(page, chip("big.v1.WinchReport17/cable_tension")), "4.5");

  await page.fill("#messages [type=search]", "fan report2 inner.b");
  await eventually(() => page.locator('.tree [data-key$="/inner.b"]').count(), 11);

  await page.keyboard.press("Tab");
  await page.keyboard.press("c");
  await page.keyboard.type("mast");
  await page.keyboard.press("Enter");
  assert.match(await text(page, ".call-form"), /^ResetMast Call The console was started with --read-only/);
  assert.equal(await page.evaluate(async () => (await fetch("api/call?name=big.v1.ResetMast", { method: "POST", body: "{}" })).status), 403);
  assert.deepEqual(board.heard, []);
});
