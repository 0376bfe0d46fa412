import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { type LogOutputChannel, languages, type TextDocument } from "vscode";
import { CloseAction, type ErrorHandler, LanguageClient } from "vscode-languageclient/node";
import { pickExample } from "./examples";

const DOCUMENTS = [
  "python",
  "javascript",
  "javascriptreact",
  "typescript",
  "typescriptreact",
  "java",
  "go",
  "ruby",
  "php",
  "csharp",
].flatMap((language) => ["file", "untitled"].map((scheme) => ({ language, scheme })));

export function isSupported(document: TextDocument): boolean {
  return languages.match(DOCUMENTS, document) > 0;
}

/** Makes the one client that serves all workspace folders. */
export function createClient(
  program: string,
  options: { cwd: string; env: NodeJS.ProcessEnv },
  log: LogOutputChannel,
): LanguageClient {
  // Standard error carries the server's ordinary log, which the default would mark as errors.
  const forward = (stream: Readable) => {
    createInterface(stream).on("line", (line) => log.info(line));
  };
  const errorHandler: ErrorHandler = {
    error: (error, message, count) => afterCrash.error(error, message, count),
    // A server that dies while starting would only die again.
    closed: () =>
      client.isRunning()
        ? afterCrash.closed()
        : { action: CloseAction.DoNotRestart, handled: true },
  };
  // Naming a transport would add a --stdio argument; standard streams are the default anyway.
  const client: LanguageClient = new LanguageClient(
    "docshift",
    "Docshift",
    { command: program, args: ["serve"], options },
    {
      documentSelector: DOCUMENTS,
      outputChannel: log,
      stdioOptions: { stdout: forward, stderr: forward },
      errorHandler,
      middleware: {
        executeCommand: (command, args, next) =>
          command === "docshift.showExamples" ? pickExample(client, args[0]) : next(command, args),
      },
      // The caller reports a failed start, with advice.
      initializationFailedHandler: () => false,
    },
  );
  const afterCrash = client.createDefaultErrorHandler();
  return client;
}
