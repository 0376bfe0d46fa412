"""The methods: one function and one row each."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from shift_harness.domains import icl, product
from shift_harness.domains.cell import Answer, Work
from shift_harness.domains.protocol import Protocol
from shift_harness.domains.recipes import RECIPES, Recipe


@dataclass(frozen=True)
class Method:
    answer: Callable[[Work], Iterator[Answer]]
    needs: str = ""  # "training" domains, or the repository's "tree"
    repeats: Callable[[Protocol], int] = lambda protocol: protocol.orders
    group: str = "all"  # the name that chooses it among others


def _trained(recipe: Recipe, work: Work) -> Iterator[Answer]:
    # This imports torch, which is optional and slow to import.
    from shift_harness.domains.trained import train_and_answer

    return train_and_answer(recipe, work)


METHODS = {
    "instruction": Method(icl.instruction, repeats=lambda protocol: protocol.wordings),
    "icl-random": Method(icl.random_demonstrations, "training"),
    "icl-domain": Method(icl.domain_demonstrations),
    "icl-retrieved": Method(icl.retrieved_from_domain),
    "icl-retrieved-train": Method(partial(icl.retrieved_from_training, 4), "training"),
    "icl-retrieved-train-8": Method(partial(icl.retrieved_from_training, 8), "training"),
    "icl-shared-pool": Method(partial(icl.shared_pool, 4), "training"),
    "icl-shared-pool-8": Method(partial(icl.shared_pool, 8), "training"),
    "copy-nearest": Method(product.copy_nearest, "tree", lambda _: 1),
    "docshift": Method(product.docshift, "tree", lambda _: 1),
    **{
        f"docshift-swap-{n}": Method(
            partial(product.docshift, rate=n), "tree", lambda _: 1, "swapped"
        )
        for n in (50, 100)
    },
    **{r.name: Method(partial(_trained, r), "training", lambda _: 1, "trained") for r in RECIPES},
}
QUICK = ("icl-random", "icl-retrieved", "copy-nearest", "docshift")
