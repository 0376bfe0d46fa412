"""Small edits to an existing doc, in any style. Each leaves every other word as it was."""

import re
from collections.abc import Collection, Sequence
from itertools import chain

from docshift.comments.convention import Convention
from docshift.comments.doc import Doc, Entry
from docshift.comments.prose import first_sentence, flatten, indent_of
from docshift.comments.render import escaped, inner_width, summary_lines, tabbed
from docshift.comments.sheet import Sheet
from docshift.comments.signature import entry_name
from docshift.comments.styles import STYLES
from docshift.config import SECTIONS
from docshift.errors import SourceError

_HEADING_ROWS = {"google": 1, "numpy": 2}
_OTHER_SECTION = re.compile(r"\s*(@\w|:\w+.*:( |$)|[A-Z][a-z]+( [A-Z][a-z]+)?:$|-{3,}$)")
_RELABELLED = {
    "returns": (r"([Rr])eturn", {"R": "Yield", "r": "yield"}),
    "yields": (r"([Yy])ield", {"Y": "Return", "y": "return"}),
}
_POINTS_AT_A_NEIGHBOUR = re.compile(
    r"(?i)\b(ditto|likewise|(as|see|the) (above|below)"
    r"|(previous|preceding|next|following) (param|arg))"
)


def change_types(sheet: Sheet, changes: Sequence[tuple[str, str, str]]) -> None:
    """Give entries new types. Each change is a section, the entry's name, and the type."""
    whole, edits = sheet.joined.text, {}
    entries = {(s, _short_name(e.name)): e for s in SECTIONS for e in sheet.doc.section(s)[::-1]}
    for section, name, type_ in changes:
        if (entry := entries.get((section, _short_name(name)))) is None:
            raise SourceError(f"the entry of `{name}` was not found")
        fields = entry.companions if sheet.is_string else ()
        start, end = sheet.span((fields[0] if fields else entry.lines)[:1])
        # The type may be spelt as the name is, so look past the name where that comes first.
        named = rf"(?:\s*(?::r?type[^:]*:|[\\*]*{re.escape(name)}\b\s*[:(]))?+"
        old = re.compile(rf"{named}.*?(?<![\w@])({re.escape(entry.type)})(?!\w)")
        if not (found := old.match(whole, start + (entry.columns or [0])[0], end)):
            raise SourceError("its type spans several lines")
        edits[found.span(1)] = type_.replace("\\", "\\\\") if sheet.is_string else type_
        sheet.dropped.append(entry.type)
    sheet.substitute(edits)


def relabel(sheet: Sheet, section: str, style: str) -> None:
    """Turn `Returns` into `Yields`, or back."""
    pattern, words = _RELABELLED[section]
    entry = sheet.doc.section(section)[0]
    if not entry.lines or entry.companions:
        raise SourceError("its result has a type field, which a yield cannot have")
    number = _heading(sheet.texts, entry, style).start
    sheet.dropped += re.findall(r"(?i)return\w*|yield\w*", sheet.texts[number])[:1]
    sheet.change(number, re.sub(pattern, lambda m: words[m[1]], sheet.texts[number], count=1))
    if style == "numpy":
        label = sheet.texts[number]
        sheet.change(number + 1, label[: indent_of(label)] + "-" * len(label.strip()))


def remove_entries(sheet: Sheet, section: str, names: Collection[str], style: str) -> None:
    """Remove parameters with their keys, or a whole result. A heading goes with its last line."""
    entries, texts = sheet.doc.section(section), sheet.texts
    going = [e for e in entries if section != "params" or _belongs(e, names)]
    sheet.removed += going
    gone = set(map(id, going))
    shared = {entry.lines for entry in entries if id(entry) not in gone and not entry.columns}
    rows: set[int] = set()
    for entry in reversed(going):  # so that a cut leaves the columns before it as they are
        if entry.columns:
            rows |= _cut(sheet, entry.lines, *entry.columns)
        elif entry.lines in shared:  # as in `x, y : int`
            word, head = rf"[\\*]*\b{re.escape(entry.name)}\b", entry.lines.start
            listed = re.compile(rf"{word}\s*,\s*|,\s*{word}")
            sheet.change(head, listed.sub("", sheet.rows[head].text, count=1))
            sheet.dropped.append(entry.name)
        else:
            rows |= _rows(entry)
            fields = (texts[n] for each in (entry.lines[:1], *entry.companions) for n in each)
            sheet.dropped += [*fields, entry.name, entry.type, entry.default, entry.text]
            sheet.dropped += re.findall(r"</\w+>$", texts[entry.lines[-1]]) if entry.lines else []
    if style in _HEADING_ROWS and rows:
        for heading in _emptied_headings(sheet, section, rows, style):
            sheet.dropped.append(texts[heading.start])
            rows |= set(range(heading.start, min(row for row in rows if row >= heading.stop)))
    left = [number for number, text in enumerate(sheet.texts) if text and number not in rows]
    if not left:
        raise SourceError("the doc has nothing else; delete it")
    sheet.delete(rows | _spare_blank_rows(texts, rows, left[0]))


