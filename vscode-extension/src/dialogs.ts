import { commands, ProgressLocation, window, workspace } from "vscode";
import type { Environment } from "./environment";
import { describe, type Host } from "./host";
import { detectNvidiaGpu, install } from "./installer";
import { runner } from "./run";

const BUTTONS = {
  Install: () => commands.executeCommand("docshift.install"),
  "Open settings": () => commands.executeCommand("workbench.action.openSettings", "docshift"),
  "Show log": () => commands.executeCommand("docshift.showLog"),
};
type Button = keyof typeof BUTTONS;

function press(button: Button | undefined): void {
  if (button) void BUTTONS[button]();
}

// Neither message is awaited: one that the user ignores must not hold up a restart.

export function showError(message: string, ...buttons: Button[]): void {
  void window.showErrorMessage(message, ...buttons).then(press);
}

export function offerInstall(): void {
  const message =
    "Docshift's server was not found. Install it into an environment of its own? " +
    "This needs Python 3.11 or newer, and downloads its libraries, with PyTorch if there is a GPU.";
  void window.showInformationMessage<Button>(message, "Install", "Open settings").then(press);
}

/** Runs the installer behind a cancellable notification, and says whether it finished. */
export async function installWithProgress(
  environment: Environment,
  host: Host,
  forTraining = false,
): Promise<boolean> {
  const options = {
    location: ProgressLocation.Notification,
    title: forTraining ? "Installing PyTorch, which training needs" : "Installing Docshift",
    cancellable: true,
  };
  return window.withProgress(options, async (progress, token) => {
    const cancellation = new AbortController();
    const { signal } = cancellation;
    token.onCancellationRequested(() => cancellation.abort());
    try {
      await install({
        environment,
        host,
        hasNvidiaGpu: await detectNvidiaGpu(host),
        forMps: workspace.getConfiguration("docshift").get("device") === "mps",
        forTraining,
        run: runner(environment.storage, signal, host),
        signal,
        report: (message) => progress.report({ message }),
      });
      return true;
    } catch (error) {
      host.log(signal.aborted ? "The install was cancelled." : describe(error));
      const subject = forTraining ? "PyTorch" : "Docshift";
      if (!signal.aborted)
        showError(`${subject} was not installed. ${describe(error)}`, "Show log");
      return false;
    }
  });
}
