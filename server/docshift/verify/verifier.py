"""Hold one sentence of a doc against the facts."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from docshift.comments.doc import Entry
from docshift.verify.claim import Claim, Fault
from docshift.verify.rules import (
    absence,
    conditions,
    direction,
    exceptions,
    form,
    names,
    parameters,
    results,
)
from docshift.verify.subject import Subject

RULES: dict[str, Callable[[Claim], Fault]] = {
    "code": form.code,
    "placeholder": form.placeholder,
    "chat": form.chat,
    "bare-type": form.bare_type,
    "fragment": form.fragment,
    "repetition": form.repetition,
    "self-reference": form.self_reference,
    "unknown-name": names.unknown_name,
    "unknown-quotation": names.unknown_quotation,
    "unknown-number": names.unknown_number,
    "unknown-count": names.unknown_count,
    "unknown-unit": names.unknown_unit,
    "unknown-status": names.unknown_status,
    "no-result": results.no_result,
    "result-kind": results.result_kind,
    "one-as-many": results.one_as_many,
    "not-boolean": results.not_boolean,
    "not-a-test": results.not_a_test,
    "only-error": results.only_error,
    "markup-as-data": results.markup_as_data,
    "copy-or-self": results.copy_or_self,
    "no-error": results.no_error,
    "swapped-literal": results.swapped_literal,
    "never-null": absence.never_null,
    "wrong-null": absence.wrong_null,
    "can-be-null": absence.can_be_null,
    "never-empty": absence.never_empty,
    "param-kind": parameters.param_kind,
    "wrong-default": parameters.wrong_default,
    "not-optional": parameters.not_optional,
    "no-such-param": parameters.no_such_param,
    "not-given": parameters.not_given,
    "many-as-one": parameters.many_as_one,
    "never-raises": exceptions.never_raises,
    "unrelated-condition": exceptions.unrelated_condition,
    "reversed-condition": exceptions.reversed_condition,
    "opposite": direction.opposite,
    "opposite-verb": direction.opposite_verb,
    "other-action": direction.other_action,
    "conversion": direction.conversion,
    "no-branch": conditions.no_branch,
    "negation": conditions.negation,
    "without": conditions.without,
    "comparison": conditions.comparison,
}


@dataclass(frozen=True, slots=True)
class Refusal:
    rule: str
    reason: str
    start: int  # the offset of the offending words in the text


def refute(text: str, section: str, entry: Entry | None, subject: Subject) -> Refusal | None:
    """Give the refusal that starts earliest, so that no rule objects to the words before it.

    `section` is "summary" or one of `config.SECTIONS`. None does not prove a sentence true.
    """
    return min(refusals(text, section, entry, subject), key=lambda r: r.start, default=None)


def refusals(text: str, section: str, entry: Entry | None, subject: Subject) -> Iterator[Refusal]:
    """Give the first objection of each rule."""
    claim = Claim(text, section, entry, subject)
    for name, rule in RULES.items():
        if fault := rule(claim):
            yield Refusal(name, *fault)
