"""The entries that a doc needs, with their types: all that is known before the model is asked."""

from dataclasses import dataclass

from docshift.analysis.words import words
from docshift.comments.doc import Doc, Entry
from docshift.comments.formats.convention import Convention
from docshift.retrieval.search import Query
from docshift.syntax.symbols import Param, Symbol
from docshift.workspace.document import Document
from docshift.workspace.index.index_records import return_key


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
            doc.params.append(self.param(param, param.name))
            if convention.keys:
                doc.params += [self.param(k, f"{param.name}.{k.name}") for k in param.children]
        if symbol.returns and convention.returns:
            known = symbol.return_type or symbol.evident_return_type
            if convention.return_types and not known:
                known = self.repo_stats.usual_type(return_key(symbol.name), self.query.path, 0.85)
            doc.returns.append(self._result(known))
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

    def _likely_type(self, param: Param) -> str:
        """Guess a type from the repository's docs for this name or its last word, or its use."""
        path, last = self.query.path, words(param.name)[-1:]
        if usual := self.repo_stats.usual_type(param.name, path, 0.6):
            return usual
        used = "" if param.prefix else self.language.type_from_use(param.name, self.query.code)
        if used in ("", "Object", "Array") and last and last != [param.name]:
            return self.repo_stats.usual_type(last[0], path, 0.7) or used
        return used

    def _result(self, type_: str) -> Entry:
        symbol, type_ = self.symbol, type_ or self.convention.any_type
        wrapper = self.language.results.async_wrapper
        if wrapper and symbol.asynchronous and not symbol.yields and not type_.startswith(wrapper):
            type_ = f"{wrapper}<{type_}>"
        return Entry(type=type_ if self.convention.return_types else "")
