"""Change an existing doc one verified edit at a time."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields, replace
from functools import cached_property

from docshift.analysis.parameters import match_params
from docshift.comments.convention.observe import read_doc
from docshift.comments.doc import Doc, Entry
from docshift.comments.editing import insertion
from docshift.comments.editing.editable_comment import EditableComment
from docshift.comments.editing.removal import remove_entries
from docshift.comments.formats.convention import Convention
from docshift.comments.formats.styles import STYLES
from docshift.comments.prose import first_sentence
from docshift.config import SECTIONS
from docshift.errors import SourceError
from docshift.syntax.symbols import Param, Symbol
from docshift.verify.sentences import only_restates
from docshift.workspace.document import Document
from docshift.writer.docs.outline import Outliner
from docshift.writer.edits import Edit, over_doc


@dataclass
class Reviser:
    document: Document
    symbol: Symbol
    describe: Callable[[Doc, Convention], Doc]  # gives entries their texts, with the model

    def __post_init__(self) -> None:
        symbol, parsed = self.symbol, self.document.parsed
        assert symbol.doc, "only a doc can be revised"
        self._editable = EditableComment(
            symbol.doc, parsed.language, parsed.lines.ending(symbol.doc.start)
        )
        self.doc, traits = read_doc(symbol, parsed.language)
        self.usual = self.document.convention(symbol)
        # New lines take this doc's own form where it shows one, and else the repository's.
        own = {f.name: traits[f.name] for f in fields(Convention) if f.name in traits}
        own |= dict.fromkeys(SECTIONS, True) | {"width": self.usual.width, "void_returns": False}
        form = replace(self.usual, **own)  # type: ignore[arg-type]
        plain = STYLES[form.style].plain
        self.form = replace(form, style=parsed.language.styles[0]) if plain else form
        self._dropped: list[str] = []

    @property
    def edit(self) -> Edit:
        return over_doc(self.symbol, self._editable.source.text, self._dropped)

    @property
    def edited(self) -> Doc:
        """The doc as it now is. `doc` stays as it was."""
        return self._editable.doc

    @cached_property
    def params(self) -> list[Param]:
        """The parameters, named as this doc would name them."""
        return match_params(self.symbol, self.doc, "", self._editable.language, False).expected

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        """Undo the block's changes if it raises."""
        editable, dropped = self._editable, list(self._dropped)
        try:
            yield
        except BaseException:
            editable.reset()
            self._editable, self._dropped = editable, dropped
            raise

    def improve(self, summary: str) -> None:
        """Replace the summary, if one is given, and empty parameter texts. Add what is lacking."""
        new, outline = Doc(), Outliner(self.document, self.symbol, self.usual).outline()
        if summary:
            self.change(insertion.replace_summary, summary, self.form, self.document.encoding)
        for entry in self.doc.params:
            own = entry.name in self.symbol.param_names and not self._has_analyser_tag(entry)
            if own and only_restates(self._whole(entry), entry.name) and not self._has_keys(entry):
                self.change(remove_entries, "params", {entry.name}, self.form.style)
                new.params.append(replace(entry, text="", prefix=entry.prefix.lstrip("\\")))
        listed = {entry.name for entry in self.doc.params}
        wanted = {param.name for param in self.params}
        new.params += [e for e in outline.params if e.name in wanted - listed]
        for section in (name for name in SECTIONS[1:] if not self.doc.section(name)):
            new.section(section).extend(outline.section(section))
        self.add(new)

    def add(self, new: Doc) -> None:
        if new == Doc():
            return
        new.summary = first_sentence(self._editable.doc.summary) or self.symbol.name
        described, names = self.describe(new, self.form), [p.name for p in self.params]
        for section in SECTIONS:
            for entry in described.section(section):
                earlier = names[: names.index(entry.name)] if entry.name in names else []
                where = earlier, self.form, self.document.encoding
                count = len(self._editable.doc.section(section))
                self.change(insertion.add_entry, section, entry, *where)
                if len(self._editable.doc.section(section)) <= count:
                    raise SourceError("there is no clear place for a new entry")

    def change(self, edit: Callable[..., None], *arguments: object) -> None:
        """Make an edit from `comments.editing`, and verify it."""
        edit(self._editable, *arguments)
        self._dropped += self._editable.dropped
        self._editable = self._editable.verified()

    def _whole(self, entry: Entry) -> str:
        return " ".join(e.text for e in self._editable.doc.params if e.name == entry.name)

    def _has_analyser_tag(self, entry: Entry) -> bool:
        """Whether it has a `@phpstan-param` or the like, which a new entry would not have."""
        return bool(entry.related_lines) and not self._editable.is_string

    def _has_keys(self, entry: Entry) -> bool:
        return any(
            other.name.startswith((f"{entry.name}.", f"{entry.name}[")) for other in self.doc.params
        )
