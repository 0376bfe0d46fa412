"""Each case is a repository. The first file has the function `run`, in any letter case."""

import random

import pytest

from docshift.analysis.function_facts import facts_of
from docshift.syntax.languages import language_of
from docshift.syntax.parse import Parsed
from docshift.syntax.source import read_source
from docshift.workspace.document import Document
from support import make_repo, make_tree, open_workspace

CACHE = 'class Cache:\n    def get(self, key):\n        """Look up a value."""\n        return 1\n'
USES_CACHE = "from b import Cache\ndef run(c: Cache):\n    c.get(1)\n"
STORE = "package s; public interface Store { void save(int a); }"
SERVICE = "import s.Store; class A { private Store store; void run() { store.save(1); } }"
DISK = "package d; import s.*; class Disk implements Store { public void save(int a) {} }"

CALLEES = {
    "typed parameter": ({"a.py": USES_CACHE, "b.py": CACHE}, ["Cache.get"]),
    "same name only": ({"a.py": CACHE + "def run(c: dict, d):\n    c.get(1)\n    d.get(1)\n"}, []),
    "not imported": ({"a.py": "def run():\n    Cache()\n", "b.py": CACHE}, []),
    "shadowed": ({"a.py": CACHE + "def run(Cache):\n    Cache()\n"}, []),
    "reassigned": (
        {"a.py": CACHE + "def run():\n    c = Cache()\n    c = {}\n    c.get(1)\n"},
        ["Cache"],
    ),
    "reassigned after many times": (
        {
            "a.py": CACHE
            + "class A:\n def run(self):\n  self.c.get(1)\n def fill(self):\n"
            + "  self.c = Cache()\n" * 200
            + "  self.c = {}\n"
        },
        [],
    ),
    "list of them": ({"a.py": CACHE + "def run(c: list[Cache]):\n    c.get(1)\n"}, []),
    "unknown base first": (
        {"a.py": CACHE + "class A(dict, Cache):\n    def run(self):\n        self.get(1)\n"},
        [],
    ),
    "cycles": (
        {
            "a.py": "from b import B, x\nclass A(B):\n    def run(self):\n        x.f(self.g())\n",
            "b.py": "from a import A, x\nclass B(A):\n    pass\n",
        },
        [],
    ),
    "package and field": (
        {
            "src/p/a.py": "from p import q\nclass A:\n    def __init__(self):\n"
            "        self.c = q.Cache()\n    def run(self):\n        self.c.get(1)\n",
            "src/p/__init__.py": "",
            "src/p/q/__init__.py": "from .b import *\n",
            "src/p/q/b.py": CACHE,
        },
        ["Cache.get"],
    ),
    "re-export": (
        {
            "src/x/a.ts": "import { go as g } from '@/lib'; function run() { g(); }",
            "src/lib/index.ts": "export * from './b.js';",
            "src/lib/b.ts": "export const go = () => 1;",
        },
        ["go"],
    ),
    "require": (
        {
            "a.js": "const b = require('./b'), C = require('./c');\n"
            "function run() { b.f(); new C(); }",
            "b.js": "module.exports = { f() {} };",
            "c.js": "class Cache {}\nmodule.exports = Cache;",
        },
        ["f", "Cache"],
    ),
    "dependency": (
        {
            "a.js": "import { f } from 'b'; function run() { f(); }",
            "b.js": "export function f() {}",
        },
        [],
    ),
    "parameter property": (
        {
            "a.ts": "class B { f() {} }\nclass A { constructor(private b: B) {}\n"
            " run() { this.b.f(); } }"
        },
        ["B.f"],
    ),
    "only implementation": (
        {"A.java": SERVICE, "s/Store.java": STORE, "d/Disk.java": DISK},
        ["Disk.save"],
    ),
    "two implementations": (
        {
            "A.java": SERVICE,
            "s/Store.java": STORE,
            "d/Disk.java": DISK,
            "d/Tape.java": DISK.replace("Disk", "Tape"),
        },
        ["Store.save"],
    ),
    "other package": ({"A.java": SERVICE.replace("s.Store", "t.Store"), "s/Store.java": STORE}, []),
    "overloads": (
        {"A.java": "class A { void f(int a) {} void f(long a) {} void run() { f(g()); } }"},
        [],
    ),
    "optional": ({"A.java": "class A { void get() {} void run(Optional<A> a) { a.get(); } }"}, []),
    "anonymous class": (
        {"A.java": "class A { B b = new B() { void f() {} }; void run() { f(); } }"},
        [],
    ),
    "type assertion": (
        {"a.go": "package a\ntype U int\nfunc (u U) f() {}\nfunc run() { u := g().(U); u.f() }"},
        ["U.f"],
    ),
    "go": (
        {
            "a.go": 'package a\nimport ("m/b"; "errors")\n'
            "func (t *T) run() { c := b.New(); c.Get(); t.own(); errors.Is() }\n",
            "t.go": "package a\ntype T struct{ U }\ntype U struct{}\nfunc (u U) own() {}\n",
            "b/b.go": "package b\ntype C struct{}\nfunc New() (*C, error) { return nil, nil }\n",
            "b/c.go": "package b\nfunc (c *C) Get() {}\n",
            "errors/e.go": "package errors\nfunc Is() {}\n",
            "go.mod": "module m\n",
        },
        ["New", "C.Get", "U.own"],
    ),
    "php": (
        {
            "a.php": "<?php namespace A; use B\\Store; class A extends Base { function __construct("
            "private Store $s) {}\n"
            "function run() { $this->s->save(); parent::f(); Store::make(); } }",
            "base.php": "<?php namespace A; class Base { function f() {} }",
            "b.php": "<?php namespace B; class Store { function save() {}"
            " static function make() {} }",
        },
        ["Store.save", "Base.f", "Store.make"],
    ),
    "c#": (
        {
            "a.cs": "using B; namespace A; partial class A { Store _s;"
            " void Run() { _s.Save(1); F(); } }",
            "a2.cs": "namespace A; partial class A { void F() {} }",
            "b.cs": "namespace B { class Store { public void Save(int a, int b = 0) {} } }",
        },
        ["Store.Save", "A.F"],
    ),
    "ruby": (
        {
            "a.rb": "module M\n  class A\n    include H\n    def run\n      s = Store.new(1)\n"
            "      s.save(1)\n      help(1)\n      Store.save(1)\n    end\n  end\nend\n",
            "b.rb": "module M\n  class Store\n    def save(a); end\n  end\n"
            "  module H\n    def help(a); end\n  end\nend\n",
        },
        ["M.Store", "Store.save", "H.help"],
    ),
}


