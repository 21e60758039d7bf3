// Starts the real command, a board on a pseudo-terminal, and a page in Chromium. The programs' paths come from the environment.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

const PATIENCE = 90_000;

export function launch() {
  const args = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
  ];
  return chromium.launch({ executablePath: process.env.CHROMIUM, args });
}

/** Waits until read gives what is expected, which may be a pattern. */
export async function eventually(read, expected) {
  for (const deadline = Date.now() + PATIENCE; ; await sleep(40)) {
    try {
      return expected instanceof RegExp ? assert.match(await read(), expected) : assert.deepEqual(await read(), expected);
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/** Runs a program until the test ends. */
export function start(t, program, args) {
  const child = spawn(program, args, { stdio: ["pipe", "pipe", "pipe"] });
  const ended = once(child, "exit");
  let errors = "";
  child.stderr.on("data", (text) => (errors += text));
  const stop = () => (child.kill("SIGINT"), ended);
  t.after(stop);
  const died = ended.then(() => Promise.reject(new Error(`${program} ended: ${errors}`)));
  died.catch(() => {});
  return { child, stop, died, lines: createInterface(child.stdout) };
}

export function startBoard(t) {
  const folder = mkdtempSync(join(process.cwd(), "board-"));
  const device = join(folder, "tty");
  const { child, lines, died } = start(t, process.env.LAB, [device]);
  const [heard, waiting] = [[], []];
  lines.on("line", (line) => (line === "ok" ? waiting.shift()() : heard.push(line)));
  const run = (command) => Promise.race([died, new Promise((done) => (waiting.push(done), child.stdin.write(`${command}\n`)))]);
  return { folder, device, heard, run, pid: child.pid };
}

export async function startConsole(t, ...args) {
  const { child, lines, stop, died } = start(t, process.env.RHO, ["protocol", "console", "--no-open", "--listen", "127.0.0.1:0", ...args]);
  const [url] = await Promise.race([died, once(lines, "line")]);
  return { url, stop, pid: child.pid };
}

/** Opens a page that must throw nothing, and ask for nothing from elsewhere. */
export async function openPage(t, browser, url, options = {}) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 720 }, ...options });
  context.setDefaultTimeout(PATIENCE);
  const page = await context.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("console", (message) => /Content Security|Trusted/.test(message.text()) && faults.push(message.text()));
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  return page;
}

/** The text of each element that a selector finds, with a space between its parts. */
export function texts(page, selector) {
  return page.$$eval(selector, (all) =>
    all.filter((element) => element.checkVisibility()).map((element) => element.innerText.replace(/\s+/g, " ").trim()),
  );
}

export async function text(page, selector) {
  return (await texts(page, selector)).join("\n");
}

export const row = (key) => `.tree [data-key="${key}"]`;
export const chip = (key) => `.chip[data-key="${key}"] .value`;
export const tile = (label) => `.tile[data-label="${label}"] .figure`;

/** For each column of a pane's canvas, the top and bottom of what has a trace's colour, as shares of the height; or null. */
export function columns(page, key) {
  return page.$eval(`.pane:has([data-key="${key}"]) canvas`, (canvas) => {
    const { data, width, height } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return Array.from({ length: width }, (_, x) => {
      const lit = Array.from({ length: height }, (_, y) => y).filter((y) => {
        const [r, g, b, a] = data.subarray(4 * (y * width + x));
        return a > 60 && Math.max(r, g, b) - Math.min(r, g, b) > 90;
      });
      return lit.length > 0 ? [lit[0] / height, lit.at(-1) / height] : null;
    });
  });
}
