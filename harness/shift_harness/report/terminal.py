"""Results as tables for a terminal."""

from collections.abc import Iterator, Sequence
from typing import Any

from rich import box
from rich.table import Table
from rich.text import Text

from shift_harness.metrics.tasks import headline

_ALSO = {  # the scores that are shown beside the headline
    "summarize": ("chrf", "rouge_l", "parroted"),
    "generate": ("chrf", "rouge_l"),
    "translate": ("exact_match", "codebleu"),
    "clone": ("f1_positive", "accuracy"),
    "defect": ("f1",),
}


def figure(value: float | None, interval: Sequence[float] | None = None, form: str = ".1f") -> str:
    if value is None:
        return ""
    return f"{value:{form}}" + (
        f" [{interval[0]:{form}}, {interval[1]:{form}}]" if interval else ""
    )


def table(title: str, rows: Sequence[dict[str, Any]]) -> Table:
    result = Table(title=title, title_justify="left", box=box.SIMPLE_HEAD, collapse_padding=True)
    for number, name in enumerate(rows[0]):
        result.add_column(name, justify="right" if number else "left", overflow="fold")
    for row in rows:
        result.add_row(*(Text(str(value)) for value in row.values()))
    return result


def tables(results: dict[str, Any]) -> Iterator[Table]:
    for section in dict.fromkeys(row["section"] for row in results["rows"]):
        rows = [row for row in results["rows"] if row["section"] == section]
        title = f"{section}: {rows[-1]['samples']} samples"
        title += f", {rows[-1]['domains']} domains" * ("granularity" in results["settings"])
        yield table(title, [_line(row, results) for row in rows])
    if results["product"]:
        yield table("The product", list(map(_measure, results["product"])))
    for section in dict.fromkeys(each["section"] for each in results["findings"]):
        findings = (each for each in results["findings"] if each["section"] == section)
        title = ": ".join(filter(None, ["The paper's findings", section]))
        yield table(title, [_finding(each, results["compared_by"]) for each in findings])


def _line(row: dict[str, Any], results: dict[str, Any]) -> dict[str, str]:
    method, name, baseline = row["method"], headline(row["task"]), results["baseline"]
    line = {"method": method, f"{name} [95%]": figure(row["scores"][name], row["intervals"][name])}
    line["paper"] = figure(row["paper"])
    against = [each for each in results["comparisons"] if each["against"] == baseline]
    if against:
        line[f"vs {baseline}"] = ""
    for each in against:
        if (each["section"], each["method"]) == (row["section"], method):
            line[f"vs {baseline}"] = figure(each["value"], each["interval"], "+.1f")
    return line | {
        name: figure(row["scores"][name]) for name in _ALSO[row["task"]] if name in row["scores"]
    }


def _finding(finding: dict[str, Any], compared_by: str) -> dict[str, str]:
    return {
        "claim": finding["claim"],
        f"{compared_by} [95%]": figure(finding["value"], finding["interval"], ".2f"),
        "paper": figure(finding["paper"], form=".2f"),
        "verdict": finding["verdict"],
    }


def _measure(row: dict[str, Any]) -> dict[str, str]:
    form = ".2f" if " over " in row["measure"] else ".1f"
    return {"measure": row["measure"], "value [95%]": figure(row["value"], row["interval"], form)}
