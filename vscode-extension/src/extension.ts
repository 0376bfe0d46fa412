import { homedir } from "node:os";
import { commands, type ExtensionContext, window, workspace } from "vscode";
import { isSupported } from "./client";
import { Environment } from "./environment";
import type { Host } from "./host";
import { Server } from "./server";
import { createStatusBar } from "./status-bar";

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
    commands.registerCommand("docshift.write", () => atCursor(server, "docshift.writeDoc")),
    commands.registerCommand("docshift.implement", () =>
      atCursor(server, "docshift.implementStub"),
    ),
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

/** Trains an adapter for the active file's repository, or for a folder that the user picks. */
async function adapt(server: Server): Promise<void> {
  const active = window.activeTextEditor?.document.uri;
  const folders = workspace.workspaceFolders ?? [];
  const pick = () => (folders.length > 1 ? window.showWorkspaceFolderPick() : folders[0]);
  const uri = active?.scheme === "file" ? active : (await pick())?.uri;
  if (!uri && folders.length === 0) {
    void window.showInformationMessage("Open a folder for Docshift to learn from.");
  }
  const client = uri && (await server.ready());
  if (!uri || !client) return;
  await commands.executeCommand("docshift.trainAdapter", {
    uri: client.code2ProtocolConverter.asUri(uri),
  });
}

/** Runs one of the server's commands at the cursor. */
async function atCursor(server: Server, command: string): Promise<void> {
  const editor = window.activeTextEditor;
  if (!editor || !isSupported(editor.document)) {
    void window.showInformationMessage("Docshift does not support this kind of file.");
    return;
  }
  const { document } = editor;
  const { version } = document;
  const cursor = editor.selection.active;
  const client = await server.ready();
  if (!client || document.isClosed) return;
  if (document.version !== version) {
    void window.showInformationMessage("The file changed while Docshift was starting. Try again.");
    return;
  }
  // The server shows the progress, applies the edit and reports any problem.
  await commands.executeCommand(command, {
    uri: client.code2ProtocolConverter.asUri(document.uri),
    position: client.code2ProtocolConverter.asPosition(cursor),
  });
}
