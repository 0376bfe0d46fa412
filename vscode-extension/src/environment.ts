import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { readdir, readFile, rm, writeFile } from "node:fs/promises";
import * as path from "node:path";
import type { Host } from "./host";
import { isProgram, programName } from "./programs";

const TORCH_EXTRA = ["torch", "transformers", "peft"];

export type EnvironmentState = "absent" | "outdated" | "current";

/**
 * The extension's own virtual environment.
 *
 * An install ends by writing a receipt with the digest of its wheel. Without one that matches
 * the bundled wheel, nothing in the environment is run as the server.
 */
export class Environment {
  readonly folder: string;
  readonly python: string;
  readonly server: string;
  private readonly receipt: string;

  constructor(
    readonly storage: string,
    private readonly wheelFolder: string,
    host: Host,
  ) {
    this.folder = path.join(storage, "environment");
    const programs = path.join(this.folder, host.platform === "win32" ? "Scripts" : "bin");
    this.python = path.join(programs, programName("python", host));
    this.server = path.join(programs, programName("docshift", host));
    this.receipt = path.join(this.folder, "installed-wheel.sha256");
  }

  async wheel(): Promise<string> {
    const files = await readdir(this.wheelFolder).catch(() => []);
    const wheel = files.find((file) => /^docshift-.*\.whl$/.test(file));
    if (!wheel) {
      throw new Error("This copy of the extension has no server in it. Reinstall the extension.");
    }
    return path.join(this.wheelFolder, wheel);
  }

  async state(): Promise<EnvironmentState> {
    const installed = await readFile(this.receipt, "utf8").catch(() => undefined);
    if (installed === undefined) return "absent";
    const current = installed === (await this.digest()) && (await isProgram(this.server));
    return current ? "current" : "outdated";
  }

  /** Looks at the files, so that it also works when the environment's Python is gone. */
  async hasTorchExtra(): Promise<boolean> {
    const versions = await readdir(path.join(this.folder, "lib")).catch(() => []);
    const libraries = ["Lib", ...versions.map((version) => path.join("lib", version))];
    return libraries.some((library) =>
      TORCH_EXTRA.every((name) =>
        existsSync(path.join(this.folder, library, "site-packages", name)),
      ),
    );
  }

  /** An update that is interrupted after this resumes at the next start. */
  async markOutdated(): Promise<void> {
    await writeFile(this.receipt, "");
  }

  async markCurrent(): Promise<void> {
    await writeFile(this.receipt, await this.digest());
  }

  async remove(): Promise<void> {
    // The receipt goes first, in case the rest cannot all be removed.
    await rm(this.receipt, { force: true });
    await rm(this.folder, { recursive: true, force: true });
  }

  private async digest(): Promise<string> {
    const wheel = await readFile(await this.wheel());
    return createHash("sha256").update(wheel).digest("hex");
  }
}
