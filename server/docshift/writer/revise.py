"""Bring an existing doc up to date, or improve it, changing as little as will do."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace

from docshift.comments import mend
from docshift.comments.convention import Convention
from docshift.comments.doc import Doc, Entry
from docshift.comments.prose import first_sentence
from docshift.comments.read import read_doc
from docshift.comments.sheet import Sheet
from docshift.comments.signature import match_params
from docshift.comments.stale import Test
from docshift.comments.styles import STYLES
from docshift.config import SECTIONS, section_of
from docshift.errors import SourceError
from docshift.syntax.symbols import Param, Symbol
from docshift.writer.checks import only_restates
from docshift.writer.document import Document
from docshift.writer.outline import Outliner

# Each edit finds its entry by the name that the ones before have left.
_ORDER = ("renamed", "extra", "type", "order", "missing")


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

    @property
    def text(self) -> str:
        """The doc as it now is, with the file's own line ends."""
        return self._sheet.source.text

    def fix(self, failures: Sequence[Test]) -> None:
        """Make every edit that can be made. Refuse only if none can."""
        new, reasons = Doc(), []
        for test in sorted(failures, key=lambda test: _ORDER.index(test.code.partition("-")[2])):
            try:
                self._fix(test, new)
            except SourceError as error:
                reasons.append(str(error))
        self._add(new)
        if len(reasons) == len(failures):
            raise SourceError(reasons[0])

    def improve(self, summary: str) -> None:
        """Replace the summary and each parameter's text that says nothing; add what is lacking."""
        new, outline = Doc(), self._outliner(self.usual).outline()
        for entry in self.doc.params:
            own = entry.name in self.symbol.param_names
            if own and only_restates(self._whole(entry), entry.name) and not self._has_keys(entry):
                self._edit(mend.remove_entries, "params", entry.name, self.form.style)
                new.params.append(replace(entry, text="", prefix=entry.prefix.lstrip("\\")))
        listed = {entry.name for entry in self.doc.params}
        wanted = {param.name for param in self._params()}
        new.params += [e for e in outline.params if e.name in wanted - listed]
        for section in (name for name in SECTIONS[1:] if not self.doc.section(name)):
            new.section(section).extend(outline.section(section))
        self._edit(mend.replace_summary, summary, self.form, self.document.encoding)
        self._add(new)

    def _fix(self, test: Test, new: Doc) -> None:
        section, fault, style = section_of(test.code), test.code.partition("-")[2], self.form.style
        if fault == "renamed":
            self._edit(mend.rename_param, test.other, test.subject)
        elif fault == "type":
            self._edit(mend.change_type, section, test.subject, test.other)
        elif fault == "order":
            self._edit(mend.reorder_params, [param.name for param in self._params()])
        elif section == "yields" and test.other:
            self._relabel("returns" if fault == "missing" else "yields")
        elif fault == "extra":
            self._edit(mend.remove_entries, section, test.subject, style)
        elif section == "params":
            param = next(param for param in self._params() if param.name == test.subject)
            new.params.append(self._outliner(self.form).param(param, param.name))
        else:
            entries = self._outliner(self.form).outline().section(section)
            new.section(section).extend(e for e in entries if e.type.endswith(test.subject))

    def _relabel(self, section: str) -> None:
        self._edit(mend.relabel, section, self.form.style)
        now = "yields" if section == "returns" else "returns"
        known = self.symbol.yielded_type if now == "yields" else self.symbol.return_type
        if known and self._sheet.doc.section(now)[0].type:
            self._edit(mend.change_type, now, "", known)

    def _add(self, new: Doc) -> None:
        if new == Doc():
            return
        new.summary = first_sentence(self._sheet.doc.summary) or self.symbol.name
        described, names = self.describe(new, self.form), [p.name for p in self._params()]
        for section in SECTIONS:
            for entry in described.section(section):
                earlier = names[: names.index(entry.name)] if entry.name in names else []
                where = earlier, self.form, self.document.encoding
                self._edit(mend.add_entry, section, entry, *where)

    def _edit(self, change: Callable[..., None], *arguments: object) -> None:
        change(self._sheet, *arguments)
        self._sheet = replace(self._sheet, source=self._sheet.comment)

    def _whole(self, entry: Entry) -> str:
        return " ".join(e.text for e in self._sheet.doc.params if e.name == entry.name)

    def _has_keys(self, entry: Entry) -> bool:
        return any(
            other.name.startswith((f"{entry.name}.", f"{entry.name}[")) for other in self.doc.params
        )

    def _params(self) -> list[Param]:
        return match_params(self.symbol, self.doc, "", self._sheet.language, False).expected

    def _outliner(self, form: Convention) -> Outliner:
        return self.document.outliner(self.symbol, form)
