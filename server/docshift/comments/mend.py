"""Small edits to an existing doc, in any style. Each leaves every other word as it was."""

import re
from collections.abc import Sequence
from itertools import chain

from docshift.comments.convention import Convention
from docshift.comments.doc import Doc, Entry
from docshift.comments.prose import first_sentence, flatten, indent_of
from docshift.comments.render import escaped, inner_width, summary_lines, tabbed
from docshift.comments.sheet import Sheet
from docshift.comments.styles import STYLES
from docshift.config import SECTIONS
from docshift.errors import SourceError

_HEADING_ROWS = {"google": 1, "numpy": 2}
_OTHER_SECTION = re.compile(r"\s*(@\w|:\w+.*:( |$)|[A-Z][a-z]+( [A-Z][a-z]+)?:$|-{3,}$)")
_RELABELLED = {
    "returns": (r"([Rr])eturn", {"R": "Yield", "r": "yield"}),
    "yields": (r"([Yy])ield", {"Y": "Return", "y": "return"}),
}


def rename_param(sheet: Sheet, old: str, new: str) -> None:
    name = re.escape(old)
    # Past a type in braces or brackets, which may hold the same word.
    own = re.compile(
        rf"(\s*(?:[@:]\w+\s+(?:\{{.*?\}}+\s+)?|.*?name=.)?.*?)(?<![\w.]){name}(?![\w$])"
    )
    family = _family(sheet, old)  # A name that is listed twice is two entries.
    heads = {e.lines.start for e in family if e is family[0] or e.name != old}
    for number, text in enumerate(sheet.texts):
        if number in heads or _is_type_row(text, old):
            text = own.sub(lambda match: match[1] + new, text, 1)
        sheet.change(number, text.replace(f'<paramref name="{old}"', f'<paramref name="{new}"'))


def change_type(sheet: Sheet, section: str, name: str, type_: str) -> None:
    entry = _entry(sheet, section, name)
    fields = [n for n, text in enumerate(sheet.texts) if _is_type_row(text, name)]
    old = re.compile(rf"(?<![\w@]){re.escape(entry.type)}(?!\w)")
    for number in fields if section != "yields" and fields else entry.lines[:1]:
        text = sheet.texts[number]
        # The type may be spelt as the name is, so look past the name where that comes first.
        named = re.match(rf"\s*(:r?type[^:]*:|[\\*]*{re.escape(name)}\b\s*[:(])?", text)
        if found := old.search(text, named.end() if named else 0):
            safe = type_.replace("\\", "\\\\") if sheet.language.name == "python" else type_
            sheet.change(number, text[: found.start()] + safe + text[found.end() :])
            return
    raise SourceError("its type spans several lines")


def relabel(sheet: Sheet, section: str, style: str) -> None:
    """Turn `Returns` into `Yields`, or back."""
    pattern, words = _RELABELLED[section]
    entry = sheet.doc.section(section)[0]
    if not entry.lines or any(_is_type_row(text, "") for text in sheet.texts):
        raise SourceError("its result has a type field, which a yield cannot have")
    number = _heading(sheet, entry, style).start
    sheet.change(number, re.sub(pattern, lambda m: words[m[1]], sheet.texts[number], count=1))
    if style == "numpy":
        label = sheet.texts[number]
        sheet.change(number + 1, label[: indent_of(label)] + "-" * len(label.strip()))


