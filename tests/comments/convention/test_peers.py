"""Where docs disagree, a new doc follows those of the nearest and most similar functions."""

import pytest

from support import draft, make_tree

PARAMS, RETURNS = "\n\n    Args:\n        a: One.\n    ", "\n\n    Returns:\n        One.\n    "
LONG = "    a += 1\n" * 40


def function(name, sections=None, params="a", body=""):
    doc = "" if sections is None else f'    """Do it.{sections}"""\n'
    return f"def {name}({params}):\n{doc}{body}    return 1\n"


def several(count, name, *rest, **named):
    return "".join(function(f"{name}_{number}", *rest, **named) for number in range(count))


def new_doc(root, old, new):
    return draft(make_tree(root, {"old.py": old, "new.py": new}), "new.py", "get_new").doc


@pytest.mark.parametrize(("near", "far"), [(PARAMS, ""), ("", PARAMS)])
@pytest.mark.parametrize(("others", "near_wins"), [(4, True), (30, False)])
def test_neighbours_beat_the_file_unless_it_is_settled(tmp_path, near, far, others, near_wins):
    new = several(others, "far", far)
    new += function("above", near) + function("get_new") + function("below", near)
    assert bool(new_doc(tmp_path, "", new).params) == bool(near if near_wins else far)


@pytest.mark.parametrize(
    ("minority", "majority", "section"),
    [
        (several(5, "f", PARAMS), several(6, "g", "", params="a, b"), "params"),
        (several(5, "f", PARAMS), several(6, "g", "", body=LONG), "params"),
        (several(5, "get", PARAMS + RETURNS), several(6, "make", PARAMS), "returns"),
    ],
    ids=["parameters", "size", "first word"],
)
def test_similar_functions_beat_a_slight_majority(tmp_path, minority, majority, section):
    assert new_doc(tmp_path, minority + majority, function("get_new")).section(section)


def test_a_result_is_described_as_in_docs_that_also_list_their_parameters(tmp_path):
    old = several(5, "f", PARAMS + RETURNS) + several(8, "g", "", params="")
    assert new_doc(tmp_path, old, function("get_new")).returns
    assert not new_doc(tmp_path, old, function("get_new", params="")).returns
