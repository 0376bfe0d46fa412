import random
import time
from pathlib import PurePath

import pytest

from docshift.analysis.function_facts import facts_of
from docshift.syntax.languages import language_of
from docshift.syntax.parse import Parsed

FILES = {
    "java": "class A {{ {} }}",
    "cs": "class A {{ {} }}",
    "go": "package a\n{}",
    "php": "<?php {}",
}


def parse(suffix, source):
    return Parsed(FILES.get(suffix, "{}").format(source), language_of(PurePath(f"a.{suffix}")))


def facts(suffix, source, name="f"):
    parsed = parse(suffix, source)
    return facts_of(parsed, next(each for each in parsed.documentable if each.name == name))


def summary(exit_):
    """Give "kind, shape or type, status, 'message' [conditions]"."""
    what = {"raise": exit_.value, "respond": ""}.get(exit_.kind, exit_.shape)
    conditions = (
        "not " * each.negated + (each.code if each.kind == "test" else each.kind)
        for each in exit_.conditions
    )
    words = [exit_.kind, what, str(exit_.status or ""), exit_.message and f"'{exit_.message}'"]
    return " ".join([*filter(None, words), *(f"[{each}]" for each in conditions)])


EXITS = [
    (
        "py",
        "def f(a):\n if a: return 1\n elif b: return ''\n else: return [a]",
        "return number [a]; return empty [not a] [b]; return collection [not a] [not b]",
    ),
    ("py", "def f(a): return None if a else User()", "return none [a]; return object [not a]"),
    ("py", "def f(a):\n if a: return a is b", "return boolean [a]; return none [not a]"),
    ("py", "def f(a):\n for b in a:\n  if b: return b", "return unknown [loop] [b]; return none"),
    ("py", "def f(a):\n while True:\n  if a(): return 1", "return number [loop] [a()]"),
    (
        "py",
        "def f(a):\n for b in a: return 1\n else: return 2",
        "return number [loop]; return number [not loop]",
    ),
    (
        "py",
        "def f(a):\n match a:\n  case 1: return 1\n  case _: return",
        "return number [a == 1]; return none [not a == 1]",
    ),
    (
        "py",
        "def f(a):\n try: raise A('x')\n except A: raise B(f'no {a}' '!')",
        "raise B 'no {a}!' [catch]",
    ),
    ("py", "def f(a):\n try: g()\n except (A, B): raise", "raise A [catch]; raise B [catch]"),
    ("py", "def f(a):\n b = []\n b.append(a)\n return b", "return collection"),
    ("py", "def f(a):\n b = []\n for b in a: pass\n return b", "return unknown"),
    ("py", "def f(a):\n def g(): return 1\n yield g", "yield unknown"),
    (
        "py",
        "def f(): raise HTTPException(status.HTTP_404_NOT_FOUND, detail='No')",
        "raise HTTPException 404 'No'",
    ),
    (
        "py",
        "def f(a):\n if a: abort(403)\n raise ValueError(404)",
        "respond 403 [a]; raise ValueError",
    ),
    ("tsx", "const f = (a) => a ? <A /> : () => 1", "return markup [a]; return function [not a]"),
    (
        "js",
        "function f(a) { switch (a) { case 1: case 2: return {}; default: throw new A(`${a}?`) } }",
        "return empty [a in (1, 2)]; raise A '${a}?' [not a in (1, 2)]",
    ),
    ("js", "function f(a) { switch (a) { case 1: g(); case 2: throw new A() } }", "raise A […]"),
    (
        "js",
        "function f(a) { a.forEach(b => { if (b) throw new A(); return 1 }) }",
        "raise A [loop] [b]",
    ),
    (
        "js",
        "function f(a) { a.then(b => { throw new A() }); a.map(async b => { throw new A() }) }",
        "",
    ),
    ("js", "function f(a) { try { a.map(b => { throw new A() }) } catch {} }", ""),
    (
        "js",
        "function f(q, res) { res.status(404).json({ error: 'No' }); bar.setStatus(200) }",
        "respond 404 'No'",
    ),
    (
        "java",
        'B f() { return a.orElseThrow(() -> new X("no " + b)); }',
        "return unknown; raise X 'no {b}' [a.isEmpty()]",
    ),
    ("java", "void f() { a.orElseThrow(X::new); a.map(Y::new); }", "raise X [a.isEmpty()]"),
    ("java", "void f() { a.stream().map(b -> { throw new X(); }).toList(); }", "raise X [loop]"),
    ("java", "void f() { c = a.stream().map(b -> { throw new X(); }); }", ""),
    (
        "java",
        "B f() { return switch (a) { case 1 -> this; default -> { yield null; } }; }",
        "return self [a == 1]; return none [not a == 1]",
    ),
    ("java", "B f() { return ResponseEntity.noContent().build(); }", "return unknown; respond 204"),
    ("java", "void f() { order.setStatus(Status.CREATED); }", ""),
    (
        "go",
        'func f() (*A, error) { if a { return nil, errors.New("no") }; return &A{}, nil }',
        "return error 'no' [a]; return object",
    ),
    (
        "go",
        'func f() (string, error) { if err != nil { return "", err }; return "", err }',
        "return error [err != nil]; return unknown",
    ),
    (
        "go",
        'func f() { switch { case a: panic("no"); case b: return } }',
        "raise panic 'no' [a]; return unknown [not a] [b]",
    ),
    ("go", 'func f() { c.JSON(http.StatusGone, gin.H{"error": "no"}) }', "respond 410 'no'"),
    ("go", 'func f() { http.Error(w, "no", 400) }', "respond 400 'no'"),
    (
        "cs",
        'B f(B a) => a ?? throw new ArgumentNullException("a");',
        "raise ArgumentNullException [a == null]; return unknown",
    ),
    (
        "cs",
        "int f(int a) { return a switch { 1 => 2, _ => throw new X() }; }",
        "return number [a == 1]; raise X [not a == 1]",
    ),
    (
        "php",
        "function f($a) { if ($a) return []; elseif ($b) throw new X('no'); else return true; }",
        "return empty [$a]; raise X 'no' [not $a] [$b]; return true [not $a] [not $b]",
    ),
    (
        "rb",
        "def f(a)\n raise X, 'no' unless a\n if b then 1 end\nend",
        "raise X 'no' [not a]; return number [b]; return none [not b]",
    ),
    (
        "rb",
        "def f(a)\n case a\n when 1, 2 then A.new\n else self\n end\nrescue X\n nil\nend",
        "return object [a in (1, 2)]; return self [not a in (1, 2)]; return none [catch]",
    ),
]


