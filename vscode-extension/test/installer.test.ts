import assert from "node:assert/strict";
import { existsSync, mkdirSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import * as path from "node:path";
import { type TestContext, test } from "node:test";
import { detectNvidiaGpu, type Installation, install } from "../src/installer";
import { scratch, writeProgram } from "./scratch";

type Step = "venv" | "unpack" | "cpu torch" | "libraries" | "extra" | "check";

function stepOf(args: string[]): Step {
  if (args.includes("venv")) return "venv";
  if (args.includes("--force-reinstall")) return "unpack";
  if (args.includes("--index-url")) return "cpu torch";
  if (args.at(-1)?.endsWith("[torch]")) return "extra";
  return args.includes("pip") ? "libraries" : "check";
}

/** An installation whose Python and pip are imitated. `before` lets a test make a step fail. */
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
      return "torchvision\ntorch<9; extra == 'old'\ntorch>=2.6; extra == 'torch'\ntyper";
    }
    const step = stepOf(args);
    calls.push({ step, program, args });
    before[step]?.();
    cancellation.signal.throwIfAborted();
    if (step === "venv") writeProgram(environment.python);
    if (step === "unpack") writeProgram(environment.server);
    const site = platform === "win32" ? "Lib/site-packages" : "lib/python3.12/site-packages";
    const packages = { "cpu torch": ["torch"], extra: ["torch", "transformers", "peft"] };
    for (const name of step === "cpu torch" || step === "extra" ? packages[step] : []) {
      mkdirSync(path.join(environment.folder, site, name), { recursive: true });
    }
    return "";
  }

  const { signal } = cancellation;
  const job: Installation = {
    environment,
    host,
    hasNvidiaGpu: false,
    forMps: false,
    forTraining: false,
    run,
    signal,
    report() {},
  };
  const takeSteps = () => calls.splice(0).map((call) => call.step);
  return { ...machine, job, versions, calls, takeSteps, before, cancellation };
}

const fail = (message: string) => () => {
  throw new Error(message);
};
const PLAIN_STEPS = ["venv", "unpack", "libraries", "check"];
const TRAINING_STEPS = ["venv", "unpack", "cpu torch", "extra", "check"];

test("training on Linux without a GPU gets the CPU build of the wheel's torch", async (t) => {
  const { job, calls, takeSteps, environment } = setUp(t);
  await install({ ...job, forTraining: true });
  assert.deepEqual(calls[2]?.args.slice(-2), [
    "https://download.pytorch.org/whl/cpu",
    "torch>=2.6",
  ]);
  assert.deepEqual(takeSteps(), TRAINING_STEPS);
  assert.equal(await environment.state(), "current");
});

test("Python is always isolated, and Docshift is installed by path, never by name", async (t) => {
  const { job, calls, wheel } = setUp(t);
  await install(job);
  await install({ ...job, forTraining: true });
  for (const { step, args } of calls) {
    if (step === "extra") assert.equal(args.at(-1), `${wheel}[torch]`);
    if (step !== "check") assert.equal(args[0], "-I");
    if (step === "unpack" || step === "libraries") assert.equal(args.at(-1), wheel);
  }
});

for (const [platform, gpu, step] of [
  ["linux", { hasNvidiaGpu: true }, "extra"],
  ["win32", { hasNvidiaGpu: true }, "extra"],
  ["darwin", { forMps: true }, "extra"],
  ["darwin", {}, "libraries"],
  ["linux", {}, "libraries"],
  ["win32", {}, "libraries"],
] as const) {
  test(`${platform} with ${JSON.stringify(gpu)} gets the ${step}`, async (t) => {
    const { job, takeSteps, environment } = setUp(t, platform);
    await install({ ...job, ...gpu });
    assert.deepEqual(takeSteps(), ["venv", "unpack", step, "check"]);
    assert.equal(await environment.hasTorchExtra(), step === "extra");
  });
}

test("training adds the extra once, and a failure leaves the server working", async (t) => {
  const { job, before, takeSteps, environment } = setUp(t);
  const training = { ...job, forTraining: true };
  await install(job);
  before.extra = fail("offline");
  await assert.rejects(install(training), /offline/);
  assert.equal(await environment.state(), "current");
  assert.equal(await environment.hasTorchExtra(), false);
  delete before.extra;
  takeSteps();
  await install(training);
  await install(training);
  assert.deepEqual(takeSteps(), ["check", "cpu torch", "extra", "check"]);
});

test("an environment keeps torch when it is updated or rebuilt", async (t) => {
  const { job, takeSteps, environment, wheel } = setUp(t);
  await install({ ...job, forTraining: true });
  takeSteps();
  writeFileSync(wheel, "second build");
  await install(job);
  assert.deepEqual(takeSteps(), TRAINING_STEPS.slice(1));
  rmSync(environment.python);
  await install(job);
  assert.deepEqual(takeSteps(), TRAINING_STEPS);
});

test("nvidia-smi on PATH counts as a GPU", async (t) => {
  const { host, putOnPath } = setUp(t);
  putOnPath("nvidia-smi");
  assert.equal(await detectNvidiaGpu(host), true);
});

test("an unreachable CPU index falls back to plain pip", async (t) => {
  const { job, before, takeSteps, environment } = setUp(t);
  before["cpu torch"] = fail("unreachable");
  await install({ ...job, forTraining: true });
  assert.deepEqual(takeSteps(), TRAINING_STEPS);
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
    assert.deepEqual(takeSteps(), PLAIN_STEPS);
  });
}

test("cancelling the CPU download does not start the larger one", async (t) => {
  const { job, before, takeSteps, cancellation, environment } = setUp(t);
  before["cpu torch"] = () => cancellation.abort();
  await assert.rejects(install({ ...job, forTraining: true }));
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
  assert.deepEqual(takeSteps(), PLAIN_STEPS.slice(1));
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
  assert.deepEqual(takeSteps(), PLAIN_STEPS);
});

test("two windows that install at once do the work once", async (t) => {
  const { job, takeSteps } = setUp(t);
  await Promise.all([install(job), install(job)]);
  assert.deepEqual(takeSteps(), [...PLAIN_STEPS, "check"]);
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
