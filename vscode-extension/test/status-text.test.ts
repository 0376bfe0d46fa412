import assert from "node:assert/strict";
import { test } from "node:test";
import { statusDetails, statusLabel } from "../src/status-text";

const rest = { org: "acme", repo: "freight", convention: "google", examples: 3, device: "cpu" };

for (const [folder, model, label] of [
  [".", "publisher/small", "acme/freight · small"],
  ["src/rates", "/models/small/", "acme/freight/src/rates · small"],
  ["web", "C:\\models\\small", "acme/freight/web · small"],
] as const) {
  test(`folder ${folder} with model ${model} reads "${label}"`, () => {
    assert.equal(statusLabel({ ...rest, folder, model, adapter: null }), label);
  });
}

test("the tooltip says why a cached adapter is not in use", () => {
  const status = { ...rest, folder: ".", model: "large", adapter: null };
  assert.match(statusDetails(status), /Adapter: none$/);
  assert.match(statusDetails({ ...status, unused: "a1 is off." }), /Adapter: none\. a1 is off\.$/);
});
