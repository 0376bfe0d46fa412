import { setTimeout as sleep } from "node:timers/promises";
import { commands, window, workspace } from "vscode";
import { isSupported } from "./client";
import type { Server } from "./server";

const SAMPLE = `def net_weight(gross_kg, tare_kg):
    if tare_kg > gross_kg:
        raise ValueError("the tare is heavier than the parcel")
    return gross_kg - tare_kg
`;

/** Asks twice, because VS Code loads extensions' walkthroughs only when one is first opened. */
export async function openWalkthrough(extension: string): Promise<void> {
  const open = () =>
    commands.executeCommand("workbench.action.openWalkthrough", `${extension}#start`);
  await open();
  await sleep(1000);
  await open();
}

export async function openSample(): Promise<void> {
  const sample = await workspace.openTextDocument({ language: "python", content: SAMPLE });
  await window.showTextDocument(sample);
}

/** Trains an adapter for the active file's repository, or for a folder that the user picks. */
export async function adapt(server: Server): Promise<void> {
  const active = window.activeTextEditor?.document.uri;
  const folders = workspace.workspaceFolders ?? [];
  const pick = () => (folders.length > 1 ? window.showWorkspaceFolderPick() : folders[0]);
  const uri = active?.scheme === "file" ? active : (await pick())?.uri;
  if (!uri && folders.length === 0) {
    void window.showInformationMessage("Open a folder for Docshift to learn from.");
  }
  const client = uri && (await server.readyToTrain());
  if (!uri || !client) return;
  await commands.executeCommand("docshift.trainAdapter", {
    uri: client.code2ProtocolConverter.asUri(uri),
  });
}

/** Runs one of the server's commands at the cursor. */
export async function atCursor(server: Server, command: string): Promise<void> {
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
