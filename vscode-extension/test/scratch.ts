import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import type { TestContext } from "node:test";
import { Environment } from "../src/environment";
import type { Host } from "../src/host";
import { programName } from "../src/programs";

export function writeProgram(file: string): string {
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, "", { mode: 0o755 });
  return file;
}

/** A made-up machine in a temporary folder: a home, one folder on PATH and a bundled wheel. */
export function scratch(t: TestContext, platform: NodeJS.Platform = "linux") {
  const home = mkdtempSync(path.join(tmpdir(), "docshift-"));
  t.after(() => rmSync(home, { recursive: true, force: true }));
  const folder = (name: string) => {
    mkdirSync(path.join(home, name));
    return path.join(home, name);
  };
  const bin = folder("bin");
  const wheel = path.join(folder("bundled"), "docshift-0.1.0-py3-none-any.whl");
  writeFileSync(wheel, "first build");

  const logged: string[] = [];
  const variables = platform === "win32" ? { Path: bin } : { PATH: bin };
  const host: Host = { platform, home, variables, log: (line) => logged.push(line) };
  const environment = new Environment(folder("storage"), path.dirname(wheel), host);
  const putOnPath = (name: string) => writeProgram(path.join(bin, programName(name, host)));
  return { home, bin, wheel, logged, host, environment, putOnPath };
}
