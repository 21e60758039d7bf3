// The form of one rpc or event: checks what is typed, and sends it.
import { explain, post } from "./api.js";
import { control } from "./controls.js";
import { h, setText } from "./dom.js";
import { Mistake, toJSON } from "./drafts.js";
import { bareName } from "./format.js";
import { render } from "./render.js";
import { session } from "./session.js";
/** @import { Action } from "./catalog.js" */
/** @import { Draft } from "./drafts.js" */

/** The file last chosen for each upload, so that it can be repeated. @type {Map<string, File>} */
export const files = new Map();

/** Why nothing can be sent now, if so. */
export function whyNotSend() {
  const { state, trouble } = session;
  if (!state || trouble) return "The console's server is not answering.";
  if (state.source.kind === "capture") return "This is a capture, so there is no node to call.";
  if (state.readOnly) return "The console was started with --read-only.";
  return state.source.state === "up" ? "" : "The node is not connected.";
}

/**
 * Starts a call, whose outcome comes with the server's state. It returns why it could not, or "".
 * @param {Action} action
 * @param {string} json
 */
export async function send({ name, kind }, json) {
  const file = files.get(name);
  if (kind === "upload" && !file) return "Choose a file to upload.";
  try {
    if (kind === "upload") await post("upload", { name, request: json }, file);
    else await post("call", { name }, json);
    return "";
  } catch (error) {
    // A browser will not read a file that has changed since it was chosen.
    return kind === "upload" && error instanceof TypeError ? "The file could not be sent. If it has changed, choose it again." : explain(error);
  }
}

export class CallForm {
  #refusal = "";
  #problem = h("div", { class: "problem", role: "alert" });
  #mistake = h("div", { class: "problem", role: "alert" });

  /**
   * @param {Action} action
   * @param {Draft} draft
   */
  constructor(action, draft) {
    this.action = action;
    this.draft = draft;
    const verb = { call: "Call", upload: "Upload", download: "Download", publish: "Publish", edge: "" }[action.kind];
    this.submit = h("button", { type: "submit", class: "primary" }, verb);
    const picker = h("input", { type: "file", "aria-label": "File to upload" });
    picker.addEventListener("change", () => picker.files?.[0] && files.set(action.name, picker.files[0]));
    const body =
      action.kind === "edge"
        ? [h("p", "doc", "The node makes this call, and a service answers it. Its requests show in Messages and Traffic.")]
        : [
            control({ type: action.request, field: null, draft, path: "" }),
            action.kind === "upload" && picker,
            h("div", "submit", this.submit, this.#problem),
          ];
    this.element = h(
      "form",
      { class: "call-form", novalidate: true, "aria-label": bareName(action.name) },
      h("h3", { title: action.name }, bareName(action.name)),
      action.doc && h("p", "doc", action.doc),
      action.deprecated && h("p", "doc warn", `Deprecated: ${action.deprecated}`),
      ...body,
    );
    this.element.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#send();
    });
    this.element.addEventListener("input", () => this.#mistake.isConnected && this.#check());
  }

  update() {
    const obstacle = whyNotSend();
    this.submit.disabled = obstacle !== "";
    setText(this.#problem, obstacle || this.#refusal);
    this.#problem.classList.toggle("faint", obstacle !== "");
  }

  /** Returns the request, or marks the first mistake and returns its control. */
  #check() {
    this.#mistake.remove();
    this.element.querySelector("[aria-invalid]")?.removeAttribute("aria-invalid");
    try {
      return toJSON(this.action.request, null, this.draft, "");
    } catch (error) {
      if (!(error instanceof Mistake)) throw error;
      const input = [...this.element.querySelectorAll("input")].find(({ name }) => name === error.path);
      input?.setAttribute("aria-invalid", "true");
      setText(this.#mistake, input ? error.message : `${error.path}: ${error.message}`);
      (input?.closest(".entry") ?? this.element).append(this.#mistake);
      return input ?? this.submit;
    }
  }

  async #send() {
    const json = this.#check();
    if (typeof json !== "string") return json.focus();
    this.#refusal = "";
    this.#refusal = await send(this.action, json);
    render();
  }
}
