"""Text that is no sentence about the code."""

import re

from docshift.comments.placeholders import is_placeholder
from docshift.verify.claim import Claim, Fault
from docshift.verify.sentences import is_like_itself

_CODE = re.compile(
    r"\s*(?:[\w.$*&]+\([^()]*\)(?:[\s.;]*$|\s*(?:\{|->|=>|:\s*\S*$|\S+$))"
    r"|(?:def|func|function|class|public|private|const|var|let) .*(?:\w\(|[{=])"
    r"|return \S*[(\[;]\S*$"
    r"|[\w.\[\]]+ (?::=|\+=|=) \S|```|@\w+|/[/*]|>>>|[{}]|#+ )"
)
_DANGLING = re.compile(
    r"(?:\b(?:the|an|and|or|but|if|whether|because|its|their|than|such as|which|whose|unless)"
    r"|(?<=[a-z] )(?<!and )(?<!or )(?<!than )(?<!to )(?<!from )(?<!of )a|[,(])\.?\s*$"
)
_TYPE = re.compile(
    r"(?i)\W*(?:object|str(?:ing)?|int(?:eger)?|number|float|bool(?:ean)?|array|list|dict|any"
    r"|function|void|promise|tuple|bytes|mixed)(?:[\[<].*[\]>])?\W*"
)
_CHAT = re.compile(
    r"(?i)^\W*(?:sure|certainly|of course|okay|sorry|here(?:'s| is| are)|as an ai)\b"
    r"|^I(?:'m| am| will| can| think)\b|\b(?:the following|as follows)(?: \w+)?[:.]?\s*$"
    r"|^(?:summary|answer|docstring|description):"
)
_REPEATED = re.compile(r"\b(\w+(?: \w+){1,7}),? (?:and |or )?(\1)\b|\b([a-z]{2,}) (\3) \3\b")


def code(claim: Claim) -> Fault:
    return ("It is code, not a sentence.", 0) if _CODE.match(claim.text) else None


def placeholder(claim: Claim) -> Fault:
    return ("It is only a placeholder.", 0) if is_placeholder(claim.text) else None


def fragment(claim: Claim) -> Fault:
    text = claim.text
    if not re.search(r"\w", text):
        return "It has no words.", 0
    if "`" in re.sub(r"(`+).+?\1", "", text):
        return "It stops inside a code span.", text.rfind("`")
    if claim.prose.count("(") > claim.prose.count(")") + claim.prose.count("]"):
        return "It stops inside parentheses.", claim.prose.rfind("(")
    end = _DANGLING.search(text, max(0, len(text) - 20))
    return ("It stops in mid-sentence.", end.start()) if end else None


def bare_type(claim: Claim) -> Fault:
    declared = claim.entry.type if claim.entry else ""
    if _TYPE.fullmatch(claim.text) or (declared and claim.text.strip(" .`") == declared):
        return "It only names a type.", 0
    return None


def chat(claim: Claim) -> Fault:
    found = _CHAT.search(claim.text)
    return ("It talks to the reader and describes nothing.", found.start()) if found else None


def repetition(claim: Claim) -> Fault:
    if found := _REPEATED.search(claim.prose):
        group = 2 if found[2] else 4
        return f'It repeats "{found[group]}".', found.start(group)
    return None


def self_reference(claim: Claim) -> Fault:
    name = claim.subject.symbol.name
    return (f"It compares `{name}` with itself.", 0) if is_like_itself(claim.text, name) else None
