// The top of the page: what it is connected to, recording, and the switches for its layout.
import { address, explain, post } from "./api.js";
import { arrangement, rearrange } from "./arrangement.js";
import { h, rebuild, setAttribute, setText, show } from "./dom.js";
import { count, sentence, size, visible } from "./format.js";
import { iconButton } from "./icons.js";
import { showKeys } from "./keys.js";
import { onRender } from "./render.js";
import { session } from "./session.js";
import { toggleTheme } from "./theme.js";
/** @import { State } from "./api.js" */

let refusal = "";

/** @param {string} route */
async function command(route) {
  refusal = await post(route).then(() => "", explain);
}

const [where, build, status, flow] = [
  h("span", "address"),
  h("span", "faint build"),
  h("span", { class: "status", role: "status" }),
  h("span", "faint flow"),
];
const readOnly = h("span", { class: "badge", title: "The server refuses calls" }, "Read-only");
const otherPort = h("button", { type: "button", class: "quiet small", click: () => command("disconnect") }, "Change port");
const saved = h("span", "saved");
const record = h("button", { type: "button", class: "record", click: () => command(session.state?.recording?.active ? "stop-recording" : "record") });
const left = iconButton("left", "Show Messages", () => rearrange({ showMessages: !arrangement.showMessages }));
const right = iconButton("right", "Show Calls", () => rearrange({ showCalls: !arrangement.showCalls }));
const tools = [left, right, iconButton("theme", "Switch between light and dark", toggleTheme), iconButton("help", "Keys", showKeys)];
const brand = h("h1", {}, h("img", { src: "icon.svg", alt: "" }), "rho", h("span", "faint", "console"));

export const header = h(
  "header",
  {},
  brand,
  status,
  where,
  build,
  otherPort,
  readOnly,
  h("span", "spacer"),
  flow,
  saved,
  record,
  h("span", "tools", ...tools),
);
export const banner = h("div", { class: "banner", role: "alert" });

/**
 * @param {State | null} state
 * @returns {[look: string, text: string]}
 */
function statusOf(state) {
  if (session.trouble) return ["bad", "No server"];
  if (!state || state.source.kind === "none") return ["idle", state ? "No port" : "Starting"];
  const { source, peer, totals } = state;
  if (source.kind === "capture") return ["capture", source.state === "loading" ? `Reading, ${Math.floor(100 * source.progress)}%` : "Capture"];
  if (source.state !== "up") return ["bad", "Reconnecting"];
  return totals.framesIn === 0 && peer.format === 0 && session.moment === null ? ["idle", "Listening"] : ["good", "Connected"];
}

/** @param {State | null} state */
function warningOf(state) {
  if (session.trouble || refusal || !state) return session.trouble || refusal;
  if (state.recording?.error) return `The recording has stopped. ${sentence(state.recording.error)}`;
  if (state.source.state === "down") return `${sentence(state.source.cause)} The console goes on once the node is back.`;
  return sentence(state.source.cause);
}

onRender(() => {
  const { state } = session;
  const [look, text] = statusOf(state);
  setText(status, text);
  setAttribute(status, "data-look", look);
  const warning = warningOf(state);
  setText(banner, warning);
  show(banner, warning !== "");

  const isLive = state?.source.kind === "live";
  const place = visible(state?.source.address ?? "");
  setText(where, place);
  if (place && !document.title.startsWith(place)) document.title = `${place} · rho console`;
  setText(build, visible(state?.peer.build ?? ""));
  setText(flow, state?.source.address ? `${count(state.second.framesIn, "frame")}/s · ${size(state.second.bytesIn)}/s` : "");
  show(readOnly, state?.readOnly ?? false);
  show(otherPort, state?.source.chosen ?? false);

  const recording = state?.recording;
  show(record, isLive);
  setText(record, recording?.active ? `Stop · ${size(recording.bytes)}` : "Record");
  setAttribute(record, "aria-pressed", recording?.active ?? false);
  setAttribute(record, "title", recording?.active ? `Recording to ${recording.file}` : "Keep the traffic from now on in a file");
  const file = recording && !recording.active ? recording.file : "";
  rebuild(saved, file, () => [
    file && h("a", { href: address("recording"), download: "", title: `Kept as ${file}. Click for a copy.` }, file.split(/[\\/]/).at(-1)),
  ]);
  setAttribute(left, "aria-pressed", arrangement.showMessages);
  setAttribute(right, "aria-pressed", arrangement.showCalls);
});
