"""`docshift adapt`, and `docshift adapters` for the cache of them."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from docshift.cli.common import Json, ModelName, Where, reporting
from docshift.errors import SettingsError

app = typer.Typer(no_args_is_help=True, help="List, remove, export and import adapters.")


def adapt(
    path: Where = Path(),
    scope: Annotated[
        Literal["folder", "repo", "org"],
        typer.Option(case_sensitive=False, help="Whose docs it learns from, and where it is used."),
    ] = "repo",
    minutes: Annotated[float, typer.Option(min=0.01, max=1440, help="The time budget.")] = 10,
    force: Annotated[bool, typer.Option("--force", help="Train even if it is current.")] = False,
    json: Json = False,
    model: ModelName = None,
) -> None:
    """Train the workspace's adapter, unless the cached one is current. Run it again to resume."""
    from docshift.models.process.priority import LOWEST, lower_priority

    lower_priority(LOWEST)
    from docshift.adapters.training import adapt as training
    from docshift.cli.targets import existing, open_workspace
    from docshift.models.choice import choose_model
    from docshift.workspace.discovery.domain import detect_domain, find_root

    with reporting() as output:
        path, choice = existing(path), choose_model(model)
        domain = detect_domain(find_root(path))
        request = training.Request(scope, domain.folder(path), minutes, force)
        training.check_request(domain, request)
        workspace, _ = open_workspace(domain.root, output)
        progress = output.counter("Adapting, seconds")
        outcome = training.adapt(
            workspace, choice, request, progress, output.downloading, output.warn
        )
        if json:
            output.record(outcome.fields)
        (output.note if json else output.line)(outcome.message)


@app.command("list")
def list_adapters(json: Json = False) -> None:
    """Show every cached adapter."""
    from docshift.adapters.store import size, stored
    from docshift.adapters.training.adapt import adapter_fields

    with reporting() as output:
        found = stored(output.warn)
        for adapter in found:
            fields = adapter_fields(adapter) | {"bytes": size(adapter.folder)}
            if json:
                output.record(fields)
            else:
                state = "on " if fields["active"] else "off"
                form = "{adapter}  {0}  BLEU {before:.1f} to {after:.1f}  {created:.10}  {domain}"
                output.line(f"{form.format(state, **fields)}  {fields['model']}")
        if not found:
            output.note("No adapter is cached. `docshift adapt` trains one.")


@app.command()
def remove(ids: Annotated[list[str], typer.Argument(help="As `list` shows them.")]) -> None:
    """Delete adapters from the cache."""
    from docshift.adapters import store

    with reporting() as output:
        known = {folder.name: folder for folder in store.folders()}
        if unknown := [name for name in ids if name.lower() not in known]:
            raise SettingsError(f"no adapter {unknown[0]}; see `docshift adapters list`")
        for name in ids:
            store.remove(known[name.lower()])
            output.note(f"Removed {name}.")


@app.command()
def export(
    adapter: Annotated[str, typer.Argument(help="Its id, as `list` or `status` shows it.")],
    folder: Annotated[Path, typer.Argument(help="A new folder.")],
) -> None:
    """Save an adapter for teammates, or for vLLM."""
    from docshift.adapters.sharing import export_adapter
    from docshift.adapters.store import stored

    with reporting() as output:
        found = [each for each in stored(output.warn) if each.id == adapter.lower()]
        if not found:
            raise SettingsError(f"no adapter {adapter}; see `docshift adapters list`")
        export_adapter(found[0], folder)
        output.note(f"Saved in {folder}. It can repeat the code and docs that it learnt from.")


@app.command("import")
def import_folder(
    folder: Annotated[Path, typer.Argument(help="An exported adapter.")],
    path: Where = Path(),
    model: ModelName = None,
) -> None:
    """Use a teammate's adapter in this workspace."""
    from docshift.adapters.sharing import import_adapter, refuse_before_download
    from docshift.adapters.training.adapt import base_model
    from docshift.cli.targets import existing
    from docshift.models.choice import choose_model
    from docshift.workspace.discovery.domain import detect_domain, find_root

    with reporting() as output:
        source, domain = existing(folder), detect_domain(find_root(existing(path)))
        choice = choose_model(model)
        refuse_before_download(source, choice.model)
        base = Path(base_model(choice, output.downloading).identity["folder"])
        adapter = import_adapter(source, domain, base, choice.model)
        state = "switched on" if adapter.card.verdict.active else "off, since it did not help"
        output.note(f"Imported as {adapter.id}. It is {state}.")
