// Runs dashboard.mjs here, or in a page if the path of Chromium follows the gateway's URL.
import assert from "node:assert/strict";
import test, { after } from "node:test";
import { crc32 } from "node:zlib";
import * as dashboard from "./dashboard.mjs";

const [origin, executablePath] = process.argv.slice(2);
const MOST = 18446744073709551615n;
const crc = crc32(Uint8Array.from({ length: 3_000_000 }, (_, i) => i % 251));
const uploaded = { size: 3_000_000, crc, tag: [251, 255, 248] };

const expected = {
  calls: [{ previousRpm: -3000, rampMs: 250 }, { big: MOST, small: -9223372036854775807n }],
  failures: [[true, true, 422, { limit: 2000, serial: MOST }], [true, false, 504, undefined], [true, true, 422, { code: 7 }], [true, false, 404, undefined]],
  abort: ["called", "AbortError", "hung up"],
  events: [Array.from({ length: 1000 }, (_, i) => ({ uptimeUs: MOST - BigInt(i), rpm: i })), "unsubscribed"],
  abortWhileIdle: ["enough", "enough", "unsubscribed", "unsubscribed"],
  uploads: [uploaded, uploaded, uploaded, { ...uploaded, size: 0, crc: 0 }, [true, true, 422, { at: 3_000_000 }]],
  downloads: [3_000_000, true, { crc }, [true, true, 422, { at: 100_000 }]],
  // Node 20 has no EventSource, and a browser streams no upload over HTTP/1.1.
  ...(executablePath ? { eventSource: [{ uptimeUs: MOST, rpm: 0 }, "unsubscribed"] } : { streamedUpload: uploaded }),
};

let run = (name) => dashboard[name](origin);
if (executablePath) {
  const { chromium } = await import("playwright-core");
  const args = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync"];
  const browser = await chromium.launch({ executablePath, args });
  after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(origin, { timeout: 120_000 });
  run = (name) => page.evaluate(async (name) => (await import("/dashboard.mjs"))[name](""), name);
}

for (const [name, want] of Object.entries(expected)) {
  test(name, { timeout: 120_000 }, async () => assert.deepEqual(await run(name), want));
}
