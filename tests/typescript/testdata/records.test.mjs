import assert from "node:assert/strict";
import test from "node:test";
import { follow, record, sample } from "./canned.mjs";

test("random records give samples or one of the two errors", async () => {
  const [first, count] = process.argv.slice(2).map(Number);
  let seed = first;
  const random = (limit) => (seed = (seed * 48271) % 0x7fffffff) % limit;
  for (let i = 0; i < count; i++) {
    const records = Array.from({ length: 4 }, () => (random(2) ? sample(1) : record(random(7), Array.from({ length: random(13) }, () => random(3)))));
    const bytes = Buffer.concat(records);
    bytes[random(bytes.length)] = random(6);
    const last = (await follow([bytes], () => ({ onSkipped() {}, onMissed() {} }), 1 + random(30))).pop();
    assert.ok(typeof last !== "string" || last.startsWith("RhoCallError"), last);
  }
});
