"""Which entries a doc gets: destructured keys, components' props, and the types that they claim."""

import pytest

from docshift.comments.doc import Doc, Entry
from docshift.comments.formats.convention import Convention
from docshift.comments.formats.render import render
from support import draft, make_tree

FRAME = "function Frame({ children, wide = false }) { return <div>{children}</div> }\n"
ARROW = "const Frame = forwardRef(({ children, wide = false }, ref) => <hr />)\n"
PROPS = ["@param {Object} props", "@param {*} props.children …", "@param {boolean} [props.wide] …"]
WHOLE = "@param {Object} props An object with `children` and `wide`."
PLUGIN = {"package.json": '{"devDependencies": {"eslint-plugin-jsdoc": "1"}}'}


def documented(code, *tags):
    return "/**\n * Does it.\n *\n" + "".join(f" * {tag}\n" for tag in tags) + f" */\n{code}\n"


def hello(*tags):
    return {"old.jsx": documented("function Hello({ name }) { return <p>{name}</p> }", *tags)}


def tags(root, files, path, code, name):
    text = draft(make_tree(root, {**files, path: code}), path, name).text
    lines = (line[3:].replace("Some value.", "…") for line in text.splitlines())
    return [line for line in lines if line.startswith("@")]


@pytest.mark.parametrize(
    ("files", "path", "code", "expected"),
    [
        ({}, "a.jsx", FRAME, PROPS),
        ({}, "a.jsx", ARROW, [*PROPS, "@param {*} ref …"]),
        ({}, "a.tsx", FRAME, []),
        ({}, "a.jsx", "function Frame(props) { return <hr {...props} /> }\n", []),
        (hello("@param {Object} props", "@param {string} props.name Who."), "a.jsx", FRAME, PROPS),
        (
            hello("@param {string} name Who."),
            "a.jsx",
            FRAME,
            ["@param {*} children …", "@param {boolean} [wide] …"],
        ),
        (
            hello("@param {Object} props The props.", "@returns {Element} It."),
            "a.jsx",
            FRAME,
            [WHOLE, "@returns {*} …"],
        ),
        (PLUGIN, "a.jsx", FRAME, [WHOLE, *PROPS[1:], "@returns {*} …"]),
    ],
)
def test_a_components_entries(tmp_path, files, path, code, expected):
    assert tags(tmp_path, files, path, code, "Frame") == expected


@pytest.mark.parametrize(
    ("theirs", "key", "ours"),
    [("opts", "a", "opts"), ("user", "a", "options"), ("config", "config", "options")],
)
def test_a_destructured_parameter_is_named_as_others_are(tmp_path, theirs, key, ours):
    old = documented("function f({ b }) {}", f"@param {{Object}} {theirs}", f"@param {theirs}.b B.")
    written = tags(tmp_path, {"old.js": old}, "a.js", f"function g({{ {key} }}) {{}}\n", "g")
    assert written == [f"@param {{Object}} {ours}", f"@param {{*}} {ours}.{key} …"]


def sizes(*types):
    return "".join(documented("function f(size) {}", f"@param {{{t}}} size It.") for t in types)


@pytest.mark.parametrize(
    ("files", "code", "type_"),
    [
        ({"b.js": sizes("number", "number")}, "function g(size) {}", "number"),
        ({}, sizes("number") + "function g(size) {}", "number"),
        ({"b.js": sizes("Size", "Size")}, sizes("number") + "function g(size) {}", "*"),
        ({"b.js": sizes("number", "number", "Size")}, "function g(size) {}", "*"),
        ({"far/b.js": sizes("number", "number")}, "function g(size) {}", "*"),
        ({"far/b.js": sizes(*["number"] * 3)}, "function g(size) {}", "number"),
        ({"b.js": sizes("number", "number")}, "function g(size) { size.trim() }", "*"),
        ({"b.js": sizes("number", "number")}, "function g(keepSize) {}", "*"),
        ({}, "function g(g) {}", "*"),
        ({}, "function g(node) { node.visit() }", "Object"),
        ({}, "function g(nodes) { nodes.reverse() }", "*"),
        ({}, "function g(ignorePatterns) {}", "*"),
    ],
)
def test_a_parameters_type_is_guessed_only_on_good_evidence(tmp_path, files, code, type_):
    assert tags(tmp_path, files, "a.js", code + "\n", "g")[0].startswith(f"@param {{{type_}}} ")


@pytest.mark.parametrize(
    ("verb", "theirs", "ours"), [("is", "boolean", "boolean"), ("get", "Point", "*")]
)
def test_a_first_word_gives_only_a_boolean_and_then_a_text(tmp_path, verb, theirs, ours):
    old = documented(f"function {verb}Old() {{ return x }}", f"@returns {{{theirs}}}") * 3
    new = f"function {verb}New() {{ return y }}\n"
    assert tags(tmp_path, {"b.js": old}, "a.js", new, f"{verb}New") == [f"@returns {{{ours}}} …"]


@pytest.mark.parametrize("section", ["returns", "yields"])
@pytest.mark.parametrize(
    ("style", "type_", "shown"),
    [
        ("google", "object", False),
        ("google", "Carrier", False),
        ("google", "None", True),
        ("numpy", "", False),
        ("numpy", "int", True),
        ("sphinx", "", False),
        ("jsdoc", "*", False),
        ("jsdoc", "number", True),
        ("tsdoc", "", False),
    ],
)
def test_a_type_never_stands_for_a_results_text(section, style, type_, shown):
    convention, doc = Convention(style=style, any_type="*"), Doc("Do it.")
    bare = render(doc, convention, "")
    doc.section(section).append(Entry(type=type_))
    assert (render(doc, convention, "") != bare) == shown
