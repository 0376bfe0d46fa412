"""What a sentence says of a function's parameters."""

import re

from docshift.analysis.words import words
from docshift.syntax.symbols import Param, Symbol
from docshift.verify.claim import Claim, Fault
from docshift.verify.kinds import head_of, kind_of_noun, kinds_of_type, phrase_words
from docshift.verify.support import is_supported
from docshift.verify.vocabulary import GENERIC, root, roots

_LITERAL = r"(?i:true|false|none|null|nil|undefined)\b|-?\d+(?:\.\d+)?\b|\"[^\"]*\"|'[^']*'"
_DEFAULT = re.compile(
    rf"(?i:\bdefault(?:s| value)?(?: to| is|:| ?=)?) *(?:`*|\{{@code )({_LITERAL})"
    rf"|(?<![\w.])({_LITERAL})`* (?:by default|\(default\))"
)
_TAKES = r"(?:^\s*(?:this \w+ )?|\bit )((?:take|accept|receive|expect)s?) (?:in )?(?:an?|the) "
_NULLS = ("none", "null", "nil", "undefined")


def param_kind(claim: Claim) -> Fault:
    if not (param := claim.param) or param.prefix or "..." in param.type:
        return None
    noun = head_of(claim.prose)
    is_flag = re.match(
        r"\s*(?:whether\b|(?:if )?true\b|an? flag (?:to|that|indicating))", claim.prose
    )
    stated, actual = "boolean" if is_flag else kind_of_noun(noun), kinds_of_type(param.type)
    if not stated or not actual or stated in actual or root(noun) in roots(param.name):
        return None
    # A string may spell any value, or name it.
    is_spelled = (
        "string" in actual
        and stated != "boolean"
        and (stated == "function" or root(noun) in claim.subject.known_roots)
    )
    if is_spelled or ("list" in actual and claim.find(r"\b(?:and|or|each|a number of)\b")):
        return None
    return f"`{param.name}` is declared as `{param.type}`, which is no {stated}.", 0


def wrong_default(claim: Claim) -> Fault:
    if not (param := claim.param) or not (found := _DEFAULT.search(claim.text)):
        return None
    stated, actual = _plain(found[1] or found[2]), _plain(param.default)
    if re.fullmatch(_LITERAL, param.default) and actual not in ("null", ""):
        if stated != actual:
            return f"The default of `{param.name}` is {param.default}.", found.start()
    elif not param.default and not param.optional and not _is_tested(claim, param.name):
        return f"`{param.name}` has no default.", found.start()
    return None


def _plain(literal: str) -> str:
    value = literal.strip("\"'").lower()
    return "null" if value in _NULLS else re.sub(r"(?<=\d)\.0+$", "", value)


def not_optional(claim: Claim) -> Fault:
    found = claim.find(r"^\s*(?:an |the )?optional\b|\(optional\)|[,.] optional\.?$")
    if not found or not (param := claim.param) or param.optional or param.default or param.prefix:
        return None
    is_nullable = re.search(r"(?i)optional|none|null|undefined|\?|\.\.\.", param.type)
    if is_nullable or _is_tested(claim, param.name):
        return None
    return f"`{param.name}` is required.", found.start()


def _is_tested(claim: Claim, name: str) -> bool:
    """Whether the code, or what people wrote, allows for a parameter that is left out or null."""
    name = re.escape(name)
    if re.search(rf"Nullable\b[^,()]* {name}\b", claim.subject.facts.code):
        return True
    test = (
        rf"(?:\b(?:if|unless|typeof|not)\b[ (]*|!){name}\b|\b{name} *(?:\|\||&&|\?|[=!]=|or\b|is\b)"
    )
    evidence = claim.subject.evidence.params.get(claim.param.name if claim.param else "", "")
    return bool(
        re.search(test, claim.subject.facts.code) or re.search("(?i)optional|default", evidence)
    )


def _telling_params(symbol: Symbol) -> list[Param] | None:
    """List the parameters and their keys, unless one could be anything, as `x` or `*args` could."""
    params = [each for param in symbol.params for each in (param, *param.children)]
    is_open = any(not each.type and (each.prefix or len(each.name) < 3) for each in params)
    return None if is_open else params


def _roots_of(params: list[Param]) -> set[str]:
    return roots(" ".join(f"{each.name} {each.type}" for each in params))


def not_given(claim: Claim) -> Fault:
    """Refuse "the given array" where no parameter is anything like an array."""
    symbol, found = claim.subject.symbol, claim.find(r"\b(?:the|a) (?:given|provided) ")
    if not found or claim.section != "summary" or not claim.subject.is_function:
        return None
    if (params := _telling_params(symbol)) is None:
        return None
    rest = claim.text[found.end() :].replace("`", "").lower()
    stated = [root(word) for word in phrase_words(rest)]
    known = _roots_of(params) | roots(symbol.owner)
    is_untyped = any(not each.type for each in params)
    if not stated or any(is_supported(word, known) for word in stated):
        return None
    if is_untyped and (stated[-1] in GENERIC or kind_of_noun(stated[-1])):
        return None
    return "It is given no such thing.", found.start()


def many_as_one(claim: Claim) -> Fault:
    """Refuse "a playlist" where the parameter is `playlists`."""
    symbol = claim.subject.symbol
    if claim.section != "summary" or claim.find(r"\b(?:each|every|any)\b"):
        return None
    for found in re.finditer(
        r"\ban? (?:given )?(\w+)(?= (?:to|into|from|in|with)\b|\.?$)", claim.prose
    ):
        is_named = found[1] in words(symbol.name)
        if (
            f"{found[1]}s" in symbol.param_names
            and found[1] not in symbol.param_names
            and not is_named
        ):
            return f"It takes `{found[1]}s`, not one {found[1]}.", found.start()
    return None


def no_such_param(claim: Claim) -> Fault:
    """Refuse "takes a username" where no parameter is anything like one."""
    subject = claim.subject
    found = claim.section == "summary" and subject.is_function and claim.find(_TAKES)
    if not found or root(found[1]) in subject.support_roots:
        return None
    if (params := _telling_params(subject.symbol)) is None:
        return None
    stated = [root(word) for word in phrase_words(claim.prose[found.end() :])]
    known = _roots_of(params) | {*subject.name_roots}
    if not stated or any(is_supported(word, known) or "#" in word for word in stated):
        return None
    if params and (stated[-1] in GENERIC or kind_of_noun(stated[-1])):
        return None
    return "It has no such parameter.", found.start(1)
