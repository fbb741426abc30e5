"""Downloads a Llama or BERT model from Hugging Face and writes it as GGUF.

Usage: fetch_model.py REPOSITORY OUTPUT

llama.cpp's own converter is not in its conda package and needs PyTorch. This
one covers just the two models that the live tests use.
"""

import json
import sys
from pathlib import Path

import gguf
import numpy as np
import safetensors
from huggingface_hub import snapshot_download


def tensors(folder):
    for name, tensor in safetensors.deserialize((folder / "model.safetensors").read_bytes()):
        if tensor["dtype"] == "BF16":  # the upper half of a float32
            values = (np.frombuffer(tensor["data"], np.uint16).astype(np.uint32) << 16).view(np.float32)
        elif tensor["dtype"] == "F32":
            values = np.frombuffer(tensor["data"], np.float32)
        else:
            continue
        if not name.startswith("pooler."):
            yield name, values.reshape(tensor["shape"])


def describe_llama(out, config, tokens):
    out.add_head_count_kv(config["num_key_value_heads"])
    out.add_layer_norm_rms_eps(config["rms_norm_eps"])
    out.add_rope_freq_base(config["rope_theta"])
    out.add_tokenizer_model("gpt2")
    out.add_tokenizer_pre("smollm")
    out.add_token_list(tokens)


def describe_bert(out, config, tokens):
    out.add_layer_norm_eps(config["layer_norm_eps"])
    out.add_causal_attention(False)
    out.add_token_type_count(config["type_vocab_size"])
    out.add_tokenizer_model("bert")
    # llama.cpp marks the piece that starts a word, and BERT those that go on with one.
    out.add_token_list([t if t[0] + t[-1] == "[]" else t[2:] if t.startswith("##") else "\u2581" + t for t in tokens])


def interleave(weights, heads):
    """Puts the two halves of each head's rotary pairs side by side."""
    return weights.reshape(heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)


def convert(folder, path):
    config = json.loads((folder / "config.json").read_text())
    tokenizer = json.loads((folder / "tokenizer.json").read_text())
    vocabulary = tokenizer["model"]["vocab"]
    tokens = sorted(vocabulary, key=vocabulary.get)
    special = {t["content"] for t in tokenizer["added_tokens"] if t["special"]}
    kind = config["model_type"]

    out = gguf.GGUFWriter(path, kind)
    out.add_block_count(config["num_hidden_layers"])
    out.add_context_length(config["max_position_embeddings"])
    out.add_embedding_length(config["hidden_size"])
    out.add_feed_forward_length(config["intermediate_size"])
    out.add_head_count(config["num_attention_heads"])
    {"llama": describe_llama, "bert": describe_bert}[kind](out, config, tokens)
    out.add_token_types([gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens])
    gguf.SpecialVocab(folder, load_merges=kind == "llama").add_to_gguf(out)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH[kind.upper()], config["num_hidden_layers"])
    for name, values in tensors(folder):
        if name.endswith("q_proj.weight"):
            values = interleave(values, config["num_attention_heads"])
        elif name.endswith("k_proj.weight"):
            values = interleave(values, config["num_key_value_heads"])
        name = names.get_name(name, try_suffixes=(".weight", ".bias"))
        if kind == "llama" and values.ndim == 2:  # eight bits make it quick on a CPU
            out.add_tensor(name, gguf.quantize(values, gguf.GGMLQuantizationType.Q8_0), raw_dtype=gguf.GGMLQuantizationType.Q8_0)
        else:
            out.add_tensor(name, values)
    out.write_header_to_file()
    out.write_kv_data_to_file()
    out.write_tensors_to_file()
    out.close()


if __name__ == "__main__":
    repository, output = sys.argv[1], Path(sys.argv[2])
    files = ["config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"]
    convert(Path(snapshot_download(repository, allow_patterns=files)), output.with_suffix(".part"))
    output.with_suffix(".part").rename(output)
