"""The supported languages: a query file and a module each."""

from pathlib import PurePath

from docshift.syntax.language import Language
from docshift.syntax.languages.c_sharp import C_SHARP
from docshift.syntax.languages.go import GO
from docshift.syntax.languages.java import JAVA
from docshift.syntax.languages.javascript import JAVASCRIPT, TSX, TYPESCRIPT
from docshift.syntax.languages.php import PHP
from docshift.syntax.languages.python import PYTHON
from docshift.syntax.languages.ruby import RUBY

LANGUAGES = (PYTHON, JAVASCRIPT, TYPESCRIPT, TSX, JAVA, GO, RUBY, PHP, C_SHARP)
BY_NAME = {language.name: language for language in LANGUAGES if language is not TSX}
BY_SUFFIX = {suffix: language for language in LANGUAGES for suffix in language.suffixes}
BY_EDITOR_ID = {name: language for language in LANGUAGES for name in language.editor_ids}


def language_of(path: PurePath) -> Language | None:
    return BY_SUFFIX.get(path.suffix.lower())
