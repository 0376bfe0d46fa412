"""Whether a declared type allows None, null, nil or undefined. None means that it does not tell."""

import re

_ARGUMENTS = re.compile(r"[\[<({][^\[\]<>(){}]*[\]>)}]")
# A type variable, or an alias whose name hints that it may stand for no value.
_OPEN = r"_?[A-Z]\d?(_co)?|_?T[A-Z]\w*|\w*[a-z]T|(?i:\w*(maybe|optional|null|none|json)\w*|any)"
_PRIMITIVE = re.compile(
    r"bool(ean)?|s?byte|char|rune|decimal|double|float\d*|u?(int\d*|long|short)"
)


def in_python(type_: str) -> bool | None:
    union = re.fullmatch(r"(?:\w+\.)?(?:Union|Annotated|Literal)\[(.*)\]", type_)
    members = _members(union[1] if union else type_)
    return _judge(members, "None|Optional", f"{_OPEN}|object|Awaitable|Coroutine|Hashable|Union")


def in_typescript(type_: str) -> bool | None:
    promised = re.fullmatch(r"Promise<(.*)>", type_)
    type_ = promised[1] if promised else type_
    if re.search(r"=>|\bextends\b|\btypeof\b|\w\[[^\]]", type_):
        return None  # The type is computed, or a union in it may be another function's result.
    open_types = "unknown|ReactNode|ReturnType|Awaited|Promise(Like)?|Exclude|Extract|Readonly"
    return _judge(_members(type_), "null|undefined|void", f"{_OPEN}|{open_types}|")


def in_php(type_: str) -> bool | None:
    return type_.startswith("?") or _judge(_members(type_.lower()), "null|void", "mixed")


def in_java(type_: str) -> bool | None:
    optional = re.fullmatch(r"(java\.util\.)?Optional(<.*>|Int|Long|Double)", type_)
    return False if optional or _PRIMITIVE.fullmatch(type_) else None


def in_c_sharp(type_: str) -> bool | None:
    type_ = re.sub(r"^(?:Value)?Task<(.*)>$", r"\1", type_)
    return type_.endswith("?") or (False if _PRIMITIVE.fullmatch(type_) else None)


def in_go(type_: str) -> bool | None:
    types = [result.split()[-1] for result in type_.strip("()").split(",") if result.strip()]
    return False if all(each == "string" or _PRIMITIVE.fullmatch(each) for each in types) else None


def _members(union: str) -> list[str]:
    """Name a union's members, without their arguments and packages."""
    while (shorter := _ARGUMENTS.sub("", union)) != union:
        union = shorter
    return [each.strip().rpartition(".")[2] for each in re.split(r"[|,]", union.lstrip("| "))]


def _judge(members: list[str], absent: str, unknown: str) -> bool | None:
    if any(re.fullmatch(absent, each) for each in members):
        return True
    return None if any(re.fullmatch(unknown, each) for each in members) else False
