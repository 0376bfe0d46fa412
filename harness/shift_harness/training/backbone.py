"""Load a model for training on code, choose which weights to tune, and generate with it."""

import copy
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import peft
import torch
import transformers
from tokenizers import AddedToken, decoders, pre_tokenizers

from docshift.adapters.training.trainable_model import TrainableModel
from docshift.errors import ModelError
from docshift.models.choice import ModelChoice
from docshift.models.runtimes.pretrained import load_pretrained
from shift_harness.training.plan import Plan

_LORA_RANK, _LORA_SCALE = 4, 0.01
_PROMPT_TOKENS = 16
_ROWS = 32  # in a batch, counting beams
# The symbols that T5's tokenizer drops. Each is added as a token, whose embedding starts as the
# mean of those of the two symbols beside it.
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


def load_trainable(folder: Path, choice: ModelChoice, plan: Plan) -> TrainableModel:
    torch.set_num_threads(choice.threads)
    torch.manual_seed(0)
    model, tokenizer = _load_base(folder)
    model = copy.deepcopy(model).to(choice.device)
    return TrainableModel(model, tokenizer, ends=True, answer_tokens=plan.tokens)


def prepare(trainable: TrainableModel, tuning: str, plan: Plan) -> tuple[float, int]:
    """Choose the weights to train: `ft`, `lora` or `prompt`. Give their rate and steps."""
    model = trainable.model
    task = "SEQ_2_SEQ_LM" if model.config.is_encoder_decoder else "CAUSAL_LM"
    if tuning == "lora":
        lora = peft.LoraConfig(task, r=_LORA_RANK, lora_alpha=1, target_modules="all-linear")
        trainable.model = peft.get_peft_model(model, lora)
        for name, weight in trainable.model.named_parameters():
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
        trainable.model = peft.get_peft_model(model, prompt)
        spread = model.get_input_embeddings().weight.std().item()
        return plan.prompt_rate * spread, plan.light_steps
    return plan.rate, plan.steps


@torch.no_grad()
def generate(trainable: TrainableModel, prompts: Sequence[str], beams: int = 1) -> list[str]:
    model, tokenizer, training = trainable.model, trainable.tokenizer, trainable.model.training
    order, size = sorted(set(prompts), key=lambda p: (len(p), p)), max(_ROWS // beams, 1)
    texts: list[str] = []
    for batch in (order[n : n + size] for n in range(0, len(order), size)):
        inputs = tokenizer(batch, padding=True, return_tensors="pt", return_token_type_ids=False)
        written = model.eval().generate(
            **inputs.to(model.device),
            do_sample=False,
            num_beams=beams,
            repetition_penalty=1.0,
            max_new_tokens=trainable.answer_tokens,
            pad_token_id=tokenizer.pad_token_id,
        )
        start = 1 if model.config.is_encoder_decoder else inputs["input_ids"].shape[1]
        texts += tokenizer.decode(written[:, start:], skip_special_tokens=True)
    model.train(training)
    return list(map(dict(zip(order, texts, strict=True)).__getitem__, prompts))


def architecture(folder: Path) -> str:
    config = transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False)
    if config.is_encoder_decoder:
        return "encoder-decoder"
    return "encoder" if type(config) in transformers.MODEL_FOR_MASKED_LM_MAPPING else "causal"


@lru_cache(maxsize=1)
def _load_base(folder: Path) -> tuple[Any, Any]:
    transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    model, tokenizer = (_with_decoder if architecture(folder) == "encoder" else _as_published)(
        folder
    )

    def tokens(text: str) -> list[int]:
        return list(tokenizer.encode(text, add_special_tokens=False))

    decoded = {m: tokenizer.decode(tokens(f"a{m}b"), skip_special_tokens=True) for m in _FOR_CODE}
    lost = [symbol for symbol in _FOR_CODE if symbol not in decoded[symbol]]
    similar = {symbol: [tokens(f"a{each}")[-1] for each in _FOR_CODE[symbol]] for symbol in lost}
    tokenizer.add_tokens([AddedToken(symbol, normalized=False) for symbol in lost])
    if lost and isinstance(tokenizer.backend_tokenizer.decoder, decoders.Metaspace):
        # Otherwise each added symbol would gain a space after it, and lose the one before.
        tokenizer.backend_tokenizer.pre_tokenizer = pre_tokenizers.Metaspace(prepend_scheme="first")
    halves = isinstance(model, transformers.EncoderDecoderModel)
    tables: list[Any] = []
    for part in (model.encoder, model.decoder) if halves else (model,):
        if len(tokenizer) > part.get_input_embeddings().num_embeddings:
            part.resize_token_embeddings(len(tokenizer), mean_resizing=False)
        tables += part.get_input_embeddings(), part.get_output_embeddings()
    for table in filter(None, tables):
        for symbol in lost:
            table.weight.data[tokenizer.convert_tokens_to_ids(symbol)] = table.weight.data[
                similar[symbol]
            ].mean(0)
    return model, tokenizer


def _as_published(folder: Path) -> tuple[Any, Any]:
    return load_pretrained(folder, "cpu", torch.float32)


def _with_decoder(folder: Path) -> tuple[Any, Any]:
    """Let an encoder write, through a causal copy of itself that attends to it."""
    encoder, tokenizer = load_pretrained(folder, "cpu", torch.float32, transformers.AutoModel)
    if type(encoder.config) not in transformers.MODEL_FOR_CAUSAL_LM_MAPPING:
        raise ModelError(f"a {encoder.config.model_type} model can only label code, and not write")
    decoder = transformers.AutoModelForCausalLM.from_pretrained(
        folder, is_decoder=True, add_cross_attention=True, trust_remote_code=False
    )
    model: Any = transformers.EncoderDecoderModel(encoder=encoder, decoder=decoder)
    tokenizer.eos_token, tokenizer.padding_side = tokenizer.sep_token, "right"
    for config in (model.config, model.generation_config):
        config.decoder_start_token_id = tokenizer.cls_token_id
        config.pad_token_id, config.eos_token_id = tokenizer.pad_token_id, tokenizer.eos_token_id
    return model, tokenizer
