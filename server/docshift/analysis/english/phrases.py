"""Small pieces of English: articles, plurals, and clauses joined by "and" or "or"."""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import Literal

_SPLIT = re.compile(
    r"(`[^`]+`|the \w+(?:'s `[^`]+`| of `[^`]+`)?)"
    r" ((?:is|has|does|contains|equals|differs|fails)\b.*)"
)
_VERBS = re.compile(
    r" (?:is|are|has|does|can|cannot|contains|equals|differs|matches|exists|finds|occurs|raises"
    r"|throws|fails|succeeds|returns|\w+s with)\b"
)
_CONSTANT = r"""`["':][^`]*`|`[\w.]*[A-Z_]{3}`|-?\d+|zero"""
_LITERAL = f"(?:{_CONSTANT}|None|null|nil)"
_QUOTED = re.compile(r"`[^`]*`")


def with_article(noun: str) -> str:
    word = noun.lstrip("`")
    vowel = re.match(
        r"(?i:[aeio]|u(?!s[ea]|ni[ctqvo]|ri|rl|ui|t[fi])|ht[tm])|[FHLMNRSX][A-Z]|X", word
    )
    return f"{'an' if vowel else 'a'} {noun}"


def is_plural(word: str) -> bool:
    return bool(re.search(r"(?<![sui])(?<!ali[a])(?<!canva)s$|children$", word))


def listed(items: Iterable[str], word: str) -> str:
    """Give "a, b and c"."""
    *firsts, last = list(dict.fromkeys(items)) or [""]
    return f"{', '.join(firsts)} {word} {last}" if firsts else last


def length(clause: str) -> int:
    return len(_QUOTED.sub("code", clause).split())


def joined(clauses: Iterable[str], word: Literal["and", "or"]) -> str:
    """Join clauses. Give nothing if one is empty, or if the result could be read in two ways."""
    items = list(dict.fromkeys(clauses))
    if not items or not all(items):
        return ""
    items = [each for each in items if word == "or" or not _is_implied(each, items)]
    splits = [_split(item) for item in items]
    subjects, claims = [subject for subject, _ in splits], {claim for _, claim in splits}
    if len(items) > 1 and len(claims) == 1 and all(subjects):
        if word == "or":
            return f"{listed(subjects, word)} {splits[0][1]}"
        if len(items) == 2 and re.fullmatch(r"is \w+", splits[0][1]):
            return f"{listed(subjects, word)} are both {splits[0][1][3:]}"
    items = []
    for subject, group in groupby(splits, lambda split: split[0]):
        said = [claim for _, claim in group]
        items += [f"{subject} {_merged(said, word)}"] if subject else said
    choices = [item for item in items if _has(item, "or") and not _is_one_claim(item)]
    if word == "and" and choices and len(items) > 1:
        if choices != items[-1:] or _has(choices[0], "and|either"):
            return ""
        items[-1] = f"either {choices[0]}"
    is_nested = any(_has(item, "and|but|or" if word == "or" else "and|n?or") for item in items)
    return f", {word} ".join(items) if is_nested else listed(items, word)


def _split(clause: str) -> tuple[str, str]:
    """Split a simple clause into its subject and the rest. Any other has no subject."""
    split = _SPLIT.fullmatch(clause)
    is_simple = split and _is_one_claim(clause) and not _has(clause, "n?or")
    return (split[1], split[2]) if split and is_simple else ("", clause)


def _is_implied(clause: str, others: list[str]) -> bool:
    """Whether a clause adds nothing, as "`mode` is not 1" does beside "`mode` is 2"."""
    if denial := re.fullmatch(f"(.+) is not ({_LITERAL})", clause):
        subject, value = map(re.escape, denial.groups())
        stronger = rf"{subject} is (?:{_LITERAL}$|(?:not|neither) (?:.* )?{value}(?:,| |$))"
        if any(each != clause and re.match(stronger, each) for each in others):
            return True
    if given := re.fullmatch(r"`([^`]+)` is (?:set|not (?:None|null|nil|undefined))", clause):
        name = re.escape(given[1])
        stronger = rf"`{name}\.[^`]+` is (?:set|true|{_CONSTANT})$|an? \w+ is found for `{name}`"
        return any(re.match(stronger, each) for each in others)
    return False


def _merged(claims: list[str], word: str) -> str:
    """Give "is null or empty" for "is null" and "is empty"."""
    if len(claims) == 1:
        return claims[0]
    if word == "and" and claims[0] == "fails" and claims[-1].startswith("does not fail with"):
        return listed(claims, word).replace("fails and does not fail with", "fails, but not with")
    if word == "and" and all(claim.startswith("is not ") for claim in claims):
        states = [claim[7:] for claim in claims]
        return (
            f"is not {listed(states, 'or')}" if states[2:] else f"is neither {' nor '.join(states)}"
        )
    for verb in ("is ", "contains ", "has ", "equals "):
        denies = any(re.match(r"\w+ not? ", claim) for claim in claims[:-1])
        if all(claim.startswith(verb) for claim in claims) and not denies:
            return verb + listed((claim.removeprefix(verb) for claim in claims), word)
    return listed(claims, word)


def _has(clause: str, pattern: str) -> bool:
    return bool(re.search(rf" (?:{pattern}) ", _QUOTED.sub("code", clause)))


def _is_one_claim(clause: str) -> bool:
    """Whether a clause has one verb, as "`name` is null or empty" does."""
    return len(_VERBS.findall(_QUOTED.sub("code", clause))) == 1
