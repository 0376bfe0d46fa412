import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import * as path from "node:path";
import { type TestContext, test } from "node:test";
import { findServer } from "../src/lookup";
import { childVariables } from "../src/programs";
import { scratch, writeProgram } from "./scratch";

function setUp(t: TestContext, platform?: NodeJS.Platform) {
  const machine = scratch(t, platform);
  const { environment, host } = machine;
  return {
    ...machine,
    find: (setting = "", update: () => Promise<void> = async () => assert.fail("updated")) =>
      findServer(setting, environment, update, host),
    finishInstall: () => {
      writeProgram(environment.server);
      return environment.markCurrent();
    },
  };
}

test("the setting beats the extension's environment, which beats PATH", async (t) => {
  const { find, finishInstall, putOnPath, environment, home } = setUp(t);
  assert.equal(await find(), undefined);
  const onPath = putOnPath("docshift");
  assert.equal(await find(), onPath);
  await finishInstall();
  assert.equal(await find(), environment.server);
  const chosen = writeProgram(path.join(home, "chosen", "docshift"));
  assert.equal(await find(chosen), chosen);
  assert.equal(await find("~/chosen/docshift"), chosen);
});

test("each place that was tried is logged", async (t) => {
  const { find, logged } = setUp(t);
  await find();
  assert.match(logged.join("\n"), /serverPath is not set.*\n.*no finished install.*\n.*on PATH/);
});

test("a wrong setting is an error even when PATH has a server", async (t) => {
  const { find, putOnPath, home, bin } = setUp(t);
  putOnPath("docshift");
  await assert.rejects(find(".venv/bin/docshift"), /must be an absolute path/);
  await assert.rejects(find("docshift"), /must be an absolute path/);
  await assert.rejects(find(path.join(home, "missing")), /not a program/);
  await assert.rejects(find(bin), /not a program/);
});

test("a half-finished install is not a server", async (t) => {
  const { find, environment } = setUp(t);
  writeProgram(environment.server);
  assert.equal(await find(), undefined);
});

test("an environment from another wheel is used only once it is updated", async (t) => {
  const { find, finishInstall, environment, wheel } = setUp(t);
  await finishInstall();
  writeFileSync(wheel, "second build");
  const cancelledUpdate = async () => {};
  assert.equal(await find("", cancelledUpdate), undefined);
  assert.equal(await find("", finishInstall), environment.server);
});

test("relative PATH entries are neither searched nor passed on", async (t) => {
  const { find, putOnPath, host, bin, home } = setUp(t);
  putOnPath("docshift");
  host.variables.PATH = ["", ".", path.relative(process.cwd(), bin), home].join(path.delimiter);
  assert.equal(await find(), undefined);
  assert.equal(childVariables(host).PATH, home);
});

test("Windows has Path, quoted entries, .exe and Scripts", async (t) => {
  const { find, finishInstall, putOnPath, environment, host, bin } = setUp(t, "win32");
  host.variables.Path = `"${bin}"`;
  putOnPath("docshift");
  assert.equal(await find(), path.join(bin, "docshift.exe"));
  assert.deepEqual(childVariables(host), { Path: bin });
  await finishInstall();
  assert.equal(await find(), path.join(environment.folder, "Scripts", "docshift.exe"));
});
