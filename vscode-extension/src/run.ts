import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import type { Host } from "./host";
import { childVariables } from "./programs";

/** Runs a program to its end and returns its standard output. Rejects if it fails. */
export type Run = (program: string, args: string[]) => Promise<string>;

/** Makes a `Run` that logs all output, and ends the program when `signal` is aborted. */
export function runner(cwd: string, signal: AbortSignal, host: Host): Run {
  return (program, args) =>
    new Promise((resolve, reject) => {
      signal.throwIfAborted();
      host.log(`> ${program} ${args.join(" ")}`);
      const child = spawn(program, args, {
        cwd,
        env: childVariables(host),
        signal,
        stdio: ["ignore", "pipe", "pipe"],
        windowsHide: true,
      });

      const output: string[] = [];
      let lastErrorLine = "";
      let failure: Error | undefined;
      createInterface(child.stdout).on("line", (line) => {
        host.log(line);
        output.push(line);
      });
      createInterface(child.stderr).on("line", (line) => {
        host.log(line);
        lastErrorLine = line.trim() || lastErrorLine;
      });
      child.on("error", (error) => {
        failure = error;
      });
      // Settling only here means that a cancelled pip is gone before the next one starts.
      child.on("close", (code, killedBy) => {
        if (code === 0 && !failure) resolve(output.join("\n").trim());
        else
          reject(
            failure ?? new Error(lastErrorLine || `${program} ended with ${code ?? killedBy}`),
          );
      });
    });
}
