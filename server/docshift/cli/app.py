"""The commands. Each imports what it needs when it runs, so that `--help` is quick."""

import gc
from pathlib import Path
from typing import Annotated

import typer

from docshift import __version__
from docshift.cli import adapters, cache
from docshift.cli.common import EndpointUrl, Json, ModelName, Where, reporting
from docshift.errors import SettingsError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

JsonOnly = Annotated[
    bool, typer.Option("--json", help="Print one JSON object a line; change no file.")
]
Diff = Annotated[bool, typer.Option("--diff", help="Print a diff; change no file.")]


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"docshift {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Write doc comments in your repository's own voice, with a model on your machine."""


@app.command()
def write(
    targets: Annotated[list[str], typer.Argument(help="Folders, files, or FILE:LINE.")],
    everything: Annotated[
        bool, typer.Option("--all", help="Also kinds that the repository leaves undocumented.")
    ] = False,
    changed: Annotated[
        str | None, typer.Option(metavar="REF", help="Only what differs from this git ref.")
    ] = None,
    diff: Diff = False,
    json: JsonOnly = False,
    model: ModelName = None,
    endpoint: EndpointUrl = None,
) -> None:
    """Document what lacks a doc, in place."""
    from docshift.cli.targets import Selector, find_targets
    from docshift.cli.warm_up import warm_up_for
    from docshift.cli.write import WriteCommand
    from docshift.engine import Engine
    from docshift.models.choice import choose_model

    with reporting() as output:
        engine = Engine(choose_model(model, endpoint), warn=output.warn)
        if not changed:
            warm_up_for(engine, targets[0])
        command = WriteCommand(engine, Selector(everything, changed), output, diff, json)
        command.run(find_targets(targets, output))


@app.command()
def implement(
    targets: Annotated[list[str], typer.Argument(help="FILE:LINE, any line of a documented stub.")],
    diff: Diff = False,
    json: JsonOnly = False,
    model: ModelName = None,
    endpoint: EndpointUrl = None,
) -> None:
    """Write a stub's body from its doc, in place."""
    from docshift.cli.implement import ImplementCommand
    from docshift.cli.targets import find_targets
    from docshift.engine import Engine
    from docshift.models.choice import choose_model

    with reporting() as output:
        engine = Engine(choose_model(model, endpoint), warn=output.warn)
        found = find_targets(targets, output)
        if any(target.named or target.in_folder for target in found):
            raise SettingsError("name each stub as FILE:LINE")
        ImplementCommand(engine, output, diff, json).run(found)


@app.command()
def check(
    targets: Annotated[
        list[str] | None, typer.Argument(help="Folders, files, or FILE:LINE; by default here.")
    ] = None,
    fix: Annotated[bool, typer.Option("--fix", help="Make the safe fixes, in place.")] = False,
    diff: Annotated[
        bool, typer.Option("--diff", help="Print the fixes as a diff; change no file.")
    ] = False,
    unsafe_fixes: Annotated[
        bool, typer.Option("--unsafe-fixes", help="With --fix or --diff, also fix by best guess.")
    ] = False,
    missing: Annotated[bool, typer.Option("--missing", help="Report missing docs too.")] = False,
    baseline: Annotated[
        bool, typer.Option("--baseline", help="Accept today's findings, and report only new ones.")
    ] = False,
    min_coverage: Annotated[
        float, typer.Option(min=0, max=100, metavar="PERCENT", help="Fail below this coverage.")
    ] = 0,
    json: Json = False,
    model: ModelName = None,
    endpoint: EndpointUrl = None,
) -> None:
    """Find docs that no longer match their code."""
    gc.set_threshold(100_000)  # Imports and the index's rows make many objects and few cycles.
    from docshift.cli.check import CheckCommand
    from docshift.cli.targets import find_targets

    with reporting() as output:
        if diff and (json or baseline):
            raise SettingsError("--diff cannot be combined with --json or --baseline")
        if unsafe_fixes and not (fix or diff):
            raise SettingsError("--unsafe-fixes needs --fix or --diff")
        fixer = None
        if fix or diff:
            from docshift.cli.fix import Fixer

            fixer = Fixer(output, (model, endpoint), unsafe_fixes, diff)
        command = CheckCommand(output, fixer, missing, baseline, min_coverage, json)
        command.run(find_targets(targets or ["."], output))


@app.command()
def status(
    path: Where = Path(), json: Json = False, model: ModelName = None, endpoint: EndpointUrl = None
) -> None:
    """Show what was detected, and what is in use."""
    from docshift.cli.targets import existing, open_workspace
    from docshift.engine import Engine
    from docshift.models.choice import choose_model
    from docshift.status import status
    from docshift.workspace.discovery.domain import find_root

    with reporting() as output:
        path, engine = existing(path), Engine(choose_model(model, endpoint), warn=output.warn)
        workspace, _ = open_workspace(find_root(path), output)
        fields = status(workspace, path, workspace.main_language(path), engine)
        (output.record if json else output.table)(fields)


@app.command()
def index(
    path: Where = Path(),
    json: Json = False,
    vectors: Annotated[bool, typer.Option(help="Also embed the examples.")] = True,
) -> None:
    """Build or refresh the index ahead of need."""
    from docshift.cli.targets import existing, open_workspace
    from docshift.engine import Engine
    from docshift.models.choice import choose_model
    from docshift.workspace.discovery.domain import find_root

    with reporting() as output:
        workspace, problems = open_workspace(find_root(existing(path)), output)
        for problem in problems:
            output.error(problem)
        if vectors and workspace.vectors.missing():
            progress = output.counter("Embedding")
            Engine(choose_model()).retriever.build_vectors(workspace, progress, output.downloading)
        fields = {"files": len(workspace.paths), "examples": workspace.index.count()}
        (output.record if json else output.table)(fields)


app.command()(cache.cache)
app.command()(adapters.adapt)
app.add_typer(adapters.app, name="adapters")


@app.command()
def serve(
    stdio: Annotated[bool, typer.Option("--stdio", hidden=True)] = True,  # Clients often add it.
) -> None:
    """Run the language server on standard input and output."""
    from docshift.lsp.server import serve

    serve()


def main() -> None:
    app()
