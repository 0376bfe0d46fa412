import re

import pytest

from docshift.engine import Engine
from docshift.errors import SourceError
from docshift.models.choice import ModelChoice
from docshift.models.interface import DOUBT
from docshift.syntax.source import read_source
from docshift.workspace.document import Document
from docshift.writer.docs.answers import Answer, clean, read_answer
from support import FakeModel, draft, make_tree, open_workspace


@pytest.mark.parametrize(
    ("raw", "kept"),
    [
        (" Cut it, e.g. in two. Then eat", "Cut it, e.g. in two."),
        (" - Cut it:\n", "Cut it."),
        (" *404* Not found\n", "*404* Not found"),
        (" Cut the cake, and then go on to the", "Cut the cake"),
        (" Cut the cake into", ""),
        (" Cut `the cake.\n", ""),
        (" Cut the cake the cake the cake.\n", ""),
        (" ```python\n", ""),
        ("\n", ""),
    ],
)
def test_clean(raw, kept):
    assert clean(raw) == kept


def test_marks_of_doubt_go_to_their_words():
    raw = f" Cut{DOUBT} the bir{DOUBT}thday cake.\n"
    assert read_answer(raw) == Answer("Cut the birthday cake.", {"the", "birthday"})


TWEEN = '''
    class Tween:
        def stop(self):
            """Stop the tween from playing."""
            self.clock.halt(MAX_FRAMES)

        def pause(self):
            """Pause the tween, see `resume_all`."""
            self.clock.halt()
'''
SEEK = "def seek(self, time):\n    self.clock.go(time)\n"


@pytest.mark.parametrize(
    ("borrowed", "lender"), [("Stop the clock.", "stop"), ("Go, see `resume_all`.", "pause")]
)
def test_a_summary_borrowed_from_an_example_is_written_again_without_it(tmp_path, borrowed, lender):
    root = make_tree(tmp_path, {"tween.py": TWEEN, "new.py": SEEK})
    model = FakeModel(borrowed, "Go to a time.")
    result = draft(root, "new.py", "seek", model)
    assert result.doc.summary == "Go to a time."
    assert f"def {lender}" in model.prompts[0]
    assert f"def {lender}" not in model.prompts[1]
    assert lender not in [example.name for example in result.examples]


def test_a_model_with_nothing_to_say_gives_no_doc(tmp_path):
    with pytest.raises(SourceError, match="no usable summary"):
        draft(make_tree(tmp_path, {"new.py": SEEK}), "new.py", "seek", FakeModel("..."))


def test_an_entry_that_invents_a_name_is_not_kept(tmp_path):
    root = make_tree(tmp_path, {"new.py": "def wait(max_delay):\n    pass\n"})
    doc = draft(root, "new.py", "wait", FakeModel(entry="At most 500 or `DEFAULT_DELAY`.")).doc
    assert doc.params[0].text == "The max delay."


def describing(name, type_, text):
    doc = f"Use the rate.\n\n    Args:\n        rate: {text}\n    "
    return f'def {name}(rate: {type_}):\n    """{doc}"""\n'


def test_no_text_is_reused_on_a_shared_name_alone(tmp_path):
    old = "".join(describing(f"play{n}", "int", "Frames a second.") for n in range(3))
    root = make_tree(tmp_path, {"old.py": old, "new.py": "def play(rate: int):\n    go(rate)\n"})
    model = FakeModel(entry="The rate to play at.")
    assert draft(root, "new.py", "play", model).doc.params[0].text == "The rate to play at."


def test_a_parameter_that_is_handed_on_takes_the_callees_text(tmp_path):
    new = "from old import spin\n\ndef play(speed: int):\n    spin(speed)\n"
    old = describing("spin", "int", "Frames in each second.")
    root, model = make_tree(tmp_path, {"old.py": old, "new.py": new}), FakeModel()
    assert draft(root, "new.py", "play", model).doc.params[0].text == "Frames in each second."
    assert not any("Parameter" in slot.cue for slot in model.slots)


def test_an_undocumented_callee_shows_its_code_and_no_comment_is_shown(tmp_path):
    old = "def spin(rate):\n    # motor.burn()\n    motor.turn(rate)\n"
    new = "from old import spin\n\ndef play(rate):\n    # rewind()\n    spin(rate)\n"
    model = FakeModel()
    draft(make_tree(tmp_path, {"old.py": old, "new.py": new}), "new.py", "play", model)
    assert "motor.turn(rate)" in model.prompts[0]
    assert not re.search("burn|rewind", "".join(model.prompts))


