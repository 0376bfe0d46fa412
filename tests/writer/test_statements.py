import pytest

from docshift.analysis.function_facts import facts_of
from docshift.syntax.languages import BY_NAME
from docshift.syntax.parse import Parsed
from docshift.writer.docs.statements import raised_when, remarks, returned, special_result

FUNCTIONS = {
    "python": "class Cart:\n def f(self, size, mode, items: list[int]):\n  %s",
    "javascript": "function f(user, items) { %s }",
    "java": "class Cart { Object f(String id, char sign) { %s } }",
    "php": "<?php function f(array $copy, array &$shared) { %s }",
    "go": "package a\nfunc F(c *gin.Context, name string) error { %s }",
}


def read(language, body):
    parsed = Parsed(FUNCTIONS[language] % body.replace("\n", "\n  "), BY_NAME[language])
    symbol = next(each for each in parsed.symbols if each.name.lower() == "f")
    return facts_of(parsed, symbol), symbol, parsed.language


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("if size < 0: raise E", "If `size` is negative."),
        (
            "if size < 0: raise E\nelif not items: raise E",
            "If `size` is negative or `items` is empty.",
        ),
        ("if mode == 1:\n if size < 0: raise E", "If `mode` is 1 and `size` is negative."),
        ("if size < 0: raise E\nif odd(size): raise E", ""),
        ("for item in items:\n if size < 0: raise E", ""),
        (
            "if mode == 1: return 1\nif mode == 2: return 2\nraise E",
            "If `mode` is neither 1 nor 2.",
        ),
        (
            "if mode == 1: return 1\nif size < 0: raise E",
            "If `mode` is not 1 and `size` is negative.",
        ),
        ("if not items: return\nif size < 0: raise E", "If `size` is negative."),
        ("if mode: return\nif size < 0: raise E", "If `mode` is not set and `size` is negative."),
        ("try: return self.all[mode]\nexcept KeyError: raise E", "If `mode` is not in `all`."),
        ("if odd(size): return 1\nraise E", ""),
        ("if size < 0: raise F\nraise E", "If `size` is not negative."),
        ("try: return parse(mode)\nexcept F: raise E", "If `parse` raises `F`."),
        ("log(size)\nraise E", "Always."),
    ],
)
def test_a_raises_entry_covers_every_site_or_is_left_to_the_model(body, expected):
    assert raised_when("E", read("python", body)[0]) == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("return size == 0", "True if `size` is zero."),
        (
            "if mode: return False\nreturn size == 0",
            "True if `mode` is not set and `size` is zero.",
        ),
        ("if odd(mode): return False\nreturn size == 0", ""),
        ("for item in items:\n if item: return False\nreturn True", ""),
        ("self.size = size\nreturn self", "This instance, for chaining."),
        ("return size or mode", ""),
        ("self.advance()\nreturn self.next is not None", ""),
        ("return self == mode", "True if `mode` equals the cart."),
        ("return Mode.FAST == mode", "True if `mode` is `Mode.FAST`."),
        ("try: return size > 0\nexcept E: return False", ""),
    ],
)
def test_a_returns_entry(body, expected):
    assert returned(*read("python", body)) == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("user = find(mode)\nif user: return user.name", "or None if the user is not found"),
        ("for n in items:\n if n > size: return n\nreturn -1", "or -1 if there is no match"),
        ("if not items: return []\nreturn g(items)", "or an empty list if `items` is empty"),
        ("return None", ""),
    ],
)
def test_a_special_result(body, expected):
    assert special_result(*read("python", body)) == expected


@pytest.mark.parametrize(
    ("language", "body", "expected"),
    [
        ("python", "if not items: return\nsend(items)", ["Does nothing if `items` is empty."]),
        ("python", "log(size)\nif not items: return\nsend(items)", []),
        ("python", "items.sort()", ["Changes `items` in place."]),
        ("python", "self.total += size\nself.log.append(size)", ["Updates `total` and `log`."]),
        ("python", "if odd(size): return\nself.total = size", []),
        ("php", "$copy['a'] = 1; $shared['a'] = 1;", ["Changes `$shared` in place."]),
        (
            "go",
            "if err := Find(name); err != nil { c.JSON(http.StatusNotFound, err); return }; "
            "c.JSON(http.StatusCreated, name)",
            ["Responds with 404 if `Find` fails.", "Responds with 201 on success."],
        ),
        ("python", "self.session.add(size)", []),
        ("javascript", "if (user.isAdmin) { send() }", ["Does nothing if `user` is not an admin."]),
        ("javascript", "return () => items.push(user)", []),
        ("javascript", "if (!user) throw redirect('/')", []),
        (
            "java",
            "switch (sign) { case '+': return 1; case '-': return 2; default: throw new Bad(); }",
            ["Throws `Bad` if `sign` is neither `'+'` nor `'-'`."],
        ),
        (
            "go",
            'if name == "" { return errors.New("x") }; if err := G(); err != nil { return err }; '
            "return nil",
            ["Returns an error if `name` is empty."],
        ),
    ],
)
def test_remarks(language, body, expected):
    assert remarks(*read(language, body), covered=()) == expected


def test_remarks_leave_out_what_a_section_will_say():
    function = read("python", "if size < 0: raise E\nif not items: return None\nreturn g(items)")
    assert remarks(*function, covered=["raises"]) == ["Returns None if `items` is empty."]
    assert remarks(*function, covered=["returns"]) == ["Raises `E` if `size` is negative."]
