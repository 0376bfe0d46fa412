"""Whether two names are spellings of one name."""

import re

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\d_A-Za-z]+")


def folded(name: str) -> str:
    """Drop case and separators, so that `max_size` and `maxSize` are equal."""
    return re.sub(r"[_-]", "", name).casefold()


def is_typo(written: str, name: str) -> bool:
    """Whether one long word of a name is mistyped, as in `lenght` or `max_adress`.

    Most pairs that differ by a letter are two names: `weight` and `height`, `sync` and `async`,
    `path` and `paths`, `x1` and `x2`. So a word must keep its ends, unless two letters are swapped.
    """
    written_words, name_words = (
        [word.lower() for word in _WORD.findall(each)] for each in (written, name)
    )
    differing = [
        pair for pair in zip(written_words, name_words, strict=False) if pair[0] != pair[1]
    ]
    if len(written_words) != len(name_words) or len(differing) != 1:
        return False
    short, long = sorted(differing[0], key=len)
    at = next((n for n, letter in enumerate(short) if letter != long[n]), len(short))
    if not long.isalpha() or at == 0 or at >= len(long) - 1:
        return False
    if len(short) < len(long):  # A letter is missing or extra.
        return len(long) >= 6 and short[at:] == long[at + 1 :]
    if short[at : at + 2] == long[at : at + 2][::-1] and short[at + 2 :] == long[at + 2 :]:
        return len(long) >= 5
    wrong_vowel = {short[at], long[at]} <= set("aeiou") and short[at + 1 :] == long[at + 1 :]
    return wrong_vowel and len(long) >= 8
