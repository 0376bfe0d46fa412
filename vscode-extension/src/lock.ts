import { rm, stat, utimes, writeFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";

const POLL_MS = 250;
const HEARTBEAT_MS = 2_000;
const ABANDONED_MS = 30_000;

/**
 * Runs `work` while holding `file` as a lock between editor windows.
 *
 * The holder keeps touching the file, so the lock of a window that was closed expires.
 */
export async function withLock(
  file: string,
  signal: AbortSignal,
  onWait: () => void,
  work: () => Promise<void>,
): Promise<void> {
  while (!(await acquire(file))) {
    onWait();
    await sleep(POLL_MS, undefined, { signal });
  }
  const touch = () => utimes(file, new Date(), new Date()).catch(() => undefined);
  const heartbeat = setInterval(touch, HEARTBEAT_MS);
  try {
    await work();
  } finally {
    clearInterval(heartbeat);
    await rm(file, { force: true });
  }
}

async function acquire(file: string): Promise<boolean> {
  const held = await stat(file).catch(() => undefined);
  if (held && Date.now() - held.mtimeMs > ABANDONED_MS) await rm(file, { force: true });
  try {
    await writeFile(file, "", { flag: "wx" });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EEXIST") return false;
    throw error;
  }
}