def evidence_of(root, path, workspace=None, text=None, local=True):
    parsed = read_source(root / path).parsed
    parsed = Parsed(text, parsed.language) if text else parsed
    symbol = next(each for each in parsed.symbols if each.name.lower() == "run")
    document = Document(workspace or open_workspace(root), root / path, parsed)
    return document.evidence(symbol, facts_of(parsed, symbol), local)


def evidence_in(root, files):
    make_tree(root, files)
    return evidence_of(root, next(iter(files)))


@pytest.mark.parametrize("files, expected", CALLEES.values(), ids=CALLEES)
def test_calls_resolve_by_scope(tmp_path, files, expected):
    found = evidence_in(tmp_path, files).callees
    assert [definition.qualified_name for _, definition in found] == expected


def test_broken_source_gives_a_partial_result(tmp_path):
    workspace, chance = open_workspace(tmp_path), random.Random(0)
    for files, _ in CALLEES.values():
        path, code = next(iter(files.items()))
        for cut in chance.sample(range(len(code)), 6):
            parsed = Parsed(code[:cut] + code[cut + 3 :], language_of(tmp_path / path))
            document = Document(workspace, workspace.root / path, parsed)
            for symbol in parsed.documentable:
                facts = facts_of(parsed, symbol)
                assert all(c in facts.calls for c, _ in document.evidence(symbol, facts).callees)


