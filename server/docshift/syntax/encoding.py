"""Turn a file's bytes, or its name, into valid text and back without losing a byte.

Python decodes an invalid byte as a lone surrogate, which parsers, tokenizers and SQLite refuse. So
each such byte gets a valid character as its stand-in, and nothing past this module meets one.
"""

import codecs
import re

_BOMS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_INVALID_BYTE = re.compile("[\udc80-\udcff]")
_TO_PRIVATE_USE = {0xDC00 + byte: 0x10FE00 + byte for byte in range(0x80, 0x100)}
_FROM_PRIVATE_USE = {stand_in: surrogate for surrogate, stand_in in _TO_PRIVATE_USE.items()}


def read_bom(raw: bytes) -> tuple[bytes, str]:
    """Give a file's byte order mark and the encoding that it names, both empty if it has none."""
    return next((item for item in _BOMS.items() if raw.startswith(item[0])), (b"", ""))


def is_utf16(raw: bytes) -> bool:
    return read_bom(raw)[1].startswith("utf-16")


def utf16_as_utf8(raw: bytes) -> bytes:
    """Make UTF-16 content fit to be searched or shown. Other content is returned as it is."""
    return raw.decode("utf-16", "replace").encode() if is_utf16(raw) else raw


def stand_ins(text: str) -> dict[str, str]:
    """Choose a character for each invalid byte in a text decoded with `surrogateescape`.

    It is the byte's character in Windows-1252, so that `größe` still parses as one name. If there
    is none, or the text already has that character, it is one for private use.
    """
    chosen = {}
    for surrogate in () if text.isascii() else set(_INVALID_BYTE.findall(text)):
        readable = surrogate.encode(errors="surrogateescape").decode("cp1252", "ignore")
        free = readable and readable not in text
        chosen[surrogate] = readable if free else surrogate.translate(_TO_PRIVATE_USE)
    return chosen


def stored_path(path: str) -> str:
    """Give a path as the index and prompts hold it. Only one that is not UTF-8 changes."""
    return path.translate(_TO_PRIVATE_USE)


def disk_path(stored: str) -> str:
    """Undo `stored_path`."""
    return stored.translate(_FROM_PRIVATE_USE)
