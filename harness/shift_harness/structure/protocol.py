"""The sizes and choices of one run."""

from dataclasses import dataclass, replace

TASKS = ("clone", "defect", "translate", "summarize")
LABELLED = ("clone", "defect")


@dataclass(frozen=True)
class Protocol:
    """A limit of 0 means no limit."""

    task: str
    epochs: int
    batch: int
    learning_rate: float
    source_tokens: int
    target_tokens: int = 0
    beams: int = 1
    checks: int = 0  # checkpoints that are scored on dev; with none, the last is taken
    dropout: bool = True
    training: int = 0  # a limit
    dev: int = 0  # a limit
    samples: int = 0  # a limit on those tested, and on dev too
    longest: int = 0  # a limit on a function's characters, or its translation's
    together: bool = False  # whether one model summarizes all languages
    trials: int = 2
    # What the paper leaves open.
    recover_from: float = 100
    swap: str = "occurrences"
    flow: str = "previous"
    nodes: str = "leaves"
    mean_of: str = "inverse"
    exemplars: str = "lowest"
    pair: str = "mean"


# The paper takes CodeXGLUE's settings. Its 100,000 steps of translation are 155 epochs, and it
# trains and validates clone detection on a tenth of the pairs.
_PAPER = {
    "clone": Protocol("clone", 2, 16, 5e-5, 400, checks=2, training=90_102, dev=41_541),
    "defect": Protocol("defect", 5, 32, 2e-5, 400, checks=5),
    "translate": Protocol("translate", 155, 16, 5e-5, 512, 512, 5, checks=20),
    "summarize": Protocol("summarize", 10, 32, 5e-5, 256, 128, 10, checks=10, dev=1000),
}
_QUICK = {
    "clone": Protocol("clone", 1, 8, 1e-4, 128, training=800, samples=400),
    "defect": Protocol("defect", 1, 16, 5e-5, 128, training=960, samples=400),
    "translate": Protocol("translate", 1, 8, 1e-3, 128, 128, training=480, samples=64, longest=260),
    "summarize": Protocol(
        "summarize", 1, 8, 5e-4, 96, 24, training=480, samples=120, together=True
    ),
}
PRESETS = {"paper": _PAPER, "quick": {k: replace(v, dropout=False) for k, v in _QUICK.items()}}

PAPER_MODELS = (
    "microsoft/graphcodebert-base",
    "uclanlp/plbart-base",
    "Salesforce/codet5-base",
    "microsoft/unixcoder-base",
)
STAND_INS = {
    "clone": "sentence-transformers/all-MiniLM-L6-v2",
    "defect": "distilbert/distilbert-base-uncased",
    "translate": "google/flan-t5-small",
    "summarize": "google/flan-t5-small",
}
