"""Bring an existing doc up to date, or improve it, changing as little as will do."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace

from docshift.comments import mend
from docshift.comments.convention import Convention
from docshift.comments.doc import Doc, Entry
from docshift.comments.entry_names import name_entry, rename_params
from docshift.comments.prose import first_sentence
from docshift.comments.read import read_doc
from docshift.comments.removal import remove_entries
from docshift.comments.reordering import reorder_params
from docshift.comments.sheet import Sheet
from docshift.comments.signature import match_params
from docshift.comments.styles import STYLES
from docshift.config import SECTIONS
from docshift.errors import ModelError, SourceError
from docshift.syntax.symbols import Param, Symbol
from docshift.writer.checks import only_restates
from docshift.writer.document import Document
from docshift.writer.edits import Edit, over_doc
from docshift.writer.fixes import Fix
from docshift.writer.outline import Outliner

# Each edit finds its entry by the name that the ones before have left.
_ORDER = ("rename", "name", "remove", "relabel", "retype", "reorder", "add")
# In code: a field of the object itself, or any name but a member's or a keyword argument's.
_OWN_NAME = re.compile(r"(?:self\.|this\.|this->|@)(\w+)|(?<![\w.])(?<!->)(\w+)\b(?!\s*[=:])")


@dataclass
class Reviser:
    document: Document
    symbol: Symbol
    describe: Callable[[Doc, Convention], Doc]  # gives entries their texts, with the model

    def __post_init__(self) -> None:
        symbol, parsed = self.symbol, self.document.parsed
        assert symbol.doc, "only a doc can be revised"
        self._sheet = Sheet(symbol.doc, parsed.language, parsed.lines.ending(symbol.doc.start))
        self.doc, traits = read_doc(symbol, parsed.language)
        self.usual = self.document.convention(symbol)
        # New lines follow this doc where it shows a habit, and the repository elsewhere.
        own = {f.name: traits[f.name] for f in fields(Convention) if f.name in traits}
        own |= dict.fromkeys(SECTIONS, True) | {"width": self.usual.width, "void_returns": False}
        form = replace(self.usual, **own)  # type: ignore[arg-type]
        plain = STYLES[form.style].plain
        self.form = replace(form, style=parsed.language.styles[0]) if plain else form
        self._dropped: list[str] = []
        self.refused: dict[Fix, SourceError | ModelError] = {}

    @property
    def edit(self) -> Edit:
        return over_doc(self.symbol, self._sheet.source.text, self._dropped)

    def fix(self, fixes: Sequence[Fix]) -> None:
        """Make each fix that can be made, and put the others in `refused`."""
        for action in _ORDER:
            for section in SECTIONS:
                if batch := [f for f in fixes if (f.action, f.section) == (action, section)]:
                    self._try(batch)

    def _try(self, batch: list[Fix]) -> None:
        """Fixes of one kind are made together, since each edit reads the whole doc again."""
        sheet, dropped = self._sheet, list(self._dropped)
        try:
            self._make(batch)
        except (SourceError, ModelError) as error:
            sheet.reset()
            self._sheet, self._dropped = sheet, dropped
            if len(batch) == 1 or batch[0].action == "add":
                self.refused |= dict.fromkeys(batch, error)
            else:
                self._try(batch[: len(batch) // 2])
                self._try(batch[len(batch) // 2 :])

    def _make(self, batch: list[Fix]) -> None:
        section, style = batch[0].section, self.form.style
        match batch[0].action:
            case "rename":
                code = self.document.parsed.code(self.symbol)
                still_used = {a or b for a, b in _OWN_NAME.findall(code)}
                self._edit(rename_params, {fix.name: fix.new for fix in batch}, still_used)
            case "name":
                for fix in batch:
                    self._edit(name_entry, fix.name, fix.new)
            case "remove":
                self._edit(remove_entries, section, {fix.name for fix in batch}, style)
            case "relabel":
                self._relabel(section)
            case "retype":
                self._edit(mend.change_types, [(section, fix.name, fix.new) for fix in batch])
            case "reorder":
                self._edit(reorder_params, [param.name for param in self._params()])
            case "add":
                self._add(self._outline(section, {fix.name for fix in batch}))

    def improve(self, summary: str) -> None:
        """Replace the summary and each parameter's text that says nothing; add what is lacking."""
        new, outline = Doc(), self._outliner(self.usual).outline()
        self._edit(mend.replace_summary, summary, self.form, self.document.encoding)
        for entry in self.doc.params:
            own = entry.name in self.symbol.param_names and not self._has_analyser_tag(entry)
            if own and only_restates(self._whole(entry), entry.name) and not self._has_keys(entry):
                self._edit(remove_entries, "params", {entry.name}, self.form.style)
                new.params.append(replace(entry, text="", prefix=entry.prefix.lstrip("\\")))
        listed = {entry.name for entry in self.doc.params}
        wanted = {param.name for param in self._params()}
        new.params += [e for e in outline.params if e.name in wanted - listed]
        for section in (name for name in SECTIONS[1:] if not self.doc.section(name)):
            new.section(section).extend(outline.section(section))
        self._add(new)

    def _outline(self, section: str, names: set[str]) -> Doc:
        """Give the entries to add, without their texts."""
        new, outliner = Doc(), self._outliner(self.form)
        if section == "params":
            new.params += [outliner.param(p, p.name) for p in self._params() if p.name in names]
        else:
            entries = outliner.outline().section(section)
            new.section(section).extend(e for e in entries if e.type.endswith(tuple(names)))
        return new

    def _relabel(self, section: str) -> None:
        self._edit(mend.relabel, section, self.form.style)
        now = "yields" if section == "returns" else "returns"
        known = self.symbol.yielded_type if now == "yields" else self.symbol.return_type
        if known and self._sheet.doc.section(now)[0].type:
            self._edit(mend.change_types, [(now, "", known)])

    def _add(self, new: Doc) -> None:
        if new == Doc():
            return
        new.summary = first_sentence(self._sheet.doc.summary) or self.symbol.name
        described, names = self.describe(new, self.form), [p.name for p in self._params()]
        for section in SECTIONS:
            for entry in described.section(section):
                earlier = names[: names.index(entry.name)] if entry.name in names else []
                where = earlier, self.form, self.document.encoding
                count = len(self._sheet.doc.section(section))
                self._edit(mend.add_entry, section, entry, *where)
                if len(self._sheet.doc.section(section)) <= count:
                    raise SourceError("there is no clear place for a new entry")

    def _edit(self, change: Callable[..., None], *arguments: object) -> None:
        change(self._sheet, *arguments)
        self._dropped += self._sheet.dropped
        self._sheet = self._sheet.verified()

    def _whole(self, entry: Entry) -> str:
        return " ".join(e.text for e in self._sheet.doc.params if e.name == entry.name)

    def _has_analyser_tag(self, entry: Entry) -> bool:
        """Whether it has a `@phpstan-param` or the like, which a new entry would not have."""
        return bool(entry.companions) and not self._sheet.is_string

    def _has_keys(self, entry: Entry) -> bool:
        return any(
            other.name.startswith((f"{entry.name}.", f"{entry.name}[")) for other in self.doc.params
        )

    def _params(self) -> list[Param]:
        return match_params(self.symbol, self.doc, "", self._sheet.language, False).expected

    def _outliner(self, form: Convention) -> Outliner:
        return self.document.outliner(self.symbol, form)
