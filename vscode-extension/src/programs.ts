import { access, constants, stat } from "node:fs/promises";
import * as path from "node:path";
import type { Host } from "./host";

/** Windows can start only an .exe without a shell, so PATHEXT is not consulted. */
export function programName(name: string, host: Host): string {
  return host.platform === "win32" ? `${name}.exe` : name;
}

export async function isProgram(file: string): Promise<boolean> {
  try {
    await access(file, constants.X_OK);
  } catch {
    return false;
  }
  // A Microsoft Store alias can be run but not inspected.
  const details = await stat(file).catch(() => undefined);
  return !details?.isDirectory();
}

function pathVariable(host: Host): string {
  if (host.platform !== "win32") return "PATH";
  return Object.keys(host.variables).find((name) => name.toUpperCase() === "PATH") ?? "PATH";
}

/** An empty or relative entry could resolve inside an opened repository, so it is dropped. */
function pathFolders(host: Host): string[] {
  return (host.variables[pathVariable(host)] ?? "")
    .split(path.delimiter)
    .map((entry) => entry.replace(/^"(.*)"$/, "$1"))
    .filter((entry) => path.isAbsolute(entry));
}

/** Every program called `name` on PATH, in PATH's order. */
export async function findOnPath(name: string, host: Host): Promise<string[]> {
  const found: string[] = [];
  for (const folder of new Set(pathFolders(host))) {
    const file = path.join(folder, programName(name, host));
    if (await isProgram(file)) found.push(file);
  }
  return found;
}

/** The environment for a child process: the host's, with only absolute folders on PATH. */
export function childVariables(host: Host): NodeJS.ProcessEnv {
  // An empty PATH would mean the working folder, so it is unset instead.
  const folders = pathFolders(host).join(path.delimiter) || undefined;
  return { ...host.variables, [pathVariable(host)]: folders };
}