def test_the_returned_call_comes_first_and_there_are_at_most_four(tmp_path):
    code = "".join(f"def {name}(x=0): pass\n" for name in "abcdef")
    code += "def run(x):\n    a()\n    b()\n    c()\n    d()\n    e(x)\n    return f()\n"
    assert [call.name for call, _ in evidence_in(tmp_path, {"a.py": code}).callees] == list("feab")


def test_the_parent_is_the_nearest_with_a_doc(tmp_path):
    code = """
        class C extends B { int run(int n) { return 1; } }
        class B extends A { int run(int n) { return 2; } }
        class A {
          /** Other. */
          int run(String n) { return 3; }
          /** Counts. */
          int run(int n) { return 3; }
        }"""
    found = evidence_in(tmp_path, {"C.java": code})
    assert (found.parent.qualified_name, found.parent.doc.summary) == ("A.run", "Counts.")
    assert found.owner.qualified_name == "C"


def test_a_symbols_own_doc_never_comes_back(tmp_path):
    code = """
        class A {
          /** Secret. */
          int run(B b) { return b.run(b) + run(b); }
        }
        class B extends A {
          /** {@inheritDoc} */
          int run(B b) { return 1; }
        }"""
    found = evidence_in(tmp_path, {"A.java": code})
    assert [(each.qualified_name, each.doc) for _, each in found.callees] == [("B.run", None)]


def test_unsaved_overlaid_and_changed_text_is_what_counts(tmp_path):
    make_tree(tmp_path, {"a.py": USES_CACHE, "b.py": CACHE})
    workspace = open_workspace(tmp_path)

    def summary(text=None):
        return evidence_of(tmp_path, "a.py", workspace, text).callees[0][1].doc.summary

    assert summary() == "Look up a value."
    assert (
        summary(CACHE.replace("value", "row") + USES_CACHE.partition("\n")[2]) == "Look up a row."
    )
    make_tree(tmp_path, {"b.py": CACHE.replace("value", "key")})
    assert summary() == "Look up a key."
    workspace.overlay("b.py", CACHE.replace("value", "page").encode())
    assert summary() == "Look up a page."


def test_docshifts_own_doc_is_no_evidence(tmp_path):
    make_tree(tmp_path, {"a.py": USES_CACHE, "b.py": CACHE.replace("value", "draft")})
    workspace = open_workspace(tmp_path)
    workspace.ledger.record([("Cache.get", '"""Look up a draft."""')])
    [(_, found)] = evidence_of(tmp_path, "a.py", workspace).callees
    assert (found.qualified_name, found.doc) == ("Cache.get", None)


def test_an_endpoint_sees_no_file_that_git_has_come_to_ignore(tmp_path):
    make_repo(tmp_path, {"a.py": USES_CACHE, "b.py": CACHE})
    workspace = open_workspace(tmp_path)
    make_tree(tmp_path, {".gitignore": "b.py\n"})
    assert evidence_of(tmp_path, "a.py", workspace).callees
    assert not evidence_of(tmp_path, "a.py", workspace, local=False).callees


def test_nothing_outside_the_workspace_is_read(tmp_path):
    code = "import { f } from '../b'; import { g } from './c'; function run() { f(); g(); }"
    exports = "export function f() {}\nexport function g() {}"
    make_tree(tmp_path, {"in/a.js": code, "in/c.js": exports, "b.js": exports})
    root = tmp_path / "in"
    workspace = open_workspace(root)
    assert [call.name for call, _ in evidence_of(root, "a.js", workspace).callees] == ["g"]
    (root / "c.js").unlink()
    (root / "c.js").symlink_to(tmp_path / "b.js")
    assert not evidence_of(root, "a.js", workspace).callees
