"""The commands. Each imports what it needs when it runs, so that `--help` is quick."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from docshift.cli.common import EndpointUrl, Json, ModelName, reporting
from shift_harness.cli import audit_app

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.add_typer(audit_app.app, name="audit")

Corpora = Annotated[
    list[str] | None,
    typer.Option(
        "--corpus",
        help="`default`, a checkout, a data file or folder, or hub:DATASET/FOLDER. Repeatable.",
    ),
]


def _choice(text: str = "") -> Any:
    return typer.Option(case_sensitive=False, help=text)


def _size(text: str, least: int = 0, most: int | None = None) -> Any:
    return typer.Option(min=least, max=most, help=text, rich_help_panel="Instead of the preset's")


@app.callback()
def _about() -> None:
    """Reproduce the papers behind Docshift, and measure the product."""


@app.command("eval")
def evaluate(
    granularity: Annotated[Literal["org", "repo", "folder"], _choice("What a domain is.")],
    preset: Annotated[
        Literal["quick", "paper"], _choice("Minutes, or the full protocol.")
    ] = "quick",
    corpus: Corpora = None,
    task: Annotated[
        list[str] | None, typer.Option(help="summarize or generate; both by default.")
    ] = None,
    method: Annotated[
        list[str] | None, typer.Option(help="A method, `all` that only prompt, or `trained`.")
    ] = None,
    model: ModelName = None,
    endpoint: EndpointUrl = None,
    out: Annotated[Path | None, typer.Option(help="The run's folder.")] = None,
    ray: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this cluster.")] = None,
    json: Json = False,
    repos: Annotated[Literal["held-out", "tuning", "all"] | None, _choice("Which to test.")] = None,
    retriever: Annotated[
        Literal["model", "encoder", "product"] | None, _choice("For icl-*.")
    ] = None,
    threshold: Annotated[int | None, _size("Samples that a tested domain needs.", 3)] = None,
    domains: Annotated[int | None, _size("Domains to test; 0 for all.")] = None,
    samples: Annotated[int | None, _size("Samples to test for each seed; 0 for all.")] = None,
    seeds: Annotated[int | None, _size("Ways of splitting each domain.", 1)] = None,
    demonstrations: Annotated[int | None, _size("In each prompt.", 1)] = None,
    orders: Annotated[int | None, _size("Shuffles of the demonstrations.", 1)] = None,
    training: Annotated[int | None, _size("Samples from training domains; 0 for all.")] = None,
    steps: Annotated[int | None, _size("Of fine-tuning; other training scales too.", 1)] = None,
) -> None:
    """Run the distribution-shift paper's experiment. Run it again to resume."""
    from shift_harness.cli.evaluate import chosen_protocol, run_experiment

    with reporting() as output:
        protocol = chosen_protocol(
            preset,
            steps,
            granularity=granularity,
            repos=repos,
            retriever=retriever,
            threshold=threshold,
            domains=domains,
            samples=samples,
            seeds=seeds,
            demonstrations=demonstrations,
            orders=orders,
            training=training,
        )
        methods = method or (["all"] if preset == "paper" else None)
        run_experiment(output, protocol, corpus, task, methods, (model, endpoint), out, ray, json)


def _open(text: str) -> Any:
    return typer.Option(case_sensitive=False, help=text, rich_help_panel="Left open by the paper")


@app.command()
def perturb(
    task: Annotated[Literal["clone", "defect", "translate", "summarize"], _choice()],
    data: Annotated[
        list[str] | None, typer.Option(help="CodeXGLUE's folder. For summarize, any corpora.")
    ] = None,
    preset: Annotated[Literal["quick", "paper"], _choice("Small, or the full protocol.")] = "quick",
    experiment: Annotated[
        list[str] | None, typer.Option(help="cost, recovery, efficient, ablation or all.")
    ] = None,
    model: Annotated[list[str] | None, typer.Option(help="A name or a folder. Repeatable.")] = None,
    language: Annotated[list[str] | None, typer.Option(help="Only code in this language.")] = None,
    rate: Annotated[
        list[float] | None, typer.Option(min=0, max=100, help="Percent to swap. Repeatable.")
    ] = None,
    share: Annotated[
        list[float] | None, typer.Option(min=0.01, max=100, help="Percent to train on. Repeatable.")
    ] = None,
    out: Annotated[Path | None, typer.Option(help="The run's folder.")] = None,
    ray: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this cluster.")] = None,
    json: Json = False,
    training: Annotated[int | None, _size("Samples to train on; 0 for all.")] = None,
    samples: Annotated[int | None, _size("Samples to test; 0 for all.")] = None,
    epochs: Annotated[int | None, _size("Of each training run.", 1)] = None,
    trials: Annotated[int | None, _size("Of each arm, averaged.", 1)] = None,
    learning_rate: Annotated[float | None, _size("The highest.")] = None,
    recover_from: Annotated[float | None, _size("The swap rate before recovery.", 0, 100)] = None,
    swap: Annotated[Literal["occurrences", "names"] | None, _open("What is permuted.")] = None,
    flow: Annotated[Literal["previous", "def-use"] | None, _open("Data-flow edges.")] = None,
    nodes: Annotated[Literal["leaves", "all"] | None, _open("Whose distances count.")] = None,
    mean_of: Annotated[Literal["inverse", "distance"] | None, _open("Efficiency.")] = None,
    exemplars: Annotated[Literal["lowest", "highest"] | None, _open("In efficiency.")] = None,
    pair: Annotated[Literal["mean", "min", "max"] | None, _open("Of a pair's two.")] = None,
) -> None:
    """Run the structural-information paper's experiments. Run it again to resume."""
    arguments = locals()
    from shift_harness.cli.perturb import run_perturbation
    from shift_harness.structure.protocol import PAPER_MODELS, PRESETS, STAND_INS

    protocol, full = PRESETS[preset][task], preset == "paper"
    given = {name: arguments[name] for name in vars(protocol) if arguments.get(name) is not None}
    with reporting() as output:
        run_perturbation(
            output,
            replace(protocol, **given),
            data or [],
            language or [],
            experiment or (["all"] if full else ["cost", "recovery"]),
            rate or [50, 100],
            share or [10, 20, 30],
            model or (PAPER_MODELS if full else [STAND_INS[task]]),
            out,
            ray,
            json,
        )


