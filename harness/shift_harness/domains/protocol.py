"""The sizes and choices of one run."""

from dataclasses import dataclass

from shift_harness.training.plan import QUICK, Plan


@dataclass(frozen=True)
class Protocol:
    """The defaults are the paper's. A limit of 0 means no limit."""

    granularity: str = "folder"
    threshold: int = 96  # samples, for a domain to be tested. A third of it is each split's size.
    repos: str = "all"
    domains: int = 0  # a limit
    samples: int = 0  # a limit on those tested for each seed, spread over the domains
    seeds: int = 5
    demonstrations: int = 8
    orders: int = 5  # of the demonstrations
    wordings: int = 3  # of the instruction
    training: int = 0  # a limit on the samples of the training domains
    characters: int = 1400  # of each function in a prompt: nine fit the paper's 4,096 tokens
    retriever: str = "model"
    signatures: bool = False  # whether generation is given the signature, and writes the body
    plan: Plan = Plan()  # noqa: RUF009 (it is frozen)


PRESETS = {
    "quick": Protocol(
        repos="held-out",
        domains=10,
        samples=30,
        seeds=1,
        demonstrations=4,
        orders=1,
        wordings=2,
        training=512,
        characters=330,
        signatures=True,
        plan=QUICK,
    ),
    "paper": Protocol(),
}
