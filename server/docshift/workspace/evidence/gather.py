"""Put together the evidence for one symbol."""

import re
from collections.abc import Iterator
from dataclasses import replace

from docshift.analysis.evidence import Definition, Evidence
from docshift.analysis.facts import Call, Facts
from docshift.analysis.transfer import Transfer, bind_arguments
from docshift.syntax.symbols import Param, Symbol
from docshift.workspace.evidence.calls import Callee, only_implementation, overridden, resolve_call
from docshift.workspace.evidence.docs import Docs, entry_text
from docshift.workspace.evidence.fields import Fields
from docshift.workspace.evidence.files import Files, Place
from docshift.workspace.evidence.resolver import Resolver

_MOST_CALLEES = 4
_MOST_CALLS = 80  # that are resolved


def gather(files: Files, symbol: Symbol, facts: Facts) -> Evidence:
    return Evidence() if symbol.kind == "module" else _Gatherer(files, symbol, facts).evidence()


class _Gatherer:
    def __init__(self, files: Files, symbol: Symbol, facts: Facts) -> None:
        self.file, self.symbol, self.facts = files.own, symbol, facts
        self.place = Place.of(self.file, symbol)
        self.resolver = Resolver(files)
        self.docs = Docs(self.resolver, self.place)
        self.fields = Fields(self.resolver, self.docs, self.file, symbol)
        self.code = self.file.parsed.code(symbol)
        is_class = self.place.has("class")
        self.owner = self.resolver.owner(self.file, symbol) if symbol.owner else None
        self.owner = None if is_class else self.owner
        if is_class:
            self.parent = next(iter(self.resolver.lineage(self.place)[1:]), None)
        else:
            above = overridden(self.resolver, self.file, symbol)
            self.parent = next(filter(self.docs.by_a_person, above), above[0] if above else None)
        calls = sorted(facts.calls, key=self._rank)[:_MOST_CALLS]
        self.callees = [(call, callee) for call in calls if (callee := self._resolve(call))]

    def evidence(self) -> Evidence:
        distinct: dict[Place, Call] = {}
        for call, callee in self.callees:
            distinct.setdefault(callee.place, call)
        chosen = list(distinct.items())[:_MOST_CALLEES]
        return Evidence(
            parent=self._definition(self.parent),
            owner=self._definition(self.owner),
            callees=tuple((c, found) for p, c in chosen if (found := self._definition(p))),
            params={name: text for name, text in self._params() if text},
            result=next(filter(None, self._results()), "") if self.symbol.returns else "",
        )

    def _rank(self, call: Call) -> tuple[bool, int, int]:
        given = {_bare(code) for _, code in call.arguments}
        return not call.returned, -len(given & {*self.facts.handed_on}), len(call.conditions)

    def _resolve(self, call: Call) -> Callee | None:
        callee = resolve_call(self.resolver, self.file, self.symbol.function, call)
        if callee and callee.place == callee.taker and not self.docs.by_a_person(callee.place):
            found = only_implementation(self.resolver, callee.place) or callee.place
            callee = replace(callee, place=found, taker=found)
        return None if callee is None or callee.place == self.place else callee

    def _definition(self, place: Place | None) -> Definition | None:
        if place is None or place.symbol is None:
            return None
        return Definition(
            place.file.path,
            place.symbol.qualified_name,
            place.file.facts(place.symbol),
            self.docs.by_a_person(place),
        )

    def _params(self) -> Iterator[tuple[str, str]]:
        symbol = self.symbol
        own = Transfer(
            symbol, symbol, self.file.parsed.text, {n: n for n in symbol.param_names}, True
        )
        for attribute in symbol.attributes:
            yield attribute.name, own.result(self.docs.on_field(self.place, attribute.name))
        for number, param in enumerate(symbol.params):
            yield param.name, next(filter(None, self._texts(own, number, param)), "")
            for key in param.children:
                text = own.param(self.fields.of_key(param, key.name), key, key)
                yield f"{param.name}.{key.name}", text

    def _texts(self, own: Transfer, number: int, param: Param) -> Iterator[str]:
        """Give what may be said of a parameter, the most direct first."""
        symbol = self.symbol
        if symbol.kind == "constructor" and self.owner and self.owner.symbol:
            if self.file.parsed.language.docs.class_lists_params:
                yield own.param(self._entry(self.owner, param.name), param, param)
        elif symbol.function is not symbol and symbol.params == symbol.function.params:
            entry = self._entry(Place.of(self.file, symbol.function), param.name)
            yield own.param(entry, param, param)
        if (inherited := self._from_parent()) and self.parent:
            for theirs in inherited.source.params:
                if inherited.shared.get(theirs.name) == param.name:
                    yield inherited.param(self._entry(self.parent, theirs.name), theirs, param)
        if self.place.has("class") and symbol.function is symbol:  # a record
            yield own.param(self.docs.on_field(self.place, param.name), param, param)
        for text in self.fields.of_param(param):
            yield own.param(text, None, param)
        if param.name in self.facts.handed_on:
            yield self._from_callee(param)

    def _from_parent(self) -> Transfer | None:
        theirs = self.parent.symbol if self.parent and not self.place.has("class") else None
        if theirs is None:
            return None
        ours = self.symbol.param_names
        shared = {name: name for name in theirs.param_names if name in ours}
        if len(theirs.params) == len(self.symbol.params):
            for a, b in zip(theirs.params, self.symbol.params, strict=True):
                if a.name not in ours and b.name not in shared and a.prefix == b.prefix:
                    shared[a.name] = b.name
        return Transfer(theirs, self.symbol, self.code, shared, overrides=True)

    def _from_callee(self, param: Param) -> str:
        given = [c for c in self.facts.calls if param.name in (_bare(a) for _, a in c.arguments)]
        resolved = [pair for pair in self.callees if pair[0] in given]
        if len(given) != 1 or not resolved or not (transfer := self._through(*resolved[0])):
            return ""
        callee = resolved[0][1]
        taking = [p for p in transfer.source.params if transfer.shared.get(p.name) == param.name]
        if len(taking) != 1 or callee.taker is None:
            return ""
        text = self._entry(callee.taker, taking[0].name)
        if not text and transfer.source.kind == "constructor":
            owner = self.resolver.owner(callee.taker.file, transfer.source)
            if owner and owner.file.parsed.language.docs.class_lists_params:
                text = self._entry(owner, taking[0].name)
        return transfer.param(text, taking[0], param)

    def _through(self, call: Call, callee: Callee) -> Transfer | None:
        if not (callee.taker and (theirs := callee.taker.symbol)) or theirs.wrapped:
            return None
        ours = {param.name: param for param in self.symbol.params}
        shared = {
            param.name: name
            for code, param in bind_arguments(callee.arguments, theirs.params)
            if (name := _bare(code)) in ours and bool(param.prefix) == bool(ours[name].prefix)
        }
        rules = self.file.bindings.rules
        on_self = call.receiver.partition("(")[0] in ("", *rules.self, *rules.super)
        same_object = on_self and not callee.place.has("class")
        delegates = call.returned or len(self.facts.calls) == 1 or bool(callee.place.has("class"))
        return Transfer(theirs, self.symbol, self.code, shared, False, same_object, delegates)

    def _results(self) -> Iterator[str]:
        if (inherited := self._from_parent()) and self.parent:
            yield inherited.result(self._returned(self.parent))
        own = Transfer(self.symbol, self.symbol, self.file.parsed.text, overrides=True)
        for text in self.fields.of_result(self.facts):
            yield own.param(text, None, Param(""))
        returned = [call for call in self.facts.calls if call.returned]
        values = {each.value for each in self.facts.exits if each.kind == "return"}
        if len(returned) == len(values) == 1 and self.callees and self.callees[0][0].returned:
            call, callee = self.callees[0]
            kept_in = re.fullmatch(r"\$?(\w+)", values.pop())
            body = self.facts.code.partition(")")[2]
            if kept_in and len(re.findall(rf"(?<![\w.]){kept_in[1]}\b", body)) > 2:
                return  # The result may be changed before it is returned.
            if not callee.place.has("class") and (transfer := self._through(call, callee)):
                yield transfer.result(self._returned(callee.place))

    def _entry(self, place: Place, name: str) -> str:
        doc = self.docs.by_a_person(place)
        return entry_text(doc.params, name) if doc else ""

    def _returned(self, place: Place) -> str:
        doc = self.docs.by_a_person(place)
        return doc.returns[0].text if doc and len(doc.returns) == 1 else ""


def _bare(code: str) -> str:
    """Give the name that an argument hands on, without `$` or the marks of a spread."""
    return re.sub(r"^(?:\*\*?|\.\.\.)?\$?|\.\.\.$", "", code)
