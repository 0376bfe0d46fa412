"""Compare supervised tokens a second with plain PEFT's: python benchmarks/training.py CHECKOUT

Plain PEFT has the same rank on every layer, and reads one real prompt for each doc.
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import peft
import torch

from docshift.adapters.training import lora
from docshift.adapters.training.dataset import Dataset, own_dataset
from docshift.adapters.training.loop import Loop
from docshift.adapters.training.sequences import training_sequences
from docshift.models.choice import choose_model
from docshift.models.download import locate
from docshift.models.runtimes.precision import precision
from docshift.models.runtimes.pretrained import load_pretrained
from docshift.workspace.workspace import Workspace
from docshift.writer.docs.prompt import EXAMPLES, build_prefix, demonstration, primer, summary_slot

SECONDS = 45


def prompts(dataset: Dataset, tokenizer: Any) -> Iterator[tuple[list[int], list[int]]]:
    for sample in dataset.samples:
        example, shown = sample.example, [s.example for s in sample.related()[:EXAMPLES]]
        prefix = primer() + build_prefix(shown, example.path, example.code, example.doc)
        (_, summary), *entries = demonstration(example, "", example.doc)
        ids, labels = [], []
        for given, answer in [(prefix + summary_slot(example).cue, summary), *entries]:
            asked, said = tokenizer.encode(given), tokenizer.encode(answer)
            ids += asked + said
            labels += [-100] * len(asked) + said
        yield ids, labels


def main() -> None:
    workspace, choice = Workspace(Path(sys.argv[1]).resolve()), choose_model()
    workspace.refresh()
    dataset, folder = own_dataset([workspace.index], "."), locate(choice.model, lambda *_: None)

    trainable = lora.load_with_new_adapter(folder, choice)
    loop = Loop(trainable.model, lora.RATE, 10**9, SECONDS)
    list(loop.run(([sequence] for sequence in training_sequences(dataset, 1)), trainable.loss))
    ours = trainable.tokens_read / loop.spent, trainable.tokens_supervised / loop.spent

    base, tokenizer = load_pretrained(folder, choice.device, precision(choice.device, True))
    config = peft.LoraConfig("CAUSAL_LM", r=lora.RANK, target_modules="all-linear")
    model, counts = peft.get_peft_model(base, config), [0, 0]

    def loss(batch: tuple[list[int], list[int]]) -> Any:
        ids, labels = (torch.tensor([each], device=choice.device) for each in batch)
        counts[:] = counts[0] + ids.numel(), counts[1] + int((labels >= 0).sum())
        return model(input_ids=ids, labels=labels, use_cache=False).loss

    loop = Loop(model, lora.RATE, 10**9, SECONDS)
    list(loop.run(prompts(dataset, tokenizer), loss))
    theirs = counts[0] / loop.spent, counts[1] / loop.spent
    for name, (read, supervised) in (("Docshift", ours), ("plain PEFT", theirs)):
        print(f"{name}: {read:.0f} tokens a second, {supervised:.1f} of them supervised")
    print(f"{ours[1] / theirs[1]:.1f} times")


if __name__ == "__main__":
    main()
