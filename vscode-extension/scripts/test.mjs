// Compiles the unit tests and hands them to Node's test runner.

import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const extension = fileURLToPath(new URL("..", import.meta.url));
const { metafile } = await build({
  absWorkingDir: extension,
  entryPoints: ["test/*.test.ts"],
  outdir: "dist/test",
  bundle: true,
  platform: "node",
  sourcemap: "inline",
  metafile: true,
});

const tests = Object.keys(metafile.outputs).map((file) => join(extension, file));
const { status } = spawnSync(process.execPath, ["--enable-source-maps", "--test", ...tests], {
  stdio: "inherit",
});
process.exit(status ?? 1);
