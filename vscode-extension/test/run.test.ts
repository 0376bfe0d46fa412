import assert from "node:assert/strict";
import { realpathSync } from "node:fs";
import * as path from "node:path";
import { type TestContext, test } from "node:test";
import { runner } from "../src/run";
import { scratch } from "./scratch";

function setUp(t: TestContext) {
  const { home, host } = scratch(t);
  host.variables = process.env;
  const cancellation = new AbortController();
  const run = runner(home, cancellation.signal, host);
  const node = (script: string) => run(process.execPath, ["-e", script]);
  return { home, host, cancellation, run, node };
}

test("a program runs in the given folder, and its output is returned", async (t) => {
  const { node, home } = setUp(t);
  assert.equal(await node("console.log(process.cwd())"), realpathSync(home));
});

test("a failure carries the program's last complaint", async (t) => {
  const { node, run, home } = setUp(t);
  const script = "console.error('warning\\ndisk full\\n'); process.exitCode = 1";
  await assert.rejects(node(script), { message: "disk full" });
  await assert.rejects(run(path.join(home, "missing"), []), /ENOENT/);
});

test("a cancelled program is gone by the time its run ends", async (t) => {
  const { node, host, cancellation } = setUp(t);
  let pid = 0;
  host.log = (line) => {
    pid = Number(line);
    if (pid) cancellation.abort();
  };
  const script = "console.log(String(process.pid)); setTimeout(() => {}, 60000)";
  await assert.rejects(node(script), { name: "AbortError" });
  assert.throws(() => process.kill(pid, 0), { code: "ESRCH" });
});
