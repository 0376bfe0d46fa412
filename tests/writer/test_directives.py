"""Comments that tools read are no docs, and a new doc never parts one from its code."""

import re
import subprocess

import pytest

from docshift.errors import SourceError
from docshift.writer.edits import apply, place
from support import find, parse, require

JS = PHP = "function f() {}\n"
METHOD, GO, RUBY = "void f() {}\n}\n", "func f() {}\n", "def f(a)\n  a\nend\n"
DOCS = {".cs": "/// D.", ".go": "// D.", ".rb": "# D."}

MAGIC = [
    "# frozen_string_literal: true",
    "# Frozen-String-Literal: TRUE",
    "#frozen_string_literal:true",
    "# -*- mode: ruby; frozen_string_literal: true -*-",
    "# Encoding: ISO-8859-1",
    "# vim: set fileencoding=iso-8859-1 :",
    "# coding=iso-8859-1",
    "# shareable-constant-value: literal",
    "# WARN_INDENT: true",
    "# warn_past_scope: true",
    "# vim: ts=2 sw=2",
    "# typed: strict",
    "# rbs_inline: enabled",
    "#!/usr/bin/env ruby",
]
SWITCHES = [
    "# :nocov:",
    "#:nocov:",
    "# :stopdoc:",
    "# :startdoc:",
    "# :markup: markdown",
    "# steep:ignore:start",
    "# rubocop:disable Metrics/AbcSize",
    "# standard:enable Style/Alias",
]
ATTACHED = [
    "#: (Integer) -> Integer",
    "#: (\n#|   Integer\n#| ) -> Integer",
    "# @rbs a: Integer\n# @rbs return: Integer",
    "# @rbs (Integer) -> Integer\n#    | (String) -> String",
    "# :reek:UtilityFunction",
    "# noinspection RubyInstanceMethodNamingConvention",
    "#: (Integer) -> Integer\n# rubocop:disable Metrics/AbcSize",
]


def documented(source, suffix):
    parsed = parse(source, suffix)
    assert find(parsed, "f").doc is None
    doc = DOCS.get(suffix, "/** D. */")
    result = apply(parsed, [place(parsed, find(parsed, "f"), doc, gap=False)])
    assert find(result, "f").doc.text == doc
    return result.text.replace(doc, "$")


@pytest.mark.parametrize(
    ("suffix", "expected"),
    [
        (".js", "$\n/* eslint-disable-next-line complexity --\n   it mirrors the menu */\n" + JS),
        (".js", "$\n/*\n * eslint-disable-next-line a,\n * b\n */\n" + JS),
        (".js", "$\r\n/* eslint-disable-next-line a,\r\n b */\r\nfunction f() {}\r\n"),
        (".js", "$\n/** eslint-disable-next-line a --\n why */\n" + JS),
        (".js", "// Helpers\n$\n// biome-ignore lint/a: a reason that\n// wraps\n" + JS),
        (".js", "$\n/* c8 ignore next */ /* prettier-ignore */\n" + JS),
        (".js", "$\n// nosemgrep: a\n/* node:coverage ignore next */\n/*#__PURE__*/ " + JS),
        (".js", "$\n/** @__NO_SIDE_EFFECTS__ */\n" + JS),
        (
            ".ts",
            "$\n// @ts-expect-error the types\n// are wrong\n// oxlint-disable-next-line\n" + JS,
        ),
        (".ts", "$\n/* The types are wrong.\n   @ts-ignore */\n" + JS),
        (".ts", "$\n// @ts-expect-error\n\n" + JS),
        (".ts", "/* eslint-disable */\n// biome-ignore-all lint: a\n$\n" + JS),
        (".ts", "// We once needed @ts-ignore here.\n$\n" + JS),
        (".ts", "// eslint-disable-next-line\nlet a;\n// Helpers\n$\n" + JS),
        (".php", "<?php\n$\n// phpcs:ignore A.B -- a reason that\n// wraps\n" + PHP),
        (".php", "<?php\n$\n/* @phpstan-ignore missingType.return (it\n   varies) */\n" + PHP),
        (".php", "<?php\n$\n# @codingStandardsIgnoreLine\n// @phan-suppress-next-line A\n" + PHP),
        (".php", "<?php\n// phpcs:ignoreFile\n$\n" + PHP),
        (".java", "class K {\n$\n//noinspection unused: called\n// by name\n" + METHOD),
        (".java", "class K {\n$\n/* nosemgrep: a,\n   b */\n" + METHOD),
        (".cs", "class K {\n$\n// ReSharper disable once A\n// since it is bound\n" + METHOD),
        (".cs", "class K {\n$\n/* ReSharper disable once A\n   why */\n" + METHOD),
        (".go", "package p\n\n$\n//\n// nolint:gocyclo\n//go:noinline\n" + GO),
        (".go", "package p\n\n$\n//\n// #nosec G101\n" + GO),
        *((".rb", f"{line}\n$\n{RUBY}") for line in MAGIC + SWITCHES),
        *((".rb", f"# typed: true\n$\n{lines}\n{RUBY}") for lines in ATTACHED),
    ],
)
def test_a_new_doc_leaves_each_directive_where_it_works(suffix, expected):
    source = re.sub(r"\$\r?\n(//\n)?", "", expected)
    assert documented(source, suffix) == expected


