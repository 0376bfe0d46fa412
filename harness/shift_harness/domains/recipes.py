"""The paper's methods that train, each as where it starts, what it tunes and on which samples."""

from dataclasses import dataclass

STARTS = ("mtl", "dual", "maml")
SHOTS = (8, 16, 32)
NEIGHBOURS = (4, 8, 32)


@dataclass(frozen=True)
class Recipe:
    start: str = ""  # one of `STARTS`, or else the pretrained model
    tuning: str = "ft"  # or "lora" or "prompt"
    data: str = ""  # "domain", "random", "retrieved" or "combined"; none for zero-shot
    size: int = 0  # shots, or neighbours of each query

    @property
    def name(self) -> str:
        first = self.start or self.tuning
        return f"{first}-{self.data}-{self.size}" if self.data else first


RECIPES = (
    *(
        Recipe("", tuning, data, shots)
        for tuning in ("ft", "lora", "prompt")
        for data in ("domain", "random")
        for shots in SHOTS
    ),
    *(
        Recipe(start, "ft", data, size)
        for start in STARTS
        for data, size in (("", 0), ("domain", SHOTS[0]), ("retrieved", NEIGHBOURS[0]))
    ),
    *(Recipe("mtl", "ft", "retrieved", size) for size in NEIGHBOURS[1:]),
    *(Recipe("mtl", "ft", "combined", size) for size in NEIGHBOURS),
)
