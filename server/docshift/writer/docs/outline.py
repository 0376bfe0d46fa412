"""The entries that a doc needs, with their types: all that is known before the model is asked."""

import re
from dataclasses import dataclass

from docshift.analysis.types import contradicts
from docshift.comments.doc import Doc, Entry
from docshift.comments.formats.convention import Convention
from docshift.retrieval.search import Query
from docshift.syntax.symbols import Param, Symbol
from docshift.workspace.document import Document
from docshift.workspace.index.index_records import return_key

_INVENTED_NAME = "options"  # the parser's name for a destructured parameter, outside components
# A plural name, but not one of those that objects have.
_PLURAL = re.compile(r"(?i)(?!.*(options|opts|params|props|settings)$).*[^su]s")
_QUESTION = re.compile(r"[_#]*(is|has|can|should|are)[A-Z_]")


@dataclass
class Outliner:
    document: Document
    symbol: Symbol
    convention: Convention

    def __post_init__(self) -> None:
        self.query = Query.at(self.document, self.symbol)
        self.language = self.document.parsed.language
        self.repo_stats = self.document.workspace.repo_stats(self.language)

    def outline(self) -> Doc:
        symbol, convention, doc = self.symbol, self.convention, Doc()
        if convention.type_params:
            doc.params += [Entry(f"<{name}>") for name in symbol.type_params]
        for param in symbol.params if convention.params else ():
            doc.params += self._entries(param)
        if symbol.returns and convention.returns:
            known = symbol.return_type or symbol.evident_return_type
            doc.returns.append(self._result(known or self._likely_result()))
        if symbol.yields and convention.yields:
            doc.yields.append(self._result(symbol.yielded_type))
        if convention.void_returns and convention.return_types and symbol.void:
            doc.returns.append(self._result(self.language.void_type))
        if convention.raises:
            doc.raises += [Entry(type=name) for name in symbol.raises]
        for each in symbol.attributes if convention.attributes else ():
            doc.attributes.append(Entry(each.name, each.type if convention.attribute_types else ""))
        return doc

    def param(self, param: Param, name: str) -> Entry:
        type_ = ""
        if self.convention.param_types:
            type_ = param.type or param.evident_type or self._likely_type(param)
            if param.prefix:
                type_ = type_.removesuffix("[]")
            type_ = type_ or self.convention.any_type
        return Entry(name, type_, "", param.optional, param.default, param.prefix)

    def _entries(self, param: Param) -> list[Entry]:
        """Give a parameter's entry and, if it is destructured, those of its keys."""
        convention, symbol, name = self.convention, self.symbol, param.name
        keys = param.children if convention.keys else ()
        # A person's doc keeps the names that `check` expects of it.
        if param.children and (not symbol.documented or self.document.is_docshifts(symbol)):
            if keys and convention.bare_keys:
                return [self.param(key, key.name) for key in keys]
            if name == _INVENTED_NAME and convention.pattern_name not in symbol.param_names:
                name = convention.pattern_name or name
        return [self.param(param, name), *(self.param(k, f"{name}.{k.name}") for k in keys)]

    def _likely_type(self, param: Param) -> str:
        """Take a type from the nearest docs for this name, or from its use, unless they clash."""
        usual, used = self.repo_stats.usual_type(param.name, self.query.path), self._used(param)
        if usual and used:
            return "" if contradicts(usual, used) else usual
        vague = used == "Object" and _PLURAL.fullmatch(param.name)  # Arrays have members too.
        return usual or ("" if vague else used)

    def _used(self, param: Param) -> str:
        # Where the function has the parameter's name, its own heading looks like a call.
        if param.prefix or param.name == self.symbol.name:
            return ""
        return self.language.type_from_use(param.name, self.query.code)

    def _likely_result(self) -> str:
        """A name's first word tells its result's type only if it asks a question, as `is` does."""
        if not self.convention.return_types:
            return ""
        usual = self.repo_stats.usual_type(return_key(self.symbol.name), self.query.path)
        asks = _QUESTION.match(self.symbol.name)
        return usual if asks and usual.lower() in ("bool", "boolean") else ""

    def _result(self, type_: str) -> Entry:
        symbol, type_ = self.symbol, type_ or self.convention.any_type
        wrapper = self.language.results.async_wrapper
        if wrapper and symbol.asynchronous and not symbol.yields and not type_.startswith(wrapper):
            type_ = f"{wrapper}<{type_}>"
        return Entry(type=type_ if self.convention.return_types else "")
