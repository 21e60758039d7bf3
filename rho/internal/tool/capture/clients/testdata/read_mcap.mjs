// Reads an MCAP file through its index and as a stream, with every check on, and prints what it holds as JSON.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { McapIndexedReader, McapStreamReader } from "@mcap/core";

const bytes = readFileSync(process.argv[2]);
const readable = { size: async () => BigInt(bytes.length), read: async (at, size) => bytes.subarray(Number(at), Number(at + size)) };
const indexed = await McapIndexedReader.Initialize({ readable });
const text = (data) => new TextDecoder("utf-8", { fatal: true }).decode(data);

/** Holds a schema to what Foxglove parses. */
function checkSchema(schema, inArray) {
  assert.deepEqual(Object.keys(schema).filter((key) => !["title", "description", "type", "properties", "items", "oneOf"].includes(key)), []);
  assert.ok(["boolean", "string", "number", "integer", "object", ...(inArray ? [] : ["array"])].includes(schema.type), schema.type);
  for (const value of schema.oneOf ?? []) assert.ok(typeof value.title === "string" && typeof value.const === "number");
  if (schema.type === "object") Object.values(schema.properties).forEach((property) => checkSchema(property, false));
  if (schema.type === "array") checkSchema(schema.items, true);
}

function checkValue(schema, value) {
  if (schema.type === "object") {
    for (const [key, inner] of Object.entries(value)) checkValue(schema.properties[key], inner);
  } else if (schema.type === "array") {
    for (const item of value) if (item !== null || schema.items.type !== "number") checkValue(schema.items, item);
  } else {
    assert.ok(schema.type === "integer" ? Number.isInteger(value) : typeof value === schema.type);
  }
}

const schemas = {};
for (const channel of indexed.channelsById.values()) {
  const schema = indexed.schemasById.get(channel.schemaId);
  assert.deepEqual([channel.messageEncoding, schema.encoding], ["json", "jsonschema"]);
  checkSchema((schemas[channel.topic] = JSON.parse(text(schema.data))), false);
}

const messages = [];
const counts = new Map();
for await (const message of indexed.readMessages({ validateCrcs: true })) {
  const { topic } = indexed.channelsById.get(message.channelId);
  checkValue(schemas[topic], JSON.parse(text(message.data)));
  counts.set(message.channelId, (counts.get(message.channelId) ?? 0n) + 1n);
  messages.push({ topic, time: String(message.logTime), json: text(message.data) });
}
const { statistics } = indexed;
assert.deepEqual(statistics.channelMessageCounts, counts);
assert.deepEqual(
  [statistics.messageCount, statistics.messageStartTime, statistics.messageEndTime, statistics.chunkCount, statistics.channelCount].map(String),
  [messages.length, messages[0].time, messages.at(-1).time, indexed.chunkIndexes.length, counts.size].map(String),
);

const middle = messages[messages.length >> 1];
const sought = await indexed.readMessages({ startTime: BigInt(middle.time), topics: [middle.topic] }).next();
assert.equal(String(sought.value.logTime), middle.time);

const stream = new McapStreamReader({ validateCrcs: true });
stream.append(bytes);
let streamed = 0;
for (let record; (record = stream.nextRecord()); ) streamed += record.type === "Message";
assert.deepEqual([stream.done(), streamed], [true, messages.length]);

console.log(JSON.stringify({ schemas, messages, chunks: statistics.chunkCount }));
