/** The machine that the extension runs on, as a value that tests can make up. */
export interface Host {
  platform: NodeJS.Platform;
  home: string;
  variables: NodeJS.ProcessEnv;
  log(message: string): void;
}

export function describe(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
