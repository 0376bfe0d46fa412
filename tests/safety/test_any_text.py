"""Properties of edits, positions and the doc parsers, in every language and style."""

import re
from xml.etree import ElementTree

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from lsprotocol import types

from docshift.comments.convention.observe import read_doc
from docshift.comments.doc import Doc, Entry
from docshift.comments.formats.convention import Convention
from docshift.comments.formats.render import render
from docshift.lsp.buffers import Buffer
from docshift.syntax.languages import BY_NAME
from docshift.syntax.parse import Parsed
from docshift.workspace.index.file_stats import file_stats
from docshift.workspace.index.ledger import Ledger
from docshift.writer.edits import apply, place
from support import FakeModel, document, make_tree

SOURCES = {
    "python": "class A:\n\tdef go(self, a):\n\t\treturn 'é😀'\n",
    "javascript": "class A {\n\tgo(a) {\n\t\treturn 'é😀';\n\t}\n}\n",
    "typescript": "class A {\n\tgo(a: T): U {\n\t\treturn 'é😀';\n\t}\n}\n",
    "java": 'class A {\n\tString go(int a) {\n\t\treturn "é😀";\n\t}\n}\n',
    "go": 'package a\n\nfunc go_(a int) string {\n\treturn "é😀"\n}\n',
    "ruby": "class A\n\tdef go(a)\n\t\t'é😀'\n\tend\nend\n",
    "php": "<?php\nclass A {\n\tfunction go($a) {\n\t\treturn 'é😀';\n\t}\n}\n",
    "c_sharp": 'class A {\n\tstring go(int a) {\n\t\treturn "é😀";\n\t}\n}\n',
}
STYLES = [(name, style) for name, language in BY_NAME.items() for style in language.styles]
MARKS = r"""*/ /* /** // /// # " ' ` \ \u \u002a \N{ ?> <?php =begin =end < > & ]]> --> </summary>
    <c> { } [ ] ( ) @ @param @return @throws {@code {@link : :param :rtype: Args: Returns: - ---
    Parameters >>> * $a a a.b ... = | , <param name="a"> </param> <returns>"""
BLANKS = [" ", "    ", "\t", "\n", "\r", "\f", "\0", "\x1b", "\x85", "\u2028", "\ud800", '"""']
awkward = st.lists(st.sampled_from(MARKS.split() + BLANKS) | st.text(max_size=3), max_size=25).map(
    "".join
)


@pytest.mark.parametrize(("language", "style"), STYLES)
@settings(max_examples=60)
@given(summary=awkward, text=awkward, ending=st.sampled_from(["\n", "\r\n"]))
def test_an_edit_only_inserts_and_its_text_stays_text(language, style, summary, text, ending):
    parsed = Parsed(SOURCES[language].replace("\n", ending), BY_NAME[language])
    symbol, doc = parsed.symbols[-1], Doc(f"Go {summary}")
    doc.params.append(Entry(name=symbol.params[0].name, text=f"Its {text}"))
    written = render(doc, Convention(style), symbol.placement.indent)
    edit = place(parsed, symbol, written)
    result = apply(parsed, [edit])
    assert result.text.replace(edit.text, "", 1) == parsed.text
    assert re.sub("[\t\n]", "", written).isprintable()
    read = read_doc(result.symbols[-1], result.language)[0]
    assert len(read.params) <= 1 and not read.returns and not read.raises
    if language == "java":
        assert "\\u" not in written  # javac reads these before it looks for the comment's end.
    if language == "c_sharp":
        xml = ElementTree.fromstring("<doc>" + re.sub(r"(?m)^\s*///", "", written) + "</doc>")
        assert {each.tag for each in xml.iter()} <= {"doc", "summary", "param", "c"}


@pytest.mark.parametrize("language", SOURCES)
@settings(max_examples=150)
@example(lines=["\n\x80{", ""])
@given(lines=st.lists(awkward, max_size=6))
def test_any_doc_is_read_and_checked_without_a_crash(language, lines):
    plain = Parsed(SOURCES[language], BY_NAME[language])
    at = plain.symbols[-1].placement.start
    mark = {"python": "\t\t", "go": "// ", "ruby": "# ", "c_sharp": "/// "}.get(language, " * ")
    ends = {"\t\t": ('\t\t"""', '"""\n'), " * ": ("/**", " */\n")}.get(mark, ("", ""))
    text = "".join(f"{mark}{line}\n" for line in lines).replace('"""', "").replace("*/", "")
    source = plain.data[:at].decode() + text.join(ends) + plain.data[at:].decode()
    parsed = Parsed(source, plain.language)
    found = file_stats(parsed, Ledger(), testing=True)
    assert all(parsed.documentable[number].doc for number in found.docs)


@pytest.mark.parametrize(
    ("encoding", "codec", "size"),
    [("utf-8", "utf-8", 1), ("utf-16", "utf-16-le", 2), ("utf-32", "utf-32-le", 4)],
)
@given(data=st.data())
def test_a_buffer_follows_an_editor_through_any_changes(encoding, codec, size, data):
    texts = st.lists(st.sampled_from([*"aé€😀\t\f\u2028\n", "\r\n"]), max_size=8)
    pieces, buffer = [], Buffer("", 0, BY_NAME["python"], encoding)

    def position(count):
        *above, line = re.split(r"\r?\n", "".join(pieces[:count]))
        return types.Position(len(above), len(line.encode(codec)) // size)

    for version in range(1, 5):
        start, end = sorted(data.draw(st.integers(0, len(pieces))) for _ in "ab")
        span, new = types.Range(position(start), position(end)), data.draw(texts)
        assert buffer.range(*(len("".join(pieces[:n]).encode()) for n in (start, end))) == span
        change = types.TextDocumentContentChangePartial(span, "".join(new))
        changed = types.VersionedTextDocumentIdentifier(version, "")
        buffer = buffer.changed(types.DidChangeTextDocumentParams(changed, [change]))
        pieces[start:end] = new
        assert buffer.text == "".join(pieces)


@pytest.mark.parametrize("language", SOURCES)
def test_a_file_and_settings_saved_on_windows_get_the_same_doc(tmp_path, language):
    def saved(text):
        return ("\ufeff" + text.replace("\n", "\r\n")).encode()

    name, model = (
        f"a{BY_NAME[language].suffixes[0]}",
        FakeModel("Give the same text for the value that it is given."),
    )
    symbol, wanted = "go_" if language == "go" else "go", 'width = 40\nsections = ["params"]\n'
    make_tree(tmp_path / "clean", {name: SOURCES[language].encode(), "docshift.toml": wanted})
    files = {name.upper(): saved(SOURCES[language]), "docshift.toml": saved(f"\n{wanted.upper()}")}
    make_tree(tmp_path / "saved", files)
    clean = document(tmp_path / "clean", name, symbol, model)
    document(tmp_path / "saved", name.upper(), symbol, model)
    assert (tmp_path / "saved" / name.upper()).read_bytes() == saved(clean)
