// Prints the nanoseconds that each codec takes to write a value that it has, and to read one, and our ratio to the faster peer.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import * as es from "@bufbuild/protobuf";
import { FileDescriptorSetSchema } from "@bufbuild/protobuf/wkt";
import protobufjs from "protobufjs";
import * as rho from "./protocol.mjs";

const ROUNDS = Number(process.argv[2] ?? 100);
const CALLS = 2000;

let seed = 1;
const random = () => (seed = (seed * 48271) % 0x7fffffff) / 0x7fffffff;
const times = (length, make) => Array.from({ length }, make);
const f32 = Math.fround;

// These have the shapes of the values in ../peers.
const small = { atMs: 123456, amps: 1.5, rpm: 3000, health: 1 };
const values = {
  Small: small,
  Large: {
    atUs: 1_700_000_000_000_000n,
    label: "left wheel",
    volts: times(32, () => f32(24 * random())),
    counts: times(64, () => Math.floor(4096 * random()) - 2048),
    motor: small,
  },
  Mixed: {
    from: { area: 3, node: 700 }, flags: 0x81, atMs: 123456, health: 1, enabled: true,
    trim: -4, volts: f32(24.1), amps: 1.5, joules: 5_000_000_000n, faults: 2, watts: f32(36.15),
  },
  Path: {
    points: times(16, () => ({ x: f32(random()), y: f32(random()), z: f32(random()) })),
    weights: times(32, () => Math.floor(1000 * random())),
  },
};

// Neither peer's generator is needed. Protobufjs compiles a type's code when it is first used, and what protoc-gen-es writes is such a descriptor.
const root = protobufjs.loadSync("bench.proto");
const registry = es.createFileRegistry(es.fromBinary(FileDescriptorSetSchema, readFileSync("bench.binpb")));
const text = (value) => JSON.stringify(value, (key, held) => (key === "$typeName" ? undefined : typeof held === "bigint" ? String(held) : held));

const codecs = {
  rho: (name, value) => ({ value, write: rho[name].encode, read: rho[name].decode, plain: (read) => read }),
  protobufjs(name, value) {
    const type = root.lookupType(`bench.v1.${name}`);
    return {
      value: type.fromObject(JSON.parse(text(value))),
      write: (message) => type.encode(message).finish(),
      read: (bytes) => type.decode(bytes),
      plain: (read) => type.toObject(read, { longs: String }),
    };
  },
  "protobuf-es"(name, value) {
    const schema = registry.getMessage(`bench.v1.${name}`);
    return {
      value: es.create(schema, value),
      write: (message) => es.toBinary(schema, message),
      read: (bytes) => es.fromBinary(schema, bytes),
      plain: (read) => read,
    };
  },
};

const rows = Object.entries(values).flatMap(([name, value]) => {
  const [writes, reads] = [[], []];
  for (const make of Object.values(codecs)) {
    const codec = make(name, value);
    const bytes = codec.write(codec.value);
    assert.deepEqual(JSON.parse(text(codec.plain(codec.read(bytes)))), JSON.parse(text(value)));
    writes.push({ run: codec.write, input: codec.value, samples: [] });
    reads.push({ run: codec.read, input: bytes, samples: [] });
  }
  return [{ title: `${name} write`, cases: writes }, { title: `${name} read`, cases: reads }];
});

// Every result is kept for a while, so that none is optimised away. Rounds are short and interleaved, so that all meet the same machine.
const kept = new Array(16).fill(null);
for (let round = 0; round < ROUNDS; round++) {
  for (const { run, input, samples } of rows.flatMap((row) => row.cases)) {
    const start = performance.now();
    for (let i = 0; i < CALLS; i++) kept[i & 15] = run(input);
    samples.push(((performance.now() - start) * 1e6) / CALLS);
  }
}

// Returns the lowest median of any nine rounds in a row. That leaves out warming up, other programs, and V8's changing its mind about a codec.
function bestStretch(samples) {
  const size = Math.min(9, samples.length);
  return Math.min(...samples.slice(size - 1).map((_, i) => samples.slice(i, i + size).sort((a, b) => a - b)[size >> 1]));
}

const line = (title, cells) => console.log(title.padEnd(12) + cells.map((cell) => cell.padStart(13)).join(""));
line("ns", [...Object.keys(codecs), "faster/ours"]);
for (const { title, cases } of rows) {
  const [ours, ...peers] = cases.map(({ samples }) => bestStretch(samples));
  line(title, [...[ours, ...peers].map((time) => time.toFixed(0)), (Math.min(...peers) / ours).toFixed(2)]);
}
