import assert from "node:assert/strict";
import { test } from "node:test";
import { contributes } from "../package.json";
import { serverVariables } from "../src/settings";

const declared = Object.entries(contributes.configuration.properties);

test("no setting can be set by a workspace", () => {
  assert.deepEqual(new Set(declared.map(([, setting]) => setting.scope)), new Set(["machine"]));
});

test("the defaults override nothing in the user's environment", () => {
  const defaults = declared.map(([name, setting]) => [name.split(".")[1], setting.default]);
  assert.deepEqual(serverVariables(Object.fromEntries(defaults)), {});
});

test("settings become the server's variables", () => {
  const endpoint = "http://localhost:8080/v1";
  assert.deepEqual(
    serverVariables({ model: " acme/small ", endpoint, device: "cpu", threads: 2 }),
    {
      DOCSHIFT_MODEL: "acme/small",
      DOCSHIFT_ENDPOINT: endpoint,
      DOCSHIFT_DEVICE: "cpu",
      DOCSHIFT_THREADS: "2",
    },
  );
});
