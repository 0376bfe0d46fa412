const { createHash } = require("node:crypto");
const { readFileSync } = require("node:fs");
const ts = require("typescript");

// A function that is a value needs a doc where a declaration, a member or an assignment names it.
function isNamedValue(node) {
  const { parent } = node;
  if (ts.isVariableDeclaration(parent)) return ts.isIdentifier(parent.name);
  if (ts.isBinaryExpression(parent)) {
    const assigns = parent.operatorToken.kind === ts.SyntaxKind.EqualsToken;
    return assigns && ts.isExpressionStatement(parent.parent);
  }
  return ts.isPropertyAssignment(parent) || ts.isPropertyDeclaration(parent);
}

for (const path of readFileSync(0, "utf8").trim().split("\n")) {
  const file = ts.createSourceFile(path, readFileSync(path, "utf8"), ts.ScriptTarget.Latest, true);
  const code = createHash("md5");
  const rows = [];
  let overloaded = "";
  const visit = (node) => {
    code.update(`(${node.kind} ${node.text === undefined || node === file ? "" : node.text}`);
    const value = ts.isFunctionExpression(node) || ts.isArrowFunction(node);
    const declared =
      ts.isFunctionDeclaration(node) || ts.isMethodDeclaration(node) || ts.isAccessor(node) ||
      ts.isConstructorDeclaration(node) || ts.isMethodSignature(node);
    const id = ts.getNameOfDeclaration(node);
    const plain = id && ts.isIdentifier(id) && !value && !ts.isClassExpression(node);
    const name = plain ? id.text : "";
    const docs = ts.getJSDocCommentsAndTags(node, true).concat(node.jsDoc ?? []).filter(ts.isJSDoc);
    // Overloads are one function, with a doc on any of them.
    const sameName = (other) => other.kind === node.kind && other.name?.getText() === id?.getText();
    const siblings = declared && !node.body ? (node.parent.members ?? node.parent.statements) : [];
    const key = declared && `${node.parent.pos} ${node.kind} ${id?.getText()}`;
    const needs = declared ? key !== overloaded : value && isNamedValue(node);
    if (declared) overloaded = node.body ? "" : key;
    const elsewhere = docs.length || siblings?.some((other) => sameName(other) && other.jsDoc);
    const doc = node.jsDoc?.map((doc) => doc.getText()).join() ?? (elsewhere ? "elsewhere" : "");
    if (needs || node.jsDoc) rows.push(`D\t${+needs}\t${name}\t${doc.replace(/\s/g, " ")}`);
    ts.forEachChild(node, visit);
    code.update(")");
  };
  visit(file);
  console.log([`F\t${file.parseDiagnostics.length ? "ERROR" : code.digest("hex")}`, ...rows].join("\n"));
}
