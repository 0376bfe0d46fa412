import pytest

from support import find, parse


@pytest.mark.parametrize(
    ("source", "params"),
    [
        ("def f(a, /, b=1, *, c: int = 2): pass", ["a", "b", "c"]),
        ("def f(*rest: str, **named: int): pass", ["rest", "named"]),
        ("def f(\n  a,  # one, two\n  b={'x': 1},  # three: four\n): pass", ["a", "b"]),
        ("def f(self, a): pass", ["self", "a"]),
        ("class K:\n  def f(this, a): pass", ["a"]),
        ("class K:\n  @classmethod\n  def f(cls, a): pass", ["a"]),
        ("class K:\n  @staticmethod\n  def f(a): pass", ["a"]),
        ("class K:\n  def f(*args): pass", ["args"]),
        ("class K:\n  if X:\n    def f(self, a): pass", ["a"]),
        ("class f:\n  def __init__(self, a, b): pass", ["a", "b"]),
    ],
)
def test_params(source, params):
    assert find(parse(source), "f").param_names == params


@pytest.mark.parametrize(
    ("source", "returns", "yields"),
    [
        ("def f(): return 1", True, False),
        ("def f(): return None", False, False),
        ("def f():\n  return  # nothing", False, False),
        ("def f() -> None: return g()", False, False),
        ("def f() -> 'typing.NoReturn': exit()", False, False),
        ("def f() -> int: ...", True, False),
        ("def f(): return lambda: (yield)", True, False),
        ("def f() -> Iterator[int]:\n  return\n  yield from g()", False, True),
        ("async def f():\n  yield await g()", False, True),
        ("def f():\n  def g():\n    yield 1\n    return 2", False, False),
    ],
)
def test_returns_and_yields(source, returns, yields):
    symbol = find(parse(source), "f")
    assert (symbol.returns, symbol.yields) == (returns, yields)


@pytest.mark.parametrize(
    ("body", "raises"),
    [
        ("raise ValueError", ["ValueError"]),
        ("raise errors.Timeout('x') from None", ["errors.Timeout"]),
        ("raise A('x'); raise B; raise A", ["A", "B"]),
        ("x = 'raise Pending'  # raise Salaries", []),
        ("raise make_error()", []),
        ("problem = KeyError(1)\n  raise problem", ["KeyError"]),
        ("raise HTTPError.from_response(r)", ["HTTPError"]),
        ("try: g()\n  except KeyError: raise", ["KeyError"]),
        ("try: g()\n  except (A, b.C) as e: raise e", ["A", "b.C"]),
        ("try: g()\n  except KeyError as e: raise ValueError from e", ["ValueError"]),
        ("try: raise A\n  except A: pass", []),
        ("try: raise A\n  except B: pass", ["A"]),
        ("try: raise A\n  except Exception: pass", []),
        ("try: raise A\n  except:\n    raise", ["A"]),
        ("def g(): raise A", []),
    ],
)
def test_raises(body, raises):
    assert list(find(parse(f"def f():\n  {body}\n"), "f").raises) == raises


def test_kinds():
    parsed = parse("""
        @overload
        def top(a: int): ...
        def top(a):
            def inner(): pass
        class K(Base, metaclass=M):
            def __init__(self): pass
            def __len__(self): pass
            @functools.cached_property
            def size(self): pass
            @size.setter
            def size(self, value): pass
            def _hidden(self): pass
    """)
    assert [(s.qualified_name, s.kind, s.private) for s in parsed.symbols] == [
        ("top", "function", False),
        ("inner", "nested", False),
        ("K", "class", False),
        ("K.__init__", "constructor", False),
        ("K.__len__", "special", False),
        ("K.size", "property", False),
        ("K.size", "setter", False),
        ("K._hidden", "method", True),
    ]
    assert find(parsed, "top").line == 3
    assert find(parsed, "_hidden").bases == ("Base",)


@pytest.mark.parametrize(
    ("first", "documented"),
    [
        ("'''Doc.'''", True),
        ("# note\n  r'Doc.'", True),
        ("('One ' 'two.')", True),
        ('""" """', False),
        ("'%s' % x", False),
    ],
)
def test_what_counts_as_a_docstring(first, documented):
    assert find(parse(f"def f():\n  {first}\n  g()\n"), "f").documented is documented


def test_code_has_no_docs_and_a_class_only_its_outline():
    parsed = parse('''
        class K:
            """Secret."""
            def __init__(self):
                """Secret."""
                self.a = 1

            def run(self):
                """Secret."""
                work()
    ''')
    assert parsed.code(find(parsed, "run")) == "def run(self):\n    work()"
    outline = "class K:\n    def __init__(self):\n        self.a = 1\n    def run(self):"
    assert parsed.code(find(parsed, "K")) == outline


@pytest.mark.parametrize(
    ("line", "name"), [(0, None), (1, "K"), (2, "f"), (3, "f"), (4, "g"), (5, "g"), (6, "f")]
)
def test_symbol_at_any_of_its_lines(line, name):
    parsed = parse("x = 1\nclass K:\n @cache\n def f(s):\n  def g():\n   pass\n  return g\n")
    assert getattr(parsed.symbol_at(line), "name", None) == name
