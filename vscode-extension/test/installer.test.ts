import assert from "node:assert/strict";
import { existsSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import * as path from "node:path";
import { type TestContext, test } from "node:test";
import { detectNvidiaGpu, type Installation, install } from "../src/installer";
import { scratch, writeProgram } from "./scratch";

type Step = "venv" | "unpack" | "cpu torch" | "libraries" | "check";

function stepOf(args: string[]): Step {
  if (args.includes("venv")) return "venv";
  if (args.includes("--force-reinstall")) return "unpack";
  if (args.includes("--index-url")) return "cpu torch";
  return args.includes("pip") ? "libraries" : "check";
}

/** An installation whose Python and pip are imitated. `before` lets a test spoil a step. */
function setUp(t: TestContext, platform?: NodeJS.Platform) {
  const machine = scratch(t, platform);
  const { environment, host } = machine;
  const versions = new Map([[machine.putOnPath("python3"), "3.12"]]);
  const calls: { step: Step; program: string; args: string[] }[] = [];
  const before: Partial<Record<Step, () => void>> = {};
  const cancellation = new AbortController();

  async function run(program: string, args: string[]): Promise<string> {
    cancellation.signal.throwIfAborted();
    if (!existsSync(program)) throw new Error("ENOENT");
    if (args.at(-1)?.includes("version_info")) return versions.get(program) ?? "3.12";
    if (args.at(-1)?.includes("requires")) {
      return "torchvision\ntorch<9; extra == 'old'\ntorch>=2.6\ntyper";
    }
    const step = stepOf(args);
    calls.push({ step, program, args });
    before[step]?.();
    cancellation.signal.throwIfAborted();
    if (step === "venv") writeProgram(environment.python);
    if (step === "unpack") writeProgram(environment.server);
    return "";
  }

  const { signal } = cancellation;
  const job: Installation = { environment, host, hasNvidiaGpu: false, run, signal, report() {} };
  const takeSteps = () => calls.splice(0).map((call) => call.step);
  return { ...machine, job, versions, calls, takeSteps, before, cancellation };
}

const fail = (message: string) => () => {
  throw new Error(message);
};
const EVERY_STEP = ["venv", "unpack", "cpu torch", "libraries", "check"];

test("Linux without a GPU gets the CPU build of the torch that the wheel asks for", async (t) => {
  const { job, calls, takeSteps, environment } = setUp(t);
  await install(job);
  assert.deepEqual(calls[2]?.args.slice(-2), [
    "https://download.pytorch.org/whl/cpu",
    "torch>=2.6",
  ]);
  assert.deepEqual(takeSteps(), EVERY_STEP);
  assert.equal(await environment.state(), "current");
});

test("Python is always isolated, and Docshift is installed by path, never by name", async (t) => {
  const { job, calls, wheel } = setUp(t);
  await install(job);
  for (const { step, args } of calls) {
    if (step !== "check") assert.equal(args[0], "-I");
    if (step === "unpack" || step === "libraries") assert.equal(args.at(-1), wheel);
  }
});

for (const [platform, hasNvidiaGpu] of [
  ["linux", true],
  ["darwin", false],
  ["win32", false],
] as const) {
  test(`pip chooses torch on ${platform} ${hasNvidiaGpu ? "with" : "without"} a GPU`, async (t) => {
    const { job, takeSteps } = setUp(t, platform);
    await install({ ...job, hasNvidiaGpu });
    assert.deepEqual(takeSteps(), ["venv", "unpack", "libraries", "check"]);
  });
}

test("nvidia-smi on PATH counts as a GPU", async (t) => {
  const { host, putOnPath } = setUp(t);
  putOnPath("nvidia-smi");
  assert.equal(await detectNvidiaGpu(host), true);
});

test("an unreachable CPU index falls back to plain pip", async (t) => {
  const { job, before, takeSteps, environment } = setUp(t);
  before["cpu torch"] = fail("unreachable");
  await install(job);
  assert.deepEqual(takeSteps(), EVERY_STEP);
  assert.equal(await environment.state(), "current");
});

test("a Python that is too old is passed over", async (t) => {
  const { job, versions, calls, putOnPath } = setUp(t);
  versions.set(putOnPath("python3"), "3.9");
  await assert.rejects(install(job), /No Python 3.11 or newer/);
  const newer = putOnPath("python3.11");
  versions.set(newer, "3.11");
  await install(job);
  assert.equal(calls[0]?.program, newer);
});

for (const [step, advice] of [
  ["venv", /the cause.*python3-venv/],
  ["libraries", /the cause.*Check the network/],
  ["check", /does not run.*the cause/],
] as const) {
  test(`a failure at "${step}" is explained, and the next install starts over`, async (t) => {
    const { job, before, takeSteps, environment } = setUp(t);
    before[step] = fail("the cause");
    await assert.rejects(install(job), advice);
    assert.equal(await environment.state(), "absent");
    delete before[step];
    takeSteps();
    await install(job);
    assert.deepEqual(takeSteps(), EVERY_STEP);
  });
}

test("cancelling the CPU download does not start the larger one", async (t) => {
  const { job, before, takeSteps, cancellation, environment } = setUp(t);
  before["cpu torch"] = () => cancellation.abort();
  await assert.rejects(install(job));
  assert.deepEqual(takeSteps(), ["venv", "unpack", "cpu torch"]);
  assert.equal(await environment.state(), "absent");
});

test("a new wheel is installed in place, and an interrupted update resumes", async (t) => {
  const { job, before, takeSteps, environment, wheel } = setUp(t);
  await install(job);
  writeFileSync(wheel, "second build");
  before.libraries = fail("offline");
  await assert.rejects(install(job));
  assert.equal(await environment.state(), "outdated");
  delete before.libraries;
  takeSteps();
  await install(job);
  assert.deepEqual(takeSteps(), EVERY_STEP.slice(1));
  assert.equal(await environment.state(), "current");
});

test("cancelling at once leaves a working environment alone", async (t) => {
  const { job, cancellation, environment } = setUp(t);
  await install(job);
  cancellation.abort();
  await assert.rejects(install(job));
  assert.equal(await environment.state(), "current");
});

test("an environment whose Python is gone is rebuilt", async (t) => {
  const { job, takeSteps, environment } = setUp(t);
  await install(job);
  takeSteps();
  rmSync(environment.python);
  await install(job);
  assert.deepEqual(takeSteps(), EVERY_STEP);
});

test("two windows that install at once do the work once", async (t) => {
  const { job, takeSteps } = setUp(t);
  await Promise.all([install(job), install(job)]);
  assert.deepEqual(takeSteps(), [...EVERY_STEP, "check"]);
});

test("the lock of a closed window expires", { timeout: 10_000 }, async (t) => {
  const { job, environment } = setUp(t);
  const lock = path.join(environment.storage, "install.lock");
  writeFileSync(lock, "");
  utimesSync(lock, 0, 0);
  await install(job);
  assert.equal(await environment.state(), "current");
});

test("an extension without its wheel says so", async (t) => {
  const { job, wheel } = setUp(t);
  rmSync(wheel);
  await assert.rejects(install(job), /Reinstall the extension/);
});
