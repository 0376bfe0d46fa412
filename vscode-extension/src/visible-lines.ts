import { Disposable, window } from "vscode";
import { isSupported } from "./client";
import type { Server } from "./server";

const DELAY_MS = 100;

/** Tells the server which lines of the active file are on screen, so that it can prefetch there. */
export function reportVisibleLines(server: Server): Disposable {
  let timer: NodeJS.Timeout | undefined;

  function report(): void {
    const editor = window.activeTextEditor;
    const client = server.running;
    const top = editor?.visibleRanges[0];
    const bottom = editor?.visibleRanges.at(-1);
    if (!client || !editor || !top || !bottom || !isSupported(editor.document)) return;
    const uri = client.code2ProtocolConverter.asUri(editor.document.uri);
    const lines = { uri, first: top.start.line, last: bottom.end.line };
    // The client logs a failure itself.
    client.sendNotification("docshift/visibleLines", lines).catch(() => {});
  }

  // The wait joins the events of one scroll, and lets the client open a new file first.
  function reportSoon(): void {
    clearTimeout(timer);
    timer = setTimeout(report, DELAY_MS);
  }

  return Disposable.from(
    server.onDidChange(reportSoon),
    window.onDidChangeActiveTextEditor(reportSoon),
    window.onDidChangeTextEditorVisibleRanges(({ textEditor }) => {
      if (textEditor === window.activeTextEditor) reportSoon();
    }),
    new Disposable(() => clearTimeout(timer)),
  );
}
