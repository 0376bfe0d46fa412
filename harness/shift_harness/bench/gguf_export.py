"""Write a SmolLM2 model as Q8_0 GGUF, which llama.cpp and OpenVINO read."""

from pathlib import Path

import gguf

from docshift.errors import SettingsError
from docshift.models.files import read_json
from docshift.models.runtimes.weights import Weights


def export(folder: Path, target: Path) -> None:
    config, tokenizer = read_json(folder / "config.json"), read_json(folder / "tokenizer.json")
    if config["model_type"] != "llama" or config["vocab_size"] != 49152:
        raise SettingsError("the peers can be given only a SmolLM2 model")
    layers, heads = config["num_hidden_layers"], config["num_attention_heads"]
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_block_count(layers)
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads)
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])

    vocabulary = tokenizer["model"]["vocab"]
    control = {token["content"] for token in tokenizer["added_tokens"]}
    tokens = sorted(vocabulary, key=vocabulary.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType["CONTROL" if t in control else "NORMAL"] for t in tokens]
    )
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])

    weights, size = Weights(folder), config["hidden_size"] // heads
    for source, (_, name) in gguf.get_tensor_name_map(
        gguf.MODEL_ARCH.LLAMA, layers
    ).mapping.items():
        if f"{source}.weight" in weights:
            tensor = weights[f"{source}.weight"]
            if source.endswith(("q_proj", "k_proj")):  # llama.cpp rotates neighbours, not halves.
                halves = tensor.reshape(-1, 2, size // 2, tensor.shape[1])
                tensor = halves.transpose(0, 2, 1, 3).reshape(tensor.shape)
            kind = gguf.GGMLQuantizationType["Q8_0" if tensor.ndim > 1 else "F32"]
            writer.add_tensor(f"{name}.weight", gguf.quantize(tensor, kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
