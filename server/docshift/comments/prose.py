"""Sentences and wrapping."""

import re
import textwrap

_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\betc)(?<!\bvs)(?<!\.\.)[.!?](?=\s|$)")
# Code spans and inline tags are not broken across lines.
_UNBREAKABLE = re.compile(r"`+[^`]{1,40}`+|\{@\w+ [^}]{1,60}\}")


def flatten(text: str) -> str:
    return " ".join(text.split())


def first_sentence(text: str) -> str:
    """Give the first sentence of the first paragraph, on one line."""
    paragraph = flatten(re.split(r"\n\s*\n", text.strip(), maxsplit=1)[0])
    end = _SENTENCE_END.search(paragraph)
    return paragraph[: end.end()] if end else paragraph


def wrap(head: str, text: str, width: int, hanging: str = "") -> list[str]:
    """Wrap `text` after `head`, which always stays whole on the first line."""
    if not text:
        return [head.rstrip()]
    joined = _UNBREAKABLE.sub(lambda match: match.group().replace(" ", "\0"), text)
    lines = textwrap.wrap(
        joined,
        max(width, 30),
        initial_indent=head,
        subsequent_indent=hanging,
        break_long_words=False,
        break_on_hyphens=False,
    )
    return [line.replace("\0", " ") for line in lines]


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())


def items(lines: list[str]) -> list[tuple[str, str]]:
    """Split a section into its least indented lines, each with the text that hangs below it."""
    margin = min((indent_of(line) for line in lines if line.strip()), default=0)
    found: list[tuple[str, list[str]]] = []
    for line in lines:
        if line.strip() and indent_of(line) == margin:
            found.append((line.strip(), []))
        elif found:
            found[-1][1].append(line.strip())
    return [(head, "\n".join(rest)) for head, rest in found]
