"""The entries that a doc needs, with their types: all that is known before the model is asked."""

import re
from collections.abc import Callable

from docshift.comments.convention import Convention
from docshift.comments.doc import Doc, Entry
from docshift.syntax.symbols import Param, Symbol
from docshift.workspace.index import return_key

# The type that the repository's docs give a name, if at least that share of them agree.
UsualType = Callable[[str, float], str]

_ITERATOR = re.compile(
    r"(?:\w+\.)?(?:Async)?(?:Iterator|Iterable\w*|Generator)[\[<]([^,]*?)[\]>,].*"
)


def outline(symbol: Symbol, convention: Convention, usual_type: UsualType) -> Doc:
    # JSDoc's tags cannot do without a type where the others have one.
    braced = convention.style in ("jsdoc", "tsdoc")
    unknown = convention.any_type if braced else ""

    def entry(param: Param, name: str) -> Entry:
        type_ = ""
        if convention.param_types:
            type_ = param.type or param.evident_type or usual_type(param.name, 0.6) or unknown
            type_ = type_.removesuffix("[]") if param.prefix else type_
        return Entry(name, type_, "", param.optional, param.default, param.prefix)

    doc = Doc()
    for param in symbol.params if convention.params else ():
        doc.params.append(entry(param, param.name))
        if convention.keys:
            doc.params += [entry(key, f"{param.name}.{key.name}") for key in param.children]

    def result(type_: str) -> str:
        if braced and symbol.asynchronous and symbol.returns + (type_ == "void"):
            type_ = type_ if type_.startswith("Promise") else f"Promise<{type_}>"
        return type_ if convention.return_types else ""

    if symbol.returns and convention.returns:
        known = symbol.return_type or symbol.evident_return_type
        doc.returns.append(
            Entry(type=result(known or usual_type(return_key(symbol.name), 0.85) or unknown))
        )
    elif symbol.yields and convention.yields:
        item = _ITERATOR.fullmatch(symbol.return_type)
        simple = item and not re.search(r"[\[<]", item[1])
        doc.yields.append(Entry(type=result(item[1] if item and simple else unknown)))
    elif convention.void_returns and convention.return_types and is_void(symbol):
        doc.returns.append(Entry(type=result("void" if braced else "None")))
    if convention.raises:
        doc.raises += [Entry(type=name) for name in symbol.raises]
    return doc


def is_void(symbol: Symbol) -> bool:
    return not (symbol.returns or symbol.yields or symbol.kind in ("class", "constructor"))
