"""Sentences about a request handler or a decorated function: who may call it, and what it gives."""

import re
from collections.abc import Iterator

from docshift.analysis.english.phrases import listed
from docshift.analysis.facts import Call, Facts
from docshift.syntax.symbols import Symbol

# Decorators and annotations, and what they mean to a caller. The most important come first.
_DECORATORS = {
    r"@(?:\w+\.)?login_required\b": "Requires a logged-in user.",
    r"@PreAuthorize\(\"([^\"`]{1,50})\"\)": r"Requires `\1`.",
    r"@require_(GET|POST)\b": r"Accepts only \1 requests.",
    r"@(?:\w+\.)?(?:lru_cache|cache|cached_property|Cacheable)\b(?!\.)": "Caches its result.",
    r"@Transactional\(readOnly ?= ?true\)": "Runs in a read-only transaction.",
    r"@(?:Transactional|transaction\.atomic)\s": "Runs in a transaction.",
    r"@Scheduled\b": "Runs on a schedule.",
}
_RENDERERS = ("render", "render_template", "TemplateResponse", "HTML", "view")
_TEMPLATE = re.compile(r"""(["'])([\w/.-]{2,60})\1""")
_MOST_TEMPLATES = 2


def handling(facts: Facts, symbol: Symbol) -> Iterator[str]:
    heading = re.split(rf"\b{re.escape(symbol.name)} ?\(", facts.code, maxsplit=1)[0]
    for pattern, sentence in _DECORATORS.items():
        if found := re.search(pattern, heading):
            yield found.expand(sentence)
    calls = [call for call in facts.calls if all(c.kind != "callback" for c in call.conditions)]
    if any(call.name == "get_object_or_404" and not call.conditions for call in calls):
        yield "Responds with 404 if the object is not found."
    yield from _page(calls, facts)


def _page(calls: list[Call], facts: Facts) -> Iterator[str]:
    """Name the templates that a view renders, if it does nothing else but redirect."""
    renders = [call for call in calls if call.name in _RENDERERS and _is_view(call)]
    templates = [_template(call) for call in renders]
    redirects = [call for call in calls if call.name.lower() == "redirect"]
    ends = [each for each in facts.exits if each.kind in ("return", "respond") and each.value]
    has_other_ends = len(ends) > len(renders) + len(redirects)
    if not all(templates) or len(set(templates)) > _MOST_TEMPLATES:
        return
    shown = listed((f"`{each}`" for each in templates), "or")
    if templates and not has_other_ends:
        yield f"Renders {shown}{', or redirects' * bool(redirects)}."
    elif any(not call.conditions for call in redirects) and not renders:
        yield "Ends with a redirect."


def _is_view(call: Call) -> bool:
    return call.receiver in ("res", "c", "ctx", "response") or call.returned


def _template(call: Call) -> str:
    names = (_TEMPLATE.fullmatch(code) for _, code in call.arguments[:2])
    return next((name[2] for name in names if name), "")
