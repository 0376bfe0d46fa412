"""Options and error handling that `docshift` and `shift-harness` have in common."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from docshift.errors import DocshiftError, SettingsError, cache_fault, describe

if TYPE_CHECKING:
    from docshift.cli.output import Output

Where = Annotated[Path, typer.Argument(help="A folder or a file.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
ModelName = Annotated[str | None, typer.Option("--model", help="A hub name or a folder.")]
EndpointUrl = Annotated[
    str | None, typer.Option("--endpoint", help="Send prompts to this OpenAI-compatible URL.")
]


@contextmanager
def reporting() -> Iterator["Output"]:
    """Turn a command's failures into one line each and the exit status."""
    from docshift.cli.output import Output

    output, wrong_call = Output(), False
    try:
        with output.bars():
            yield output
    except DocshiftError as error:
        output.error(str(error))
        wrong_call = isinstance(error, SettingsError)
    except sqlite3.Error as error:
        output.error(cache_fault(error))
    except BrokenPipeError:
        raise
    except OSError as error:
        output.error(f"{error.filename or 'docshift'}: {describe(error)}")
    raise typer.Exit(2 if wrong_call else int(output.failed or output.unsatisfied))
