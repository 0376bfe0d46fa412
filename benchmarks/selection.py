"""Compare ways of choosing an adapter's training data: python benchmarks/selection.py CHECKOUT...

Each way reads as many tokens, and is evaluated on the same held-out functions.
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
from docshift.adapters.training.dataset import Dataset, Sample, own_dataset
from docshift.adapters.training.evaluation import evaluate
from docshift.adapters.training.loop import Loop
from docshift.adapters.training.sequences import TrainingSequence, doc_sequence, training_sequences
from docshift.adapters.training.trainable_model import TrainableModel
from docshift.models.choice import ModelChoice, choose_model
from docshift.models.process.client import Encoder, LocalModel, connect
from docshift.models.runtimes.lora import write_weights
from docshift.syntax.languages import BY_SUFFIX
from docshift.workspace.workspace import Workspace
from shift_harness.structure.efficiency import Measure, measure_all

HELD_OUT, CHOSEN, TOKENS = 48, 160, 18_000


def exemplars(pool: list[Sample]) -> list[Sample]:
    examples = (sample.example for sample in pool)
    codes = [(each.code, BY_SUFFIX[PurePosixPath(each.path).suffix].name) for each in examples]
    return [pool[n] for n in measure_all(codes, Measure())[:, 0].argsort()[:CHOSEN]]


def covering(pool: list[Sample], choice: ModelChoice) -> list[Sample]:
    """Greedy facility location: add whichever brings the pool closest to something chosen."""
    encoder = Encoder(choice)
    encoder.download(lambda *_: None)
    rows = (encoder.embed([sample.example.code], lambda: None)[0] for sample in pool)
    vectors = np.array([np.frombuffer(row, np.float32) for row in rows])
    alike, chosen, nearest = vectors @ vectors.T, [], np.zeros(len(pool))
    for _ in range(CHOSEN):
        chosen.append(int(np.maximum(alike, nearest).sum(1).argmax()))
        nearest = np.maximum(nearest, alike[chosen[-1]])
    return [pool[number] for number in chosen]


def within_budget(dataset: Dataset, trainable: TrainableModel) -> Iterator[list[TrainingSequence]]:
    tokens = 0
    for sequence in training_sequences(dataset, 2):
        tokens += len(trainable.tokenizer.encode("".join(map("".join, sequence))))
        if tokens > TOKENS:
            return
        yield [sequence]


def trial(root: Path, choice: ModelChoice) -> Iterator[tuple[str, list[float], list[float]]]:
    """Give each way's BLEU and loss on each held-out function."""
    workspace, model = Workspace(root), connect(choice, lambda *_: None)
    assert isinstance(model, LocalModel)
    workspace.refresh()
    samples = own_dataset([workspace.index], ".").samples
    held, pool = samples[:HELD_OUT], samples[HELD_OUT:]
    tests = [doc_sequence([s.related()[0].example, s.example]) for s in held if s.related()]
    excluded = {sample.key for sample in held}
    for name, dataset in {
        "no adapter": None,
        "random": Dataset(pool, excluded=excluded),
        "exemplars": Dataset(exemplars(pool), listed_only=True),
        "covering": Dataset(covering(pool, choice), listed_only=True),
    }.items():
        trainable = lora.load_with_new_adapter(Path(model.identity["folder"]), choice)
        with tempfile.TemporaryDirectory() as folder:
            if dataset:
                batches = list(within_budget(dataset, trainable))
                list(Loop(trainable.model, lora.RATE, len(batches)).run(batches, trainable.loss))
                write_weights(Path(folder), lora.tensors(trainable.model), choice.model, lora.ALPHA)
            writer = model.adapted(Path(folder)) if dataset else model
            bleu = [evaluate(writer, workspace, sample).bleu for sample in held]
        with torch.no_grad():
            yield name, bleu, [trainable.loss([last_doc(each)]).item() for each in tests]


def last_doc(sequence: TrainingSequence) -> TrainingSequence:
    """Leave only the last function's doc as an answer."""
    start = max(n for n, (given, _) in enumerate(sequence) if "\nWhat `" in given)
    before = "".join(map("".join, sequence[:start]))
    return [(before + sequence[start][0], sequence[start][1]), *sequence[start + 1 :]]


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