@pytest.mark.parametrize("below", SWITCHES + ATTACHED)
@pytest.mark.parametrize("above", ["# frozen_string_literal: true", "# :nocov:"])
def test_a_ruby_doc_is_found_between_markers(above, below):
    doc = "# Save.\n# @param a [String] where"
    assert find(parse(f"{above}\n{doc}\n{below}\n{RUBY}", ".rb"), "f").doc.text == doc


@pytest.mark.parametrize(
    ("suffix", "doc", "code"),
    [
        (".rb", "# Encoding: the name of a charset.", RUBY),
        (".rb", "#| Term\n#| Sum '+' Term", RUBY),
        (".rb", "# Standard: RFC 3986.", RUBY),
        (".rb", "# Reads this:\n#\n#   encoding: utf8\n#   pool: 5", RUBY),
        (".rb", "# :call-seq:\n#   f(a) -> a", RUBY),
        (".rb", "# Save.\n# rubocop:disable Layout/LineLength\n# @param a [String] where", RUBY),
        (".js", "/** Strips each eslint-disable-next-line comment. */", JS),
        (".js", "/**\n * Adds.\n * @__NO_SIDE_EFFECTS__\n */", JS),
        (".js", "/** @__NO_SIDE_EFFECTS__\n * @returns nothing\n */", JS),
        (".js", "/** Adds. */", "/* eslint-disable-next-line a,\n b */\n" + JS),
    ],
)
def test_a_doc_that_only_resembles_or_holds_a_directive_is_whole(suffix, doc, code):
    assert find(parse(f"{doc}\n{code}", suffix), "f").doc.text == doc


@pytest.mark.parametrize(("line", "is_doc"), [("#  Indented words.", True), ("#", False)])
def test_a_switch_does_not_own_the_words_below_it(line, is_doc):
    assert find(parse(f"#\n# :startdoc:\n{line}\n{RUBY}", ".rb"), "f").documented == is_doc


def test_no_doc_is_placed_under_a_directive_that_follows_other_code():
    with pytest.raises(SourceError, match="a line of its own"):
        documented(f"go(); // eslint-disable-next-line complexity\n{JS}", ".js")


def test_nodoc_above_a_method_hides_it():
    symbol = find(parse(f"# :nodoc:\n{RUBY}", ".rb"), "f")
    assert (symbol.private, symbol.doc) == (True, None)


@pytest.mark.parametrize("magic", MAGIC[:6])
def test_ruby_itself_obeys_the_magic_comment_before_and_after(magic):
    def facts(source):
        program = f"{source}p ''.frozen?, __ENCODING__\n"
        return subprocess.check_output([require("ruby")], input=program, text=True)

    source = f"{magic}\n{RUBY}"
    assert facts(documented(source, ".rb").replace("$", "# D.")) == facts(source) != facts(RUBY)
