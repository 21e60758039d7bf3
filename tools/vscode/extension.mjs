import { commands, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

/** @type {LanguageClient | undefined} */
let client;

// Restarts take turns, so that two never leave two servers.
/** @type {Promise<void>} */
let turn = Promise.resolve();

/** @returns {Promise<void>} */
async function stop() {
  const old = client;
  client = undefined;
  if (old?.needsStop()) await old.stop();
}

/** @returns {Promise<void>} */
async function start() {
  const settings = workspace.getConfiguration("rho");
  const command = settings.get("command", "rho");
  /** @type {string[]} */
  const folders = settings.get("includePath", []);
  const server = { command, args: ["lsp", ...folders.map((folder) => `--include-path=${folder}`)] };
  const documentSelector = ["file", "untitled"].map((scheme) => ({ language: "rho", scheme }));
  client = new LanguageClient("rho", "Rho", server, { documentSelector });
  try {
    await client.start();
  } catch (error) {
    void window.showErrorMessage(`"${command} lsp" did not start (${error}). Install rho, or set rho.command to its path.`);
  }
}

/** @returns {Promise<void>} */
function restart() {
  // A server that cannot be stopped in good order is killed, and the next may start.
  turn = turn.then(stop).then(start, start);
  return turn;
}

/**
 * @param {import("vscode").ExtensionContext} context
 * @returns {Promise<void>}
 */
export function activate(context) {
  context.subscriptions.push(
    commands.registerCommand("rho.restart", restart),
    workspace.onDidChangeConfiguration((change) => (change.affectsConfiguration("rho") ? restart() : undefined)),
  );
  return restart();
}

/** @returns {Promise<void>} */
export function deactivate() {
  return turn.then(stop);
}
