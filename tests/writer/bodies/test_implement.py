# ruff: noqa: E501
import pytest

from docshift.analysis.names import Names
from docshift.engine import Engine
from docshift.errors import SourceError
from docshift.models.choice import ModelChoice
from docshift.syntax.source import read_source
from docshift.workspace.document import Document
from docshift.writer.bodies.checks import apply_body
from support import dedent, find, make_tree, open_workspace, parse


class BodyModel:
    """Answers with each body in turn, indented by four spaces, and then with the last again."""

    def __init__(self, *bodies):
        self.bodies = list(bodies)
        self.prompts = []

    def fill(self, prefix, slots, check):
        self.prompts.append(prefix + slots[0].cue)
        bodies = [self.bodies.pop(0) if len(self.bodies) > 1 else self.bodies[0] for _ in slots]
        return [("\n" + body).replace("\n", "\n    ") + "\n}" for body in bodies]


def implement(root, suffix, source, model, **others):
    root = make_tree(root, {f"a{suffix}": source.encode(), **others})
    parsed = read_source(root / f"a{suffix}").parsed
    document = Document(open_workspace(root), root / f"a{suffix}", parsed)
    draft = Engine(ModelChoice("fake", "cpu"), model).bodies(document).draft(find(parsed, "f"))
    return apply_body(parsed, draft.edit)[0].text


PYTHON = 'def f(a):\n  """Doc."""\n'
IF = "if a:\n    a += 1\nreturn a"


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("suffix", "stub", "body", "expected"),
    [
        *(
            (".py", PYTHON + stub, IF, PYTHON + "  if a:\n    a += 1\n  return a\n")
            for stub in ["", "  pass\n", "  ...\n", "\n  raise NotImplementedError('soon')\n"]
        ),
        (".py", PYTHON + "  # plan\n  pass\n", "return a", PYTHON + "  # plan\n  return a\n"),
        (".py", PYTHON + "  # plan\nb = 1\n", "return a", PYTHON + "  # plan\n  return a\nb = 1\n"),
        (
            ".py",
            'class K:\n\tdef f(s, a):\n\t\t"""Doc."""\n\t\tpass\n',
            IF,
            'class K:\n\tdef f(s, a):\n\t\t"""Doc."""\n\t\tif a:\n\t\t\ta += 1\n\t\treturn a\n',
        ),
        (
            ".js",
            "/** D. */\nconst f = (a) => {};\n",
            "return a;",
            "/** D. */\nconst f = (a) => {\n    return a;\n};\n",
        ),
        (
            ".ts",
            "/** D. */\nfunction f(a: A) {\n  // plan;\n  throw new Error('Not implemented');\n}\n",
            "return a;",
            "/** D. */\nfunction f(a: A) {\n  // plan;\n  return a;\n}\n",
        ),
        (
            ".java",
            "class K {\n  /** D. */\n  int f(int a) { throw new UnsupportedOperationException(); }\n}\n",
            "return Math.abs(a);",
            "class K {\n  /** D. */\n  int f(int a) {\n    return Math.abs(a);\n  }\n}\n",
        ),
        (
            ".go",
            'package a\n\n// f is.\nfunc f(a int) int {\n\tpanic("TODO")\n}\n',
            "b := a\nreturn b",
            "package a\n\n// f is.\nfunc f(a int) int {\n\tb := a\n\treturn b\n}\n",
        ),
        (
            ".rb",
            "# D.\ndef f(a)\n  raise NotImplementedError\nend\n",
            "a.succ",
            "# D.\ndef f(a)\n  a.succ\nend\n",
        ),
        (
            ".rb",
            "class K\n  # D.\n  def f(a); end\nend\n",
            "a",
            "class K\n  # D.\n  def f(a)\n    a\n  end\nend\n",
        ),
        (
            ".php",
            "<?php\n/** D. */\nfunction f($a)\n{\n}\n",
            "return trim($a);",
            "<?php\n/** D. */\nfunction f($a)\n{\n    return trim($a);\n}\n",
        ),
        (
            ".cs",
            "class K\n{\n  /// D.\n  int f(int a) => throw new NotImplementedException();\n}\n",
            "return a;",
            "class K\n{\n  /// D.\n  int f(int a)\n  {\n    return a;\n  }\n}\n",
        ),
    ],
)
def test_a_stub_gets_its_body(tmp_path, suffix, stub, body, expected, ending):
    text = implement(tmp_path, suffix, stub.replace("\n", ending), BodyModel(body))
    assert text == expected.replace("\n", ending)