def remove_entries(sheet: Sheet, section: str, name: str, style: str) -> None:
    """Remove a parameter with its keys, or a whole result. An emptied section goes too."""
    entries, texts = sheet.doc.section(section), sheet.texts
    going = _family(sheet, name) if section == "params" else entries
    rows = set(chain.from_iterable(_rows(sheet, section, entry) for entry in going))
    staying = [
        e for each in SECTIONS for e in sheet.doc.section(each) if not any(e is g for g in going)
    ]
    if any(rows.intersection(entry.lines) for entry in staying):
        if style != "numpy":
            raise SourceError("its entry shares a line with another")
        word = rf"[\\*]*\b{re.escape(name)}\b"  # as in `x, y : int`
        sheet.change(min(rows), re.sub(rf"{word}\s*,\s*|,\s*{word}", "", texts[min(rows)], count=1))
        return
    if style == "xmldoc" and "<summary" in "".join(texts[n] for n in rows):
        raise SourceError("its entry shares a line with the summary")
    after = max(rows) + 1
    below = next((n for n in range(after, len(texts)) if texts[n]), None)
    heading = _heading(sheet, going[0], style)
    followed = below is not None and indent_of(texts[below]) > indent_of(texts[heading.start])
    if style == "numpy":
        followed = any(entry.lines.start == below for entry in entries)
    if style in _HEADING_ROWS and not followed and not any(texts[heading.stop : min(rows)]):
        rows |= set(range(heading.start, min(rows)))
    above = min(rows) - 1
    if above >= sheet.body.start and not texts[above] and below != after:
        rows.add(above)  # or two blank rows would meet
    sheet.delete(rows)


def add_entry(
    sheet: Sheet,
    section: str,
    entry: Entry,
    earlier: Sequence[str],
    form: Convention,
    encoding: str,
) -> None:
    """Put an entry after those of the `earlier` parameters, or at its section's end."""
    style, alone = STYLES[form.style], Doc()
    alone.section(section).append(entry)
    if style.render is None:
        raise SourceError("its style has no sections")
    sections = style.render(
        escaped(alone, form, encoding), form, inner_width(form, sheet.source.indent)
    )
    lines = tabbed(list(chain.from_iterable(sections)), form, sheet.source.indent)
    if not (peers := [each for each in sheet.doc.section(section) if _rows(sheet, section, each)]):
        _add_section(sheet, section, lines, form)
        return
    lines = lines[_HEADING_ROWS.get(form.style, 0) :]
    before = [p for p in peers if section != "params" or _is_among(p.name, earlier, entry.name)]
    at = max(max(_rows(sheet, section, p)) for p in before) + 1 if before else peers[0].lines.start
    example = sheet.texts[min(_rows(sheet, section, peers[0]))]
    lines = [example[: indent_of(example)] + line[indent_of(lines[0]) :] for line in lines]
    spaced = len(peers) > 1 and not sheet.texts[peers[1].lines.start - 1]
    sheet.insert(at, [""] * (spaced and bool(before)) + lines + [""] * (spaced and not before))


def reorder_params(sheet: Sheet, order: Sequence[str]) -> None:
    """Swap whole entries among the places that they have."""
    blocks: list[tuple[int, list[int]]] = []
    for entry in sheet.doc.params:
        rows = sorted(_rows(sheet, "params", entry))
        if entry.name in order and "." not in entry.name and not (blocks and rows == blocks[-1][1]):
            blocks.append((order.index(entry.name), rows))
        elif blocks and "." in entry.name:
            blocks[-1][1].extend(rows)
    places = {rows[0]: new for (_, rows), (_, new) in zip(blocks, sorted(blocks), strict=True)}
    moved = set(chain.from_iterable(places.values()))
    numbers = (places.get(n, [] if n in moved else [n]) for n in range(len(sheet.rows)))
    sheet.rows = [sheet.rows[number] for number in chain.from_iterable(numbers)]


