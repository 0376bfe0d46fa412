import * as path from "node:path";
import type { Environment } from "./environment";
import type { Host } from "./host";
import { findOnPath, isProgram } from "./programs";

/**
 * Finds the server: the setting, then the extension's own environment, then PATH.
 *
 * The workspace is no input to this, so an opened repository cannot choose what runs.
 * `update` is called when the environment was installed by another version of the extension.
 */
export async function findServer(
  serverPath: string,
  environment: Environment,
  update: () => Promise<unknown>,
  host: Host,
): Promise<string | undefined> {
  if (serverPath.trim()) {
    const server = await configuredServer(serverPath.trim(), host);
    host.log(`Using docshift.serverPath: ${server}`);
    return server;
  }
  host.log("docshift.serverPath is not set.");

  if ((await environment.state()) === "outdated") {
    host.log("The extension's own environment is out of date.");
    await update();
  }
  if ((await environment.state()) === "current") {
    host.log(`Using the extension's own environment: ${environment.server}`);
    return environment.server;
  }
  host.log(`There is no finished install in ${environment.folder}`);

  const [server] = await findOnPath("docshift", host);
  host.log(server ? `Using docshift from PATH: ${server}` : "There is no docshift on PATH.");
  return server;
}

/** A wrong setting is an error: running some other server instead would hide it. */
async function configuredServer(setting: string, host: Host): Promise<string> {
  const file = /^~[/\\]/.test(setting) ? path.join(host.home, setting.slice(2)) : setting;
  if (!path.isAbsolute(file)) {
    throw new Error(`docshift.serverPath must be an absolute path, but it is "${setting}".`);
  }
  if (!(await isProgram(file))) {
    throw new Error(
      `docshift.serverPath is "${setting}", which is not a program. Fix or clear it.`,
    );
  }
  return file;
}
