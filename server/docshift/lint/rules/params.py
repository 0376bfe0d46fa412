"""The rules about a doc's parameters."""

import re
from collections.abc import Iterator

from docshift.analysis.parameters import ParamMatch, match_params
from docshift.lint.rules.context import RuleContext
from docshift.lint.rules.result import RuleResult
from docshift.lint.thresholds import Threshold

# The code for an entry that names no parameter but may still be right, such as a key of `**kwargs`.
# It becomes a finding only if history shows that its parameter was renamed or removed.
SUSPECT = "param-suspect"
_ANALYSER_TAG = re.compile(r"@(phpstan|psalm)-param")


def renamed_param(old: str, new: str) -> RuleResult:
    message = f"the doc has `{old}`, which is not a parameter, and lacks `{new}`"
    return RuleResult("param-renamed", failed=True, subject=new, message=message, old_name=old)


def extra_param(name: str) -> RuleResult:
    message = f"`{name}` is documented, but is not a parameter"
    return RuleResult("param-extra", failed=True, subject=name, message=message)


def check_params(context: RuleContext) -> Iterator[RuleResult]:
    language, doc_text = context.parsed.language, context.doc_text
    match = match_params(context.symbol, context.doc, doc_text, language, context.is_stub)
    yield from (renamed_param(old, new) for new, old in match.renamed.items())
    yield from map(extra_param, match.extra)
    yield from _suspects(context, match)
    yield from _check_missing(context, match)
    if len(match.pairs) > 1:
        yield _check_order(context, match)
    for param, entry in match.pairs:
        if not param.prefix:
            yield from context.check_type("param-type", param.name, entry.type, param.type)


def _suspects(context: RuleContext, match: ParamMatch) -> Iterator[RuleResult]:
    new_names = set(match.unmatched_params)
    if len(match.unmatched_entries) > 1:
        # Several such entries are more likely the keys of `**kwargs` than its old name.
        new_names &= {param.name for param in match.expected if not param.prefix}
    if new_names or context.symbol.wrapped:
        reported = {*match.extra, *match.renamed.values()}
        for name in match.unmatched_entries:
            if name not in reported:
                yield RuleResult(SUSPECT, failed=True, subject=name)


def _check_missing(context: RuleContext, match: ParamMatch) -> Iterator[RuleResult]:
    """Three rules share a code: a doc lists some parameters, lists them all, and lists `*args`."""
    code = "param-missing"
    lists_some = any(not entry.name.startswith("<") for entry in context.doc.params)
    if match.pairs or match.missing:
        yield from _fail_each(context.has_section(code), [] if lists_some else match.missing)
    if not lists_some:
        return
    threshold = Threshold.NEVER if match.is_selective else Threshold.UNLESS_OFTEN_BROKEN
    yield from _fail_each(RuleResult(code, threshold), match.missing)
    if match.has_variadic and not match.unmatched_entries:
        variadic = RuleResult(code, Threshold.IF_USUALLY_FOLLOWED, "variadic")
        yield from _fail_each(variadic, match.missing_variadic)


def _fail_each(rule: RuleResult, missing: list[str]) -> list[RuleResult]:
    """Give a failure for each missing parameter, or one pass if there is none."""
    failures = [rule.failing(name, f"parameter `{name}` is not documented") for name in missing]
    return failures or [rule]


def _check_order(context: RuleContext, match: ParamMatch) -> RuleResult:
    # PHPStan's and Psalm's tags are usually grouped apart from the plain ones.
    lines = context.doc_text.splitlines() if _ANALYSER_TAG.search(context.doc_text) else []
    ignored = {number for number, line in enumerate(lines) if _ANALYSER_TAG.search(line)}
    return RuleResult(
        "param-order",
        Threshold.UNLESS_OFTEN_BROKEN,
        failed=not match.in_order(ignored),
        message="the parameters are documented in another order",
    )