def replace_summary(sheet: Sheet, summary: str, form: Convention, encoding: str) -> None:
    """Replace the first sentence. What follows it on its last line stays."""
    texts, start = sheet.texts, sheet.body.start
    lines = summary_lines(escaped(Doc(summary), form, encoding), form, sheet.source.indent)
    if form.style == "xmldoc":
        lines = [line for each in lines if (line := re.sub("</?summary>", "", each))]
    if not (old := first_sentence(sheet.doc.summary)):
        sheet.insert(
            start, lines if form.style != "xmldoc" else ["<summary>", *lines, "</summary>"]
        )
        return
    whole = "\n".join(texts)
    found = re.search(r"\s+".join(map(re.escape, flatten(old).split())), whole)
    assert found, "the summary was read from these rows"
    first, last = (whole.count("\n", 0, at) for at in found.span())
    head, tail = whole[: found.start()].rpartition("\n")[2], whole[found.end() :].partition("\n")[0]
    new = (head + "\n".join(lines) + tail).split("\n")
    sheet.change(first, new[0])
    sheet.delete(set(range(first + 1, last + 1)))
    sheet.insert(first + 1, new[1:])


def _add_section(sheet: Sheet, section: str, lines: list[str], form: Convention) -> None:
    place, texts, doc = SECTIONS.index(section), sheet.texts, sheet.doc
    above = [n for s in SECTIONS[:place] for e in doc.section(s) for n in _rows(sheet, s, e)]
    below = [e for s in SECTIONS[place + 1 :] for e in doc.section(s) if e.lines]
    between = [""] * (form.blank_between_sections or form.style in _HEADING_ROWS)
    others = [n for n in sheet.body[1:] if _OTHER_SECTION.match(texts[n])]
    if above:
        sheet.insert(max(above) + 1, between + lines)
    elif below:
        sheet.insert(min(_heading(sheet, e, form.style).start for e in below), lines + between)
    elif others and form.style != "xmldoc":
        sheet.insert(others[0] - texts[others[0]].lstrip().startswith("-"), lines + between)
    else:
        sheet.insert(sheet.body.stop, [""] * form.blank_before_sections + lines)


def _entry(sheet: Sheet, section: str, name: str) -> Entry:
    entries = sheet.doc.section(section)
    if found := next((e for e in entries if e.name.strip("_") == name.strip("_")), None):
        return found
    raise SourceError(f"the entry of `{name}` was not found")


def _family(sheet: Sheet, name: str) -> list[Entry]:
    own = re.compile(rf"\W*{re.escape(name)}(\W*$|[.\[])")
    return [entry for entry in sheet.doc.params if own.match(entry.name)]


def _is_among(name: str, earlier: Sequence[str], new: str) -> bool:
    """The keys of an earlier parameter come earlier too, unless they are the new key's siblings."""
    parent = name.partition(".")[0]
    known = name in earlier or name.startswith("<")
    return known or (parent in earlier and parent != new.partition(".")[0])


def _is_type_row(text: str, name: str) -> bool:
    """Whether a row is Sphinx's field for the type of a parameter or, with no name, the result."""
    return bool(re.match(rf"\s*:type [\\*]*{re.escape(name)}:" if name else r"\s*:rtype:", text))


def _rows(sheet: Sheet, section: str, entry: Entry) -> set[int]:
    rows, texts = set(entry.lines), sheet.texts
    for number, text in enumerate(texts if section in ("params", "returns") else ()):
        if _is_type_row(text, entry.name):
            deeper = (
                n for n in range(number + 1, len(texts)) if indent_of(texts[n]) <= indent_of(text)
            )
            rows |= set(range(number, next(deeper, len(texts))))
    return rows


def _heading(sheet: Sheet, entry: Entry, style: str) -> range:
    """Give the rows of the heading above an entry or, where there are none, its first."""
    start = entry.lines.start
    texts = sheet.texts
    if style == "numpy":
        rule = next(n for n in range(start, 0, -1) if re.fullmatch(r"\s*-{3,}", texts[n]))
        return range(rule - 1, rule + 1)
    if style == "google":
        margin = indent_of(next(text for text in texts[start:] if text).expandtabs(4))
        above = (n for n in range(start - 1, -1, -1) if texts[n])
        start = next(n for n in above if indent_of(texts[n].expandtabs(4)) < margin)
    return range(start, start + 1)
