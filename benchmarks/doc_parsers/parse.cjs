const { readFileSync } = require("node:fs");
const ts = require("typescript");

// TypeScript nests `@param options.size` under the type of `options`.
const withKeys = (tag) => [
  tag.name.getText(),
  ...(tag.typeExpression?.type?.jsDocPropertyTags ?? []).filter(ts.isJSDocParameterTag).flatMap(withKeys),
];

for (const comment of readFileSync(0, "utf8").split("\0")) {
  const file = ts.createSourceFile("a.js", `${comment}\nfunction f() {}`, ts.ScriptTarget.Latest, true);
  const tags = file.statements.at(-1).jsDoc?.at(-1).tags ?? [];
  const names = tags.filter(ts.isJSDocParameterTag).flatMap(withKeys);
  console.log([+tags.some(ts.isJSDocReturnTag), ...names].join("\t").replace(/[\r\n]/g, " "));
}
