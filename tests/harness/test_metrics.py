from pathlib import Path

import numpy as np
import pytest
import sacrebleu
from hypothesis import given
from hypothesis import strategies as st

from docshift.scores.bleu import is_parroted, smoothed_bleu
from shift_harness.corpus.fragment import LANGUAGES
from shift_harness.inputs import DataError
from shift_harness.metrics.bootstrap import Tally, paired
from shift_harness.metrics.files import read_pairs
from shift_harness.metrics.metric import Pair, mean
from shift_harness.metrics.tasks import METRICS
from support import records, run_harness

CODEXGLUE = Path(__file__).with_name("codexglue")


def scores(task, *pairs):
    tally = Tally(METRICS[task], {"all": pairs})
    return {name: tally.estimate(name).value for name in METRICS[task]}


@pytest.mark.parametrize(
    ("task", "language", "folder", "predictions", "references", "known"),
    [
        ("translate", "c_sharp", "translation", "predictions.cs", "test.java-cs.txt.cs",
         {"exact_match": 37.5, "bleu": 76.95, "codebleu": 82.98,
          "codebleu_ngram": 76.77, "codebleu_weighted": 77.30, "codebleu_dataflow": 94.03}),
        ("translate", "java", "translation", "predictions.java", "test.java-cs.txt.java",
         {"exact_match": 50, "bleu": 86.46, "codebleu": 90.10,
          "codebleu_ngram": 86.33, "codebleu_weighted": 86.95}),
        ("summarize", "ruby", "summaries", "predictions.txt", "references.txt", {"bleu": 43.0598}),
        ("clone", "java", "clone", "predictions.txt", "answers.txt",
         {"recall": 66.67, "precision": 65, "f1": 64.94, "f1_positive": 57.14}),
        ("defect", "c", "defect", "predictions.txt", "test.jsonl", {"accuracy": 62.5}),
    ],
)  # fmt: skip
def test_known_answers(task, language, folder, predictions, references, known):
    """CodeBLEU is only close, because CodeXGLUE parses with older grammars."""
    files = [CODEXGLUE / folder / name for name in (predictions, references)]
    options = ["--language", language, "--predictions", files[0], "--references", files[1]]
    (row,) = records(run_harness("score", "--task", task, *options, "--json").stdout)
    for name, value in known.items():
        assert row["scores"][name] == pytest.approx(value, abs=1.5 if name == "codebleu" else 0.05)
        assert name.startswith("codebleu_") or f"{name}:" in row["signature"]


def test_summed_counts_give_sacrebleus_corpus_scores():
    outputs = ["Return the size of the file.", "Open it", ""]
    references = ["Return the size of a file in bytes.", "Open the door.", "Close it."]
    found = scores("summarize", *map(Pair, outputs, references))
    assert found["sacrebleu"] == pytest.approx(sacrebleu.corpus_bleu(outputs, [references]).score)
    assert found["chrf"] == pytest.approx(sacrebleu.corpus_chrf(outputs, [references]).score)


TEXTS = st.text("ab. ,é\n\t", max_size=30)


@given(st.lists(st.tuples(TEXTS, TEXTS), min_size=1, max_size=4))
def test_any_texts_get_exactly_sacrebleus_scores(texts):
    outputs, references = zip(*texts, strict=True)
    for name, theirs in (("sacrebleu", sacrebleu.BLEU()), ("chrf", sacrebleu.CHRF())):
        tally = Tally({name: METRICS["summarize"][name]}, {"all": [Pair(*each) for each in texts]})
        assert tally.estimate(name).value == theirs.corpus_score(outputs, [references]).score


def test_rouge_l_is_the_f1_of_the_longest_common_subsequence():
    assert scores("summarize", Pair("A b, c d", "a x c d e b"))["rouge_l"] == pytest.approx(60)


@given(st.text(), st.text())
def test_sentence_bleu_is_bounded_and_perfect_on_a_copy(text, reference):
    assert 0 <= smoothed_bleu(text, reference) <= 100
    assert smoothed_bleu(f"a {text}", f"A {text}") == pytest.approx(100)


def test_a_copy_is_parroted_only_where_it_is_wrong():
    assert is_parroted("Stops a tween.", "Seek to a point in time.", ["stops a Tween"])
    assert not is_parroted("Stops a tween.", "Stops a tween.", ["Stops a tween."])
    assert not is_parroted("Seeks a tween.", "Go to a point in time.", ["Stops a tween."])


