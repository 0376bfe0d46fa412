export interface Settings {
  serverPath?: string;
  model?: string;
  endpoint?: string;
  device?: string;
  threads?: number | null;
  prepare?: boolean;
  suggest?: boolean;
  check?: boolean;
}

/** The settings as the server reads them. One left at its default overrides nothing. */
export function serverVariables(settings: Settings): Record<string, string> {
  const values = {
    DOCSHIFT_MODEL: settings.model,
    DOCSHIFT_ENDPOINT: settings.endpoint,
    DOCSHIFT_DEVICE: settings.device === "auto" ? "" : settings.device,
    DOCSHIFT_THREADS: settings.threads,
    DOCSHIFT_PREPARE: settings.prepare === false ? "off" : "",
    DOCSHIFT_SUGGEST: settings.suggest === false ? "off" : "",
    DOCSHIFT_CHECK: settings.check === false ? "off" : "",
  };
  return Object.fromEntries(
    Object.entries(values)
      .map(([name, value]) => [name, String(value ?? "").trim()])
      .filter(([, value]) => value !== ""),
  );
}