def _cut(sheet: Sheet, lines: range, start: int, end: int) -> set[int]:
    """Cut an entry out of rows that it shares. Give the rows that are left empty."""
    for number in lines:
        text = sheet.rows[number].text
        cut = start if number == lines[0] else 0, end if number == lines[-1] else len(text)
        head, tail = text[: cut[0]].strip(), text[cut[1] :].strip()
        sheet.dropped.append(text[cut[0] : cut[1]])
        sheet.change(number, (text[: indent_of(text)] + f"{head} {tail}".strip()).rstrip())
    return {number for number in lines if not sheet.rows[number].text}


def _emptied_headings(sheet: Sheet, section: str, rows: set[int], style: str) -> list[range]:
    texts, entries, emptied = sheet.texts, sheet.doc.section(section), []
    staying = {entry.lines.start for entry in entries} - rows
    for heading in {_heading(texts, e, style) for e in entries if e.lines.start in rows}:
        filled = [number for number in range(heading.stop, len(texts)) if texts[number]]
        below = next((number for number in filled if number not in rows), None)
        deeper = below is not None and _depth(texts[below]) > _depth(texts[heading.start])
        if filled[0] in rows and not (deeper or below in staying):
            emptied.append(heading)
    return emptied


def _spare_blank_rows(texts: list[str], rows: set[int], first_left: int) -> set[int]:
    """Give the blank rows that would meet another, or open the doc, once `rows` are gone."""
    first = next(number for number, text in enumerate(texts) if text)
    spare, blank, cut = set(range(first, first_left)), None, False
    for number, text in enumerate([*texts, ""][first_left:], first_left):
        if number in rows:
            cut = True
            continue
        if cut and blank is not None and not text:
            spare.add(blank)
        blank, cut = None if text else number, False
    return spare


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
    if not (peers := [each for each in sheet.doc.section(section) if _rows(each)]):
        _add_section(sheet, section, lines, form)
        return
    lines, texts = lines[_HEADING_ROWS.get(form.style, 0) :], sheet.texts
    before = [p for p in peers if section != "params" or _is_among(p.name, earlier, entry.name)]
    at = _after(sheet, max(max(_rows(p)) for p in before)) if before else min(_rows(peers[0]))
    example = texts[min(_rows(peers[0]))]
    lines = [example[: indent_of(example)] + line[indent_of(lines[0]) :] for line in lines]
    spaced = len(peers) > 1 and not texts[peers[1].lines.start - 1]
    sheet.insert(at, [""] * (spaced and bool(before)) + lines + [""] * (spaced and not before))


def _after(sheet: Sheet, last: int) -> int:
    """Give the row after an entry, and after any paragraph that its tools count as part of it."""
    if sheet.source.text.startswith("/*"):
        for number, text in enumerate(sheet.texts[last + 1 :], last + 1):
            tag = text.lstrip().startswith(("@", "<param", "<returns", "<exception"))
            if tag and number not in sheet.examples:
                break
            last = number if text else last
    return last + 1


def reorder_params(sheet: Sheet, order: Sequence[str]) -> None:
    """Swap whole entries among the places that they have."""
    if not (places := _new_places(sheet, order)):
        raise SourceError("the entries that are out of order name no parameter")
    moved = set(chain.from_iterable(places.values()))
    if any(e.columns and moved.intersection(e.lines) for e in sheet.doc.params):
        raise SourceError("an entry shares its line with other text")
    numbers = (places.get(n, [] if n in moved else [n]) for n in range(len(sheet.rows)))
    sheet.rows = [sheet.rows[number] for number in chain.from_iterable(numbers)]


