import pytest

from docshift.syntax.languages.javascript_types import type_from_use
from support import find, parse


@pytest.mark.parametrize("suffix", [".js", ".jsx", ".ts", ".tsx"])
@pytest.mark.parametrize(
    ("source", "name", "kind"),
    [
        ("function f() {}", "f", "function"),
        ("export default function () {}", "default", "function"),
        ("export default async () => {}", "default", "function"),
        ("export const f = x => x", "f", "function"),
        ("const a = 1, f = function* () {}", "f", "function"),
        ("const F = React.memo((props) => null)", "F", "function"),
        ("module.exports = function walk() {}", "walk", "function"),
        ("exports.f = g = () => {}", "g", "function"),
        ("module.exports.f = function () {}", "f", "function"),
        ("Query.prototype.f = function () {}", "Query.f", "method"),
        ("const api = { f() {} }", "api.f", "member"),
        ("const api = { 'f-g': () => {} }", "api.f-g", "member"),
        ("use({ f: function () {} })", "f", "callback"),
        ("class K { static async f() {} }", "K.f", "method"),
        ("class K { f = () => {} }", "K.f", "method"),
        ("class K { get() {} }", "K.get", "method"),
        ("class K { get f() { return 1 } }", "K.f", "property"),
        ("class K { constructor() {} }", "K.constructor", "constructor"),
        ("const K = class {}", "K", "class"),
        ("function g() { function f() {} }", "f", "nested"),
        ("(function () { function f() {} })()", "f", "function"),
    ],
)
def test_names_and_kinds(source, name, kind, suffix):
    symbol = find(parse(source, suffix), name)
    assert (symbol.qualified_name, symbol.kind) == (name, kind)


def test_anonymous_callbacks_are_not_symbols():
    assert (
        parse("items.map(x => x); on('a', function b() {}); <p a={() => 1}/>", ".jsx").symbols == []
    )


@pytest.mark.parametrize(
    ("source", "params"),
    [
        ("const f = side => side", ["side"]),
        ("function f(a = env.PORT, /* b */ ...rest) {}", ["a", "rest"]),
        ("function f({ from, to: end }, { fast = false, ...more }) {}", ["from", "to", "fast"]),
    ],
)
@pytest.mark.parametrize("suffix", [".js", ".ts"])
def test_params(source, params, suffix):
    assert find(parse(source, suffix), "f").param_names == params


def test_typed_params():
    source = "class K { f(this: K, @Arg('x') a: Map<A, B>, b?: number, private c = 1) {} }"
    params = find(parse(source, ".ts"), "f").params
    assert [(p.name, p.type, p.optional) for p in params] == [
        ("a", "Map<A, B>", False),
        ("b", "number", True),
        ("c", "", True),
    ]


def test_destructured_params_get_free_names():
    params = find(parse("function f({ a }, { b }, options) {}", ".js"), "f").params
    assert [param.name for param in params] == ["options2", "options3", "options"]


@pytest.mark.parametrize(
    ("source", "facts"),
    [
        ("const f = () => 1", (True, False, ())),
        ("function f() { return; }", (False, False, ())),
        ("function f() { g(() => { return 1; }); }", (False, False, ())),
        ("function f() { return () => { throw new A(); }; }", (True, False, ())),
        ("async function f(): Promise<void> { return g(); }", (False, False, ())),
        ("function* f() { yield 1; return 2; }", (False, True, ())),
        (
            "function f() { throw new a.B(); throw TypeError('x'); }",
            (False, False, ("a.B", "TypeError")),
        ),
        ("function f() { try { throw new A(); } catch { } }", (False, False, ())),
        ("function f() { try { throw new A(); } catch (e) { throw e; } }", (False, False, ("A",))),
    ],
)
def test_returns_yields_and_throws(source, facts):
    symbol = find(parse(source, ".ts"), "f")
    assert (symbol.returns, symbol.yields, symbol.raises) == facts


@pytest.mark.parametrize(
    ("body", "type_"),
    [
        ("return a === b || !c", "boolean"),
        ("if (a) return null; return `x`", "string|null"),
        ("return new Map()", "Map"),
        ("if (a) return 1; return b", ""),
        ("return a && b === 1", "boolean"),
    ],
)
def test_evident_return_types(body, type_):
    assert find(parse(f"function f() {{ {body} }}", ".js"), "f").evident_return_type == type_


@pytest.mark.parametrize(
    ("name", "code", "type_"),
    [
        ("a", "a.trim()", "string"),
        ("a", "a.push(1)", "Array"),
        ("a", "a.size", "Object"),
        ("a", "for (const b of a) {}", ""),
        ("a", "`${a}`", ""),
        ("isOpen", "if (isOpen) {}", ""),
    ],
)
def test_types_from_use(name, code, type_):
    assert type_from_use(name, code) == type_


@pytest.mark.parametrize(
    ("source", "documented"),
    [
        ("/** Doc. */\nexport function f() {}", True),
        ("/** Doc. */\n\nfunction f() {}", True),
        ("/** Doc. */\n// eslint-disable-next-line\nfunction f() {}", True),
        ("export /** Doc. */ function f() {}", True),
        ("class K {\n/** Doc. */\n@A()\nf() {} }", True),
        ("class K {\n@A()\n/** Doc. */\nf() {} }", True),
        ("function f(a: 1): 1;\n/** Doc. */\nfunction f(a: 2): 2;\nfunction f(a) {}", True),
        ("/** @license MIT */\nfunction f() {}", False),
        ("/** @typedef {string} Name */\nfunction f() {}", False),
        ("/* Note. */\nfunction f() {}", False),
        ("/*********/\nfunction f() {}", False),
        ("/** */\nfunction f() {}", False),
        ("/** Doc. */\nconst a = 1;\nfunction f() {}", False),
    ],
)
def test_what_counts_as_a_doc(source, documented):
    assert find(parse(source, ".ts"), "f").documented is documented


@pytest.mark.parametrize(
    "exporting", ["export { f };", "export default f;", "module.exports = { f };", "exports.h = f;"]
)
def test_what_a_module_does_not_export_is_private(exporting):
    parsed = parse("function f() {}\nfunction g() {}\n" + exporting, ".js")
    assert [symbol.private for symbol in parsed.symbols] == [False, True]


def test_overloads_are_one_symbol():
    source = "interface I {\nf(a: 1): 1;\nf(b: 2): 2;\nget v(): 1;\nset v(x: 1);\n}"
    symbols = parse(source, ".ts").symbols
    assert [(s.name, s.line, s.param_names) for s in symbols[1:]] == [
        ("f", 2, ["a"]),
        ("v", 4, []),
        ("v", 5, ["x"]),
    ]


def test_valid_typescript_that_the_grammar_lacks():
    source = """
        interface Box<in out A, out B = never> {
          (a: A): B
          /** Open it. */
          <C extends A>(c: C): B // with
          <D>(d: D): B
          shut(): void
        }
        function load(a: import("x").T<U>) {
          return sql<{ id: string }>`select`
        }
    """
    parsed = parse(source, ".ts")
    assert not parsed.root.has_error
    assert [symbol.name for symbol in parsed.symbols] == ["Box", "shut", "load"]
    assert parsed.symbols[-1].params[0].type == 'import("x").T<U>'


def test_a_function_under_a_computed_key_is_named_by_it():
    (symbol,) = parse("printers[Kind.Block] = (node) => node;", ".js").symbols
    assert (symbol.owner, symbol.name) == ("printers", "[Kind.Block]")
