// One value of every construct: as the board is told it, and as the page must show it. JSON is text here, since 64 bits must be exact.

export const everything = (level = 55) =>
  `{"on":false,"small":-128,"level":${level},"big":18446744073709551615,"least":-9223372036854775807,"ratio":0.1,"precise":"-Infinity",` +
  `"label":"<img src=x>\\u202e\\n","mode":9,"wide":18446744073709551615,"faults":9223372036854775937,"inlet":-4,"home":null,` +
  `"axes":[1,-2,3],"rows":[[1,2],[3,4]],"samples":[7,8],"path":[{"x":1,"y":2.5}],"next":{"speed":-300},"old":1}`;

export const status = (level) => `send Status {"all":${everything(level)},"hours":12}`;

export const shown = {
  on: "false",
  small: "-128",
  level: "55 <b>%</b>",
  big: "18446744073709551615",
  least: "-9223372036854775807",
  ratio: "0.1",
  precise: "-Infinity",
  label: '"<img src=x>\\u202E\\n"',
  mode: "FAULT",
  wide: "TOP",
  faults: "DRY | LAST | 0x80",
  inlet: "-4 kPa",
  home: "absent",
  axes: "[1, -2, 3]",
  rows: "[[1, 2], [3, 4]]",
  samples: "[7, 8]",
  path: "[{x: 1 m, y: 2.5 m}]",
  next: "speed: -300 rpm",
  old: "1",
};

/** The same in a table, which opens what has parts. */
export const tabled = Object.entries(shown).flatMap(([name, value]) => {
  const opened = {
    rows: ["rows 2 items", "[0] [1, 2]", "[1] [3, 4]"],
    path: ["path 1 of 3", "[0]", "x 1 m", "y 2.5 m"],
    next: ["next speed", "speed -300 rpm"],
  };
  return opened[name] ?? `${name} ${value}`;
});

export const wave = (fields) => `send Wave ${JSON.stringify({ n: 0, sine: 0, noise: 0, saw: 0, mode: 0, ...fields })}`;
export const raw = (text) => `raw ${Buffer.from(text).toString("hex")}`;