@pytest.mark.parametrize(("suffix", "source", "expected"), EXITS)
def test_exits(suffix, source, expected):
    assert "; ".join(map(summary, facts(suffix, source).exits)) == expected


@pytest.mark.parametrize(
    ("suffix", "source", "expected"),
    [
        ("py", "def f(a):\n if a: return 1", True),
        ("py", "def f(a) -> int: return None", True),
        ("py", "def f(a) -> Optional[int]: return a", True),
        ("py", "def f(a):\n with suppress(A): return 1", True),
        ("py", "def f(a) -> list[int | None]: return a", False),
        ("py", "def f(a):\n if a: return 1\n sys.exit()", False),
        ("py", "def f(a) -> Any: return a", None),
        ("py", "def f(a) -> T: ...", None),
        ("py", "def f(a):\n if a: return 1\n parser.error('no')", None),
        ("ts", "async function f(): Promise<A | null> { return g() }", True),
        ("ts", "function f(a): User { switch (a) { case 1: return g() } }", False),
        ("ts", "function f(a) { switch (a) { case 1: return 1 } }", None),
        ("js", "function f() { return new Promise(g) }", None),
        ("java", "@Nullable B f() { return g(); }", True),
        ("java", "Optional<B> f() { return g(); }", False),
        ("java", "B f(@Nullable B a) { return a; }", None),
        ("go", "func f() *A { return nil }", True),
        ("go", "func f() int { return g() }", False),
        ("go", "func f() (int, error) { return 1, nil }", None),
        ("cs", "int? f() => g();", True),
        ("php", "function f(): ?A { return g(); }", True),
        ("php", "function f(): A { return g(); }", False),
    ],
)
def test_nullable(suffix, source, expected):
    assert facts(suffix, source).nullable is expected


@pytest.mark.parametrize(
    ("suffix", "source", "expected"),
    [
        (
            "py",
            "class A:\n def f(self, a):\n  self.b += 1; a.append(1); del self.c[0]",
            "self.b self other; a param add; self.c self remove",
        ),
        (
            "py",
            "def f(a, **b):\n global c\n c = d = 1; a = []; a.append(1); b.pop(1); os.remove(a)",
            "c outer set",
        ),
        (
            "js",
            "function f(a) { let b; b = c = 1; a.d = 2; this.http.delete(a) }",
            "c outer set; a.d param set",
        ),
        (
            "java",
            "void f(B a) { int b; b = 1; c++; d.clear(); Collections.sort(a); a.setE(1); }",
            "c self other; d self clear; a param set",
        ),
        (
            "java",
            "static void f(Object a) { if (a instanceof B b) b.c = 1; d = 1; }",
            "d outer set",
        ),
        (
            "go",
            "func (s *S) f() (err error) { err = g(); s.a = append(s.a, 1); delete(s.b, 1) }",
            "s.a self add; s.b self remove",
        ),
        ("go", "func (s S) f() { s.a = 1; s.b[0] = 1 }", "s.b self set"),
        (
            "cs",
            "B P { get; } void f(out int a) { a = 1; P.Add(1); File.Delete(a); g(new B {C = 1}); }",
            "a param set; P self add",
        ),
        ("php", "class A { function f($a) { $this->b[] = 1; $c = 2; } }", "$this->b self add"),
        ("php", "function f($a, &$b) { $a[0][1] = 1; unset($a[0]); $b[] = 1; }", "$b param add"),
        ("php", "function f($a) { $a[0]->b = 1; $a->add(1); }", "$a[0]->b param set; $a param add"),
        ("py", "def f(*a, **b):\n a[0] = 1\n b.pop(1)", ""),
        ("rb", "def f(*a, **b)\n a << 1\n b[:c] = 1\nend", ""),
        ("rb", "def f(a)\n @b = 1\n c = 2\n a << c\nend", "@b self set; a param add"),
    ],
)
def test_changes(suffix, source, expected):
    changes = facts(suffix, source).changes
    assert "; ".join(f"{each.target} {each.owner} {each.how}" for each in changes) == expected


