"""Compare ways of choosing an adapter's training data: python benchmarks/selection.py CHECKOUT...

Each way reads as many tokens, and is judged on the same held-out functions.
"""

import statistics
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

import numpy as np
import torch

from docshift.adapters.training import lora
from docshift.adapters.training.dataset import Dataset, Sample, own_material
from docshift.adapters.training.evaluation import mark
from docshift.adapters.training.loop import Loop
from docshift.adapters.training.loss import Learner, TrainingSequence
from docshift.adapters.training.sequences import doc_lesson, lessons
from docshift.models.choice import ModelChoice, choose_model
from docshift.models.process.client import Encoder, LocalModel, connect
from docshift.models.runtimes.lora import write_weights
from docshift.syntax.languages import BY_SUFFIX
from docshift.workspace.workspace import Workspace
from shift_harness.structure.efficiency import Measure, measure_all

HELD_OUT, CHOSEN, TOKENS = 48, 160, 18_000


def exemplars(pool: list[Sample]) -> list[Sample]:
    examples = (specimen.example for specimen in pool)
    codes = [(each.code, BY_SUFFIX[PurePosixPath(each.path).suffix].name) for each in examples]
    return [pool[n] for n in measure_all(codes, Measure())[:, 0].argsort()[:CHOSEN]]


def covering(pool: list[Sample], choice: ModelChoice) -> list[Sample]:
    """Greedy facility location: add whichever brings the pool closest to something chosen."""
    encoder = Encoder(choice)
    encoder.download(lambda *_: None)
    rows = (encoder.embed([specimen.example.code], lambda: None)[0] for specimen in pool)
    vectors = np.array([np.frombuffer(row, np.float32) for row in rows])
    alike, chosen, nearest = vectors @ vectors.T, [], np.zeros(len(pool))
    for _ in range(CHOSEN):
        chosen.append(int(np.maximum(alike, nearest).sum(1).argmax()))
        nearest = np.maximum(nearest, alike[chosen[-1]])
    return [pool[number] for number in chosen]


def within_budget(material: Dataset, learner: Learner) -> Iterator[list[TrainingSequence]]:
    tokens = 0
    for lesson in lessons(material, 2):
        tokens += len(learner.tokenizer.encode("".join(map("".join, lesson))))
        if tokens > TOKENS:
            return
        yield [lesson]


def trial(root: Path, choice: ModelChoice) -> Iterator[tuple[str, list[float], list[float]]]:
    """Give each way's BLEU and loss on each held-out function."""
    workspace, model = Workspace(root), connect(choice, lambda *_: None)
    assert isinstance(model, LocalModel)
    workspace.refresh()
    specimens = own_material([workspace.index], ".").specimens
    held, pool = specimens[:HELD_OUT], specimens[HELD_OUT:]
    tests = [doc_lesson([s.related()[0].example, s.example]) for s in held if s.related()]
    barred = {specimen.key for specimen in held}
    for name, material in {
        "no adapter": None,
        "random": Dataset(pool, barred=barred),
        "exemplars": Dataset(exemplars(pool), closed=True),
        "covering": Dataset(covering(pool, choice), closed=True),
    }.items():
        learner = lora.new_learner(Path(model.identity["folder"]), choice)
        with tempfile.TemporaryDirectory() as folder:
            if material:
                batches = list(within_budget(material, learner))
                list(Loop(learner.model, lora.RATE, len(batches)).run(batches, learner.loss))
                write_weights(Path(folder), lora.tensors(learner.model), choice.model, lora.ALPHA)
            writer = model.adapted(Path(folder)) if material else model
            bleu = [mark(writer, workspace, specimen).bleu for specimen in held]
        with torch.no_grad():
            yield name, bleu, [learner.loss([last_doc(each)]).item() for each in tests]


def last_doc(lesson: TrainingSequence) -> TrainingSequence:
    """Leave only the last function's doc as an answer."""
    start = max(n for n, (given, _) in enumerate(lesson) if "\nWhat `" in given)
    before = "".join(map("".join, lesson[:start]))
    return [(before + lesson[start][0], lesson[start][1]), *lesson[start + 1 :]]


def main() -> None:
    scores: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for root in sys.argv[1:]:
        for name, bleu, loss in trial(Path(root).resolve(), choose_model()):
            print(f"{root}, {name}: BLEU {np.mean(bleu):.1f}, loss {np.mean(loss):.3f}", flush=True)
            scores["BLEU"][name] += bleu
            scores["loss"][name] += loss
    for measure, ways in scores.items():
        for name, values in ways.items():
            gains = np.subtract(values, ways["random"]).tolist()
            error = statistics.stdev(gains) / len(gains) ** 0.5
            beside = f"{np.mean(gains):+.3f} beside random, standard error {error:.3f}"
            print(f"{measure}, {name}: {np.mean(values):.3f}, {beside}")


if __name__ == "__main__":
    main()
