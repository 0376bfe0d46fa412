"""Valid TypeScript that the grammar takes for errors, rewritten at the same offsets."""

import re

_COMMENTS = rb"(?:\s++|//[^\n]*+|/\*(?:[^*]++|\*(?!/))*+\*/)*+"
_VARIANCE = re.compile(rb"([<,]%s)(in out|in|out)(?= +[A-Z_]\w*\s*(?:[,>=]|extends\b))" % _COMMENTS)
# A generic call signature on a line of its own, after a member with no semicolon.
_SIGNATURE = re.compile(
    rb"(?:[\w)\]}\"']|(?<!=)>)(?=[ \t]*+(?://[^\n]*+)?\r?\n)%s(?<=[ \t])"
    rb"(?=<\s*(?:const )?[A-Z_]\w*(?:\s+extends\b|,| =|\s*>\())" % _COMMENTS
)
# An imported type, an escape in a template type, and keywords used as names.
_AS_A_NAME = re.compile(
    rb"\bimport\([\"'][^\"'\n]*[\"']\)(?=\.[A-Z])|\\[\\`]|(?<=\s)in(?=\??:)|(?<=\blet )as\b"
)
_TAG_ARGUMENTS = re.compile(rb"(?<=\w)<[^<>`\n]*(?:<[^<>`\n]*>[^<>`\n]*)*>(?=`)")
_COMMENT_LINE = re.compile(rb"[ \t]*(\*|//)")


def avoid_grammar_gaps(data: bytes) -> bytes:
    def separated(found: re.Match[bytes]) -> bytes:
        start = found.string.rfind(b"\n", 0, found.start()) + 1
        return found[0] if _COMMENT_LINE.match(found.string, start) else found[0][:-1] + b";"

    data = _VARIANCE.sub(lambda found: found[1] + b" " * len(found[2]), data)
    data = _AS_A_NAME.sub(lambda found: b"_" * len(found[0]), data)
    data = _TAG_ARGUMENTS.sub(lambda found: b" " * len(found[0]), data)
    return _SIGNATURE.sub(separated, data)
