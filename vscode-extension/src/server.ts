import { mkdir } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { EventEmitter, type LogOutputChannel, workspace } from "vscode";
import { type LanguageClient, State } from "vscode-languageclient/node";
import { createClient } from "./client";
import { installWithProgress, offerInstall, showError } from "./dialogs";
import type { Environment } from "./environment";
import { describe, type Host } from "./host";
import { findServer } from "./lookup";
import { childVariables } from "./programs";
import { type Settings, serverVariables } from "./settings";

const START_TIMEOUT_MS = 60_000;

/** The server's lifetime. Starts, stops and installs run one at a time, in the order asked. */
export class Server {
  private readonly changed = new EventEmitter<void>();
  /** Fires when the server starts or stops, or says that its status has changed. */
  readonly onDidChange = this.changed.event;
  private client: LanguageClient | undefined;
  private program: string | undefined;
  private queue = Promise.resolve();
  private queued = 0;

  constructor(
    private readonly environment: Environment,
    private readonly host: Host,
    private readonly log: LogOutputChannel,
  ) {}

  get running(): LanguageClient | undefined {
    return this.client?.isRunning() ? this.client : undefined;
  }

  get starting(): boolean {
    return this.queued > 0 || this.client?.state === State.Starting;
  }

  /** The client once queued work is done. If the server is down, one more start is tried. */
  async ready(): Promise<LanguageClient | undefined> {
    if (this.queued > 0) await this.queue;
    else if (!this.running) await this.restart();
    return this.running;
  }

  /**
   * Like `ready`, but first adds the `torch` extra to the extension's own environment. A server
   * from elsewhere is the user's to change, and it names the command itself.
   */
  async readyToTrain(): Promise<LanguageClient | undefined> {
    const client = await this.ready();
    const isOurs = this.program === this.environment.server;
    if (!client || !isOurs || (await this.environment.hasTorchExtra())) return client;
    await this.install(true);
    return (await this.environment.hasTorchExtra()) ? this.running : undefined;
  }

  restart(): Promise<void> {
    return this.enqueue(async () => {
      await this.stopClient();
      await this.startClient();
    });
  }

  install(forTraining = false): Promise<void> {
    return this.enqueue(async () => {
      // Windows cannot replace the files of a running server.
      const wasRunning = this.running !== undefined;
      await this.stopClient();
      await this.createStorage();
      const installed = await installWithProgress(this.environment, this.host, forTraining);
      if (installed || wasRunning) await this.startClient();
    });
  }

  stop(): Promise<void> {
    return this.enqueue(() => this.stopClient());
  }

  private enqueue(work: () => Promise<void>): Promise<void> {
    this.queued += 1;
    this.changed.fire();
    this.queue = this.queue
      .then(work)
      .catch((error) => {
        this.log.error(describe(error));
        showError(describe(error), "Open settings", "Show log");
      })
      .then(() => {
        this.queued -= 1;
        this.changed.fire();
      });
    return this.queue;
  }

  /** The working folder of every child. Without it, the client library would pick another. */
  private async createStorage(): Promise<void> {
    await mkdir(this.environment.storage, { recursive: true });
  }

  private async startClient(): Promise<void> {
    const { environment, host } = this;
    await this.createStorage();
    const settings = workspace.getConfiguration().get<Settings>("docshift", {});
    const update = () => installWithProgress(environment, host);
    const program = await findServer(settings.serverPath ?? "", environment, update, host);
    if (!program) return offerInstall();

    const env = { ...childVariables(host), ...serverVariables(settings) };
    const client = createClient(program, { cwd: environment.storage, env }, this.log);
    client.onDidChangeState(() => this.changed.fire());
    client.onNotification("docshift/statusChanged", () => this.changed.fire());
    this.client = client;
    this.program = program;
    const timeout = sleep(START_TIMEOUT_MS, undefined, { ref: false }).then(() => {
      throw new Error("it did not answer within a minute");
    });
    try {
      await Promise.race([client.start(), timeout]);
    } catch (error) {
      this.log.error(describe(error));
      await this.stopClient();
      const remedy = program === environment.server ? "Install" : "Open settings";
      showError(`Docshift's server (${program}) did not start.`, "Show log", remedy);
    }
  }

  private async stopClient(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    // The library kills a server that does not stop when asked, so a failure here is harmless.
    await client?.dispose().catch((error) => this.log.warn(describe(error)));
  }
}
