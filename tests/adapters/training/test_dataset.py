import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from docshift.adapters.card import Purpose
from docshift.adapters.training.dataset import dataset_for, own_dataset
from docshift.adapters.training.sequences import body_sequence, doc_sequence, training_sequences
from docshift.writer.docs.prompt import answered, build_prefix, primer, summary_slot
from support import documented_module, make_repo, make_tree, open_workspace


def purpose(scope="repo", folder="."):
    return Purpose(scope, "owner", folder, "revision", 1)


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    files = {"a/one.py": documented_module("lamp", 45), "ab/two.py": documented_module("door", 45)}
    files["a/copy.py"] = documented_module("lamp", 5)
    return open_workspace(make_tree(tmp_path_factory.mktemp("tree"), files))


def text_of(sequence):
    return "".join(map("".join, sequence))


@settings(max_examples=4)
@given(st.sets(st.integers(0, 89), max_size=30))
def test_an_epoch_trains_on_each_doc_once_and_shows_no_excluded_one(workspace, chosen):
    dataset = dataset_for(workspace, purpose())
    dataset.excluded = {dataset.samples[number].key for number in chosen}
    text = "".join(map(text_of, training_sequences(dataset, 1)))
    for number, example in enumerate(each.example for each in dataset.samples):
        assert text.count(f"`{example.name}` does") == (number not in chosen)
        assert number not in chosen or f"{example.name}(" not in text


def test_a_folders_sequences_stay_inside_it(workspace):
    text = "".join(
        map(text_of, training_sequences(dataset_for(workspace, purpose("folder", "a")), 1))
    )
    assert "lamp" in text and "door" not in text


def test_a_sequence_reads_as_the_products_prompt_does(workspace):
    # They are near-duplicates, because a prompt shows only the signature of any other example.
    examples = (each.example for each in dataset_for(workspace, purpose()).samples)
    far, near, target = [each for each in examples if each.name.startswith("move_door")][:3]
    prompt = primer(1) + build_prefix([near, far], target.path, target.code, target.doc)
    prompt += answered(summary_slot(target), target.doc.summary)
    assert text_of(doc_sequence([far, near, target])).startswith(prompt)


def test_a_body_is_the_answer_to_its_doc_and_signature(tmp_path):
    files = {"a.py": 'def f(\n    x,\n):\n    """Double a number."""\n    return 2 * x\n'}
    files["b.js"] = "/** Halve a number. */\nfunction g(x) {\n  return x / 2;\n}\n"
    samples = own_dataset([open_workspace(make_tree(tmp_path, files)).index], ".").samples
    answers = {answer for _, answer in body_sequence([each.example for each in samples])}
    assert answers == {"\n    return 2 * x\n\n", "\n  return x / 2;\n}\n\n"}


def test_few_docs_bring_in_the_orgs_and_the_banks_examples_but_no_other_orgs(tmp_path, own_cache):
    for org, noun in (("acme", "lamp"), ("rival", "door")):
        files = {"lib.py": documented_module(noun, 20)}
        open_workspace(make_repo(tmp_path / org, files, f"https://example.com/{org}/lib"))
    bare = re.sub(r'(?s) +""".*?"""\n', "", documented_module("lamp", 3, first=50))
    files = {"app.py": bare, "web.js": "function parseUrl(text) {\n  return new URL(text);\n}\n"}
    app = open_workspace(make_repo(tmp_path / "app", files, "https://example.com/acme/app"))
    dataset = dataset_for(app, purpose())
    assert {each.example.origin for each in dataset.samples} == {"org", "bank"}
    assert not any(each.index.root == Path(tmp_path / "rival") for each in dataset.samples)
    assert all(each.related() for each in dataset.samples)