def reorders_cleanly(sheet: Sheet, order: Sequence[str]) -> bool:
    """Whether entries can move without crossing a heading or a paragraph, or losing their sense."""
    moved = set(chain.from_iterable(_new_places(sheet, order).values()))
    if not moved:
        return False
    texts, entries = sheet.texts, [e for name in SECTIONS for e in sheet.doc.section(name)]
    own = set(chain.from_iterable(map(_rows, entries)))
    crossed = range(min(moved), _after(sheet, max(moved)))
    if any(texts[number] and number not in own for number in crossed):
        return False
    return not any(_POINTS_AT_A_NEIGHBOUR.search(flatten(e.text)) for e in sheet.doc.params)


def _new_places(sheet: Sheet, order: Sequence[str]) -> dict[int, list[int]]:
    """For the first row of each entry that moves, give the rows that take its place."""
    rank = {name: number for number, name in enumerate(order) if "." not in name}
    rank = {_short_name(name): number for name, number in rank.items()} | rank
    blocks: dict[str, set[int]] = {}
    heads: set[range] = set()
    for entry in sheet.doc.params:
        parent = _parent(entry)
        if parent in rank and (entry.lines not in heads or entry.columns):
            blocks.setdefault(parent, set()).update(_rows(entry))
        heads.add(entry.lines)
    pairs = zip(blocks, sorted(blocks, key=rank.__getitem__), strict=True)
    return {min(blocks[old]): sorted(blocks[new]) for old, new in pairs if old != new}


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
    sheet.dropped.append(found[0])
    new = (head + "\n".join(lines) + tail).split("\n")
    sheet.change(first, new[0])
    sheet.delete(set(range(first + 1, last + 1)))
    sheet.insert(first + 1, new[1:])


def _add_section(sheet: Sheet, section: str, lines: list[str], form: Convention) -> None:
    place, texts, doc = SECTIONS.index(section), sheet.texts, sheet.doc
    above = [n for s in SECTIONS[:place] for e in doc.section(s) for n in _rows(e)]
    below = [e for s in SECTIONS[place + 1 :] for e in doc.section(s) if e.lines]
    between = [""] * (form.blank_between_sections or form.style in _HEADING_ROWS)
    others = [
        n for n in sheet.body[1:] if _OTHER_SECTION.match(texts[n]) and n not in sheet.examples
    ]
    if above:
        sheet.insert(_after(sheet, max(above)), between + lines)
    elif below:
        sheet.insert(min(_heading(texts, e, form.style).start for e in below), lines + between)
    elif others and form.style != "xmldoc":
        sheet.insert(others[0] - texts[others[0]].lstrip().startswith("-"), lines + between)
    else:
        sheet.insert(sheet.body.stop, [""] * form.blank_before_sections + lines)


def _short_name(name: str) -> str:
    return name.rpartition(".")[2].strip("_")


def _parent(entry: Entry) -> str:
    """Give the parameter that an entry is about: `options` for `options.depth`."""
    return re.split(r"[.\[]", entry_name(entry))[0]


def _belongs(entry: Entry, names: Collection[str]) -> bool:
    return entry_name(entry) in names or _parent(entry) in names


def _is_among(name: str, earlier: Sequence[str], new: str) -> bool:
    """The keys of an earlier parameter come earlier too, unless they are the new key's siblings."""
    parent = name.partition(".")[0]
    known = name in earlier or name.startswith("<")
    return known or (parent in earlier and parent != new.partition(".")[0])


def _rows(entry: Entry) -> set[int]:
    return set(chain(entry.lines, *entry.companions))


def _depth(text: str) -> int:
    return indent_of(text.expandtabs(4))


def _heading(texts: list[str], entry: Entry, style: str) -> range:
    """Give the rows of the heading above an entry or, where there are none, its first."""
    start = entry.lines.start
    if style == "numpy":
        rule = next(n for n in range(start, 0, -1) if re.fullmatch(r"\s*[-=]{3,}", texts[n]))
        return range(rule - 1, rule + 1)
    if style == "google":
        margin = _depth(next(texts[n] for n in entry.lines if texts[n]))
        above = (n for n in range(start - 1, -1, -1) if texts[n].endswith(":"))
        start = next((n for n in above if _depth(texts[n]) < margin), start - 1)
    return range(start, start + 1)
