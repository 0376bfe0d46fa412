"""An audit's figures as tables for a terminal."""

from collections.abc import Iterator
from typing import Any

from rich.table import Table

from shift_harness.audit.label_files import LABELS
from shift_harness.audit.scores import UNLABELLED
from shift_harness.report.terminal import figure, table

_DOCS = {
    "false": "With any false sentence, %",
    "informative": "True and informative, %",
    "empty": "True but empty, %",
    UNLABELLED: "Waiting for a label, %",
    "declined": "Declined, %",
}


def audit_tables(scores: dict[str, Any]) -> Iterator[Table]:
    name = f"{scores['sample']}, {scores['half']}"
    rows = [_row(title, scores["docs"][key]) for key, title in _DOCS.items()]
    if "bleu" in scores:
        rows += [
            _row("Summary BLEU", scores["bleu"]),
            _row("Summary BLEU of copy-nearest", scores["copy_nearest_bleu"]),
            _row("Summary BLEU over copy-nearest", scores["bleu_ratio"], ".2f"),
            _row("Same convention as the real doc, %", scores["same_convention"]),
        ]
    for average in ("median", "mean") if scores["seconds"]["timed"] else ():
        timed = {"count": scores["seconds"]["timed"], "of": scores["symbols"]}
        rows.append(
            _row(f"Seconds, {average}", timed | {"value": scores["seconds"][average]}, ".2f")
        )
    yield table(f"{name}: {scores['symbols']} symbols", rows)
    sections = [
        {"section": section}
        | {label: _counted(shares[label]) for label in LABELS}
        | {UNLABELLED: shares[UNLABELLED]}
        for section, shares in scores["sentences"].items()
    ]
    yield table(f"{name}: sentences, and % of the labelled ones [95%]", sections)


def _row(title: str, measured: dict[str, Any], form: str = ".1f") -> dict[str, str]:
    return {
        "measure": title,
        "value [95%]": figure(measured["value"], measured.get("interval"), form),
        "docs": f"{measured['count']} of {measured['of']}" if "of" in measured else "",
    }


def _counted(share: dict[str, Any]) -> str:
    return f"{share['count']}: {figure(share['value'], share['interval'], '.0f')}" * bool(
        share["of"]
    )
