"""Have the model load while `docshift write` indexes, if it will probably be needed."""

from docshift.cli.targets import split_line
from docshift.engine import Engine
from docshift.workspace.discovery.domain import find_root
from docshift.workspace.discovery.first_look import file_lacking_a_doc


def warm_up_for(engine: Engine, argument: str) -> None:
    """Take a folder, a file or FILE:LINE. A wrong one is reported later."""
    if file := file_lacking_a_doc(split_line(argument)[0]):
        engine.warm_up(find_root(file), file)
