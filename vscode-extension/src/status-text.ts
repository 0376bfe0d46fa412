/** The server's answer to `docshift/status`. */
export interface Status {
  org: string;
  repo: string;
  folder: string;
  convention: string;
  examples: number;
  model: string;
  device: string;
  adapter: string | null;
  scope?: string | null;
  stale?: boolean | null;
  unused?: string | null;
}

/** The domain, and the model without its publisher or parent folders. */
export function statusLabel({ org, repo, folder, model, adapter }: Status): string {
  const domain = [org, repo, folder].filter((part) => part && part !== ".").join("/");
  const modelName = model.split(/[/\\]/).findLast(Boolean) ?? model;
  return `${domain} · ${modelName}${adapter ? " + adapter" : ""}`;
}

export function statusDetails(status: Status): string {
  return [
    `Organisation: ${status.org}`,
    `Repository: ${status.repo}`,
    `Folder: ${status.folder}`,
    `Convention: ${status.convention}`,
    `Examples: ${status.examples}`,
    `Model: ${status.model}`,
    `Device: ${status.device}`,
    `Adapter: ${adapterDetails(status)}`,
  ].join("\n");
}

function adapterDetails({ adapter, scope, stale, unused }: Status): string {
  if (!adapter) return unused ? `none. ${unused}` : "none";
  return `${adapter}, for this ${scope}${stale ? "; stale, so train it again" : ""}`;
}
