"""Names, quotations, numbers and units that the code does not have."""

import re
import struct
from http import HTTPStatus

from docshift.analysis.spelling import folded
from docshift.analysis.types import is_plain
from docshift.analysis.words import words
from docshift.verify.claim import Claim, Fault
from docshift.verify.sentences import Tokens, mentioned_names, mentioned_numbers
from docshift.verify.subject import Subject
from docshift.verify.vocabulary import roots

_QUOTATION = re.compile(r"(?<!\w)\"([^\"]+)\"|(?<![\w`}])'([^']+)'(?!\w)")
_COUNTS = "two three four five six seven eight nine ten eleven twelve"
_NUMBER_WORDS = {word: n for n, word in enumerate(_COUNTS.split(), 2)} | {
    "sixteen": 16,
    "twenty": 20,
    "thirty": 30,
    "sixty": 60,
    "hundred": 100,
    "thousand": 1000,
}
_MEASURES = (
    r"[ -](?:byte|bit|char|digit|decimal|space|second|minute|hour|day|week|time|letter"
    r"|[a-z]+second|pixel|line|row|column)"
)
# Each unit, and the words of code that suggest it.
_UNITS = {
    "euro": "eur",
    "dollar": "usd",
    "usd": "dollar",
    "cent": "",
    "pound": "gbp lb lbs",
    "nanosecond": "ns nano",
    "microsecond": "us micro usec",
    "millisecond": "ms milli msec millis interval",
    "second": "sec secs sleep time timeout",
    "minute": "min mins",
    "hour": "hr",
    "day": "",
    "pixel": "px",
    "degree": "deg",
    "radian": "rad sin cos atan pi",
    "percent": "pct percentage",
    "byte": "buf buffer read write writer stream file content",
    "kilobyte": "kb kib",
    "megabyte": "mb mib",
    "kilogram": "kg",
    "kg": "kilogram",
    "gram": "",
    "meter": "metre",
    "metre": "meter",
    "kilometer": "km kilometre",
    "kilometre": "km kilometer",
    "km": "kilometer kilometre",
    "centimeter": "cm",
    "mile": "",
    "inch": "",
    "celsius": "",
    "fahrenheit": "",
}
_UNIT = re.compile(rf"\b(?:in|of|per|to) (?:us )?({'|'.join(_UNITS)})(?:e?s)?\b")

_STATUSES = {status.phrase.lower(): str(status.value) for status in HTTPStatus}
_STATUS = re.compile(rf"\b(?<!not )({'|'.join(_STATUSES)})(?= (?:status|response|error)\b)")


def unknown_name(claim: Claim) -> Fault:
    subject = claim.subject
    for name, start in mentioned_names(claim.text):
        own = f"{claim.entry.name} {claim.entry.type}" if claim.entry else ""
        parts = [name] if "://" in name else name.split(".")
        if parts[-1][:1].isupper():  # A type's package need not be named here.
            parts = [part for part in parts if not part.islower()]
        if name not in Tokens(own) and not all(_is_known(part, subject) for part in parts):
            return f"The code has no `{name}`.", start
    return None


def _is_known(name: str, subject: Subject) -> bool:
    if name in subject.tokens or {name, name.removesuffix("s")} & subject.class_names:
        return True
    if _is_in_name(name, subject) or is_plain(name):
        return True
    is_type_or_constant = name.lstrip("_")[:1].isupper()
    return is_type_or_constant and bool({name, name.removesuffix("s")} & subject.file_names)


def _is_in_name(text: str, subject: Subject) -> bool:
    """Whether a text is whole words of the subject's name, as `ContentType` of `setContentType`."""
    part, name = (" ".join(words(each)) for each in (text, subject.symbol.name))
    return bool(part) and f" {part} " in f" {name} " and not re.search(r"\d", text)


def unknown_quotation(claim: Claim) -> Fault:
    for found in _QUOTATION.finditer(claim.text):
        quoted = (found[1] or found[2]).strip(" .,")
        whole = rf"(?i)(?<![^\W_]){re.escape(quoted)}(?![^\W_])"
        is_present = re.search(whole, claim.subject.support) or quoted in claim.subject.tokens
        if re.search(r"\w", quoted) and not is_present and not _is_in_name(quoted, claim.subject):
            return f'The code has no "{quoted}".', found.start()
    return None


def unknown_number(claim: Claim) -> Fault:
    for number, start in mentioned_numbers(claim.text):
        rest = claim.prose[start + len(number) :]
        if number == "2" and re.match(r" (?:\w+ )?\w+s\b", rest) and not re.match(_MEASURES, rest):
            continue
        if number not in claim.subject.tokens and not _has_status(claim.subject, number):
            return f"The code has no {number}.", start
    return None


def unknown_status(claim: Claim) -> Fault:
    for found in _STATUS.finditer(claim.prose):
        status = _STATUSES[found[1]]
        if int(status) < HTTPStatus.BAD_REQUEST:  # "The created response" names no status.
            continue
        is_http = any(each.status for each in claim.subject.all_exits)
        if is_http and not _has_status(claim.subject, status):
            return f"The code never gives the status {status}.", found.start()
    return None


def _has_status(subject: Subject, number: str) -> bool:
    """Whether the code gives an HTTP status, perhaps by its name, as `http.StatusNotFound` does."""
    if number not in _STATUSES.values():
        return False
    name = folded(HTTPStatus(int(number)).name)
    is_named = re.search(
        rf"(?:{name if name != 'ok' else '(?:status|[.])ok'})", folded(subject.support)
    )
    return bool(is_named) or any(str(each.status) == number for each in subject.all_exits)


def unknown_count(claim: Claim) -> Fault:
    """Refuse "two bytes" where the code has no 2, but not "two nodes" of two parameters."""
    subject = claim.subject
    for word, root, start in claim.words:
        count = _NUMBER_WORDS.get(word)
        if not count or str(count) in subject.tokens or root in subject.known_roots:
            continue
        if re.match("[ -]byte", claim.prose[start + len(word) :]) and count in _widths(subject):
            continue
        if re.match(_MEASURES, claim.prose[start + len(word) :]) or count > _most_things(subject):
            return f"The code has no {count}.", start
    return None


def _widths(subject: Subject) -> set[int]:
    """Give the sizes in bytes that the code implies, as `uint32` and the format `"<L"` imply 4."""
    bits = re.findall(r"(?i)(?:int|float)(16|32|64)", subject.code)
    formats = re.findall(r"""["']([<>=!][bBhHiIlLqQfd]{1,8})["']""", subject.code)
    return {int(each) // 8 for each in bits} | set(map(struct.calcsize, formats))


def _most_things(subject: Subject) -> int:
    returned = (each.value.count(",") + 1 for each in subject.results)
    return max(len(subject.symbol.params) + bool(subject.symbol.owner), 2, *returned)


def unknown_unit(claim: Claim) -> Fault:
    for found in _UNIT.finditer(claim.prose):
        signs = f"{found[1]} {_UNITS[found[1]]}"
        timers = "setTimeout" in claim.subject.code and found[1] == "millisecond"
        if not roots(signs) & claim.subject.known_roots and not timers:
            return f'Nothing in the code says "{found[0]}".', found.start()
    return None
