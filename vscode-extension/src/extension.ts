import { homedir } from "node:os";
import { commands, type ExtensionContext, window, workspace } from "vscode";
import { adapt, atCursor, openSample, openWalkthrough } from "./commands";
import { Environment } from "./environment";
import type { Host } from "./host";
import { Server } from "./server";
import { createStatusBar } from "./status-bar";
import { reportVisibleLines } from "./visible-lines";

/** The palette's commands, and those of the server that they run. */
const AT_CURSOR = {
  "docshift.write": "docshift.writeDoc",
  "docshift.implement": "docshift.implementStub",
  "docshift.rewrite": "docshift.rewriteDoc",
  "docshift.documentFile": "docshift.writeFile",
  "docshift.examples": "docshift.showExamples",
};

let activeServer: Server | undefined;

export function activate(context: ExtensionContext): void {
  const log = window.createOutputChannel("Docshift", { log: true });
  const host: Host = {
    platform: process.platform,
    home: homedir(),
    variables: process.env,
    log: (message) => log.info(message),
  };
  const storage = context.globalStorageUri.fsPath;
  const environment = new Environment(storage, context.asAbsolutePath("bundled"), host);
  const server = new Server(environment, host, log);
  activeServer = server;

  context.subscriptions.push(
    log,
    createStatusBar(server, host),
    reportVisibleLines(server),
    ...Object.entries(AT_CURSOR).map(([name, served]) =>
      commands.registerCommand(name, () => atCursor(server, served)),
    ),
    commands.registerCommand("docshift.openSample", openSample),
    commands.registerCommand("docshift.getStarted", () => openWalkthrough(context.extension.id)),
    commands.registerCommand("docshift.adapt", () => adapt(server)),
    commands.registerCommand("docshift.restart", () => server.restart()),
    commands.registerCommand("docshift.install", () => server.install()),
    commands.registerCommand("docshift.showLog", () => log.show(true)),
    workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("docshift")) void server.restart();
    }),
  );
  void server.restart();
}

export async function deactivate(): Promise<void> {
  await activeServer?.stop();
}
