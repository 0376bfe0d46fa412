"""Results as one HTML page that needs nothing else, not even a script."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import jinja2

from shift_harness.metrics.tasks import METRICS, headline
from shift_harness.report.scores import pair_of, section_of
from shift_harness.report.terminal import figure
from shift_harness.runs.log import Sample

_FUNCTIONS = 100  # to browse, for each table


def render_page(results: dict[str, Any], samples: Sequence[Sample]) -> str:
    tasks = []
    for section in dict.fromkeys(row["section"] for row in results["rows"]):
        rows = [row for row in results["rows"] if row["section"] == section]
        task, own = rows[0]["task"], [each for each in samples if section_of(each) == section]
        name = headline(task)
        ends = [(r["scores"][name], r["paper"] or 0, *(r["intervals"][name] or ())) for r in rows]
        tasks.append(
            {
                "name": section,
                "headline": name,
                "rows": rows,
                "scale": (max(map(max, ends)) // 10 + 1) * 10,
                "comparisons": [c for c in results["comparisons"] if c["section"] == section],
                "functions": _functions(task, own, [row["method"] for row in rows]),
            }
        )
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("shift_harness.report", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return templates.get_template("page.html").render(**results, tasks=tasks, figure=figure)


def _functions(
    task: str, samples: Sequence[Sample], methods: list[str]
) -> list[list[tuple[Sample, float]]]:
    """Group each method's first output for a function, with its score."""
    firsts: dict[str, dict[str, Sample]] = defaultdict(dict)
    for sample in sorted(samples, key=lambda sample: sample.id):
        firsts[sample.record].setdefault(sample.method, sample)
    metric = METRICS[task][headline(task)]
    chosen = sorted(firsts)[:: -(-len(firsts) // _FUNCTIONS)]
    return [
        [(each[m], metric.score(metric.count(pair_of(each[m])))) for m in methods if m in each]
        for each in map(firsts.__getitem__, chosen)
    ]
