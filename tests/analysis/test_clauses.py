import pytest

from docshift.analysis.clauses import caught_clause, clause, empty_clause
from docshift.analysis.english.phrases import joined
from docshift.syntax.languages import BY_NAME
from docshift.syntax.nodes import descendants
from docshift.syntax.parse import Parsed

# Each has room for the statements before the test, and for the test.
FUNCTIONS = {
    "python": "class Account:\n def f(self, size, items: list[int], x, key, user, rows, "
    "name: str | None):\n  %s\n  if %s: pass",
    "typescript": "class A { f(x, name: string, items: string[], user?: User) { %s; if (%s) {} } }",
    "java": "class Stack { boolean closed; void f(User user, String id) { %s; if (%s) {} } }",
    "go": "package a\nfunc (s *Store) F(id string, x any) {\n%s\nif %s {}\n}",
    "ruby": "class Cart\ndef f(x, items)\n%s\nif %s\nend\nend\nend",
    "php": "<?php class Cart { function f($x, array $items) { %s; if (%s) {} } }",
    "c_sharp": "class Cart { void F(object x, string name) { %s; if (%s) {} } }",
}
TESTS = {
    "python": [
        ("size < 0", "`size` is negative"),
        ("0 >= size", "`size` is zero or negative"),
        ("size > self.balance", "`size` is greater than `balance`"),
        ("not 0 <= size < 9", "`size` is negative or at least 9"),
        ("not items", "`items` is empty"),
        ("not rows", "`rows` is missing or empty"),
        ("not name", "`name` is missing or empty"),
        ("len(x) == 0", "`x` is empty"),
        ("len(x) > 3", "the length of `x` is greater than 3"),
        ("not isinstance(x, str)", "`x` is not a string"),
        ("not isinstance(x, (int, Path))", "`x` is neither an integer nor a `Path`"),
        ("key not in self.cache", "`key` is not in `cache`"),
        ("x is None or key is None", "`x` or `key` is None"),
        ("not (x is None or size < 0)", "`x` is not None and `size` is not negative"),
        ("not user.is_active", "`user` is not active"),
        ("self._closed", "the account is closed"),
        ("x.startswith('/')", "`x` starts with `'/'`"),
        ("item = session.get(Item, key); not item", "the item is not found"),
        ("item = get_by_key(key); item is None", "no item is found for `key`"),
        ("n = len(items); n == 0", "`items` is empty"),
        ("item = make(key); not item", ""),
        ("size -= 1; size < 0", ""),
        ("items.pop(); not items", ""),
        ("self.n += 1; self.n > 3", ""),
        ("for row in rows: pass; row is None", ""),
        ("size % 2", ""),
    ],
    "typescript": [
        ("typeof x !== 'string'", "`x` is not a string"),
        ("x == null", "`x` is null or undefined"),
        ("x === undefined", "`x` is undefined"),
        ("!name", "`name` is empty"),
        ("!items", "`items` is not set"),
        ("!items.length", "`items` is empty"),
        ("items.indexOf(x) === -1", "`x` is not in `items`"),
        ("!this.seen.has(x)", "`x` is not in `seen`"),
        ("!Array.isArray(x)", "`x` is not an array"),
        ("const { role } = user; role === 'admin'", "`user.role` is `'admin'`"),
    ],
    "java": [
        ("!user.isActive()", "`user` is not active"),
        ("id == null || id.isEmpty()", "`id` is null or empty"),
        ("!closed", "`closed` is false"),
        ("isEmpty()", "the stack is empty"),
        ("!(user instanceof Admin)", "`user` is not an `Admin`"),
        ("!user.getId().equals(id)", "`user.getId()` does not equal `id`"),
        ("int n = 0; n > 1", ""),
    ],
    "go": [
        ("a, err := Open(id); u, err := FindUser(id); err != nil", "`FindUser` fails"),
        ("_, ok := s.items[id]; !ok", "`id` is not in `items`"),
        ("_, ok := x.(string); !ok", "`x` is not a string"),
        ('id == ""', "`id` is empty"),
        ('!strings.HasPrefix(id, "a")', '`id` does not start with `"a"`'),
        ("err := A(); if x != nil { err = B() }; err != nil", ""),
    ],
    "ruby": [("x.nil? || items.empty?", "`x` is nil or `items` is empty")],
    "php": [("!is_string($x)", "`$x` is not a string"), ("!$items", "`$items` is empty")],
    "c_sharp": [
        ("x is not null", "`x` is not null"),
        ("string.IsNullOrEmpty(name)", "`name` is null or empty"),
    ],
}


def last(language, code, *types):
    parsed = Parsed(code, BY_NAME[language])
    nodes = [node for node in descendants(parsed.root) if node.type in types and node.is_named]
    return nodes[-1], parsed.language, parsed.symbols[-1]


@pytest.mark.parametrize(
    ("language", "code", "expected"), [(name, *row) for name in TESTS for row in TESTS[name]]
)
def test_a_test_is_put_in_english(language, code, expected):
    before, _, test = code.rpartition("; ")
    node, *where = last(language, FUNCTIONS[language] % (before, test), "if_statement", "if")
    assert clause(node.child_by_field_name("condition"), False, *where) == expected


@pytest.mark.parametrize(
    ("guarded", "caught", "expected"),
    [
        ("return parse(x)", "ValueError as error", "`parse` raises `ValueError`"),
        ("return parse(load(x))", "(OSError, KeyError)", "an `OSError` or `KeyError` occurs"),
        ("return parse(x[0])", "IndexError", "an `IndexError` occurs"),
        ("json.loads(x)", "Exception", "`json.loads` fails"),
        ("parse(x)", "self.errors", ""),
    ],
)
def test_a_handler_names_the_call_only_if_nothing_else_can_raise(guarded, caught, expected):
    code = f"def f(self, x):\n try: {guarded}\n except {caught}: pass"
    assert caught_clause(*last("python", code, "except_clause")) == expected


@pytest.mark.parametrize(
    ("optional", "expected"),
    [
        ("articleRepository.findById(id)", "no article is found for `id`"),
        ("repo.findById(id).map(A::b)", "`findById` finds nothing"),
        ("repo.findById(id).filter(A::b)", ""),
    ],
)
def test_an_empty_optional(optional, expected):
    code = f"class A {{ B f(String id) {{ return {optional}.orElseThrow(); }} }}"
    node, *where = last("java", code, "return_statement")
    assert empty_clause(node.named_children[0].child_by_field_name("object"), *where) == expected


@pytest.mark.parametrize(
    ("clauses", "word", "expected"),
    [
        (["`a` is set", ""], "or", ""),
        (["`a` is 1 and `b` is 2", "`c` is 3"], "or", "`a` is 1 and `b` is 2, or `c` is 3"),
        (["`a` is 1", "`b` is 2 or `c` is 3"], "and", "`a` is 1, and either `b` is 2 or `c` is 3"),
        (["`a` is not a string", "`a` is empty"], "or", "`a` is not a string or is empty"),
    ],
)
def test_joined_clauses_read_in_one_way(clauses, word, expected):
    assert joined(clauses, word) == expected
