"""Say less: keep the clauses of a sentence that come before a doubtful word."""

import re

_BOUNDARY = re.compile(
    r",? (?:and|or|but|if|when|unless|while|until|after|before|so|that|which|whose|where|with"
    r"|without|using|by|based on|according to|from|for|in|into|to|as|on|at|via|including)\b"
    r"|[,;:] | \(| - "
)
# A sentence cannot end on one of these words.
_UNFINISHED = re.compile(
    r"(?i)\b(?:an?|the|of|to|is|are|be|been|has|have|it|its|not|and|or|if|that|which|whether|given"
    r"|specified|true|false|used|based|responsible|associated|related|corresponding|according"
    r"|depending|same|such|due|equal|should|can|will|returns?|checks?|otherwise|none|null|nil|undefined"
    r"|order|returning|raises?|throws?)\W*$"
)
# Half of a test's "and" or "or" is another test.
_TEST = re.compile(r"(?i)\b(?:if|whether|when|unless|between)\b")
_CONDITIONS = ("if", "when", "unless")
_OPENING_CLAUSE = re.compile(r"(?i)(?:given|for|after|before|on|in|with|once|like|as|unlike) ")
_OPEN_RELATIVE = re.compile(r"\b(?:that|which|who) \w+$")
# What follows one of these words has two halves, as in "a map from names to sizes".
_PAIRING = re.compile(r"(?i)\b(?:dict|dictionary|map|mapping|pairs?|tuple) (?!.*\b(?:to|and)\b)")
_SHORT_TAIL = re.compile(r", (?:(?:and|or) )?(?:the )?\w+$")
_LIST_END = re.compile(r", (?!and |or )((?:[^\s,]+ ){0,2}[^\s,]+)$")


def clauses_before(text: str, offset: int, fewest_words: int) -> str:
    """Give the longest start of a sentence that ends before an offset and can stand alone."""
    for boundary in reversed(list(_BOUNDARY.finditer(text))):
        kept, joint = text[: boundary.start()], boundary[0].strip(", ")
        if boundary.start() > offset or _UNFINISHED.search(kept) or kept.count("`") % 2:
            continue
        if _OPEN_RELATIVE.search(kept) or (_OPENING_CLAUSE.match(kept) and ", " not in kept):
            continue
        if joint not in ("and", "or") and _SHORT_TAIL.search(kept):
            continue  # as in "A test, available"
        if joint in ("to", "and", "into") and _PAIRING.search(kept):
            continue
        if joint in _CONDITIONS and re.match(r"(?i)(?:raise|throw|return)s? ", kept):
            continue  # It would read as if that always happened.
        if kept.count("(") != kept.count(")") or (_TEST.search(kept) and joint != "otherwise"):
            continue
        if len(kept.split()) >= fewest_words:
            is_list = joint in ("and", "or") and boundary[0].startswith(",")
            return (_LIST_END.sub(rf" {joint} \1", kept) if is_list else kept) + "."
    return ""
