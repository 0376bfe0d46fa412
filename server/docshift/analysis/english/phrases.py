"""Small pieces of English: articles, plurals, and clauses joined by "and" or "or"."""

import re
from collections.abc import Iterable
from typing import Literal

_SPLIT = re.compile(
    r"(`[^`]+`|the \w+(?:'s `[^`]+`| of `[^`]+`)?) ((?:is|has|does|contains|equals|fails)\b.*)"
)
_QUOTED = re.compile(r"`[^`]*`")


def with_article(noun: str) -> str:
    word = noun.lstrip("`")
    vowel = re.match(r"(?i:[aeio]|u(?!s[ea]|ni[ctqvo]|ri|rl|ui|t[fi]))|[FHLMNRSX][A-Z]", word)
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
    if len(items) < 2 or not all(items):
        return items[0] if items and all(items) else ""
    if word == "or" and any(_has(item, "and|but|or") for item in items):
        return ", or ".join(items)
    if word == "and":
        choices = [item for item in items if _has(item, "or") and not _is_one_claim(item)]
        if choices and (choices != items[-1:] or _has(choices[0], "and|either")):
            return ""
        if choices:
            return f"{listed(items[:-1], 'and')} and either {choices[0]}"
    splits = [split for item in items if (split := _SPLIT.fullmatch(item)) and _is_one_claim(item)]
    if len(splits) == len(items):
        subjects, claims = [each[1] for each in splits], [each[2] for each in splits]
        if len(set(subjects)) == 1 and not any(_has(claim, "or") for claim in claims):
            return f"{subjects[0]} {_merged(claims, word)}"
        if len(set(claims)) == 1 and word == "or":
            return f"{listed(subjects, word)} {claims[0]}"
    return listed(items, word)


def _merged(claims: list[str], word: str) -> str:
    """Give "is null or empty" for "is null" and "is empty"."""
    if all(claim.startswith("is not ") for claim in claims) and word == "and" and len(claims) == 2:
        return f"is neither {claims[0][7:]} nor {claims[1][7:]}"
    if all(claim.startswith("is ") for claim in claims) and not any(
        claim.startswith("is not ") for claim in claims[:-1]
    ):
        return "is " + listed((claim[3:] for claim in claims), word)
    return listed(claims, word)


def _has(clause: str, pattern: str) -> bool:
    return bool(re.search(rf" (?:{pattern}) ", _QUOTED.sub("code", clause)))


def _is_one_claim(clause: str) -> bool:
    """Whether a clause has one verb, as "`name` is null or empty" does."""
    verbs = r" (?:is|are|has|does|can|cannot|contains|equals|fails|succeeds|returns|\w+s with)\b"
    return len(re.findall(verbs, _QUOTED.sub("code", clause))) == 1
