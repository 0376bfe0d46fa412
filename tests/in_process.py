"""Run a command in this process, where a fake model can stand behind it."""

from typer.testing import CliRunner

from docshift.cli.app import app
from support import records


def run(*arguments):
    return CliRunner().invoke(app, arguments, catch_exceptions=False)


def chosen(*arguments):
    """List the symbols that `write` would document."""
    return [record["symbol"] for record in records(run("write", "--json", *arguments).stdout)]
