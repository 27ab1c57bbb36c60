// Starts `wavelift lsp`. Everything else is the server's work.
"use strict";
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const languages = ["cuda-cpp", "cuda", "hip", "cpp", "c"];
let client;

async function stop() {
  if (client?.needsStop()) await client.stop();
}

async function restart(configFiles) {
  await stop();
  const command = vscode.workspace.getConfiguration("wavelift").get("path");
  client = new LanguageClient("wavelift", "wavelift", { command, args: ["lsp"] }, {
    documentSelector: languages.map(language => ({ scheme: "file", language })),
    synchronize: { fileEvents: configFiles },
  });
  try {
    await client.start();
  } catch {
    vscode.window.showErrorMessage(`Cannot run "${command}". Install wavelift, or set wavelift.path.`);
  }
}

function portOpenProject() {
  const document = vscode.window.activeTextEditor?.document;
  if (!document || !languages.includes(document.languageId))
    return vscode.window.showInformationMessage("Open one of the project's sources first.");
  return vscode.commands.executeCommand("wavelift.portProject", document.uri.toString());
}

async function activate(context) {
  const configFiles = vscode.workspace.createFileSystemWatcher("**/.wavelift");
  context.subscriptions.push(
    configFiles,
    vscode.commands.registerCommand("wavelift.portOpenProject", portOpenProject),
    vscode.commands.registerCommand("wavelift.restart", () => restart(configFiles)),
    vscode.workspace.onDidChangeConfiguration(change => {
      if (change.affectsConfiguration("wavelift.path")) restart(configFiles);
    }));
  await restart(configFiles);
}

module.exports = { activate, deactivate: stop };