@app.command()
def graph(
    target: Annotated[str, typer.Argument(metavar="FILE:LINE", help="A line of a function.")],
    flow: Annotated[
        Literal["previous", "def-use", "raw"], _choice("Data-flow edges, or the tree alone.")
    ] = "previous",
    out: Annotated[Path | None, typer.Option(help="A new SVG file.")] = None,
    json: Json = False,
) -> None:
    """Draw one function's U-AST, as SVG."""
    from shift_harness.cli.graph import draw_function

    with reporting() as output:
        draw_function(output, target, flow, out, json)


@app.command()
def report(
    run: Annotated[Path, typer.Argument(help="A run's folder.")], json: Json = False
) -> None:
    """Score a run again from its log, without the model."""
    from shift_harness.cli.evaluate import publish
    from shift_harness.runs.log import Run

    with reporting() as output:
        publish(output, Run(run), json)


@app.command()
def score(
    task: Annotated[Literal["summarize", "generate", "translate", "clone", "defect"], _choice()],
    predictions: Annotated[Path, typer.Option()],
    references: Annotated[Path, typer.Option()],
    language: Annotated[str, typer.Option(help="Of the code, by tree-sitter's name.")] = "",
    json: Json = False,
) -> None:
    """Score existing output."""
    from shift_harness.cli.score import score_files

    with reporting() as output:
        score_files(output, task, language.strip().lower(), predictions, references, json)


@app.command("corpus")
def count_domains(
    corpus: Corpora = None,
    threshold: Annotated[int, typer.Option(min=1, help="Samples in a large domain.")] = 96,
    export: Annotated[Path | None, typer.Option(help="Save the records in a new file.")] = None,
    json: Json = False,
) -> None:
    """Count a corpus's domains, as the paper's table 1 does."""
    from shift_harness.cli.corpora import show_census

    with reporting() as output:
        show_census(output, corpus, threshold, export, json)


@app.command()
def bank(
    corpus: Corpora = None,
    remove: Annotated[bool, typer.Option("--remove", help="Delete the bank.")] = False,
    show: Annotated[
        bool, typer.Option("--list", help="List the bank's repositories, and who may see each.")
    ] = False,
    share: Annotated[
        list[str] | None,
        typer.Option(metavar="ORG/REPO", help="Change who sees these. Takes `*`. Repeatable."),
    ] = None,
    audience: Annotated[
        str, typer.Option("--with", help="For --share: HOST/ORG, `public` or `nobody`.")
    ] = "",
    json: Json = False,
) -> None:
    """Make a corpus Docshift's bank of examples, for repositories with too few of their own."""
    from shift_harness.cli.bank import list_bank, make_bank, remove_bank

    with reporting() as output:
        if show:
            list_bank(output, json)
        elif remove:
            remove_bank()
        else:
            make_bank(output, corpus, share or [], audience.lower(), json)


@app.command()
def bench(
    model: ModelName = None,
    docs: Annotated[int, typer.Option(min=0, help="Single docs to time; 0 skips them.")] = 40,
    folder: Annotated[
        int, typer.Option(min=0, max=700, help="Docs to write in one run; 0 skips it.")
    ] = 200,
    functions: Annotated[
        list[int] | None, typer.Option(min=0, help="A size of tree to index. Repeatable.")
    ] = None,
    peer: Annotated[list[str] | None, typer.Option(help="Only this peer. Repeatable.")] = None,
    folder_peer: Annotated[
        list[str] | None,
        typer.Option(
            help="Only this peer for the folder, or `fastest` on single docs. Repeatable."
        ),
    ] = None,
    baseline: Annotated[
        str | None,
        typer.Option(metavar="PROGRAM", help="Also time this `docshift` of another release."),
    ] = None,
    json: Json = False,
) -> None:
    """Measure speed and memory beside llama.cpp, OpenVINO, transformers and pydoclint."""
    from shift_harness.cli.bench import run_bench

    with reporting() as output:
        sizes = functions or [10_000, 100_000]
        run_bench(output, model, docs, folder, sizes, peer, folder_peer, baseline, json)


def main() -> None:
    app()
