"""Docs in Java, Go, Ruby, PHP and C#, checked where possible by the language's own tool."""

import subprocess

import pytest

from support import FakeModel, dedent, document, make_tree, require

# With no docs to learn from, each file is the one below without the lines of its doc.
EXPECTED = {
    "K.java": """
        public class K {
            /**
             * Cuts the cake.
             *
             * @param <T> some value
             * @param size some value
             * @return some value
             * @throws IllegalStateException always
             */
            @Deprecated
            public <T> T cut(int size) {
                throw new IllegalStateException();
            }
        }
    """,
    "k.go": """
        package k

        // cut cuts the cake.
        //
        //go:noinline
        func cut(size int) {
        \tprintln(size)
        }
    """,
    "k.rb": """
        # frozen_string_literal: true
        # Cuts the cake.
        #
        # @param size [Integer] some value
        # @yield some value
        # @return some value
        # @raise [KeyError] if `size` is not set
        def cut(size = 1)
          raise KeyError unless size
          yield size
        end
    """,
    "k.php": """
        <?php
        /**
         * Cuts the cake.
         *
         * @param int $size Some value.
         * @param mixed ...$rest Some value.
         * @return ?string Some value.
         * @throws \\DomainException Always.
         */
        function cut(int $size, ...$rest): ?string
        {
            throw new \\DomainException();
        }
    """,
    "K.cs": """
        public class K
        {
            /// <summary>
            /// Cuts the cake.
            /// </summary>
            /// <typeparam name="T">Some value.</typeparam>
            /// <param name="size">Some value.</param>
            /// <returns>Some value.</returns>
            /// <exception cref="System.Exception">Always.</exception>
            [System.Obsolete]
            public T cut<T>(int size) => throw new System.Exception();
        }
    """,
}
CHECKS = {
    "K.java": ["javac", "-Xdoclint:all,-missing", "-Werror", "-encoding", "UTF-8"],
    "k.go": ["gofmt", "-l"],
    "k.rb": ["ruby", "-c"],
    "k.php": ["php", "-l"],
    "K.cs": ["mcs", "-t:library", "-doc:doc.xml", "-warnaserror", "-nowarn:1591"],
}


def undocumented(name):
    lines = dedent(EXPECTED[name]).splitlines(keepends=True)
    marks = ("/**", "*", "///", "// ", "//\n", "# C", "# @", "#\n")
    return "".join(line for line in lines if not line.lstrip(" ").startswith(marks))


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("name", EXPECTED)
def test_the_default_form(tmp_path, name, ending):
    root = make_tree(tmp_path, {name: undocumented(name).replace("\n", ending).encode()})
    text = document(root, name, "cut", FakeModel("cuts the cake."))
    assert text == dedent(EXPECTED[name]).replace("\n", ending)


@pytest.mark.usefixtures("unverified")
@pytest.mark.parametrize("name", CHECKS)
def test_the_languages_own_tool_accepts_awkward_text(tmp_path, name):
    awkward = "Keep a < b && `size` > `{` in <b>C:\\users */ ?> "
    awkward += "with @see {@link Gone} ``x'' é coding: no."
    root = make_tree(tmp_path, {name: undocumented(name), "docshift.toml": "width = 40"})
    text = document(root, name, "cut", FakeModel(awkward, entry=awkward))
    assert "users" in text and "coding" in text
    program, *options = CHECKS[name]
    done = subprocess.run(
        [require(program), *options, name], cwd=root, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert program != "gofmt" or not done.stdout


@pytest.mark.parametrize(
    ("suffix", "doc", "code"),
    [
        (".rb", "##\n# Cuts the cake.\n", "def {}(size)\n  size\nend\n"),
        (
            ".rb",
            "# Cut the cake\n# @param [Size] size Some value.\n",
            "def {}(size)\n  size\nend\n",
        ),
        (".cs", "/// <summary>Cuts the cake.</summary>\n", "public int {}(int size) => size;\n"),
        (".java", "/** Cut the cake. */\n", "public int {}(int size) {{ return size; }}\n"),
        (
            ".php",
            "/**\n * Cuts the cake.\n *\n * @param int $size\n */\n",
            "function {}(int $size) {{}}\n",
        ),
    ],
)
def test_a_doc_matches_its_peers(tmp_path, suffix, doc, code):
    opening, closing = {".rb": ("", ""), ".php": ("<?php\n", "")}.get(
        suffix, ("class K {\n", "}\n")
    )
    peers = "".join(doc + code.format(f"cut{number}") + "\n" for number in range(5))
    root = make_tree(tmp_path, {f"a{suffix}": opening + peers + code.format("cut") + closing})
    text = document(root, f"a{suffix}", "cut", FakeModel("Cut the cake."))
    assert text == opening + peers + doc + code.format("cut") + closing


def test_go_gets_a_blank_line_and_a_doc_that_starts_with_the_name(tmp_path):
    root = make_tree(tmp_path, {"a.go": "package a\nfunc Draw() {\n}\n"})
    text = document(root, "a.go", "Draw", FakeModel("empties the tank"))
    assert text == "package a\n\n// Draw empties the tank.\nfunc Draw() {\n}\n"


def test_a_c_sharp_doc_goes_above_a_conditional_attribute(tmp_path):
    source = "class A {\n#if X\n#if Y\n  [Safe]\n#endif\n  public void F() {}\n#endif\n}\n"
    text = document(make_tree(tmp_path, {"a.cs": source}), "a.cs", "F")
    doc = "  /// <summary>\n  /// Frobnicate it.\n  /// </summary>\n"
    assert text == source.replace("#if Y", f"{doc}#if Y")
