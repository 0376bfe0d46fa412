"""A fix is made by default only on evidence, and keeps every word that it does not name."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from docshift.analysis.spelling import is_typo
from docshift.comments.formats.parse import parse_comment
from docshift.errors import SourceError
from docshift.lint.fixes.plan import Safety, chosen
from docshift.writer.edits import apply, over_doc
from fixing import codes, fixed, opened, possible_fixes, sides, with_fixes
from support import git, make_repo, make_tree, parse


def changed(root, name, before, now):
    """Give a repository in which a file changed, and other commits followed."""
    make_repo(root, {name: before.encode()})
    for text in (now, now + "\n"):
        (root / name).write_bytes(text.encode())
        git(root, "commit", "-am", "Change", "--allow-empty")
    (root / name).write_bytes(now.encode())
    return root.resolve()


def python(signature, body, entries="size: How long it is.", above=""):
    doc = f'"""Cut it.\n\n    Args:\n        {entries}\n    """'
    return f"{above}def cut({signature}):\n    {doc}\n    {body}\n"


# Each is a file now and after the fix. The file before had the old name throughout.
RENAMES = {
    ("a.py", "size", "length"): '''
         def cut(length: int = 3, **options):
        -    """Cut to `size`, or ``size + 1``, whatever the size.
        +    """Cut to `length`, or ``length + 1``, whatever the size.

             See ``other(size=1)``, ``saw.size``, :func:`size` and ``"size"``.

             >>> size = `size`

             Args:
        -        size: How long it is.
        +        length: How long it is.
             """
             saw(length, **options)
        ''',
    ("a.py", "parts", "pieces"): '''
         def join(*pieces):
             """Join.

        -    :param parts: What to join.
        -    :type parts: str
        +    :param pieces: What to join.
        +    :type pieces: str
             """
             glue(pieces)
        ''',
    ("a.py", "max_tries", "attempts"): '''
         def retry(attempts):
        -    """Retry up to max_tries times.
        +    """Retry up to attempts times.

             Parameters
             ----------
        -    max_tries : int
        +    attempts : int
                 How often.
             """
             def decorate(function):
                 return Retrying(function, attempts)
             return decorate
        ''',
    ("a.ts", "values", "items"): """
         /**
        - * Sums `values`.
        - * @param values - The numbers.
        + * Sums `items`.
        + * @param items - The numbers.
          * @example sum(...`values`)
          */
         function sum(...items: number[]) { total(items); }
        """,
    ("a.js", "opts", "config"): """
         /**
          * Runs.
        - * @param {{opts: number}} [opts={}] How.
        - * @param {number} opts.depth How deep.
        + * @param {{opts: number}} [config={}] How.
        + * @param {number} config.depth How deep.
          */
         function run(config = {}) { go(config.depth); }
        """,
    ("b.js", "$el", "$node"): """
         /**
          * Hides.
        - * @param {Object} $el What to hide.
        + * @param {Object} $node What to hide.
          */
         function hide($node) { $node.hide(); }
        """,
    ("A.java", "names", "labels"): """
         class A {
           /**
        -   * Adds {@code names}, but see {@link #names}.
        -   * @param names what to add
        +   * Adds {@code labels}, but see {@link #names}.
        +   * @param labels what to add
            */
           void add(String... labels) { go(labels); }
           /** Adds none. */
           void add() { go(); }
         }
        """,
    ("A.cs", "count", "total"): """
         class A {
        -  /// <summary>Takes <paramref name="count"/>.</summary> <param name="count">All.</param>
        +  /// <summary>Takes <paramref name="total"/>.</summary> <param name="total">All.</param>
           public void F(int total) { Go(nameof(total)); }
         }
        """,
    ("a.php", "done", "then"): """
         <?php
         /**
        - * Calls $done when done.
        + * Calls $then when done.
          *
        - * @param callable(int): void $done What to call.
        - * @phpstan-param callable(positive-int): void $done
        + * @param callable(int): void $then What to call.
        + * @phpstan-param callable(positive-int): void $then
          */
         function f($then) { $then(1); }
        """,
    ("a.rb", "opts", "settings"): """
        -# Reads +opts+.
        -# @param [Hash] opts how
        -# @option opts [Integer] :depth how deep
        +# Reads +settings+.
        +# @param [Hash] settings how
        +# @option settings [Integer] :depth how deep
         def f(settings)
           go(settings)
         end
        """,
}


@pytest.mark.parametrize("case", RENAMES, ids=" ".join)
def test_a_pure_rename_moves_the_entry_and_its_mentions(tmp_path, case):
    (name, old, new), (now, after) = case, sides(RENAMES[case])
    assert fixed(changed(tmp_path, name, now.replace(new, old), now), name) == after
    assert codes(tmp_path.resolve(), name) == []


def test_a_rename_is_followed_through_a_moved_file_and_in_the_editors_buffer(tmp_path):
    before, now = (python(name, f"saw({name})\ncut({name}=3)") for name in ("size", "length"))
    after = now.replace("size:", "length:")
    root = changed(tmp_path / "moved", "a.py", before, now)
    git(root, "mv", "a.py", "b.py")
    git(root, "commit", "-m", "Move")
    assert fixed(root, "b.py") == after
    root = make_tree(tmp_path / "unsaved", {"a.py": now})
    assert fixed(root, "a.py") == now
    assert fixed(root, "a.py", typed=["def cut(len", python("le", "saw(size)"), before]) == after


def test_a_mention_stays_where_the_old_name_is_still_a_field(tmp_path):
    before = python("self, size", "self.size = size", "size: Kept as `size`.")
    now = before.replace("size):", "length):").replace("= size", "= length")
    assert "length: Kept as `size`." in fixed(changed(tmp_path, "a.py", before, now), "a.py")


@pytest.mark.parametrize(
    ("before", "now"),
    [
        (("size", "saw(size)"), ("length", "saw(length / 10)")),
        (("size: int", "saw(size)"), ("length: str", "saw(length)")),
        (("size=1", "saw(size)"), ("length=2", "saw(length)")),
        (("size", "saw(size=size)"), ("depth", "saw(depth=depth)")),
        (("size", "saw.size = size"), ("depth", "saw.depth = depth")),
        (("size", "saw(size, length)"), ("length", "saw(length, length)")),
        (("size", "raise NotImplementedError"), ("depth", "raise NotImplementedError")),
        (("size, old", "saw(size, old)"), ("new", "saw(new)")),
        (("size", "saw(size)"), ("sizes", "saw(*sizes)")),
        (("size", "saw(size)"), ("length, **options", "saw(length, **options)")),
        (("size", "saw(size)"), ("", "saw(settings.size)")),
        (("size, opts", "saw(opts | {'size': size})"), ("opts", "saw(opts)")),
        (("size", "saw(size)\ncut(3)"), ("log", "saw(log)\ncut(Log())")),
        (("", "saw()"), ("", "saw(1)")),
    ],
)
def test_without_evidence_the_doc_stays_and_so_does_the_finding(tmp_path, before, now):
    root = changed(tmp_path, "a.py", python(*before), python(*now))
    assert fixed(root, "a.py") == python(*now)
    assert codes(root, "a.py")


def test_an_entry_that_was_reworded_after_its_parameter_went_stays(tmp_path):
    now = python("", "saw()", "size: No longer taken; set the saw first.")
    assert fixed(changed(tmp_path, "a.py", python("size", "saw(size)"), now), "a.py") == now


def test_a_block_that_is_no_longer_named_keeps_its_entry(tmp_path):
    doc = "# Pages.\n# @param visitor gets each page\n"
    now = f"{doc}def pages\n  yield 1\nend\n"
    root = changed(tmp_path, "a.rb", f"{doc}def pages(&visitor)\n  visitor.call(1)\nend\n", now)
    assert fixed(root, "a.rb") == now


def test_an_overload_is_no_earlier_version_of_another(tmp_path):
    doc = "/**\n * Saves.\n * @param path where\n * @param sync whether to wait\n */\n"
    old = f"{doc}void save(String path, boolean sync) {{ go(path, sync); }}\n"
    now = f"class A {{\n{old}{doc}void save(String path) {{ go(path); }}\n}}\n"
    assert fixed(changed(tmp_path, "A.java", f"class A {{\n{old}}}\n", now), "A.java") == now


def test_a_decorated_function_loses_an_entry_only_if_its_decorator_is_the_same(tmp_path):
    entries = "log: Which.\n        size: How long it is."
    now = python("log", "saw(log)", entries, "@timed\n")
    same = changed(tmp_path / "a", "a.py", python("log, size", "saw()", entries, "@timed\n"), now)
    assert fixed(same, "a.py") == python("log", "saw(log)", "log: Which.", "@timed\n")
    added = changed(tmp_path / "b", "a.py", python("log, size", "saw()", entries), now)
    assert codes(added, "a.py") == []


def test_a_result_goes_only_if_the_function_had_it_and_what_follows_it_stays(tmp_path):
    now, after = sides('''
         def count(x):
             """Count.

        -    Returns
        -    -------
        -    int
        -        The count.
        -
             Callers must hold the lock.

             >>> count(3)
             """
             print(x)
        ''')
    assert fixed(make_tree(tmp_path / "a", {"a.py": now}), "a.py") == now
    root = changed(tmp_path / "b", "a.py", now.replace("print(x)", "return x"), now)
    assert fixed(root, "a.py") == after


@pytest.mark.parametrize(
    ("written", "name", "safe"),
    [
        ("maxSize", "max_size", True),
        ("URL", "url", True),
        ("lenght", "length", True),
        ("home_adress", "home_address", True),
        ("seperator", "separator", True),
        ("min_size", "max_size", False),
        ("weight", "height", False),
        ("content", "context", False),
        ("sync", "asynch", False),
        ("patch", "path", False),
        ("folders", "folder", False),
        ("point1", "point2", False),
    ],
)
def test_only_an_evident_typo_is_renamed_without_history(tmp_path, written, name, safe):
    now = python(name, f"saw({name})", f"{written}: Mine.")
    result = fixed(make_tree(tmp_path, {"a.py": now}), "a.py")
    assert result == (python(name, f"saw({name})", f"{name}: Mine.") if safe else now)
    assert is_typo(written, name) == is_typo(name, written)


def test_a_hyphen_for_an_underscore_is_a_respelling(tmp_path):
    now = 'def f(max_age):\n    """Go.\n\n    :param max-age: Mine.\n    """\n    go()\n'
    assert fixed(make_tree(tmp_path, {"a.py": now}), "a.py") == now.replace("-", "_")


def test_even_a_guess_does_not_pick_one_of_several_entries_for_a_new_parameter(tmp_path):
    now = python("region", "saw(region)", "weight: Kilograms.\n        zone: From 1 to 9.")
    result = fixed(make_tree(tmp_path, {"a.py": now}), "a.py", unsafe=True)
    assert result == python("region", "saw(region)", "region: Some value.")


def test_each_alternative_is_offered_and_a_nameless_tag_keeps_its_first_word(tmp_path):
    now = "/**\n * Opens.\n * @param {string} name of the file\n */\nfunction f(path) { go(); }\n"
    document = opened(make_tree(tmp_path, {"a.js": now}), "a.js")
    symbol, fixes = possible_fixes(document)
    assert {fix.title: fix.safety for fix in fixes} == {
        "Insert the name `path` before `name`": Safety.LIKELY,
        "Rename `name` to `path` in the doc": Safety.POSSIBLE,
        "Remove the entry for `name`": Safety.POSSIBLE,
        "Add an entry for `path`": Safety.POSSIBLE,
    }
    assert with_fixes(document, symbol, chosen(fixes, True)) == now.replace("name", "path name")


@pytest.mark.parametrize(
    "entries",
    [
        " * @param b Second.\n *\n * More about b.\n * @param a First.",
        " * @param b Second.\n * @param a First.\n *\n * About a, or about all.",
        " * @param b Second.\n * @param a The same as above.",
        " * @param b The a side.\n * @param a The b side.",
    ],
)
def test_entries_are_not_reordered_across_prose_or_away_from_what_they_point_at(tmp_path, entries):
    now = f"/**\n * Adds.\n{entries}\n */\nfunction f(a, b) {{ go(); }}\n"
    assert fixed(make_tree(tmp_path, {"a.ts": now}), "a.ts") == now
    assert codes(tmp_path.resolve(), "a.ts") == ["param-order"]


@pytest.mark.parametrize(
    ("name", "template"),
    [
        (
            "a.js",
            "/**\n * Go.\n * @param b Gone.\n *\n * On b.\n * @param a One.\n */\nf = (%s) => 1",
        ),
        ("a.rb", "# Go.\n# @param a one\n# @param b gone, and\n# more on b\ndef f(%s)\n  1\nend"),
    ],
)
def test_an_entry_stays_while_prose_after_it_may_be_its_own(tmp_path, name, template):
    now = template % "a"
    assert fixed(changed(tmp_path, name, template % "a, b", now), name) == now
    assert codes(tmp_path.resolve(), name) == ["param-extra b"]


def test_nothing_is_added_on_a_guess_at_which_entry_a_pattern_has(tmp_path):
    now = "/**\n * Loads.\n * @param object What.\n */\nfunction f(data, { signal }) { go(); }\n"
    assert fixed(make_tree(tmp_path, {"a.ts": now}), "a.ts") == now
    assert codes(tmp_path.resolve(), "a.ts")


@pytest.mark.parametrize(
    ("name", "now"),
    [
        ("a.php", "<?php\n/**\n * Go.\n * @param int the key\n */\nfunction f($a, $b) { go(); }"),
        ("a.rb", "# Go.\n# @param a one\n# @param fields which\ndef f(a, *keys)\n  go\nend"),
        ("a.py", python("place, **options", "send(place)", "address: Where.")),
    ],
)
def test_no_entry_is_added_beside_one_that_may_be_the_same(tmp_path, name, now):
    assert fixed(make_tree(tmp_path, {name: now}), name) == now
    assert codes(tmp_path.resolve(), name)


def test_analyser_tags_that_stand_apart_stay_when_entries_move(tmp_path):
    now, after = sides("""
         <?php
         /**
        - * @param int $b Two.
          * @param int $a One.
        + * @param int $b Two.
          *
          * @phpstan-param positive-int $b
          */
         function f($a, $b) { go(); }
        """)
    assert fixed(make_tree(tmp_path, {"a.php": now}), "a.php") == after


def test_a_new_entry_does_not_take_over_the_paragraph_of_the_one_before(tmp_path):
    now, after = sides("""
         /**
          * Adds.
          * @param a First.
          *
          * More about a.
        + * @param b Some value.
          */
         function f(a, b) { go(); }
        """)
    assert fixed(make_tree(tmp_path, {"a.ts": now}), "a.ts") == after


@pytest.mark.parametrize(
    ("returns", "body", "safe"),
    [
        ("def f() -> str:", "return go()", True),
        ("def f():", "return 'a', 'b'", False),
    ],
)
def test_a_type_is_replaced_by_a_declared_one_and_not_by_a_guess(tmp_path, returns, body, safe):
    now = f'{returns}\n    """Go.\n\n    Returns:\n        int: It.\n    """\n    {body}\n'
    result = fixed(make_tree(tmp_path, {"a.py": now}), "a.py")
    assert result == (now.replace("int:", "str:") if safe else now)


def test_an_edit_that_loses_a_word_is_refused_unless_it_names_it():
    parsed = parse('def f():\n    """Go on, go on slowly."""\n')
    with pytest.raises(SourceError, match="lose words of the doc: on go"):
        apply(parsed, [over_doc(parsed.symbols[0], '"""Go on slowly."""', [])])
    edit = over_doc(parsed.symbols[0], '"""Go on slowly."""', ["go on"])
    assert "Go on slowly" in apply(parsed, [edit]).text


def block(lines):
    return "\n".join(["/**", *(f" * {line}".rstrip() for line in lines), " */"])


def docstring(lines):
    return "\n".join(line and f"    {line}" for line in ['"""', *lines, '"""'])


PYTHON = "def f({params}):\n{doc}\n    go({uses})\n"
REST = [["", "Keep this."], ["", ">>> keep(1)"], ["", ".. note:: Keep this."]]
TAGGED = [["", "Keep this."], ["@see keep"], ["TODO: keep this"], ["```", "@param keep x", "```"]]
# The file, its template, a parameter, the frame, the heading, an entry, and what may follow it.
FORMATS = {
    "google": ("a.py", PYTHON, "{}", docstring, ["Args:"], "    {}: {}\n        {}", REST),
    "numpy": ("a.py", PYTHON, "{}", docstring, ["Parameters", "-" * 10], "{}\n    {} {}", REST),
    "sphinx": ("a.py", PYTHON, "{}", docstring, [], ":param {0}: {1} {2}\n:type {0}: int", REST),
    "jsdoc": (
        *("a.js", "{doc}\nfunction f({params}) {{ go({uses}); }}\n", "{}", block, []),
        *("@param {{number}} {} {}\n{}", TAGGED),
    ),
    "tsdoc": (
        *("a.ts", "{doc}\nfunction f({params}) {{ go({uses}); }}\n", "{}: number", block, []),
        *("@param {} - {}\n  {}", TAGGED),
    ),
    "javadoc": (
        *("A.java", "class A {{\n{doc}\nvoid f({params}) {{ go({uses}); }}\n}}\n", "int {}", block),
        *([], "@param {} {}\n    {}", [*TAGGED[:3], ["<p>Keep this."]]),
    ),
    "phpdoc": (
        *("a.php", "<?php\n{doc}\nfunction f({params}) {{ go({uses}); }}\n", "${}", block, []),
        *("@param int ${} {}\n  {}", [*TAGGED, ["@ORM\\Keep(name='keep')"]]),
    ),
    "yard": (
        *("a.rb", "{doc}\ndef f({params})\n  go({uses})\nend\n", "{}"),
        lambda lines: "\n".join(f"# {line}".rstrip() for line in lines),
        *([], "@param {} [Integer] {}\n  {}", [*TAGGED[:3], ["Keep this."]]),
    ),
    "xmldoc": (
        *("A.cs", "class A {{\n{doc}\nvoid F({params}) {{ Go({uses}); }}\n}}\n", "int {}"),
        lambda lines: "\n".join(f"/// {line}" for line in lines).replace("\n/// +", " "),
        *(
            [],
            '<param name="{}">{}\n{}</param>',
            [["+<remarks>Keep.</remarks>"], ["<!-- keep -->"]],
        ),
    ),
}
OLD = ["alpha", "bus", "cork", "dim"]


@settings(max_examples=200)
@given(st.sampled_from(list(FORMATS)), st.data())
def test_no_fix_loses_a_word_and_no_safe_one_moves_text_to_another_parameter(
    tmp_path_factory, style, data
):
    name, template, param, frame, heading, entry, asides = FORMATS[style]
    old = data.draw(st.lists(st.sampled_from(OLD), min_size=1, unique=True))
    fates = {n: data.draw(st.sampled_from(["stays", "goes", "renamed", "replaced"])) for n in old}
    lines = ["<summary>Keep.</summary>"] if style == "xmldoc" else ["Keep the summary.", ""]
    lines += heading
    for each in old:
        lines += entry.format(each, f"About{each} and", f"more{each}.").split("\n")
        if each == old[-1] or not name.endswith(".py"):
            lines += data.draw(st.sampled_from([[], *asides]))

    def source(uses):
        params = ", ".join(param.format(each) for each in uses)
        variables = (param.format(n).strip().partition(":")[0].split()[-1] for n in uses)
        calls = ", ".join(each + use for each, use in zip(variables, uses.values(), strict=True))
        return template.format(params=params, doc=frame(lines), uses=calls)

    new_name = {n: n if fate == "stays" else f"new{OLD.index(n)}" for n, fate in fates.items()}
    kept = [n for n in old if fates[n] != "goes"]
    now = source({new_name[n]: " + 1" * (fates[n] == "replaced") for n in kept})
    root = make_tree(tmp_path_factory.mktemp("any"), {name: now.encode()})
    document = opened(root, name, [source(dict.fromkeys(old, ""))])
    symbol, fixes = possible_fixes(document)

    for batch in (chosen(fixes), chosen(fixes, unsafe=True), *([fix] for fix in fixes)):
        result = with_fixes(document, symbol, batch)
        assert len(re.findall("(?i)keep", result)) == len(re.findall("(?i)keep", now))
        removed = {fix.name for fix in batch if fix.action == "remove"}
        for each in old:
            assert (f"About{each}" in result) == (f"more{each}" in result) == (each not in removed)

    parsed = parse(with_fixes(document, symbol, chosen(fixes)), name[1:])
    entries = parse_comment(parsed.symbols[-1].doc, parsed.language).doc.params
    for each, fate in fates.items():
        under = {entry.name for entry in entries if f"About{each}" in entry.text}
        allowed = {"renamed": [{each}, {new_name[each]}], "goes": [{each}, set()]}
        assert under in allowed.get(fate, [{each}])
    plain = len(re.findall("(?i)keep", now)) == 1  # Prose after an entry may hold it in place.
    if set(fates.values()) <= {"renamed", "stays"} or (
        plain and set(fates.values()) <= {"goes", "stays"}
    ):
        assert [entry.name for entry in entries] == [new_name[each] for each in kept]
