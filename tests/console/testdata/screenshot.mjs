// Drives the example's motor from the console, and takes the picture in the README. tools/screenshot runs it.
//
//   node screenshot.mjs URL FILE.png [light]
import { setTimeout as sleep } from "node:timers/promises";
import { choose, submit } from "./calls.mjs";
import { chip, eventually, launch, row, text } from "./rig.mjs";

const [url, path, colorScheme = "dark"] = process.argv.slice(2);
const browser = await launch();
try {
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 }, colorScheme });
  await page.goto(url);
  const reaches = (rpm) => eventually(() => text(page, chip("motor.v1.Telemetry/rpm")), `${rpm} rpm`);
  const call = async (name, fields = {}) => {
    await choose(page, name);
    for (const [field, value] of Object.entries(fields)) await page.fill(`[name="${field}"]`, String(value));
    await submit(page);
  };

  await reaches(0);
  await call("SetRamp", { rate: 1500 });
  await sleep(4000);
  for (const rpm of [4500, 2000, -1500]) {
    await call("SetSpeed", { rpm });
    await reaches(rpm);
    await sleep(1500);
  }
  await call("Stop");
  await reaches(0);
  await sleep(1500);
  await call("SetSpeed", { rpm: 9000 });
  await sleep(2500);
  await call("Diagnose");
  await sleep(2500);
  await call("SetSpeed", { rpm: 3000 });
  await reaches(3000);
  await page.click(row("motor.v1.DiagnoseResponse/"));
  await page.click(row("motor.v1.SetSpeedRequest/"));
  await page.evaluate(() => document.activeElement.blur());
  await page.mouse.move(0, 0);
  await sleep(1000);
  await page.screenshot({ path });
} finally {
  await browser.close();
}
