import { Disposable, StatusBarAlignment, window, workspace } from "vscode";
import { isSupported } from "./client";
import { describe, type Host } from "./host";
import type { Server } from "./server";
import { type Status, statusDetails, statusLabel } from "./status-text";

/** Keeps a status bar item showing the active file's domain and model. */
export function createStatusBar(server: Server, host: Host): Disposable {
  const item = window.createStatusBarItem("status", StatusBarAlignment.Right, 100);
  item.name = "Docshift";
  let latestRefresh = 0;

  function show(text: string, tooltip: string, command = "docshift.showLog"): void {
    Object.assign(item, { text, tooltip, command });
    item.show();
  }

  async function refresh(): Promise<void> {
    const thisRefresh = ++latestRefresh;
    const document = window.activeTextEditor?.document;
    if (!document || !isSupported(document)) return item.hide();
    if (server.starting) return show("$(loading~spin) Docshift", "The server is starting.");
    const client = server.running;
    if (!client) {
      const tooltip = "The server is not running. Click to start it.";
      return show("$(warning) Docshift", tooltip, "docshift.restart");
    }

    const uri = client.code2ProtocolConverter.asUri(document.uri);
    const status = await client
      .sendRequest<Status | null>("docshift/status", { uri })
      .catch((error) => {
        host.log(`No status for ${uri}: ${describe(error)}`);
        return null;
      });
    // A slow answer must not replace the one for a file that was opened since.
    if (thisRefresh !== latestRefresh) return;
    if (status) show(`$(book) ${statusLabel(status)}`, statusDetails(status));
    else item.hide();
  }

  return Disposable.from(
    item,
    server.onDidChange(refresh),
    window.onDidChangeActiveTextEditor(refresh),
    // Changing a file's language reopens it. The wait lets the client tell the server first.
    workspace.onDidOpenTextDocument((document) => {
      if (document === window.activeTextEditor?.document) setTimeout(refresh);
    }),
  );
}
