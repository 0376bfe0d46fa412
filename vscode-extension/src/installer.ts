import { existsSync } from "node:fs";
import * as path from "node:path";
import type { Environment } from "./environment";
import { describe, type Host } from "./host";
import { withLock } from "./lock";
import { findOnPath } from "./programs";
import { findPython, isUsablePython } from "./python";
import type { Run } from "./run";

const TORCH_CPU_INDEX = "https://download.pytorch.org/whl/cpu";
const PRINT_REQUIREMENTS =
  "from importlib.metadata import requires; print(*requires('docshift') or [], sep='\\n')";
const NVIDIA_DRIVER_FILES = ["/proc/driver/nvidia/version", "/usr/lib/wsl/lib/nvidia-smi"];

const pipFailed = explain(
  "pip failed",
  "Check the network and free disk space, close other windows that use Docshift, and try again.",
);

export interface Installation {
  environment: Environment;
  host: Host;
  hasNvidiaGpu: boolean;
  /** The user has chosen Apple silicon's GPU. By default, the model runs on the CPU there. */
  forMps: boolean;
  /** The user has asked to train an adapter, which needs the `torch` extra. */
  forTraining: boolean;
  run: Run;
  signal: AbortSignal;
  report(step: string): void;
}

export async function detectNvidiaGpu(host: Host): Promise<boolean> {
  if (NVIDIA_DRIVER_FILES.some((file) => existsSync(file))) return true;
  return (await findOnPath("nvidia-smi", host)).length > 0;
}

/** Installs the bundled wheel into the extension's environment, or brings that up to date. */
export async function install(job: Installation): Promise<void> {
  const { environment, run, report } = job;
  const lock = path.join(environment.storage, "install.lock");
  const onWait = () => report("Waiting for another window's install");
  await withLock(lock, job.signal, onWait, async () => {
    const state = await environment.state();
    const usable = state !== "absent" && (await isUsablePython(environment.python, run));
    // A cancelled probe looks like a broken Python, which is no reason to delete anything.
    job.signal.throwIfAborted();
    const wheel = await environment.wheel();
    const withTorch = await needsTorch(job);
    if (usable && state === "current" && (await serverRuns(job))) {
      // The environment stays current meanwhile, so a failure here leaves a working server.
      if (withTorch && !(await environment.hasTorchExtra())) await installTorchExtra(wheel, job);
      return;
    }

    if (usable) await environment.markOutdated();
    else await createEnvironment(job);
    // Forced, because a rebuilt wheel can have the installed one's version number.
    report("Unpacking the server");
    await pipInstall(["--no-deps", "--force-reinstall", wheel], job).catch(pipFailed);
    if (withTorch) await installTorchExtra(wheel, job);
    else await installLibraries(wheel, job);

    report("Checking the server");
    await run(environment.server, ["--help"]).catch(
      explain("The installed server does not run", "The log has its output."),
    );
    await environment.markCurrent();
  });
}

/** The `torch` extra is for a GPU or for training. An environment that has it keeps it. */
async function needsTorch(job: Installation): Promise<boolean> {
  if (job.hasNvidiaGpu || job.forMps || job.forTraining) return true;
  return job.environment.hasTorchExtra();
}

async function serverRuns({ environment, run, signal }: Installation): Promise<boolean> {
  try {
    await run(environment.server, ["--help"]);
    return true;
  } catch {
    signal.throwIfAborted();
    return false;
  }
}

async function createEnvironment({ environment, host, run, report }: Installation): Promise<void> {
  report("Creating a Python environment");
  const python = await findPython(run, host);
  await environment.remove();
  await run(python, ["-I", "-m", "venv", environment.folder]).catch(
    explain(`${python} could not create an environment`, "Debian and Ubuntu need python3-venv."),
  );
}

async function installLibraries(requirement: string, job: Installation): Promise<void> {
  job.report("Downloading libraries, which takes some minutes");
  await pipInstall([requirement], job).catch(pipFailed);
}

async function installTorchExtra(wheel: string, job: Installation): Promise<void> {
  if (job.host.platform === "linux" && !job.hasNvidiaGpu) await tryCpuTorch(job);
  await installLibraries(`${wheel}[torch]`, job);
}

/** PyPI's torch for Linux brings gigabytes of CUDA libraries, of no use without an NVIDIA GPU. */
async function tryCpuTorch(job: Installation): Promise<void> {
  try {
    const requirements = await job.run(job.environment.python, ["-I", "-c", PRINT_REQUIREMENTS]);
    const torch = /^(torch(?![\w.-])[^;\n]*); extra == .torch.$/m.exec(requirements)?.[1];
    if (!torch) return;
    job.report("Downloading PyTorch for the CPU");
    await pipInstall(["--no-deps", "--retries", "1", "--index-url", TORCH_CPU_INDEX, torch], job);
  } catch (error) {
    job.signal.throwIfAborted();
    job.host.log(`PyTorch's CPU build is unavailable, so pip will choose one: ${describe(error)}`);
  }
}

function pipInstall(args: string[], { environment, run }: Installation): Promise<string> {
  const pip = ["-I", "-m", "pip", "install", "--no-input", "--disable-pip-version-check"];
  return run(environment.python, [...pip, ...args]);
}

function explain(problem: string, advice: string): (error: unknown) => never {
  return (error) => {
    throw new Error(`${problem} (${describe(error)}). ${advice}`);
  };
}