@pytest.mark.parametrize(
    ("suffix", "source", "expected"),
    [
        (
            "py",
            "def f(a):\n b = c.d().e(a, g=1)\n return b",
            [("c", "d", (), False), ("c.d()", "e", (("", "a"), ("g", "1")), True)],
        ),
        ("tsx", "const f = (a) => <A b={a}><p /></A>", [("", "A", (("b", "a"),), True)]),
        ("java", "B f() { return new B<>(1 /* one */); }", [("", "B", (("", "1"),), True)]),
        ("go", "func f() *B { b, _ := s.g(); return b }", [("s", "g", (), True)]),
        ("cs", "void f() { this.G(a: 1); }", [("this", "G", (("a", "1"),), False)]),
        ("php", "function f() { return A::g(1); }", [("A", "g", (("", "1"),), True)]),
    ],
)
def test_calls(suffix, source, expected):
    calls = facts(suffix, source).calls
    assert [(each.receiver, each.name, each.arguments, each.returned) for each in calls] == expected


@pytest.mark.parametrize(
    ("suffix", "source", "handed_on", "unused"),
    [
        ("py", "def f(a, b, c, **d): g(a, b, b.c, c=1, **d)", ("a", "d"), ("c",)),
        ("py", "def f(a): return locals()", (), ()),
        ("js", "function f({ a: b, c }, d, e = d) { return () => g(b, { c }) }", (), ("e",)),
        ("java", "void f(int a, int b) { this.b(a); }", ("a",), ("b",)),
        ("php", "function f($a, $b) { g($a); }", ("a",), ("b",)),
        ("rb", "def f(a)\n super\nend", (), ()),
    ],
)
def test_parameters(suffix, source, handed_on, unused):
    found = facts(suffix, source)
    assert (found.handed_on, found.unused) == (handed_on, unused)


@pytest.mark.parametrize(
    ("suffix", "source", "expected"),
    [
        ("py", "class A:\n def f(self): raise NotImplementedError", True),
        ("py", "def f(): pass", False),
        ("java", "abstract int f();", True),
        ("java", "@Override void f() {}", False),
    ],
)
def test_abstract(suffix, source, expected):
    assert facts(suffix, source).abstract is expected


@pytest.mark.parametrize(
    ("suffix", "source", "expected"),
    [
        (
            "py",
            "def f():  # a\n  '''Doc.'''\n  # b()\n  '''c()'''\n  return '#'",
            "def f():\n  return '#'",
        ),
        (
            "js",
            "function f() {\n  /* a()\n  */\n  return '//' // b\n}",
            "function f() {\n  return '//'\n}",
        ),
    ],
)
def test_code_has_no_comments(suffix, source, expected):
    assert facts(suffix, source).code == expected


def test_a_module_has_no_comments():
    parsed = parse("py", "def f():  # a\n  pass")
    assert facts_of(parsed, parsed.module).code == "def f():"


def test_a_class_has_its_constructors_facts():
    found = facts("py", "class A:\n def __init__(self, a):\n  if a: raise B\n  self.a = a", "A")
    assert [summary(each) for each in found.exits] == ["raise B [a]"]
    assert [each.target for each in found.changes] == ["self.a"]


def test_a_symbol_raises_what_its_callbacks_do():
    source = "void f() { a.orElseThrow(() -> new X()); run(() -> { throw new Y(); }); }"
    assert parse("java", source).symbols[1].raises == ("X",)


def test_broken_source_gives_facts():
    chance = random.Random(0)
    for suffix, source, _ in EXITS * 10:
        at = chance.randrange(len(source))
        parsed = parse(suffix, source[:at] + source[at + chance.randint(1, 6) :])
        for symbol in parsed.symbols:
            assert facts_of(parsed, symbol).code


@pytest.mark.parametrize(
    "body",
    [
        "if (a) return 1; else " * 1000 + "return 2",
        "return " + "g(" * 1000 + ")" * 1000,
        "return a" + " && g()" * 1000,
    ],
    ids=["branches", "calls", "operators"],
)
def test_deep_code_is_quick(body):
    start = time.process_time()
    assert facts("js", f"function f(a) {{ {body} }}").exits
    assert time.process_time() - start < 3
