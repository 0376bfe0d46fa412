"""Results as tables for a terminal."""

from collections.abc import Iterator, Sequence
from typing import Any

from rich import box
from rich.table import Table
from rich.text import Text

from shift_harness.metrics.tasks import headline

BASELINE = "icl-random"
_ALSO_SHOWN = ("chrf", "rouge_l", "parroted")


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
    for task in dict.fromkeys(row["task"] for row in results["rows"]):
        rows = [row for row in results["rows"] if row["task"] == task]
        title = f"{task}: {rows[-1]['samples']} samples, {rows[-1]['domains']} domains"
        yield table(title, [_line(row, results["comparisons"]) for row in rows])
    if results["product"]:
        yield table("The product", list(map(_measure, results["product"])))
    if results["findings"]:
        yield table("The paper's findings", list(map(_finding, results["findings"])))


def _line(row: dict[str, Any], comparisons: list[dict[str, Any]]) -> dict[str, str]:
    task, method, name = row["task"], row["method"], headline(row["task"])
    line = {"method": method, f"{name} [95%]": figure(row["scores"][name], row["intervals"][name])}
    line["paper"] = figure(row["paper"])
    if any(each["against"] == BASELINE for each in comparisons):
        line[f"vs {BASELINE}"] = ""
    for each in comparisons:
        if (each["task"], each["method"], each["against"]) == (task, method, BASELINE):
            line[f"vs {BASELINE}"] = figure(each["value"], each["interval"], "+.1f")
    return line | {
        name: figure(row["scores"][name]) for name in _ALSO_SHOWN if name in row["scores"]
    }


def _finding(finding: dict[str, Any]) -> dict[str, str]:
    return {
        "claim": finding["claim"],
        "ratio [95%]": figure(finding["value"], finding["interval"], ".2f"),
        "paper": figure(finding["paper"], form=".2f"),
        "verdict": finding["verdict"],
    }


def _measure(row: dict[str, Any]) -> dict[str, str]:
    form = ".2f" if " over " in row["measure"] else ".1f"
    return {"measure": row["measure"], "value [95%]": figure(row["value"], row["interval"], form)}
