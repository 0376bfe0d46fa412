"""Name destructured parameters, such as `{ size, depth }`, as their function's doc does."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from docshift.comments.doc import Doc, Entry, entry_name
from docshift.syntax.signature import Signature
from docshift.syntax.symbols import Param


def expected_params(signature: Signature, entries: list[Entry]) -> Iterator[Param]:
    """List the parameters that a doc should have.

    A pattern has no name in the code, so it takes the name of an entry that matches no parameter.
    Its keys are expected too if the doc lists any, either as `options.size` or as plain `size`.
    """
    symbol, names = signature.symbol, [entry.name for entry in entries]
    top_level = [name for name in names if "." not in name]
    unclaimed = [name for name in top_level if name not in symbol.param_names]
    patterns = [param for param in symbol.params if signature.is_pattern(param)]
    plain = {param.name for param in symbol.params if param not in patterns} if patterns else ()

    def has_keys_listed(name: str) -> bool:
        return any(each.startswith(f"{name}.") for each in names)

    for number, param in enumerate(symbol.params):
        if param not in patterns:
            yield param
            continue
        bare_keys = [key for key in param.children if key.name in names and key.name not in plain]
        if bare_keys and not unclaimed:
            yield from param.children
            continue
        likely = [n for n in unclaimed for key in param.children if f"{n}.{key.name}" in names]
        if len(patterns) == 1:
            if param.name in names:
                likely.append(param.name)
            likely += filter(has_keys_listed, unclaimed)
        by_position = (name for name in top_level[number:] if name in unclaimed)
        name = next(chain(likely, by_position, unclaimed), param.name)
        unclaimed = [each for each in unclaimed if each != name]
        yield replace(param, name=name)
        if has_keys_listed(name):
            yield from (replace(key, name=f"{name}.{key.name}") for key in param.children)
        else:
            yield from bare_keys


def pairing_is_guessed(signature: Signature, doc: Doc) -> bool:
    """Whether an entry may have been paired with a pattern that is in another position."""
    symbol = signature.symbol
    top_level = [name for entry in doc.params if "." not in (name := entry_name(entry))]
    patterns = {n for n, param in enumerate(symbol.params) if signature.is_pattern(param)}
    unclaimed = {n for n, name in enumerate(top_level) if name not in symbol.param_names}
    return bool(patterns) and not unclaimed <= patterns
