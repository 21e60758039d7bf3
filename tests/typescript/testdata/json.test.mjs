import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import * as motor from "./gen/motor/v1/protocol.js";

const cases = JSON.parse(readFileSync("cases.json", "utf8"));
const accepted = cases.filter(([, , verdict]) => verdict !== "refused").length;

test(`${cases.length} texts, of which Go takes ${accepted}`, () => {
  assert.ok(accepted > 300);
  const differences = cases.flatMap(([name, text, want]) => {
    let got = "refused";
    try {
      got = Buffer.from(motor[name].encode(motor[name].parse(text))).toString("hex");
    } catch (error) {
      assert.ok(error instanceof motor.RhoError, error);
    }
    return got === want ? [] : [`${text}: ${got}, want ${want}`];
  });
  assert.deepEqual(differences.slice(0, 10), []);
});