C_LIKE = "int f(int n) { int t = 0; if (n > 1) { t = n + 2; } return t; }"
SCRIPT = "function f(n) { let t = 0; if (n > 1) { t = n + 2; } return t; }"
CODE = {
    **dict.fromkeys(("c", "java", "c_sharp"), C_LIKE),
    **dict.fromkeys(("javascript", "typescript"), SCRIPT),
    "python": "def f(n):\n    t = 0\n    if n > 1:\n        t = n + 2\n    return t",
    "go": "func f(n int) int { t := 0; if n > 1 { t = n + 2 }; return t }",
    "ruby": "def f(n)\n  t = 0\n  if n > 1\n    t = n + 2\n  end\n  return t\nend",
    "php": "function f($n) { $t = 0; if ($n > 1) { $t = $n + 2; } return $t; }",
}


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_part_of_codebleu_sees_its_own_kind_of_change(language):
    def parts(old, new):
        found = scores("generate", Pair(code.replace(old, new), code, language))
        return [found[f"codebleu_{part}"] for part in ("ngram", "weighted", "syntax", "dataflow")]

    code = CODE[language].replace("t =", "sum =").replace("t :=", "sum :=")
    code = code.replace("n t", "n sum").replace("n $t", "n $sum")
    assert parts("", "") == pytest.approx([100] * 4)
    assert [part < 99 for part in parts("sum", "total")] == [True, True, False, False]
    assert [part < 99 for part in parts("n + 2", "sum + 2")] == [True, True, False, True]
    assert parts("n + 2", "g(n + 2)")[2] < 99
    keyword, other = parts("return", "zeturn"), parts("> 1", "> 7")
    assert keyword[1] < keyword[0] and other[1] > other[0]


def test_codebleu_takes_deep_nesting_and_any_text():
    deep = "x = " + "(" * 3000 + "y" + ")" * 3000
    assert scores("generate", Pair(deep, deep, "javascript"))["codebleu"] == pytest.approx(100)
    assert scores("generate", Pair("\ud800 }{", "return 1", "java"))["codebleu"] < 5


def test_intervals_come_from_domains_and_comparisons_are_paired():
    metrics = {"value": mean(lambda pair: float(pair.output), "")}

    def tally(shift, copies=1):
        groups = {str(n): [Pair(str(10 * n + shift), "")] * copies for n in range(8)}
        return Tally(metrics, groups)

    estimate = tally(0).estimate("value")
    assert estimate.interval[0] < estimate.value == 35 < estimate.interval[1]
    assert tally(0, copies=50).estimate("value") == estimate
    gain = paired(np.subtract, (tally(1), "value"), (tally(0), "value"))
    assert gain.interval == pytest.approx((1, 1))
    assert gain.p < 0.01


@pytest.mark.parametrize(
    ("predictions", "references"),
    [
        (b"a\n\nc\n", b"x\ny\nz"),
        (b"\xef\xbb\xbfa\r\n\r\nc\r\n\r\n", b"x\r\ny\r\nz\r\n\r\n"),
        (b"2\tc\n\n0\ta\n1\n", b"\xef\xbb\xbf0\tx\n1\ty\n\n2\tz\n"),
    ],
)
def test_files_as_people_save_them(tmp_path, predictions, references):
    (tmp_path / "p").write_bytes(predictions)
    (tmp_path / "r").write_bytes(references)
    pairs = read_pairs("summarize", "", tmp_path / "p", tmp_path / "r")
    assert [(pair.output, pair.reference) for pair in pairs] == [("a", "x"), ("", "y"), ("c", "z")]


@pytest.mark.parametrize(
    ("task", "predictions", "references", "message"),
    [
        ("summarize", b"a\n", b"x\ny\n", "1 lines for 2"),
        ("summarize", b"0\ta\n", b"0\tx\n1\ty\n", "nothing for id 1"),
        ("summarize", b"a\n\xe9\n", b"x\ny\n", "p:2: not UTF-8"),
        ("summarize", b"0\ta\n1\tb\n", b"x\ny\n", "r:1: has no id"),
        ("defect", b"0 1\n1 yes\n", b"0 1\n1 0\n", "p:2: must be"),
    ],
)
def test_files_that_do_not_pair_up(tmp_path, task, predictions, references, message):
    (tmp_path / "p").write_bytes(predictions)
    (tmp_path / "r").write_bytes(references)
    with pytest.raises(DataError, match=message):
        read_pairs(task, "", tmp_path / "p", tmp_path / "r")
