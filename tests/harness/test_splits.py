import re
from dataclasses import replace
from itertools import combinations, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from made_up import corpus, record, word

from shift_harness.domains.duplicates import Duplicates
from shift_harness.domains.protocol import PRESETS, Protocol
from shift_harness.domains.splits import split_corpus, training_pool
from shift_harness.inputs import DataError

SMALL = Protocol("repo", threshold=12)


def with_words(number, words, **fields):
    code = f"def f():\n    return [{', '.join(f'x{word(each)}' for each in words)}]"
    return replace(record(number, **fields), code=code)


def are_near(first, second):
    a, b = (set(re.findall(r"\w+", each.code)) for each in (first, second))
    return len(a & b) >= 0.8 * len(a | b)


WORD_SETS = st.lists(st.sets(st.integers(0, 9), min_size=1), min_size=12, max_size=30)


@given(WORD_SETS)
def test_the_index_finds_exactly_the_near_duplicates(sets):
    records = [with_words(number, words) for number, words in enumerate(sets)]
    index = Duplicates(records)
    for one in records:
        assert index.of(one) == [r for r in records if r is not one and are_near(one, r)]


@settings(max_examples=25)
@given(WORD_SETS)
def test_near_duplicates_never_straddle_a_split(sets):
    records = [with_words(number, words) for number, words in enumerate(sets)]
    records += [with_words(500 + n, s, repo="other/lib", train=True) for n, s in enumerate(sets)]
    records += corpus()
    splits = split_corpus(records, SMALL)
    training = training_pool(records, splits, SMALL)
    for split in splits:
        sides = [*combinations((split.test, split.dev, split.train), 2)]
        for first, second in [*sides, (split.test + split.dev, training)]:
            assert not any(are_near(a, b) for a, b in product(first, second))


def test_the_papers_protocol():
    records = [record(n) for n in range(100)] + [record(n, folder="few") for n in range(100, 195)]
    splits = split_corpus(records, PRESETS["paper"])
    assert {split.domain for split in splits} == {"acme/tools/src"}
    assert [(len(s.test), len(s.dev), len(s.train)) for s in splits] == [(32, 32, 32)] * 5
    assert len({frozenset(split.test) for split in splits}) == 5
    assert split_corpus(records[::-1], PRESETS["paper"]) == splits


@pytest.mark.parametrize(("granularity", "tested"), [("org", set()), ("repo", {"acme/tools"})])
def test_a_domain_with_a_training_sample_is_not_tested(granularity, tested):
    records = [*corpus(), record(300, "acme/parts", train=True)]
    records += [record(n, "third/x") for n in range(400, 412)]
    protocol = replace(SMALL, granularity=granularity)
    splits = split_corpus(records, protocol)
    domains = {split.domain for split in splits}
    assert {name for name in domains if name.startswith("acme")} == tested
    assert not domains & {r.domain(granularity) for r in training_pool(records, splits, protocol)}


def test_limits_spread_over_repositories_and_keep_held_out_ones_apart():
    records = [record(n, folder=f"f{n // 12}") for n in range(48)]
    records += [record(n, "b/b") for n in range(100, 112)]
    records += [record(n, "c/c", held_out=True) for n in range(200, 212)]
    protocol = Protocol("folder", 12, "tuning", domains=2, samples=5, seeds=1)
    splits = split_corpus(records, protocol)
    assert sorted(split.test[0].org for split in splits) == ["acme", "b"]
    assert sorted(len(split.test) for split in splits) == [2, 3]
    (held,) = split_corpus(records, replace(protocol, repos="held-out"))
    assert held.domain == "c/c/src"


def test_a_corpus_with_no_large_domain_says_which_threshold_would_work():
    with pytest.raises(DataError, match="`--threshold 24` would work"):
        split_corpus(corpus(), Protocol("org"))
    assert split_corpus(corpus(), Protocol("org", threshold=24))
