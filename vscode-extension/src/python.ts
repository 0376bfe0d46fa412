import type { Host } from "./host";
import { findOnPath } from "./programs";
import type { Run } from "./run";

const NAMES = ["python3", "python", "python3.14", "python3.13", "python3.12", "python3.11"];
const WINDOWS_LAUNCHER = "py";
const PRINT_VERSION = "import sys; print('%d.%d' % sys.version_info[:2])";

export async function isUsablePython(program: string, run: Run): Promise<boolean> {
  const version = await run(program, ["-I", "-c", PRINT_VERSION]).catch(() => "");
  const minor = /^3\.(\d+)$/.exec(version)?.[1];
  return Number(minor) >= 11;
}

/** The first Python 3.11 or newer on PATH. */
export async function findPython(run: Run, host: Host): Promise<string> {
  for (const name of host.platform === "win32" ? [...NAMES, WINDOWS_LAUNCHER] : NAMES) {
    for (const program of await findOnPath(name, host)) {
      if (await isUsablePython(program, run)) return program;
    }
  }
  throw new Error("No Python 3.11 or newer is on PATH. Install one, then restart VS Code.");
}