@pytest.mark.parametrize(
    ("suffix", "source", "reason"),
    [
        (".py", "def f():\n  pass\n", "no doc"),
        (".py", PYTHON + "  return None\n", "not a stub"),
        (".py", PYTHON + "  log()\n  raise NotImplementedError\n", "not a stub"),
        (".py", PYTHON + "  raise ValueError('read-only')\n", "not a stub"),
        (".py", 'class f:\n  """Doc."""\n', "not a stub"),
        (".js", "/** D. */\nconst f = () => 1;", "not a stub"),
        (".js", "/** D. */\nconst f = () => ({});", "not a stub"),
        (".js", "/** D. */\nfunction f() { throw new Error('todo list is empty'); }", "not a stub"),
        (".rb", "# D.\ndef f\n  raise NotImplementedError unless ready\nend", "not a stub"),
        (".java", "interface K {\n/** D. */\nvoid f(); }", "not a stub"),
        (".cs", "class K {\n/// D.\nint f { get; } }", "not a stub"),
    ],
)
def test_nothing_else_is_replaced(tmp_path, suffix, source, reason):
    with pytest.raises(SourceError, match=reason):
        implement(tmp_path, suffix, source, BodyModel("return 1"))


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        ("return (a", "did not parse"),
        ("return np.abs(a)", "used `np`, not defined"),
        ("return self.gone", "used `gone`, not defined"),
        ("pass", "only a placeholder"),
        ("# Your code here\nreturn a", "only a placeholder"),
        ("return 0", "ignored its parameters"),
        ("return self.f(a)", "only called itself"),
        ("print(a)", "returned nothing"),
        ("return '\x1b'", "characters"),
    ],
)
def test_a_bad_body_is_tried_again_and_then_declined(tmp_path, bad, reason):
    source = 'class K:\n  def f(self, a) -> int:\n    """Doc."""\n'
    assert implement(tmp_path, ".py", source, BodyModel(bad, "return a")).endswith("    return a\n")
    with pytest.raises(SourceError, match=reason):
        implement(tmp_path, ".py", source, BodyModel(bad))


def test_a_body_cannot_leave_its_function(tmp_path):
    with pytest.raises(SourceError, match="stay inside"):
        implement(tmp_path, ".js", "/** D. */\nfunction f() {}", BodyModel("} function g() {"))


def test_the_prompt_has_imports_an_example_and_the_doc(tmp_path):
    source = 'import math\n\ndef f(radius):\n    """Give the area of a circle."""\n'
    other = 'def circle_length(radius):\n    """Measure around."""\n    return 6.28 * radius\n'
    model = BodyModel("return math.pi * radius**2")
    implement(tmp_path, ".py", source, model, **{"b.py": other})
    assert model.prompts == [
        f"# a.py\nimport math\n\n{other}\n{source.split(chr(10), 2)[2]}".rstrip()
    ]


def test_go_sees_its_package_but_not_another_files_imports(tmp_path):
    source = "package a\n\n// f is.\nfunc f() int {\n}\n"
    other = {"b.go": 'package a\n\nimport "strings"\n\nconst limit = 3\n'}
    assert "limit" in implement(tmp_path, ".go", source, BodyModel("return limit"), **other)
    with pytest.raises(SourceError, match="`strings`"):
        implement(tmp_path, ".go", source, BodyModel('return strings.Count("", "")'), **other)


@pytest.mark.parametrize(
    ("suffix", "source"),
    [
        (
            ".py",
            """
            import os.path, re as regex
            from a import b
            class K:
                hidden = 1
                def f(self, c, d=1, *e, g: int = 2, **h):
                    i, (j, *k) = [l for l in c if (m := l)]
                    with open(d) as n:
                        for o, p in e: print(lambda q: q, sep=h, end=K)
                    try: pass
                    except OSError as r: return os.sep, regex, b, g, i, j, k, m, n, o, p, r
                    return hidden, missing
            """,
        ),
        *(
            (
                suffix,
                """
                import a, { b as c } from 'x'; import * as d from 'y';
                class K { hidden() {}
                  f(e, { g, h: i = 1 }, [j], l = 2, ...m) {
                    for (const n of e) { try { o(x => x); } catch (p) { Math.abs(p); } }
                    function o() { return [a, c, d, g, i, j, l, m, n, K, <div/>, { hidden }, missing]; }
                } }
                """,
            )
            for suffix in (".jsx", ".tsx")
        ),
        (
            ".java",
            """
            import java.util.List;
            class K { int a; <T> void f(List<T> b, int... c) {
              for (T d : b) { var e = b.stream().map(g -> g).count(); f(null, a, c[0]); use: d.x(e); }
              try (var h = new K()) { h.a = Math.abs(hidden); } catch (Exception i) { throw new missing(i); }
            } }
            """,
        ),
        (
            ".go",
            """
            package p
            import ("math/rand/v2"; s "strings")
            type T struct{ a int }
            func (t *T) f(b ...int) (c error) {
                for d, e := range b { var g s.Builder; _ = T{a: d + e + t.a + rand.Int() + g.Len() } }
                return hidden(c, len(b), missing)
            }
            """,
        ),
        (
            ".rb",
            """
            class K
              attr_reader :a
              def f(b, c = 1, *d, e:, &g)
                h, i = d.map { |j, (k, l)| [j, k, l, a, b, c, e, g, File::SEPARATOR] }
                puts h, i, f, K, hidden, missing
              rescue ArgumentError => m
                raise m
              end
            end
            """,
        ),
        (
            ".php",
            """
            <?php
            use A\\B;
            class K { function f(B $a, ...$b) {
              foreach ($b as $c => $d) { [$e, $g] = $d; $h[] = fn($i) => $i . $c . $e . $g; }
              preg_match('/a/', $a, $j);
              return count($h) + $j + self::X + $this->f(new K()) + hidden() + new missing();
            } }
            """,
        ),
        (
            ".cs",
            """
            class K { int a; int P { get; } int f<T>(T b, params int[] c) {
              foreach (var d in c) { int.TryParse("", out var e); if (b is string g) f(b: g.Length + d + e); }
              var h = new K { a = P }; Func<int, int> i = j => j + h.a;
              return Math.Abs(i(a)) + hidden + missing;
            } }
            """,
        ),
    ],
)
def test_only_the_undeclared_names_are_unresolved(suffix, source):
    parsed = parse(dedent(source), suffix)
    assert not parsed.root.has_error
    assert sorted(Names(parsed).unresolved(0, len(parsed.data))) == ["hidden", "missing"]
