from hypothesis import given
from hypothesis import strategies as st

from docshift.syntax.lines import Lines


def test_only_lf_crlf_and_cr_end_a_line():
    lines = Lines("a\fb\u2028c\r\nd\re\n".encode())
    assert [lines.text(n).decode() for n in range(4)] == ["a\fb\u2028c", "d", "e", ""]


def test_columns_count_the_encodings_units():
    lines = Lines("é😀x".encode())
    assert [lines.position(6, unit)[1] for unit in ("utf-8", "utf-16", "utf-32")] == [6, 3, 2]


def test_a_position_past_the_end_is_clamped():
    lines = Lines(b"ab\r\ncd")
    assert (lines.offset(0, 99, "utf-16"), lines.offset(9, 0, "utf-16")) == (2, 6)


@given(
    st.lists(st.sampled_from(["a", "é", "😀", "\n", "\r\n", "\f", "\u2028"])),
    st.integers(0, 30),
    st.sampled_from(["utf-8", "utf-16", "utf-32"]),
)
def test_positions_and_offsets_are_inverses(pieces, cut, encoding):
    lines, offset = Lines("".join(pieces).encode()), len("".join(pieces[:cut]).encode())
    assert lines.offset(*lines.position(offset, encoding), encoding) == offset
