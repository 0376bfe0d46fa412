// Builds docshift.vsix: the bundled client, the server's wheel and the licences of both.

import { spawnSync } from "node:child_process";
import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";

const extension = fileURLToPath(new URL("..", import.meta.url));
const project = join(extension, "..");

function buildWheel() {
  const python = process.env.PYTHON || (process.platform === "win32" ? "python" : "python3");
  const folder = join(extension, "bundled");
  rmSync(folder, { recursive: true, force: true });
  const args = ["-I", "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", folder, project];
  const { status, error } = spawnSync(python, args, { stdio: "inherit" });
  if (status !== 0) {
    console.error(`${python} could not build the server's wheel. ${error?.message ?? ""}`);
    console.error("Set PYTHON to a Python 3.11 or newer that has pip.");
    process.exit(1);
  }
}

/** Bundles the client, and returns the files that went into it. */
async function bundleClient() {
  const { metafile } = await build({
    absWorkingDir: extension,
    entryPoints: ["src/extension.ts"],
    outfile: "dist/extension.js",
    external: ["vscode"],
    bundle: true,
    minify: true,
    keepNames: true,
    platform: "node",
    target: "node20",
    metafile: true,
  });
  return Object.keys(metafile.inputs);
}

function collectLicenses(inputs) {
  const packages = inputs.flatMap(
    (file) => file.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? [],
  );
  const notices = [...new Set(packages)].sort().map((name) => {
    const folder = join(extension, name);
    const license = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
    if (!license) throw new Error(`${name} has no licence file.`);
    return `${name.split("node_modules/").at(-1)}\n\n${readFileSync(join(folder, license), "utf8")}`;
  });
  writeFileSync(join(extension, "dist", "third-party-licenses.txt"), notices.join("\n\n"));
  copyFileSync(join(project, "LICENSE"), join(extension, "LICENSE"));
}

buildWheel();
collectLicenses(await bundleClient());
await createVSIX({
  cwd: extension,
  packagePath: join(extension, "docshift.vsix"),
  dependencies: false,
  allowMissingRepository: true,
});
