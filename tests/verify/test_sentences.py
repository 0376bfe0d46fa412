import pytest

from docshift.verify.sentences import Tokens, mentioned_names, mentioned_numbers


@pytest.mark.parametrize(
    ("text", "source", "unknown"),
    [
        ("Waits 30 seconds.", "x=300", ["30"]),
        ("Waits 30 seconds.", "x=30.0", []),
        ("At most 1,000 or 255.", "1_000, 0xFF", []),
        ("Uses `size` and max_len.", "max_size, maxLen", ["size"]),
        ("Lists TextNodes as Base64.", "TextNode toBase64()", []),
        ("See https://a.example/2.", "https://a.example/3", ["https://a.example/2"]),
    ],
)
def test_names_and_numbers_match_whole_tokens(text, source, unknown):
    mentioned = mentioned_names(text) + mentioned_numbers(text)
    assert [token for token, _ in mentioned if token not in Tokens(source)] == unknown
