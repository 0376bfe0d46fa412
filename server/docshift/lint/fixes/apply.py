"""Make the chosen fixes to one doc."""

import re
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from docshift.comments.doc import Doc
from docshift.comments.editing import insertion
from docshift.comments.editing.removal import remove_entries
from docshift.comments.editing.renaming import name_entry, rename_params
from docshift.comments.editing.reordering import reorder_params
from docshift.config import SECTIONS
from docshift.errors import ModelError, SourceError
from docshift.lint.fixes.plan import Fix
from docshift.writer.docs.outline import Outliner
from docshift.writer.docs.revision import Reviser
from docshift.writer.drafts import RevisedDoc

# Renames come first, because the other edits find each entry by its new name.
_ORDER = ("rename", "name", "remove", "relabel", "retype", "reorder", "add")
# Matches a field of `self` or `this`, or a variable. Other members and keywords do not match.
_OWN_NAME = re.compile(r"(?:self\.|this\.|this->|@)(\w+)|(?<![\w.])(?<!->)(\w+)\b(?!\s*[=:])")


@dataclass(frozen=True)
class FixedDoc(RevisedDoc):
    refused: Mapping[Fix, SourceError | ModelError]


def apply_fixes(reviser: Reviser, fixes: Sequence[Fix]) -> FixedDoc:
    """Make each fix that can be made, and record why each of the rest was refused."""
    started, refused = time.perf_counter(), dict[Fix, SourceError | ModelError]()
    for action in _ORDER:
        for section in SECTIONS:
            if batch := [fix for fix in fixes if (fix.action, fix.section) == (action, section)]:
                refused |= _apply_batch(reviser, batch)
    edit = reviser.edit
    return FixedDoc(edit.content, edit, [], time.perf_counter() - started, refused)


def _apply_batch(reviser: Reviser, batch: list[Fix]) -> dict[Fix, SourceError | ModelError]:
    """Make fixes of one kind together, since each edit parses the whole doc again.

    A batch that is refused is split in half, to find the fixes that are at fault.
    """
    try:
        with reviser.all_or_nothing():
            _apply(reviser, batch)
    except (SourceError, ModelError) as error:
        if len(batch) == 1 or batch[0].action == "add":
            return dict.fromkeys(batch, error)
        half = len(batch) // 2
        return _apply_batch(reviser, batch[:half]) | _apply_batch(reviser, batch[half:])
    return {}


def _apply(reviser: Reviser, batch: list[Fix]) -> None:
    section, names = batch[0].section, {fix.name for fix in batch}
    match batch[0].action:
        case "rename":
            code = reviser.document.parsed.code(reviser.symbol)
            still_used = {a or b for a, b in _OWN_NAME.findall(code)}
            reviser.change(rename_params, {fix.name: fix.new for fix in batch}, still_used)
        case "name":
            for fix in batch:
                reviser.change(name_entry, fix.name, fix.new)
        case "remove":
            reviser.change(remove_entries, section, names, reviser.form.style)
        case "relabel":
            _relabel(reviser, section)
        case "retype":
            reviser.change(insertion.change_types, [(section, f.name, f.new) for f in batch])
        case "reorder":
            reviser.change(reorder_params, [param.name for param in reviser.params])
        case "add":
            reviser.add(_new_entries(reviser, section, names))


def _relabel(reviser: Reviser, section: str) -> None:
    reviser.change(insertion.relabel, section, reviser.form.style)
    new_section = "yields" if section == "returns" else "returns"
    known = reviser.symbol.yielded_type if new_section == "yields" else reviser.symbol.return_type
    if known and reviser.edited.section(new_section)[0].type:
        reviser.change(insertion.change_types, [(new_section, "", known)])


def _new_entries(reviser: Reviser, section: str, names: set[str]) -> Doc:
    """Give the entries to add, without their texts."""
    new, outliner = Doc(), Outliner(reviser.document, reviser.symbol, reviser.form)
    if section == "params":
        new.params += [outliner.param(p, p.name) for p in reviser.params if p.name in names]
    else:
        entries = outliner.outline().section(section)
        new.section(section).extend(e for e in entries if e.type.endswith(tuple(names)))
    return new
