import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import * as motor from "./gen/motor/v1/protocol.js";

const cases = JSON.parse(readFileSync("cases.json", "utf8"));
const accepted = cases.filter(([, , , verdict]) => verdict !== "refused").length;

test(`${cases.length} inputs, of which Go takes ${accepted}`, () => {
  assert.ok(accepted > 300);
  const differences = cases.flatMap(([name, form, text, want]) => {
    let got = "refused";
    try {
      const value = form === "json" ? motor[name].parse(text) : motor[name].decode(Buffer.from(text, "hex"));
      got = Buffer.from(motor[name].encode(value)).toString("hex");
    } catch (error) {
      assert.ok(error instanceof motor.RhoError, error);
    }
    return got === want || (want === "accepted" && got !== "refused") ? [] : [`${text}: ${got}, want ${want}`];
  });
  assert.deepEqual(differences.slice(0, 10), []);
});
