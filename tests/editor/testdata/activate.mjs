// Runs the bundled extension, with its real client and server, against a stand-in for VS Code. It opens one
// buffer, and prints what the extension shows: the diagnostics, or an error.
import Module from "node:module";
import { pathToFileURL } from "node:url";

const [bundle, command, folder] = process.argv.slice(2);

// All that is not given below takes any call, and does nothing.
const lenient = (known = {}) =>
  new Proxy(function () {}, {
    get: (target, key) => (key in known ? known[key] : key === "prototype" ? target.prototype : key === "then" || typeof key === "symbol" ? undefined : lenient()),
    apply: () => lenient(),
    // A class that the client derives from one of these keeps its own members.
    construct: (target, args, derived) => (derived.prototype === target.prototype ? lenient() : Reflect.construct(target, args, derived)),
  });

let show;
const shown = new Promise((resolve) => (show = resolve));
const uri = { scheme: "file", toString: () => pathToFileURL("a.rho").href };
const buffer = { uri, languageId: "rho", version: 1, getText: () => 'include "lib.rho"\nmessage M { a: float }' };
const settings = { command, includePath: [folder] };
const api = {
  version: "1.82.0",
  env: { appName: "stand-in", language: "en" },
  Uri: { parse: (text) => text },
  Diagnostic: class {
    constructor(_, message) {
      this.message = message;
    }
  },
  CancellationTokenSource: class {
    token = { isCancellationRequested: false };
    cancel() {}
  },
  window: lenient({
    activeTextEditor: undefined,
    tabGroups: lenient({ all: [] }),
    showErrorMessage: async (text) => text.includes("rho.command") && show([text]),
  }),
  languages: lenient({
    match: (selector, document) => selector.filter((f) => f.language === document.languageId && f.scheme === document.uri.scheme).length,
    createDiagnosticCollection: () => lenient({ set: (_, found) => show(found.map((d) => d.message)) }),
  }),
  workspace: lenient({
    workspaceFolders: undefined,
    rootPath: undefined,
    textDocuments: [buffer],
    notebookDocuments: [],
    getConfiguration: () => ({ get: (key, otherwise) => settings[key] ?? otherwise }),
  }),
};

const load = Module._load;
Module._load = (name, ...rest) => (name === "vscode" ? lenient(api) : load(name, ...rest));
const extension = Module.createRequire(import.meta.url)(bundle);
await extension.activate({ subscriptions: [] });
console.log((await shown).join("\n"));
await extension.deactivate();
process.exit();
