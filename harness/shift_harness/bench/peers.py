"""Other ways to run the same model, each with its own prompt cache and batching switched on."""

import json
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from docshift.errors import ModelError, SettingsError
from docshift.extras import require_torch
from docshift.models.runtimes.kv_cache import common_start
from shift_harness.bench.tokens import Task
from shift_harness.inputs import require

TORCH_PEER = "the `transformers` peer"
_BATCH = 8  # sequences, in llama.cpp and transformers. For the 1.7B model, 3 to 4 GB of KV cache.
_SLOT_TOKENS = 2048
_BLOCKS = 1280  # of 32 tokens, in OpenVINO. For the 1.7B model, 4.8 GB.
_PASS_TOKENS = 1024  # in OpenVINO. Its default of 256 would split most prompts between two passes.


@dataclass(frozen=True)
class Setup:
    folder: Path
    gguf: Path  # the same model in Q8_0
    threads: int
    warm_up: Task  # which leaves the primer in the cache
    together: int  # the most tasks that will be given at once


# Does the tasks, and counts their tokens under the names that `Timing.tokens` has.
Complete = Callable[[Sequence[Task]], Counter[str]]
Peer = Callable[[Setup], AbstractContextManager[Complete]]


@contextmanager
def llama_cpp(setup: Setup) -> Iterator[Complete]:
    """Each slot has its own KV cache. A unified one shares no prefix, and clears idle slots."""
    if not (program := shutil.which("llama-server")):
        raise SettingsError("`llama-server` is not on PATH")
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    slots = min(setup.together, _BATCH)
    options = (
        f"--host 127.0.0.1 --port {port} --threads {setup.threads} --parallel {slots}"
        f" --ctx-size {_SLOT_TOKENS * slots} --no-kv-unified --cache-reuse 32 --cache-ram 2048"
    )
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def complete(task: Task, slot: int = -1) -> Counter[str]:
        asked = {"prompt": task.prompt, "n_predict": task.length, "id_slot": slot}
        body = json.dumps(asked | {"temperature": 0, "ignore_eos": True, "cache_prompt": True})
        try:
            with direct.open(f"http://127.0.0.1:{port}/completion", body.encode()) as response:
                timings = json.load(response)["timings"]
        except OSError as error:
            raise ModelError(f"`llama-server` failed: {error}") from error
        return Counter(read=timings["prompt_n"], written=timings["predicted_n"])

    quiet = subprocess.DEVNULL
    command = [program, "-m", str(setup.gguf), *options.split()]
    with subprocess.Popen(command, stdout=quiet, stderr=quiet) as server:
        try:
            while server.poll() is None:
                with suppress(OSError), direct.open(f"http://127.0.0.1:{port}/health"):
                    break
                time.sleep(0.1)
            for slot in range(slots):
                complete(setup.warm_up, slot)
            with ThreadPoolExecutor(slots) as pool:
                yield lambda tasks: sum(pool.map(complete, tasks), Counter())
        finally:
            server.kill()


@contextmanager
def openvino(setup: Setup) -> Iterator[Complete]:
    """Only the tokens in a pass limit a batch, so dozens of docs are written side by side."""
    # OpenVINO reports each import to an analytics host, unless these fail to load.
    sys.modules |= dict.fromkeys(("openvino_telemetry", "openvino.tools.ovc"))  # type: ignore[arg-type]
    genai, tensor = require("openvino_genai", "bench"), require("openvino", "bench").Tensor
    scheduler = genai.SchedulerConfig()
    scheduler.enable_prefix_caching, scheduler.num_kv_blocks = True, _BLOCKS
    scheduler.max_num_batched_tokens = _PASS_TOKENS
    pipeline = genai.ContinuousBatchingPipeline(
        str(setup.gguf), scheduler, "CPU", {"INFERENCE_NUM_THREADS": setup.threads}
    )

    def complete(tasks: Sequence[Task]) -> Counter[str]:
        handles = []
        for number, task in enumerate(tasks):
            config = genai.GenerationConfig(max_new_tokens=task.length, ignore_eos=True)
            prompt = tensor(np.array([task.prompt], np.int64))
            handles.append(pipeline.add_request(number, prompt, config))
            # A request looks in the cache only as it is added, so it waits for the last prompt.
            while not handles[-1].can_read() and pipeline.has_non_finished_requests():
                pipeline.step()
        while pipeline.has_non_finished_requests():
            pipeline.step()
        return sum(map(_openvino_tokens, tasks, handles), Counter())

    complete([setup.warm_up])
    yield complete


def _openvino_tokens(task: Task, handle: Any) -> Counter[str]:
    written = sum(len(output.generated_ids) for output in handle.read_all())
    try:
        cached = handle.get_perf_metrics().get_num_prefix_cache_hit_tokens()
    except AttributeError:  # An older release does not count them.
        return Counter(prompt=len(task.prompt), written=written)
    return Counter(read=len(task.prompt) - cached, written=written)


@contextmanager
def transformers(setup: Setup) -> Iterator[Complete]:
    """In float32: torch's own int8 for CPUs is deprecated, and garbles this model's docs."""
    require_torch(TORCH_PEER)
    import torch
    from transformers import AutoModelForCausalLM, DynamicCache, logging

    torch.set_num_threads(setup.threads)
    logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    model: Any = AutoModelForCausalLM.from_pretrained(setup.folder, dtype=torch.float32)
    cache, cached = DynamicCache(), list[int]()

    def batch(tasks: Sequence[Task]) -> Counter[str]:
        """Padding goes after the cached prefix, so that every row can share it."""
        nonlocal cached
        kept = min(common_start(cached, task.prompt[:-1]) for task in tasks)
        cache.crop(kept - cache.get_seq_length())
        cache.batch_repeat_interleave(len(tasks))
        reused, width = cache.get_seq_length(), max(len(task.prompt) for task in tasks)
        ids = torch.tensor(
            [[*t.prompt[:kept], *[-1] * (width - len(t.prompt)), *t.prompt[kept:]] for t in tasks]
        )
        output = model.generate(
            input_ids=ids.clamp(min=0),
            attention_mask=(ids >= 0).long(),
            cache=cache,
            do_sample=False,
            min_new_tokens=(length := max(task.length for task in tasks)),
            max_new_tokens=length,
        )
        longest = max(range(len(tasks)), key=lambda n: len(tasks[n].prompt))  # It has no padding.
        cache.batch_select_indices(torch.tensor([longest]))
        cached = tasks[longest].prompt
        return Counter(
            read=sum(len(task.prompt) - reused for task in tasks),
            written=sum(min(task.length, output.shape[1] - width) for task in tasks),
        )

    def complete(tasks: Sequence[Task]) -> Counter[str]:
        # A batch lasts as long as its longest doc, so docs of like length go together.
        ordered = sorted(tasks, key=lambda task: task.length)
        batches = (ordered[n : n + _BATCH] for n in range(0, len(ordered), _BATCH))
        return sum(map(batch, batches), Counter())

    complete([setup.warm_up])
    yield complete


PEERS: dict[str, Peer] = {
    "llama.cpp": llama_cpp,
    "openvino": openvino,
    "transformers": transformers,
}
