"""The words of a sentence that nothing in the code or the evidence accounts for."""

from docshift.verify.claim import Claim
from docshift.verify.subject import Subject
from docshift.verify.vocabulary import GENERIC, synonyms

_SHARED_PREFIX = 5  # letters, as in `validate` and `validation`


def unsupported_words(text: str, subject: Subject) -> list[tuple[str, int]]:
    """List the unsupported content words, with their offsets. A true sentence may have some."""
    return [
        (text[start : start + len(word)], start)
        for word, root, start in Claim(text, "summary", None, subject).words
        if len(word) > 2 and root not in GENERIC and not is_supported(root, subject.known_roots)
    ]


def is_supported(root: str, known: set[str]) -> bool:
    """Whether a root is among known roots, or a synonym, derivation or abbreviation of it is."""
    if synonyms(root) & known or any(root[:end] in known for end in range(4, len(root))):
        return True
    if f"{root}er" in known or f"{root}{root[-1]}er" in known:  # "route" and `router`
        return True
    return len(root) >= _SHARED_PREFIX and any(
        each.startswith(root[: max(_SHARED_PREFIX, len(root) - 2)]) or each.endswith(root)
        for each in known
    )
