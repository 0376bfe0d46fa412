import pytest
from hypothesis import given
from hypothesis import strategies as st

from docshift.comments.convention.voice import voice_summary, without_name
from docshift.comments.formats.convention import Convention
from docshift.models.interface import DOUBT
from docshift.writer.docs.rewording import says_less
from docshift.writer.docs.shortening import clauses_before
from support import FakeModel, draft, make_tree


@pytest.mark.parametrize(
    ("marked", "kept"),
    [
        ("Load the config from a $0relative path.", "Load the config."),
        ("Count rows with a tag, author, and $0owner.", "Count rows with a tag and author."),
        ("Save the user and $0email them.", "Save the user."),
        ("Raise an error if the status is $04xx.", ""),
        ("Returns `true` if any $0element passes.", ""),
        ("Check whether it is open and $0locked.", ""),
        ("Given a location, return the $0codepoint.", ""),
        ("The interface to implement in order to $0replace it.", "The interface to implement."),
        ("A text field that relates to a $0model.", "A text field."),
        ("Register a test, available in $0any template.", "Register a test."),
        ("A dictionary of names and $0sizes.", ""),
        ("Find the user, or None if it is $0absent.", "Find the user."),
        ("Call `f(a, b)` $0twice.", ""),
    ],
)
def test_only_whole_clauses_are_kept(marked, kept):
    assert clauses_before(marked.replace("$0", ""), marked.index("$0"), 3) == kept


@given(
    st.lists(st.sampled_from(["Cut", "the", "cake", "and", "if", "with", "`a", "b`", "(c", "d),"]))
)
def test_a_shortened_sentence_gains_no_claim_and_closes_what_it_opens(words):
    text = " ".join(words)
    kept = clauses_before(text, len(text), 3)
    assert set(kept.strip(".").replace(",", "").split()) <= {*text.replace(",", "").split(), "and"}
    assert kept.count("`") % 2 == 0 and kept.count("(") == kept.count(")")


def written(tmp_path, name, code, *summaries, entry="Some value."):
    root = make_tree(tmp_path, {name: code})
    symbol = next(
        word for word in ("useSave", "passwordEncoder", "load_rates", "f") if word in code
    )
    return draft(root, name, symbol, FakeModel(*summaries, entry=entry)).doc


FOUND = "the result of `find`"
LOAD = "def load_rates(path):\n    return parse(read(path))\n"


@pytest.mark.parametrize(
    ("summaries", "expected"),
    [
        (["Read and parse the rates."], "Read and parse the rates."),
        (["Read and parse the rates, or None if absent."], "Read and parse the rates."),
        (["Read and parse the rates from the bank."], "Read and parse the rates."),
        ([f"Read the rates from a{DOUBT} path."], "Read the rates."),
        (["Read 30 rates.", "Parse the rates."], "Parse the rates."),
        (["Read 30 rates."], "Load the rates."),
        (["load_rates(path)"], "Load the rates."),
        (["This function reads the rates."], "Read the rates."),
    ],
)
def test_a_doubtful_summary_is_shortened_or_tried_again(tmp_path, summaries, expected):
    assert written(tmp_path, "a.py", LOAD, *summaries).summary == expected


@pytest.mark.parametrize(
    ("name", "code", "rest", "expected"),
    [
        ("a.js", "const f = (a) => () => add(a);", "that adds.", "Returns a function that adds."),
        ("a.js", "const useSave = () => useMutation(save);", "to save.", "A hook to save."),
        (
            "A.java",
            "class A { Coder passwordEncoder() { return new Coder(); } }",
            "a coder.",
            "Creates a coder.",
        ),
    ],
)
def test_a_factory_is_not_said_to_do_what_its_product_does(tmp_path, name, code, rest, expected):
    assert written(tmp_path, name, code, rest).summary == expected


@pytest.mark.parametrize(
    ("code", "entry", "section", "expected"),
    [
        ("void f(Page page) { go(page); }", "The page number.", "params", "the page"),
        ("void f(Page page) { go(page); }", "The page to go to.", "params", "the page to go to"),
        ("void f(TagLink link) { go(link); }", "The tag to go to.", "params", "the link"),
        ("void f(int n, Page page) { go(n, page); }", "The page to create.", "params", "the page"),
        ("void f(int last) { go(last); }", "The last article.", "params", "the `last` argument"),
        ("void f(int delayMs) { go(delayMs); }", "A list.", "params", "the delay in ms"),
        ("void f(int ratio) { go(ratio); }", "Data as a ratio.", "params", "data as a ratio"),
        ("void f(Page page) { go(); }", "The page to use.", "params", "not used"),
        ("String f(String id) { return find(id); }", "The user's ID.", "returns", FOUND),
        ("Fault f() { return make(); }", "A list of items.", "returns", "the resulting `Fault`"),
    ],
)
def test_an_entry_about_something_else_is_replaced(tmp_path, code, entry, section, expected):
    doc = written(tmp_path, "A.java", f"class A {{ {code} }}", entry=entry)
    assert doc.section(section)[-1].text == expected


def test_a_shortened_summary_keeps_what_the_name_says(tmp_path):
    root = make_tree(tmp_path, {"a.py": "def oldest_user(users):\n    return pick(users)\n"})
    model = FakeModel("Pick the user with the oldest birthday.")
    assert "oldest" in draft(root, "a.py", "oldest_user", model).doc.summary


@pytest.mark.parametrize(("count", "kept"), [("four", True), ("two", False)])
def test_a_width_must_be_the_one_that_the_code_implies(tmp_path, count, kept):
    summary = f"Unpack the {count} bytes."
    code = 'def f(data: bytes):\n    unpack("<L", data)\n'
    assert (written(tmp_path, "a.py", code, summary, "Unpack it.").summary == summary) == kept


def test_an_exception_with_no_plain_condition_is_told_by_its_message(tmp_path):
    code = "def f(rows):\n    for row in rows:\n        if odd(row) ^ 3:\n"
    code += '            raise Bad("odd row")\n'
    doc = written(tmp_path, "a.py", code, entry="If `LIMIT` is passed.")
    assert doc.raises[0].text == 'With the message "odd row".'


@pytest.mark.parametrize(
    ("summary", "expected"),
    [
        ("Favorite an article.", "Like favorites an article."),
        ("Parse input and return results.", "Like parses input and returns results."),
        ("A handle.", "Like is a handle."),
        ("Validator for a model.", "Like is the validator for a model."),
        ("Like reads a file.", "Like reads a file."),
    ],
)
def test_a_go_summary_is_a_sentence_about_its_name(summary, expected):
    convention = Convention(starts_with_name=True)
    assert voice_summary(without_name(summary, "Like"), convention, "Like") == expected


@pytest.mark.parametrize(
    ("old", "new", "less"),
    [
        ("Does stuff.", "Parse a header.", False),
        ("Gets the header.", "Fetch the header from the request.", False),
        ("Get the header, or None if it is empty.", "Get the header.", True),
        ("Get the header as in RFC 7230.", "Get the header as in an RFC.", True),
    ],
)
def test_a_rewording_must_keep_what_the_person_said(old, new, less):
    assert says_less(new, old, "get_header") == less
