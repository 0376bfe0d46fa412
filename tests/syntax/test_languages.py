"""Java, Go, Ruby, PHP and C#: a table of facts for each."""

import pytest

from support import find, parse

JAVA = "public class K extends B<T> implements C {{ {} }}"
C_SHARP = "public class K : B {{ {} }}"
PHP = "<?php class K extends B {{ {} }}"


def wrapped(suffix, source):
    return {".java": JAVA, ".cs": C_SHARP, ".php": PHP}.get(suffix, "{}").format(source)


@pytest.mark.parametrize(
    ("suffix", "source", "params", "returns", "raises"),
    [
        (".java", "void f(K this, final int a, long... rest) {}", "a rest", False, ""),
        (".java", "<T> T f() throws IOException { throw new Bad(); }", "", True, "IOException Bad"),
        (".java", "void f() { try { throw new A(); } catch (B e) { log(); } }", "", False, ""),
        (".java", "void f() { try { g(); } catch (A | B e) { throw e; } }", "", False, "A B"),
        (".java", "void f() { run(() -> { throw new A(); }); }", "", False, ""),
        (".go", "func (t *T[X]) f(a, b int, c ...string) (n int, err error) {}", "a b c", True, ""),
        (".go", "func f(int) { g(func() int { return 1 }) }", "", False, ""),
        (".rb", "def self.f a, b = 1, *c, d:, **e, &g\n  a\nend", "a b c d e g", True, ""),
        (
            ".rb",
            "def f\n  raise A::B.new('x') if x\n  fail 'no'\nend",
            "",
            True,
            "A::B RuntimeError",
        ),
        (".rb", "def f\n  raise A\nrescue A\n  nil\nend", "", True, ""),
        (".rb", "def f\n  g\nrescue A, B\n  raise\nend", "", True, "A B"),
        (".rb", "def f(...)\nend", "", False, ""),
        (".php", "function f(?int $a = 1, string &...$r): ?string {}", "a r", True, ""),
        (".php", "function f(private readonly int $a): void { throw new \\E(); }", "a", False, "E"),
        (".php", "function f() { $g = fn() => throw new E(); return $g; }", "", True, ""),
        (".php", "function f() { try { g(); } catch (A $e) { throw $e; } }", "", False, "A"),
        (".cs", "(int a, int b) f(List<(int x, int y)> p, out int q) {}", "p q", True, ""),
        (".cs", "async Task f(this int @in, params int[] r) {}", "in r", False, ""),
        (".cs", "int f(string s) => s ?? throw new Bad();", "s", True, "Bad"),
        (".cs", "void f() { try { g(); } catch (A) { throw; } }", "", False, "A"),
    ],
)
def test_facts(suffix, source, params, returns, raises):
    symbol = find(parse(wrapped(suffix, source), suffix), "f")
    facts = symbol.param_names, symbol.returns, symbol.raised_names
    assert facts == (params.split(), returns, raises.split())


@pytest.mark.parametrize(
    ("suffix", "source", "name", "kind", "private"),
    [
        (".java", "public K() {}", "K.K", "constructor", False),
        (".java", "void f() {}", "K.f", "method", True),
        (".java", "public interface I { void f(); }", "I.f", "method", False),
        (".java", "Object o = new B() { public void f() {} };", "f", "nested", False),
        (".go", "func (t *Tank) Draw() {}", "Tank.Draw", "method", False),
        (".go", "func (t tank) Draw() {}", "tank.Draw", "method", True),
        (".go", "type (\n\tA int\n)", "A", "class", False),
        (".go", "func A() {}\nfunc Bb() {}", "Bb", "special", False),
        (".rb", "module M\n  class K\n  end\nend", "M", "namespace", False),
        (".rb", "class K\n  private\n  def f\n  end\nend", "K.f", "method", True),
        (".rb", "class K\n  def f\n  end\n  private :f\nend", "K.f", "method", True),
        (".rb", "class K\n  def f # :nodoc:\n  end\nend", "K.f", "method", True),
        (".rb", "class K\n  class << self\n    def f\n    end\n  end\nend", "K.f", "method", False),
        (".php", "function __construct() {}", "K.__construct", "constructor", False),
        (".php", "private function f() {}", "K.f", "method", True),
        (".cs", "public int Size { get; }", "K.Size", "property", False),
        (".cs", "internal void F() {}", "K.F", "method", True),
        (".cs", "public static K operator +(K a, K b) => a;", "K.operator +", "special", False),
    ],
)
def test_kinds(suffix, source, name, kind, private):
    symbol = find(parse(wrapped(suffix, source), suffix), name)
    assert (symbol.qualified_name, symbol.kind, symbol.private) == (name, kind, private)


@pytest.mark.parametrize(
    ("suffix", "source", "documented"),
    [
        (".java", "class K {\n/** D. */\n@A\nvoid f() {} }", True),
        (".java", "class K {\n/// D.\nvoid f() {} }", True),
        (".java", "class K {\n// D.\nvoid f() {} }", False),
        (".go", "// f is.\n//\n//go:noinline\nfunc f() {}", True),
        (".go", "//go:noinline\nfunc f() {}", False),
        (".go", "// Section.\n\nfunc f() {}", False),
        (".go", "var a = 1 // one\nfunc f() {}", False),
        (".rb", "class K\n  # D.\n  def f\n  end\nend", True),
        (".rb", "# D.\n# rubocop:disable Style\nprivate def f\nend", True),
        (".rb", "# D.\nsig { void }\ndef f\nend", True),
        (".rb", "# frozen_string_literal: true\ndef f\nend", False),
        (".php", "<?php\n/** D. */\n#[A]\nfunction f() {}", True),
        (".php", "<?php\n/** Copyright Acme */\n\nfunction f() {}", False),
        (".cs", "class K {\n/// <inheritdoc/>\n#pragma warning disable 1\nvoid f() {} }", True),
        (".cs", "class K {\n//// old\nvoid f() {} }", False),
    ],
)
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_what_counts_as_a_doc(suffix, source, documented, ending):
    assert find(parse(source.replace("\n", ending), suffix), "f").documented is documented
