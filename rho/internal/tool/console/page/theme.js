// Light or dark: as the system is, until the user chooses.
import { arrangement, rearrange } from "./arrangement.js";
import { render } from "./render.js";

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

const current = () => arrangement.theme || (systemIsDark.matches ? "dark" : "light");

function apply() {
  document.documentElement.dataset.theme = current();
  render();
}

export function toggleTheme() {
  rearrange({ theme: current() === "dark" ? "light" : "dark" });
  apply();
}

systemIsDark.addEventListener("change", apply);
apply();
