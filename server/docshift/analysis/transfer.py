"""Whether what a person wrote about one function is also true of another."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from docshift.analysis.words import stems, words
from docshift.comments.prose import first_sentence, flatten
from docshift.syntax.symbols import Param, Symbol

_LONGEST = 200  # characters
_POINTS_ELSEWHERE = re.compile(
    r"(?i)\b(?:see|above|below|ditto|same as|as (?:in|for|described)|following|deprecated"
    r"|unused|ignored|not used|this implementation|always"
    r"|passed (?:on |through )?to|forwarded|subclass\w*|overrid\w+)\b"
    r"|[@<]inheritdoc|:$|^\W*$|\.\. \w+::| [-*] .* [-*] "
)
_DEFAULT = re.compile(
    r"(?i)\bdefault(?:s|ing|ed)?\b|\boptional(?:ly)?\b|\bomitted\b|\brequired\b"
    r"|\b(?:if|when|unless) (?:\w+ ){0,2}(?:given|provided|specified|supplied|passed|set)\b"
)
_NULL = re.compile(r"\b(?:None|null|nil|undefined)\b")
# A name with several words, a dotted name, a call, or a name that is marked as code.
_IDENTIFIER = re.compile(
    r"\b[a-z]+(?:[A-Z_]\w*)+\b|\b[a-z]\w+\.[a-z]\w+\b(?![\"'/])|\b\w+(?=\(\))"
    r"|(?:(?<=\w:`)|(?<=[ {]#))[a-z]\w*"
)
_PURPOSE = re.compile(r"\b(?:to(?: be)?|being) ([a-z]+)")
_NO_ACTION = stems("a an as by for from in is new of the to use used with")
_THIS = re.compile(r"(?i)\bthis\b|\bself\b|\bcurrent (?:instance|object)\b")


@dataclass(frozen=True)
class Transfer:
    """A way from the texts of `source` to those of `target`."""

    source: Symbol
    target: Symbol
    code: str  # the target's
    # The target's parameter for each of the source's that has the same value.
    shared: dict[str, str] = field(default_factory=dict)
    overrides: bool = False  # The target is the source's override, and does the same job.
    same_object: bool = True  # "This" means the same in both.
    delegates: bool = True  # The source does the target's whole job, and is not just one step.

    def param(self, text: str, theirs: Param | None, ours: Param) -> str:
        same_default = theirs and (theirs.optional, theirs.default) == (ours.optional, ours.default)
        never_null = ours.type and not re.search(r"None|Optional|null|undefined|\?", ours.type)
        nullable = theirs and re.search(r"None|Optional|null|undefined|\?", theirs.type)
        kept = []
        for sentence in _sentences(text):
            if _DEFAULT.search(sentence) and not same_default:
                break
            if never_null and nullable and not ours.optional and _NULL.search(sentence):
                break
            if not self._holds(sentence, theirs.name if theirs else "", ours.name):
                break
            if not self.delegates and self._is_about_the_step(sentence):
                break
            kept.append(sentence)
        return " ".join(kept)

    def result(self, text: str) -> str:
        kept = []
        for sentence in _sentences(text):
            if not self._holds(sentence, "", ""):
                break
            kept.append(sentence)
        return " ".join(kept)

    def _holds(self, sentence: str, theirs: str, ours: str) -> bool:
        if _POINTS_ELSEWHERE.search(sentence) or (_THIS.search(sentence) and not self.same_object):
            return False
        said = stems(sentence)
        for param in self.source.params:
            if self.shared.get(param.name) == param.name or param.name == theirs == ours:
                continue
            name = re.escape(param.name)
            if re.search(rf"(?:[`*$'\"]|@code |<code>|name=\"){name}\b", sentence):
                return False
            # As a plain word, a name still fits if we have the value under another name.
            lacking = param.name not in self.shared and param.name != theirs
            if lacking and len(param.name) > 1 and stems(param.name) <= said - stems(theirs):
                return False
        if any(name not in self.code for name in _IDENTIFIER.findall(sentence)):
            return False
        if self.overrides:
            return True
        action = stems(" ".join(words(self.source.name)[:1])) - self._own_words - stems(theirs)
        return self.source.kind in ("class", "constructor") or not (action - _NO_ACTION) & said

    def _is_about_the_step(self, sentence: str) -> bool:
        """Whether it gives a value's role in one call, as "The current node to compare" does."""
        purposes = stems(" ".join(_PURPOSE.findall(sentence))) - _NO_ACTION
        role = purposes | (stems(sentence) & stems("current first second other"))
        return bool(role - self._own_words)

    @property
    def _own_words(self) -> set[str]:
        return stems(" ".join([self.target.qualified_name, *self.target.param_names]))


def _sentences(text: str) -> Iterator[str]:
    """Give a text's first sentence, and its second if both are short."""
    paragraph = flatten(re.split(r"\n\s*\n", text.strip())[0]).removeprefix("- ")
    first = first_sentence(paragraph)
    second = first_sentence(paragraph[len(first) :])
    if " " in first and len(first) <= _LONGEST:
        yield first
        if second and len(first) + len(second) < _LONGEST:
            yield second


def bind_arguments(
    arguments: Sequence[tuple[str, str]], params: Sequence[Param]
) -> Iterator[tuple[str, Param]]:
    """Pair each argument's code with the parameter that takes exactly that value."""
    by_name = {param.name: param for param in params if not param.prefix}
    position: int | None = 0
    for keyword, code in arguments:
        spread = re.fullmatch(r"(?s)(\*\*?|\.\.\.)(.*)|(.*)\.\.\.", code)
        param = params[position] if position is not None and position < len(params) else None
        if keyword:
            if keyword in by_name:
                yield code, by_name[keyword]
        elif spread:
            if spread[1] == "**":
                param = next((each for each in params if each.prefix == "**"), None)
            last = (keyword, code) == arguments[-1] or spread[1] == "*"
            if param and last and param.prefix == (spread[1] or "..."):
                yield spread[2] or spread[3], param
            position = None
        elif param and param.prefix:
            if param.prefix == "..." and position == len(arguments) - 1:
                yield f"...{code}", param  # Java and C# hand on variable arguments as they are.
            position = None
        elif param and position is not None:
            yield code, param
            position += 1
