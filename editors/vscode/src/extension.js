// Starts `skillforge lsp`, and starts it again when its settings change.

import { commands, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

/** The server passes over the files that are in no mod. */
const FILES = [
  { scheme: "file", language: "scenario" },
  { scheme: "file", pattern: "**/*.{json,jsonc,lua,properties}" },
];

/** @type {LanguageClient | undefined} */
let client;
/** Restarts take turns, so that two never leave two servers. */
let turn = Promise.resolve();

/** @param {import("vscode").ExtensionContext} context */
export function activate(context) {
  const outputChannel = window.createOutputChannel("Skillforge", { log: true });
  const restart = () => (turn = turn.then(deactivate).then(() => start(outputChannel)));
  context.subscriptions.push(
    outputChannel,
    commands.registerCommand("skillforge.restart", restart),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("skillforge") && restart()),
  );
  return restart();
}

export async function deactivate() {
  const running = client;
  client = undefined;
  // One that has crashed cannot be asked to stop.
  await running?.dispose().catch(() => {});
}

/** @param {import("vscode").LogOutputChannel} outputChannel */
async function start(outputChannel) {
  const settings = workspace.getConfiguration("skillforge");
  const command = settings.get("path", "") || "skillforge";
  const args = ["lsp", ...settings.get("arguments", /** @type {string[]} */ ([]))];
  client = new LanguageClient(
    "skillforge",
    "Skillforge",
    { command, args },
    { documentSelector: FILES, outputChannel },
  );
  try {
    await client.start();
  } catch (reason) {
    void offerSettings(`Cannot run \`${command} lsp\`: ${reason}. Put skillforge on PATH, or set skillforge.path.`);
  }
}

/** @param {string} problem */
async function offerSettings(problem) {
  if (await window.showErrorMessage(problem, "Open settings")) {
    await commands.executeCommand("workbench.action.openSettings", "skillforge.path");
  }
}
