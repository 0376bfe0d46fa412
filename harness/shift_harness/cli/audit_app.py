"""The options of `audit` and its subcommands. Each imports what it needs when it runs."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from docshift.cli.common import EndpointUrl, Json, ModelName, reporting
from docshift.errors import SettingsError

app = typer.Typer(invoke_without_command=True)

_OWN_LABELS = Path("shift-runs", "labels.jsonl")
RunFolder = Annotated[Path, typer.Argument(help="An audit's folder.")]
SampleName = Annotated[
    Literal["libraries", "applications", "all"], typer.Option(case_sensitive=False)
]
Half = Annotated[Literal["tuning", "held-out", "all"], typer.Option(case_sensitive=False)]
Labels = Annotated[Path, typer.Option(help="Your own labels: a file, or a folder that exists.")]
Checkouts = Annotated[
    Path | None, typer.Option(help="A folder with a clone of each application, to spare GitHub.")
]
JudgeUrl = Annotated[
    str | None, typer.Option(metavar="URL", help="Have this chat endpoint label new sentences.")
]
JudgeModel = Annotated[str, typer.Option(help="The judge's model; by default its first.")]


@app.callback()
def audit(
    context: typer.Context,
    sample: SampleName = "all",
    half: Half = "held-out",
    limit: Annotated[int | None, typer.Option(min=1, help="Symbols of each half.")] = None,
    model: ModelName = None,
    endpoint: EndpointUrl = None,
    cache: Annotated[bool, typer.Option(help="Reuse answers. Turn it off for timing.")] = True,
    checkouts: Checkouts = None,
    out: Annotated[Path | None, typer.Option(help="The run's folder.")] = None,
    labels: Labels = _OWN_LABELS,
    judge: JudgeUrl = None,
    judge_model: JudgeModel = "",
    json: Json = False,
) -> None:
    """Write docs for a pinned sample, and count the false and the empty. Run again to resume."""
    if command := context.invoked_subcommand:
        for name in context.params:
            if (source := context.get_parameter_source(name)) and source.name == "COMMANDLINE":
                context.fail(f"Give the options after `{command}`.")
        return
    from shift_harness.cli.audit import Audit, connect_judge, write_run

    with reporting() as output:
        labeller = connect_judge(judge, judge_model) if judge else None
        run = write_run(output, sample, half, limit, (model, endpoint), cache, checkouts, out)
        audited = Audit(output, run.folder, labels, sample, half, limit)
        if labeller:
            audited.judge(labeller)
        audited.report(json)


@app.command()
def show(
    run: RunFolder,
    sample: SampleName = "all",
    half: Half = "all",
    part: Annotated[
        str, typer.Option(metavar="K/N", help="The Kth of N shares, for several labellers.")
    ] = "1/1",
    labels: Labels = _OWN_LABELS,
    json: Json = False,
) -> None:
    """Print the rubric, and the sentences that have no label beside their code."""
    from shift_harness.cli.audit import Audit

    with reporting() as output:
        Audit(output, run, labels, sample, half).show(part, json)


@app.command()
def label(
    run: RunFolder,
    answers: Annotated[
        Path | None, typer.Argument(help="Lines like `ID f reason`; standard input by default.")
    ] = None,
    by: Annotated[str, typer.Option(help="Who labelled: a name, or `model-labelled`.")] = "",
    labels: Labels = _OWN_LABELS,
    judge: JudgeUrl = None,
    judge_model: JudgeModel = "",
) -> None:
    """Store labels for a run's sentences, from a file or from a judge."""
    from shift_harness.cli.audit import Audit, connect_judge

    with reporting() as output:
        if judge and (answers or by):
            raise SettingsError("give either --judge, or answers and --by")
        if judge:
            labeller = connect_judge(judge, judge_model)
            Audit(output, run, labels).judge(labeller)
        elif by.strip():
            Audit(output, run, labels).take(answers, by.strip())
        else:
            raise SettingsError("say who labelled, as in `--by model-labelled`, or give --judge")


@app.command()
def report(
    run: RunFolder,
    sample: SampleName = "all",
    half: Half = "all",
    listed: Annotated[
        Literal["false", "empty", "informative", "declined"] | None,
        typer.Option("--list", case_sensitive=False, help="List these instead, with reasons."),
    ] = None,
    labels: Labels = _OWN_LABELS,
    json: Json = False,
) -> None:
    """Score a run from its log and the stored labels, without the model."""
    from shift_harness.cli.audit import Audit

    with reporting() as output:
        audited = Audit(output, run, labels, sample, half)
        if listed:
            audited.itemize(listed, json)
        else:
            audited.report(json)


@app.command(hidden=True)
def draw(out: Path, checkouts: Checkouts = None) -> None:
    """Draw both samples again by the seeded rule, into a new file."""
    from shift_harness.cli.audit import draw_samples

    with reporting():
        draw_samples(out, checkouts)