def test_an_untyped_parameter_takes_the_type_that_docs_agree_on(tmp_path):
    def typed(name, type_):
        return (
            f"/**\n * Visits it.\n * @param {{{type_}}} {name} It.\n */\nfunction v({name}) {{}}\n"
        )

    old = typed("node", "ASTNode") * 3 + typed("map", 'import("./Map.js").Map') * 3
    root = make_tree(tmp_path, {"old.js": old, "sub/new.js": "function visit(node, map) {}"})
    assert [entry.type for entry in draft(root, "sub/new.js", "visit").doc.params] == [
        "ASTNode",
        "*",
    ]


def test_a_symbols_own_doc_never_reaches_its_prompt(tmp_path):
    root = make_tree(tmp_path, {"tween.py": TWEEN})
    model = FakeModel()
    draft(root, "tween.py", "stop", model)
    assert model.prompts
    assert not any("from playing" in prompt for prompt in model.prompts)


def test_a_very_long_function_is_abridged(tmp_path):
    body = "".join(f"    step{number} = {number}\n" for number in range(2000))
    root = make_tree(tmp_path, {"new.py": f"def run():\n{body}    return finish()\n"})
    model = FakeModel()
    draft(root, "new.py", "run", model)
    assert len(model.prompts[0]) < 5000
    assert model.prompts[0].endswith("return finish()\n")


def test_an_entry_copied_from_an_unrelated_example_is_not_kept(tmp_path):
    old = describing("record", "int", "Samples taken by the microphone.")
    root = make_tree(tmp_path, {"old.py": old, "new.py": "def play(rate: int):\n    pass\n"})
    model = FakeModel(entry="Samples taken by the microphone.")
    assert draft(root, "new.py", "play", model).doc.params[0].text == "The rate."


def near_duplicates(first, second, summary):
    body = "    area = self.canvas.bounds()\n    return area.{0} - area.margin - area.padding\n"
    documented = f'def get_{first}(self):\n    """{summary}"""\n{body.format(first)}'
    return {"old.py": documented, "new.py": f"def get_{second}(self):\n{body.format(second)}"}


@pytest.mark.parametrize(
    ("summary", "tries"),
    [("Measure the area's height.", 1), ("Measure the area's width.", 2)],
)
def test_a_near_duplicates_wording_is_kept_but_not_its_subject(tmp_path, summary, tries):
    root = make_tree(tmp_path, near_duplicates("width", "height", "Measure the area's width."))
    model = FakeModel(summary, "Get the height.")
    result = draft(root, "new.py", "get_height", model)
    assert result.doc.summary == (summary if tries == 1 else "Get the height.")
    assert re.search(model.slots[0].damp[0][0], "Get the Width")
    assert not re.search(model.slots[0].damp[0][0], "Measure the area's height")


def test_a_near_duplicates_sentence_loses_what_only_its_code_has(tmp_path):
    url = "def {}(self):\n{}    return build(self.scheme, self.host, self.port{})\n"
    old = url.format("root_url", '    """The scheme, host, and root."""\n', ", self.root")
    new = "def build(scheme, host, port, root=None):\n    pass\n" + url.format("host_url", "", "")
    root = make_tree(tmp_path, {"old.py": old, "new.py": new})
    model = FakeModel("The scheme, port, and root.")
    assert draft(root, "new.py", "host_url", model).doc.summary == "The scheme and port."


def test_a_function_is_not_said_to_be_like_itself(tmp_path):
    root = make_tree(tmp_path, {"tween.py": TWEEN, "new.py": SEEK})
    model = FakeModel("Like `seek` but for a time.", "Go to a time.")
    assert draft(root, "new.py", "seek", model).doc.summary == "Go to a time."


@pytest.mark.parametrize(
    ("parents", "expected"),
    [
        ("Freeze the picture where it is.", "Freeze the picture where it is."),
        ("Subclasses must stop here.", "Frobnicate it."),
        ("Stop this `Tween` at once.", "Frobnicate it."),
    ],
)
def test_an_override_takes_its_parents_summary_where_that_fits(tmp_path, parents, expected):
    old = TWEEN.replace("Stop the tween from playing.", parents)
    new = "from tween import Tween\nclass Fade(Tween):\n"
    new += "    def stop(self):\n        self.alpha = 1\n"
    root = make_tree(tmp_path, {"tween.py": old, "new.py": new})
    assert draft(root, "new.py", "stop").doc.summary == expected


def test_code_is_never_sent_to_an_endpoint_unasked(tmp_path):
    root, model = make_tree(tmp_path, {"new.py": SEEK}), FakeModel()
    document = Document(open_workspace(root), root / "new.py", read_source(root / "new.py").parsed)
    engine = Engine(ModelChoice("", "endpoint", endpoint="http://localhost/v1"), model)
    engine.prefetch(document, document.parsed.symbols[0], lambda: None)
    assert not model.prompts
