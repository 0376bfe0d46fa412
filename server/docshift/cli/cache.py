"""`docshift cache`. It imports what it needs when it runs, so that `--help` is quick."""

from typing import Annotated

import typer

from docshift.cli.common import Json, reporting
from docshift.errors import SettingsError


def cache(
    clean: Annotated[
        bool,
        typer.Option(
            "--clean", help="Delete old index formats, deleted folders' indexes, and scratch files."
        ),
    ] = False,
    everything: Annotated[
        bool, typer.Option("--all", help="With --clean, delete every index and converted model.")
    ] = False,
    json: Json = False,
) -> None:
    """Show what is stored, and clean it."""
    from docshift.cli.cache_report import clean_cache, show_cache

    with reporting() as output:
        if clean:
            clean_cache(output, everything, json)
        elif everything:
            raise SettingsError("--all goes with --clean")
        else:
            show_cache(output, json)
