// Answers the requests that trials_test.go describes, with the shapes that typescript_test.go writes.
import assert from "node:assert/strict";
import { isUtf8 } from "node:buffer";
import { readFileSync } from "node:fs";

const IN_JSON = 1;
const FROM_DEFAULTS = 2;
const VIEWS = {
  uint8: "Uint8", int8: "Int8", uint16: "Uint16", int16: "Int16", uint32: "Uint32", int32: "Int32",
  uint64: "BigUint64", int64: "BigInt64", float32: "Float32", float64: "Float64",
};

const takeNumber = (words) => Number(`0x${words.next().value}`);
const takeBytes = (words) => Buffer.from(words.next().value.slice(1), "hex");
const hex = (bytes) => `x${Buffer.from(bytes).toString("hex")}`;
const split = (line) => line.trim().split(" ").values();

// A byte that is not UTF-8 is the lone surrogate 0xDC00 above it.
function textOf(bytes) {
  if (bytes.length === 0) return "";
  const size = [1, 2, 3, 4].find((size) => isUtf8(bytes.subarray(0, size)));
  return (size ? bytes.toString("utf8", 0, size) : String.fromCharCode(0xdc00 + bytes[0])) + textOf(bytes.subarray(size ?? 1));
}

function bytesOfText(text) {
  return Buffer.concat([...text].map((c) => (c.isWellFormed() ? Buffer.from(c) : Buffer.of(c.charCodeAt(0) - 0xdc00))));
}

function build(shape, words) {
  const items = (length) => Array.from({ length }, () => build(shape.Elem, words));
  switch (shape.Kind) {
    case "bool":
      return takeNumber(words) === 1;
    case "text":
      return textOf(takeBytes(words));
    case "array":
      return items(shape.Length);
    case "list":
      return items(takeNumber(words));
    case "option":
      return items(takeNumber(words))[0] ?? null;
    case "message":
      return Object.fromEntries((shape.Members ?? []).map((field) => [field.Name, build(field, words)]));
    case "union": {
      const tag = takeNumber(words);
      const arm = shape.Members.find((arm) => arm.Tag === tag);
      if (arm) return { kind: arm.Name, value: build(arm, words) };
      return tag === 0 ? null : { kind: "unknown", tag, bytes: [...takeBytes(words)] };
    }
    default: {
      const view = new DataView(new ArrayBuffer(8));
      view.setBigUint64(0, BigInt(`0x${words.next().value}`), true);
      return view[`get${VIEWS[shape.Kind]}`](0, true);
    }
  }
}

function wordsOf(shape, value) {
  const items = (held) => held.flatMap((item) => wordsOf(shape.Elem, item));
  switch (shape.Kind) {
    case "bool":
      return [value ? "1" : "0"];
    case "text":
      return [hex(bytesOfText(value))];
    case "array":
      return items(value);
    case "list":
      return [value.length.toString(16), ...items(value)];
    case "option":
      return value === null ? ["0"] : ["1", ...items([value])];
    case "message":
      return (shape.Members ?? []).flatMap((field) => wordsOf(field, value[field.Name]));
    case "union": {
      const arm = shape.Members.find((arm) => arm.Name === value?.kind);
      if (arm) return [arm.Tag.toString(16), ...wordsOf(arm, value.value)];
      return value === null ? ["0"] : [value.tag.toString(16), hex(value.bytes)];
    }
    default: {
      if (Number.isNaN(value)) return [shape.Length === 4 ? "7fc00000" : "7ff8000000000000"];
      const view = new DataView(new ArrayBuffer(8));
      view[`set${VIEWS[shape.Kind]}`](0, value, true);
      return [view.getBigUint64(0, true).toString(16)];
    }
  }
}

// Writes JSON as Go does, which differs only in that its 64-bit integers have no quotes.
function asGoWrites(shape, json) {
  if (shape === undefined || json === null) return JSON.stringify(json);
  if (shape.Kind === "option") return asGoWrites(shape.Elem, json);
  if (shape.Kind.endsWith("int64")) {
    assert.equal(typeof json, "string");
    return json;
  }
  if (Array.isArray(json)) return `[${json.map((item) => asGoWrites(shape.Elem, item))}]`;
  if (typeof json !== "object") return Object.is(json, -0) ? "-0" : JSON.stringify(json);
  return `{${Object.entries(json).map(([key, value]) => `"${key}":${asGoWrites(shape.Members.find((member) => member.Key === key), value)}`)}}`;
}

function attempt(step) {
  try {
    return { value: step() };
  } catch (error) {
    assert.equal(error.name, "RhoError", error.stack);
    return { error };
  }
}

function readJSON(codec, text) {
  const exact = attempt(() => codec.parse(text));
  const parsed = attempt(() => codec.fromJSON(JSON.parse(text)));
  if (!parsed.error?.message.includes("beyond 2^53")) assert.deepEqual(parsed.value, exact.value);
  return exact;
}

function answer(shape, codec, mode, words) {
  const before = mode === FROM_DEFAULTS ? codec.create() : build(shape, words);
  const input = takeBytes(words);
  const { error } = attempt(() => codec.validate(before));
  let output = codec.encode(before);
  if (mode === IN_JSON) {
    const json = JSON.parse(codec.stringify(before));
    assert.deepEqual(codec.toJSON(before), json);
    output = Buffer.from(asGoWrites(shape, json));
  }
  const read = mode === IN_JSON ? readJSON(codec, input.toString()) : attempt(() => codec.decode(input));
  const after = read.value ?? before;
  const held = wordsOf(shape, after);
  // This holds each part to its type, and each object to being plain and having no other key.
  assert.deepEqual(after, build(shape, held.values()));
  return [error ? 0 : 1, hex(error?.message ?? ""), hex(output), read.error ? 0 : 1, ...held, hex(codec.encode(after))].join(" ");
}

async function find([module, ...names]) {
  return names.reduce((outer, name) => outer[name], await import(module));
}

const { Messages, Facts } = JSON.parse(readFileSync("shapes.json", "utf8"));
for (const { Place, Shape, Words } of Facts) {
  assert.equal(await find(Place), build(Shape, split(Words)), Place.join(" "));
}
const codecs = await Promise.all(Messages.map((message) => find(message.Codec)));
for (const line of readFileSync(0, "utf8").split("\n").slice(0, -1)) {
  const words = split(line);
  const mode = takeNumber(words);
  const index = takeNumber(words);
  console.log(answer(Messages[index], codecs[index], mode, words));
}
