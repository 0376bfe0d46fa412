"""Have the model load while `docshift write` indexes, if it will probably be needed."""

import re
from pathlib import Path

from docshift.engine import Engine
from docshift.workspace.discovery.domain import find_root
from docshift.workspace.discovery.first_look import file_lacking_a_doc


def warm_up_for(engine: Engine, argument: str) -> None:
    """Take a folder, a file or FILE:LINE. A wrong one is reported later."""
    if file := file_lacking_a_doc(Path(re.sub(r"(:\d+){1,2}$", "", argument))):
        engine.warm_up(find_root(file), file)
