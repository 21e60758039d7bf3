// The Calls view, against a board that prints each request as it understood it.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { eventually, text, texts } from "./rig.mjs";

export async function choose(page, name) {
  await page.dispatchEvent(`.action[data-name$=".${name}"]`, "click");
}

export const submit = (page) => page.dispatchEvent(".call-form", "submit");
export const lastCall = (page) => text(page, ".call:first-child");
const named = (name) => `[name="all.${name}"]`;

export async function checkForm(page, board) {
  await choose(page, "Echo");
  await submit(page);
  const defaults =
    '{"on":true,"small":-3,"level":80,"big":0,"least":0,"ratio":0.1,"precise":0,"label":"<i>name</i>","mode":1,"wide":18446744073709551615,"faults":3,' +
    '"inlet":null,"home":null,"axes":[0,0,0],"rows":[[0,0],[0,0]],"samples":[],"path":[],"next":null,"old":0}';
  const heard = () => board.heard.at(-1)?.replaceAll("\\u003c", "<").replaceAll("\\u003e", ">");
  await eventually(heard, `EchoRequest {"all":${defaults}}`);

  for (const [name, wrong, complaint, right] of [
    ["level", "101", "101 is outside 10 to 100", "0x64"],
    ["big", "18446744073709551616", "18446744073709551616 is outside 0 to 18446744073709551615", "18446744073709551615"],
    ["least", "1.5", "1.5 is not a whole number", "-9223372036854775807"],
    ["ratio", "2,5", "2,5 is not a number; write a point for the comma", "NaN"],
    ["label", "é".repeat(21), "It has 42 bytes, and may have 40", 'é"\\'],
    ["axes", "1 2", "There are 2 numbers, and it takes 3", "1, -100, 3"],
  ]) {
    await page.fill(named(name), wrong);
    await submit(page);
    assert.equal(await text(page, ".entry > .problem"), complaint);
    assert.equal(await page.evaluate(() => document.activeElement.name), `all.${name}`);
    await page.fill(named(name), right);
  }
  assert.equal(board.heard.length, 1, "a form with a mistake sends nothing");

  for (const name of ["on", "faults.DRY", "faults.LAST", "inlet?", "home?"]) await page.dispatchEvent(named(name), "click");
  await page.dispatchEvent('[aria-label="Add to all.path"]', "click");
  await page.selectOption(`select${named("mode")}`, "FAULT");
  await page.selectOption(named("next"), "goal");
  for (const [name, value] of Object.entries({ inlet: "-7", "rows[1]": "5 6", samples: "9 8 7", "path[0].x": "1e3", "next.goal.x": "-0.5" }))
    await page.fill(named(name), value);
  await page.press(named("inlet"), "Enter");
  const edited =
    '{"on":false,"small":-3,"level":100,"big":18446744073709551615,"least":-9223372036854775807,"ratio":"NaN","precise":0,"label":"é\\"\\\\","mode":9,' +
    '"wide":18446744073709551615,"faults":9223372036854775810,"inlet":-7,"home":{"x":0,"y":1.5},"axes":[1,-100,3],"rows":[[0,0],[5,6]],"samples":[9,8,7],' +
    '"path":[{"x":1000,"y":1.5}],"next":{"goal":{"x":-0.5,"y":1.5}},"old":0}';
  await eventually(heard, `EchoRequest {"all":${edited}}`);
  await eventually(() => lastCall(page), /^Echo OK [\d.]+ [µm]?s .* big 18446744073709551615 .* faults HOT \| LAST .* next goal goal x -0.5 m/);

  await page.selectOption(named("next"), "other");
  await page.fill(named("next#tag"), "7");
  await page.fill(named("next#bytes"), "1 0xFF");
  await submit(page);
  await eventually(() => lastCall(page), /next unknown arm 7: 01 FF 00/);

  // An earlier call goes again as it was, or back into the form.
  await page.dispatchEvent('.call:last-child button:text("Repeat")', "click");
  await eventually(heard, `EchoRequest {"all":${defaults}}`);
  await eventually(() => page.locator(".call .done").count(), 4);
  await page.dispatchEvent('.call:nth-child(3) button:text("Edit")', "click");
  await submit(page);
  await eventually(heard, `EchoRequest {"all":${edited}}`);
}

export async function checkOutcomes(page, board) {
  await choose(page, "Refuse");
  await submit(page);
  await eventually(() => lastCall(page), /^Refuse Failed .* STATE\. limit 6000 rpm/);

  await choose(page, "Hang");
  await submit(page);
  await eventually(() => lastCall(page), /^Hang Waiting/);
  await page.dispatchEvent('.call button:text("Cancel")', "click");
  await eventually(() => lastCall(page), /^Hang Failed .* cancelled; the node may have run it/i);

  await choose(page, "SetGain");
  await page.fill('[name="value"]', "1.25");
  await submit(page);
  await eventually(() => lastCall(page), /^SetGain OK .* value 1.25 /);

  await choose(page, "Tick");
  await submit(page);
  await eventually(() => board.heard.at(-1), 'Tick {"count":5}');

  await choose(page, "GetTime");
  assert.match(await text(page, ".call-form"), /The node makes this call/);
  assert.deepEqual(await texts(page, ".call-form button"), []);
}

export async function checkTransfers(page) {
  const buffer = randomBytes(20_000);
  await choose(page, "Store");
  await submit(page);
  await eventually(() => text(page, ".submit .problem"), "Choose a file to upload.");
  await page.setInputFiles("[type=file]", { name: "image.bin", mimeType: "application/octet-stream", buffer });
  await submit(page);
  await eventually(() => lastCall(page), /^Store OK .* slot: 2 20.0 kB size 20000 B/);

  await choose(page, "Fetch");
  await submit(page);
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("text=Save file")]);
  assert.ok(readFileSync(await download.path()).equals(buffer));
}
