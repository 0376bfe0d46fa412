import { Range, window } from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";

interface Example {
  uri: string;
  line: number;
  path: string;
  symbol: string;
  summary: string;
}

/** Lists the examples behind a doc in a quick pick, where other editors get a message. */
export async function pickExample(client: LanguageClient, place: unknown): Promise<void> {
  const examples = await client.sendRequest<Example[]>("docshift/examples", place);
  if (examples.length === 0) {
    void window.showInformationMessage("Docshift found no examples for a doc here.");
    return;
  }
  const items = examples.map((example) => ({
    label: withoutIcons(example.symbol),
    description: withoutIcons(`${example.path}:${example.line + 1}`),
    detail: withoutIcons(example.summary),
    example,
  }));
  const picked = await window.showQuickPick(items, { placeHolder: "Examples, the nearest first" });
  if (!picked) return;
  const { uri, line } = picked.example;
  const selection = new Range(line, 0, line, 0);
  await window.showTextDocument(client.protocol2CodeConverter.asUri(uri), { selection });
}

function withoutIcons(text: string): string {
  return text.replaceAll("$(", "\\$(");
}
