// The benchmark: a board floods the console while four plots are open. It prints its figures as JSON.
//
//   node flood.mjs SECONDS FRAMES_A_SECOND
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { choose } from "./calls.mjs";
import { eventually, launch, openPage, row, startBoard, startConsole, text } from "./rig.mjs";

const [seconds, rate] = process.argv.slice(2).map(Number);
const sent = Math.round(seconds * rate);
const cleanups = [];
const scope = { after: (cleanup) => cleanups.unshift(cleanup) };

const megabytes = (pid) => Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]) / 1024;
const cpuSeconds = (pid) =>
  readFileSync(`/proc/${pid}/stat`, "utf8")
    .split(") ")[1]
    .split(" ")
    .slice(11, 13)
    .reduce((sum, ticks) => sum + ticks / 100, 0);
const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1))];

const browser = await launch();
try {
  const board = startBoard(scope);
  await board.run("plug 2 lab.rho flood");
  const server = await startConsole(scope, board.device);
  const page = await openPage(scope, browser, server.url);
  await eventually(() => text(page, ".status"), "Connected");
  await choose(page, "GetGain");
  const processes = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  const browserPids = processes.processInfo.map(({ id }) => id);
  const rendererPids = processes.processInfo.filter(({ type }) => type === "renderer").map(({ id }) => id);
  // The driver has the renderer keep each answer for inspection, which a user's browser does not. It has no public switch for that.
  await page._connection.toImpl(page).delegate._mainFrameSession._client.send("Network.disable");
  const tools = await page.context().newCDPSession(page);
  // The thread's own clock does not count the time for which other programs had the processor.
  await tools.send("Performance.enable", { timeDomain: "threadTicks" });
  const busySeconds = async () => (await tools.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration").value;
  const cpuNow = () => ({ server: cpuSeconds(server.pid), browser: browserPids.reduce((sum, pid) => sum + cpuSeconds(pid), 0) });

  // The page notes the time between its frames, and which samples its plots have held. The sawtooth counts them.
  await page.evaluate(async () => {
    const { bucketsOf } = await import("./series.js");
    const watch = { waits: [], plotted: 0, skips: 0, until: -1, last: -1 };
    const noteFrame = (before) => requestAnimationFrame((now) => (watch.waits.push(now - before), noteFrame(now)));
    requestAnimationFrame(noteFrame);
    watch.count = (all) => {
      for (const { from, to, count, first, last } of bucketsOf("lab.v1.Wave/saw").slice(0, all ? undefined : -2)) {
        if (from <= watch.until) continue;
        if (first !== (watch.last + 1) % 7000 || last !== (first + count - 1) % 7000) watch.skips++;
        Object.assign(watch, { plotted: watch.plotted + count, until: to, last });
      }
    };
    setInterval(watch.count, 1000);
    globalThis.watch = watch;
  });

  const [busyBefore, began, cpuBefore] = [await busySeconds(), performance.now(), cpuNow()];
  let took = 0;
  const flood = board.run(`flood Wave ${rate} ${sent}`).then(() => (took = (performance.now() - began) / 1000));
  await eventually(() => page.locator(".pane").count(), 4);
  const [memory, waits, keys, calls] = [[], [], [], []];
  while (!took) {
    await Promise.race([flood, sleep(Math.min(5000, seconds * 100))]);
    waits.push(...(await page.evaluate(() => globalThis.watch.waits.splice(0))));
    // From a key to the second frame after it, when its effect is on the screen.
    await page.focus(row("lab.v1.Wave/"));
    const pressed = performance.now();
    await page.keyboard.press("ArrowDown");
    await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
    keys.push(performance.now() - pressed);
    calls.push(
      await page.evaluate(
        () =>
          new Promise((done) => {
            const [start, newest] = [performance.now(), document.querySelector(".call")];
            document.querySelector(".call-form").requestSubmit();
            const look = () =>
              document.querySelector(".call") !== newest && document.querySelector(".call:first-child .done")
                ? done(performance.now() - start)
                : requestAnimationFrame(look);
            look();
          }),
      ),
    );
    if ((performance.now() - began) / 1000 >= (seconds * (memory.length + 1)) / 10) {
      await tools.send("HeapProfiler.collectGarbage");
      const { usedSize } = await tools.send("Runtime.getHeapUsage");
      memory.push({
        server: megabytes(server.pid),
        heap: usedSize / 2 ** 20,
        renderer: Math.max(...rendererPids.map(megabytes)),
        browser: browserPids.reduce((sum, pid) => sum + megabytes(pid), 0),
      });
    }
  }
  const [cpu, busy] = [cpuNow(), await busySeconds()];
  await eventually(() => text(page, row("lab.v1.Wave/n")), `n ${sent - 1}`);
  await sleep(2000);
  const { plotted, skips } = await page.evaluate(() => (globalThis.watch.count(true), { ...globalThis.watch, count: null }));
  const { latest, totals } = await (await fetch(`${server.url}api/state`)).json();

  for (const [index, sample] of memory.entries())
    console.error(
      `${10 * (index + 1)}%`,
      Object.entries(sample)
        .map(([name, size]) => `${name} ${size.toFixed(1)} MB`)
        .join(", "),
    );
  const [half, end] = [memory[Math.floor((memory.length - 1) / 2)], memory.at(-1)];
  console.log(
    JSON.stringify({
      "frames/s": sent / took,
      lost: sent - latest.find(({ name }) => name === "lab.v1.Wave").count + totals.lost,
      unplotted: Math.abs(sent - plotted) + skips,
      "frame-work-ms": (1000 * (busy - busyBefore)) / waits.length,
      "frame-p50-ms": percentile(waits, 0.5),
      "frame-p99-ms": percentile(waits, 0.99),
      "frame-max-ms": percentile(waits, 1),
      "key-p50-ms": percentile(keys, 0.5),
      "key-max-ms": percentile(keys, 1),
      "call-p50-ms": percentile(calls, 0.5),
      "server-cpu-%": (100 * (cpu.server - cpuBefore.server)) / took,
      "browser-cpu-%": (100 * (cpu.browser - cpuBefore.browser)) / took,
      ...Object.fromEntries(
        Object.keys(end).flatMap((name) => [
          [`${name}-MB`, end[name]],
          [`${name}-end/half`, end[name] / half[name]],
        ]),
      ),
    }),
  );
} finally {
  for (const cleanup of cleanups) await cleanup();
  await browser.close();
}
