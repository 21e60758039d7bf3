// Puts the views together, and keeps the server's state coming.
import { arrangement, rearrange } from "./arrangement.js";
import { calls } from "./calls.js";
import * as clock from "./clock.js";
import { h, setAttribute, setText, show } from "./dom.js";
import { count } from "./format.js";
import { banner, header } from "./header.js";
import { health, problemCount } from "./health.js";
import { messages } from "./messages.js";
import { plots } from "./plots.js";
import { ports } from "./ports.js";
import { beforeRender, poll } from "./render.js";
import { refresh, session } from "./session.js";
import { seedPlots } from "./traces.js";
import { traffic } from "./traffic.js";
import { transport } from "./transport.js";

const problems = h("span", "badge bad");
const tabs = Object.entries({ Plots: plots, Traffic: traffic, Health: health }).map(([name, view]) => {
  view.role = "tabpanel";
  view.ariaLabel = name;
  const tab = h("button", { type: "button", role: "tab", click: () => rearrange({ view: name }) }, name, view === health && problems);
  return { name, view, tab };
});
const middle = h(
  "section",
  "middle",
  h("div", { class: "bar tabs", role: "tablist" }, ...tabs.map(({ tab }) => tab)),
  plots,
  traffic,
  health,
  transport,
);
const workspace = h("main", { hidden: true }, messages, middle, calls);
document.body.append(header, banner, ports, workspace);

beforeRender(() => {
  const kind = session.state?.source.kind;
  show(ports, kind === "none");
  show(workspace, kind === "live" || kind === "capture");
  show(messages, arrangement.showMessages);
  show(calls, arrangement.showCalls);
  for (const { name, view, tab } of tabs) {
    show(view, name === arrangement.view);
    setAttribute(tab, "aria-selected", name === arrangement.view);
  }
  setText(problems, problemCount() > 999 ? "999+" : count(problemCount()));
  show(problems, problemCount() > 0);
  workspace.classList.toggle("stale", session.trouble !== "");
});

poll(100, async () => {
  const before = session.state?.session;
  clock.advance();
  await refresh(clock.moment());
  if (session.state?.session !== before) clock.follow();
  if (session.state?.source.state !== "loading") seedPlots();
});
