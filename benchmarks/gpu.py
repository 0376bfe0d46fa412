"""Check and time the GPU path, on random weights of Qwen2.5-Coder-1.5B's shape. Needs no network.

python benchmarks/gpu.py                 # on CUDA
python benchmarks/gpu.py cpu --tiny      # the same steps, to try the script
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from tokenizers.implementations.byte_level_bpe import ByteLevelBPETokenizer

from docshift.adapters.training import lora
from docshift.models.choice import ModelChoice
from docshift.models.interface import Request, Slot
from docshift.models.process.host import Host
from docshift.models.runtimes.batched import BatchedRuntime
from docshift.models.runtimes.cuda_check import checked_decoder
from docshift.models.runtimes.kv_cache import SHARED, BranchingCache
from docshift.models.runtimes.lora import write_weights

LIBRARY = Path(sysconfig.get_path("stdlib"))
REAL = {"hidden_size": 1536, "intermediate_size": 8960, "num_hidden_layers": 28}
TINY = {"hidden_size": 192, "intermediate_size": 256, "num_hidden_layers": 2}
PROMPT_CHARACTERS = 2600  # about 650 tokens
ENTRIES, TOKENS = 3, 14  # A typical doc has a summary and 3 entries, of 14 tokens each.
PENALTIES = ((r"\bnever\b", 3.0),)


def make_model(folder: Path, sizes: dict[str, int], device: str) -> Path:
    tokenizer: Any = ByteLevelBPETokenizer()
    files = [str(file) for file in sorted(LIBRARY.glob("*.py"))]
    tokenizer.train(files, 16000, show_progress=False, special_tokens=["<|endoftext|>"])
    folder.mkdir()
    tokenizer.save(str(folder / "tokenizer.json"))
    options: dict[str, Any] = {"num_attention_heads": 12, "num_key_value_heads": 2, **sizes}
    options |= {"vocab_size": 151936 if sizes is REAL else 16000, "tie_word_embeddings": True}
    torch.manual_seed(0)
    with torch.device(device):
        config = transformers.Qwen2Config(eos_token_id=0, **options)
        model: Any = transformers.Qwen2ForCausalLM(config)
    model.to(torch.bfloat16).save_pretrained(folder)
    return folder


def median_ms(work: Callable[[int], object], repeats: int) -> float:
    def timed(number: int) -> float:
        started = time.perf_counter()
        work(number)
        return 1000 * (time.perf_counter() - started)

    return statistics.median([timed(number) for number in range(repeats + 2)][2:])


def report(name: str, figure: str, passed: bool) -> bool:
    print(f"{'ok  ' if passed else 'MISS'} {name}: {figure}", flush=True)
    return passed


def check_serving(folder: Path, device: str, repeats: int) -> list[bool]:
    trainable = lora.load_with_new_adapter(folder, ModelChoice(str(folder), device, threads=2))
    reference, tokenizer = trainable.model, trainable.tokenizer
    for name, weight in reference.named_parameters():
        if "lora_B" in name:
            torch.nn.init.normal_(weight, std=0.1)
    (adapter := folder.with_name("adapter")).mkdir()
    write_weights(adapter, lora.tensors(reference), str(folder), lora.ALPHA)
    if (decoder := checked_decoder(folder, device)) is None:
        return [report("the check against transformers", "failed", False)]
    decoder.tokens_per_pass = 1  # Random weights repeat themselves, which favours speculation.
    runtime = BatchedRuntime(folder, decoder)
    text = (LIBRARY / "argparse.py").read_text("utf-8")
    prompts = [text[2000 * n :][:PROMPT_CHARACTERS] for n in range(repeats + 2)]
    ids = tokenizer.encode(prompts[0])

    def ours(chosen: Path | None) -> np.ndarray:
        runtime.use(chosen)
        (logits,) = decoder.run([BranchingCache(0).extend({SHARED: ids}, [len(ids) - 1])])
        return np.asarray(logits[0])

    @torch.no_grad()
    def theirs() -> np.ndarray:
        return np.asarray(reference(torch.tensor([ids], device=device)).logits[0, -1].float().cpu())

    adapted = theirs()
    with reference.disable_adapter():
        plain = theirs()
    pairs = ((None, plain), (adapter, adapted), (None, plain))
    error = max(np.std(ours(a) - wanted) for a, wanted in pairs) / np.std(adapted - plain)
    switch = median_ms(lambda n: runtime.use(adapter if n % 2 else None), repeats)
    runtime.use(adapter)
    merged = reference.merge_and_unload()

    def write(number: int) -> None:
        (summary,) = runtime.fill(prompts[number], [_slot("What it does:")], lambda: None)
        entries = [_slot(f"Parameter `p{n}`:") for n in range(ENTRIES)]
        runtime.fill(f"{prompts[number]}What it does:{summary}\n", entries, lambda: None)

    def write_together(_: int) -> None:
        """Write a doc in each lane."""
        runtime.use(adapter)  # It empties the KV cache.
        chosen = [text[2000 * n :][:PROMPT_CHARACTERS] for n in range(runtime.lanes)]
        summaries = fill_all([Request(each, [_slot("What it does:")]) for each in chosen])
        entries = [_slot(f"Parameter `p{n}`:") for n in range(ENTRIES)]
        fill_all(
            [Request(f"{r.prefix}What it does:{s}\n", entries) for r, (s,) in summaries.items()]
        )

    def fill_all(requests: list[Request]) -> dict[Request, list[str]]:
        answers: dict[Request, list[str]] = {}
        while waiting := [each for each in requests if each not in answers]:
            answers |= runtime.advance(waiting, lambda: None)
        return answers

    def generate(number: int) -> None:
        inputs, length = tokenizer(prompts[number], return_tensors="pt"), TOKENS * (1 + ENTRIES)
        lengths = {"min_new_tokens": length, "max_new_tokens": length}
        merged.generate(**inputs.to(device), **lengths, do_sample=False, pad_token_id=0).tolist()

    doc, slow = median_ms(write, repeats), median_ms(generate, repeats)
    batched = (median_ms(write_together, repeats // 4 + 1) - switch) / runtime.lanes
    return [
        report(
            "logits follow PEFT's", f"off by {error:.2f} of the adapter's effect", error < 1 / 3
        ),
        report("switching adapters", f"{switch:.0f} ms", switch < doc),
        report("a whole doc, median", f"{doc:.0f} ms (target 150)", doc <= 150),
        report(f"a doc of {runtime.lanes} at once", f"{batched:.0f} ms", batched < doc),
        report("transformers.generate", f"{slow / doc:.1f} times as long (3)", slow >= 3 * doc),
    ]


def _slot(cue: str) -> Slot:
    return Slot(cue, TOKENS, "(?!)", damp=PENALTIES)


def check_adapting(folder: Path, packages: list[str], minutes: float) -> bool:
    """Random weights write unusable summaries, so evaluation takes longer than it would."""
    root = folder.with_name("workspace")
    for name in packages:
        shutil.copytree(LIBRARY / name, root / name)
    command = [str(Path(sys.executable).with_name("docshift")), "adapt", str(root)]
    started = time.perf_counter()
    subprocess.run([*command, "--model", str(folder), "--minutes", str(minutes)], check=True)
    seconds = time.perf_counter() - started
    return report("docshift adapt", f"{seconds:.0f} s (target 30)", seconds <= 30)


def check_fallback(folder: Path) -> bool:
    wanted = {"folder": str(folder), "adapter": "", "device": "cuda", "runtime": "auto"}
    torch.cuda.empty_cache()
    torch.cuda.set_per_process_memory_fraction(1e-7)
    used = Host().using(wanted | {"threads": 2, "stamp": 0}, lambda runtime: runtime)
    texts = used.fill("a", [_slot("b")], lambda: None)
    torch.cuda.set_per_process_memory_fraction(1.0)
    return report("with no GPU memory", "the CPU answered", len(texts) == 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("device", nargs="?", default="cuda", choices=["cuda", "cpu"])
    parser.add_argument("--tiny", action="store_true")
    options = parser.parse_args()
    if options.device == "cuda" and not torch.cuda.is_available():
        sys.exit("This torch finds no CUDA device.")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["DOCSHIFT_CACHE_DIR"] = scratch
        os.environ |= {"DOCSHIFT_DEVICE": options.device, "DOCSHIFT_IDLE_SECONDS": "20"}
        passed = []
        if options.device == "cuda":  # First, while torch holds no memory that it could reuse.
            passed.append(check_fallback(make_model(Path(scratch, "tiny"), TINY, "cpu")))
        folder = make_model(Path(scratch, "model"), TINY if options.tiny else REAL, options.device)
        passed += check_serving(folder, options.device, 2 if options.tiny else 20)
        packages = ["json"] if options.tiny else ["asyncio", "email", "logging"]
        passed.append(check_adapting(folder, packages, 0.1 if options.tiny else 10))
    sys.exit(not all(passed))


if __name__ == "__main__":
    main()
