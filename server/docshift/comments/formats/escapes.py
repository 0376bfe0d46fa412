"""Make prose safe inside each kind of comment, and plain again when it is read.

Plain prose marks code with backticks, whatever the comment uses.
"""

import html
import re

_CODE_SPAN = re.compile(r"`+([^`]+)`+")


def escape_docstring(text: str, encoding: str) -> str:
    text = text.replace("\\", "\\\\").replace(">>>", "> > >")  # A doctest would be run.
    text = re.sub(r"""(["'])\1\1+""", lambda run: ("\\" + run[1]) * len(run[0]), text)
    return text.encode(encoding, "backslashreplace").decode(encoding)


def escape_tags(text: str, encoding: str) -> str:
    """Outside a code span, `@word` would start a tag."""
    spans_and_tags = r"(`[^`]*`)|(?<![\w{])(@[\w/!-]+)"
    text = re.sub(spans_and_tags, lambda match: match[1] or f"`{match[2]}`", text)
    return text.encode(encoding, "replace").decode(encoding)


def escape_ruby(text: str, encoding: str) -> str:
    """On a file's first lines, `coding:` would declare its encoding."""
    return escape_tags(re.sub(r"(?i)(coding)\s*[:=]", r"\1,", text), encoding)


def escape_go(text: str, _encoding: str) -> str:
    """gofmt turns doubled quotes into curly ones, and Go's docs name code without marks."""
    return re.sub("'{2,}", "'", text.replace("`", "")).replace("+build", "build")


def escape_javadoc(text: str, _encoding: str) -> str:
    def entities(plain: str) -> str:
        return html.escape(plain, quote=False).replace("@", "&#64;").replace("\\u", "&#92;u")

    def code(span: str) -> str:
        return (
            f"<code>{entities(span)}</code>"
            if re.search(r"[{}@]|\\u", span)
            else f"{{@code {span}}}"
        )

    pieces = _CODE_SPAN.split(plain_markup(text))
    return "".join(code(piece) if n % 2 else entities(piece) for n, piece in enumerate(pieces))


def escape_xml(text: str, _encoding: str) -> str:
    return _CODE_SPAN.sub(r"<c>\1</c>", html.escape(plain_markup(text), quote=False))


def plain_markup(text: str) -> str:
    """Turn Javadoc's and C#'s inline markup into backticks. A link could not be checked."""
    text = re.sub(r"\{@(?:code|literal|value)\s+([^}]*)\}", r"`\1`", text)
    text = re.sub(r"\{@link\w*\s+#?((?:[^\s(}]|\([^)]*\))+)[^}]*\}", r"`\1`", text)
    text = re.sub(r"<(code|c|tt)>(.*?)</\1>", r"`\2`", text, flags=re.S)
    text = re.sub(r"<(?:see|\w*paramref)\s+\w+=[\"'](?:\w:)?(.*?)[\"']\s*/?>", r"`\1`", text)
    text = re.sub(r"</?(?:p|para)\s*/?>", "\n\n", text)
    return html.unescape(re.sub(r"</?(?:a|b|i|em|strong|br|see)\b[^<>]*>", "", text))
