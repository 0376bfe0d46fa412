"""A model that the harness trains: made ready for code, tuned in one of three ways, and asked."""

import copy
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import peft
import torch
from tokenizers import AddedToken

from docshift.models.choice import ModelChoice
from docshift.models.interface import Slot
from docshift.models.pretrained import load_pretrained
from docshift.models.torch_runtime import TorchRuntime
from docshift.training.learner import Learner
from shift_harness.training.plan import Plan

_LORA_RANK, _LORA_SCALE = 4, 0.01
_PROMPT_TOKENS = 16
_NEVER = "(?!)"
# What T5's tokenizer drops, each with the marks whose mean embedding it starts from.
_FOR_CODE = {
    "{": "([",
    "}": ")]",
    "<": ">=",
    "`": "'\"",
    "\\": "/|",
    "^": "*+",
    "~": "-!",
    "\n": ";.",
    "\t": ";_",
    "  ": ":_",
    "    ": ":-",
}


def new_student(folder: Path, choice: ModelChoice, plan: Plan) -> Learner:
    torch.set_num_threads(choice.threads)
    torch.manual_seed(0)
    model, tokenizer = _pristine(folder)
    model = copy.deepcopy(model).to(choice.device)
    return Learner(model, tokenizer, ends=True, answer_tokens=plan.tokens)


def prepare(student: Learner, tuning: str, plan: Plan) -> tuple[float, int]:
    """Choose the weights to train: `ft`, `lora` or `prompt`. Give their rate and steps."""
    model = student.model
    task = "SEQ_2_SEQ_LM" if model.config.is_encoder_decoder else "CAUSAL_LM"
    if tuning == "lora":
        lora = peft.LoraConfig(task, r=_LORA_RANK, lora_alpha=1, target_modules="all-linear")
        student.model = peft.get_peft_model(model, lora)
        for name, weight in student.model.named_parameters():
            if "lora_A" in name:
                torch.nn.init.normal_(weight, std=_LORA_SCALE)
        return plan.lora_rate, plan.light_steps
    if tuning == "prompt":
        prompt = peft.PromptTuningConfig(
            task,
            num_virtual_tokens=_PROMPT_TOKENS,
            num_transformer_submodules=1,
            prompt_tuning_init="SAMPLE_VOCAB",
        )
        student.model = peft.get_peft_model(model, prompt)
        spread = model.get_input_embeddings().weight.std().item()
        return plan.prompt_rate * spread, plan.light_steps
    return plan.rate, plan.steps


def answers(student: Learner, prompts: Sequence[str]) -> list[str]:
    training, most = student.model.training, student.answer_tokens or 1
    runtime = TorchRuntime(student.model.eval(), student.tokenizer)
    texts = runtime.fill("", [Slot(each, most, _NEVER, "") for each in prompts], lambda: None)
    student.model.train(training)
    return texts


@lru_cache(maxsize=1)
def _pristine(folder: Path) -> tuple[Any, Any]:
    model, tokenizer = load_pretrained(folder, "cpu", torch.float32)

    def tokens(text: str) -> list[int]:
        return list(tokenizer.encode(text, add_special_tokens=False))

    spelt = {m: tokenizer.decode(tokens(f"a{m}b"), skip_special_tokens=True) for m in _FOR_CODE}
    lost = [mark for mark in _FOR_CODE if mark not in spelt[mark]]
    kin = {mark: [tokens(f"a{each}")[-1] for each in _FOR_CODE[mark]] for mark in lost}
    tokenizer.add_tokens([AddedToken(mark, normalized=False) for mark in lost])
    if len(tokenizer) > model.get_input_embeddings().num_embeddings:
        model.resize_token_embeddings(len(tokenizer), mean_resizing=False)
    for table in (model.get_input_embeddings(), model.get_output_embeddings()):
        for mark in lost:
            table.weight.data[tokenizer.convert_tokens_to_ids(mark)] = table.weight.data[
                kin[mark]
            ].mean(0)
    return model, tokenizer
