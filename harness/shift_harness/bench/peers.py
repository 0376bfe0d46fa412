"""Other ways to run the same model, each with its own prompt cache and batching switched on."""

import json
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import Any

from docshift.errors import SettingsError
from docshift.extras import require_torch
from docshift.models.runtimes.kv_cache import common_start
from shift_harness.bench.workload import Job
from shift_harness.inputs import require

_DOC_TOKENS = 200
_BATCH = 4
TORCH_PEER = "the `transformers` peer"

Complete = Callable[[Sequence[Job]], list[str]]
# Takes the model's folder, its Q8_0 GGUF file, and a number of threads.
Peer = Callable[[Path, Path, int], AbstractContextManager[Complete]]


@contextmanager
def llama_cpp(folder: Path, gguf: Path, threads: int) -> Iterator[Complete]:
    if not (program := shutil.which("llama-server")):
        raise SettingsError("`llama-server` is not on PATH")
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    options = f"--host 127.0.0.1 --port {port} -t {threads} -np {_BATCH} -c {2048 * _BATCH}"
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def complete(job: Job) -> str:
        asked = {"prompt": job.prompt, "stop": [job.stop], "n_predict": _DOC_TOKENS}
        body = json.dumps(asked | {"temperature": 0, "cache_prompt": True}).encode()
        with direct.open(f"http://127.0.0.1:{port}/completion", body) as response:
            return str(json.load(response)["content"])

    quiet = subprocess.DEVNULL
    command = [program, "-m", str(gguf), *options.split()]
    with subprocess.Popen(command, stdout=quiet, stderr=quiet) as server:
        try:
            while server.poll() is None:
                with suppress(OSError), direct.open(f"http://127.0.0.1:{port}/health"):
                    break
                time.sleep(0.1)
            with ThreadPoolExecutor(_BATCH) as pool:
                yield lambda jobs: list(pool.map(complete, jobs))
        finally:
            server.kill()


@contextmanager
def openvino(folder: Path, gguf: Path, threads: int) -> Iterator[Complete]:
    # OpenVINO reports each import to an analytics host, unless these fail to load.
    sys.modules |= dict.fromkeys(("openvino_telemetry", "openvino.tools.ovc"))  # type: ignore[arg-type]
    genai = require("openvino_genai", "bench")
    scheduler = genai.SchedulerConfig()
    scheduler.enable_prefix_caching, scheduler.cache_size = True, 1
    pipeline = genai.ContinuousBatchingPipeline(
        str(gguf), scheduler, "CPU", {"INFERENCE_NUM_THREADS": threads}
    )

    def complete(jobs: Sequence[Job]) -> list[str]:
        common = {"max_new_tokens": _DOC_TOKENS, "apply_chat_template": False}
        configs = [genai.GenerationConfig(stop_strings={job.stop}, **common) for job in jobs]
        results = pipeline.generate([job.prompt for job in jobs], configs)
        return [result.m_generation_ids[0] for result in results]

    yield complete


@contextmanager
def transformers(folder: Path, gguf: Path, threads: int) -> Iterator[Complete]:
    """In float32: torch's own int8 for CPUs is deprecated, and garbles this model's docs."""
    require_torch(TORCH_PEER)
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer, DynamicCache, logging

    torch.set_num_threads(threads)
    logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    model: Any = AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)
    tokenizer: Any = AutoTokenizer.from_pretrained(folder, padding_side="left")
    cache, cached = DynamicCache(), list[int]()

    def batch(jobs: Sequence[Job]) -> list[str]:
        nonlocal cache, cached
        inputs = tokenizer([job.prompt for job in jobs], padding=True, return_tensors="pt")
        ids = inputs["input_ids"][0].tolist() if len(jobs) == 1 else []
        if kept := common_start(cached, ids[:-1]):
            cache.crop(kept - cache.get_seq_length())
        cache, cached = cache if kept else DynamicCache(), ids
        written = model.generate(
            **inputs,
            cache=cache,
            do_sample=False,
            max_new_tokens=_DOC_TOKENS,
            stop_strings=[job.stop for job in jobs],
            tokenizer=tokenizer,
        )
        return list(tokenizer.batch_decode(written[:, inputs["input_ids"].shape[1] :]))

    yield lambda jobs: [t for n in range(0, len(jobs), _BATCH) for t in batch(jobs[n : n + _BATCH])]


PEERS: dict[str, Peer] = {
    "llama.cpp": llama_cpp,
    "openvino": openvino,
    "transformers": transformers,
}
