"""Llama, Qwen2 and SmolLM3 safetensors to a quantised GGUF file, with numpy alone."""

import json
import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from gguf import GGMLQuantizationType as Quantisation
from gguf.utility import LocalTensor, SafetensorsLocal
from numpy.typing import NDArray
from tqdm import tqdm

from repairer.core.errors import InputError
from repairer.llm.text import one_line

FAMILIES = {
    "llama": gguf.MODEL_ARCH.LLAMA,
    "qwen2": gguf.MODEL_ARCH.QWEN2,
    "smollm3": gguf.MODEL_ARCH.SMOLLM3,
}
_SPLITTERS = {"qwen2": "qwen2", "smollm3": "smaug-bpe"}
_TRAINING_MARK = re.compile(r"\{%(-?)\s*(?:end)?generation\s*(-?)%\}")  # only transformers reads it
_BLOCK = 32  # weights that share one scale
_NARROW = 1024  # a model narrower than this is fast anyway, and four bits would ruin it


def read_config(folder: Path, name: str) -> dict[str, Any]:
    try:
        config = dict(json.loads((folder / "config.json").read_bytes()))
    except (OSError, ValueError, TypeError):
        raise InputError(f"{name}: holds no GGUF file and no readable config.json") from None
    if config.get("model_type") not in FAMILIES or "quantization_config" in config:
        raise InputError(
            f"{name}: only unquantised Llama, Qwen2 and SmolLM3 safetensors can be converted, "
            f"and this is {config.get('model_type')!r}: use a GGUF of it"
        )
    return config


def convert(folder: Path, target: Path, *, name: str, progress: bool = False) -> None:
    """Writes one tensor at a time, so memory stays far below the model's size."""
    config = read_config(folder, name)
    partial = target.with_suffix(".partial")
    writer = gguf.GGUFWriter(partial, config["model_type"])
    try:
        _describe(writer, config)
        _add_vocabulary(writer, folder, config)
        _write(writer, folder, config, progress)
        writer.close()
        partial.replace(target)
    except (KeyError, ValueError, TypeError, FileNotFoundError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else one_line(error)
        raise InputError(f"{name}: cannot be converted ({cause}): use a GGUF of it") from None
    finally:
        writer.close()
        partial.unlink(missing_ok=True)


def _head_size(config: dict[str, Any]) -> int:
    return int(config.get("head_dim") or config["hidden_size"] // config["num_attention_heads"])


def _key_heads(config: dict[str, Any]) -> int:
    return int(config.get("num_key_value_heads") or config["num_attention_heads"])


def _rope(config: dict[str, Any]) -> dict[str, Any]:
    """Transformers has kept these settings under several names."""
    rope = config.get("rope_parameters") or config.get("rope_scaling") or {}
    theta = config.get("rope_theta", 10000.0)
    return {"rope_theta": theta, "rope_type": rope.get("type", "default"), **rope}


def _describe(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(_key_heads(config))
    writer.add_key_length(_head_size(config))
    writer.add_value_length(_head_size(config))
    writer.add_rope_dimension_count(_head_size(config))
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    rope = _rope(config)
    writer.add_rope_freq_base(float(rope["rope_theta"]))
    if rope["rope_type"] == "linear":
        writer.add_rope_scaling_type(gguf.RopeScalingType.LINEAR)
        writer.add_rope_scaling_factor(rope["factor"])
    elif rope["rope_type"] not in ("default", "llama3"):
        raise ValueError(f"{rope['rope_type']} position scaling")


def _add_vocabulary(writer: gguf.GGUFWriter, folder: Path, config: dict[str, Any]) -> None:
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    splitter = json.dumps(tokenizer.get("pre_tokenizer"))
    if tokenizer["model"].get("type") != "BPE" or "ByteLevel" not in splitter:
        raise ValueError("its tokenizer is not byte-level BPE")
    size = config["vocab_size"]
    tokens, kinds = [f"[PAD{i}]" for i in range(size)], [gguf.TokenType.UNUSED] * size
    entries = [(i, text, gguf.TokenType.NORMAL) for text, i in tokenizer["model"]["vocab"].items()]
    for added in tokenizer.get("added_tokens", []):
        kind = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
        entries.append((added["id"], added["content"], kind))
    for index, text, kind in entries:
        if index < size:
            tokens[index], kinds[index] = text, kind
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(_splitter_name(splitter, config))
    writer.add_token_list(tokens)
    writer.add_token_types(kinds)
    special = gguf.SpecialVocab(folder, load_merges=True, n_vocab=size)
    if isinstance(special.chat_template, str):
        special.chat_template = _TRAINING_MARK.sub(r"{#\1 \2#}", special.chat_template)
    special.add_to_gguf(writer, quiet=True)


def _splitter_name(splitter: str, config: dict[str, Any]) -> str:
    """llama.cpp's name for the rules that cut text into words."""
    if config["model_type"] in _SPLITTERS:
        return _SPLITTERS[config["model_type"]]
    if "{1,3}" in splitter:
        return "llama-bpe"
    if '"Split"' in splitter:
        raise ValueError("its tokenizer splits words by unknown rules")
    return "smollm" if '"Digits"' in splitter else "gpt-2"


def _write(writer: gguf.GGUFWriter, folder: Path, config: dict[str, Any], progress: bool) -> None:
    tensors = dict(_tensors(folder, config))
    if not tensors:
        raise ValueError("no safetensors")
    if _rope(config)["rope_type"] == "llama3":
        factors = _llama3_factors(config)
        writer.add_tensor_info("rope_freqs.weight", factors.shape, factors.dtype, factors.nbytes)
    kinds = {name: _quantisation(name, tensor.shape, config) for name, tensor in tensors.items()}
    for name, tensor in tensors.items():
        size = math.prod(gguf.quant_shape_to_byte_shape(tensor.shape, kinds[name]))
        writer.add_tensor_info(name, tensor.shape, np.dtype(np.float32), size, kinds[name])
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_ti_data_to_file()
    if _rope(config)["rope_type"] == "llama3":
        writer.write_tensor_data(factors)
    for name in tqdm(tensors, unit="tensor", leave=False, disable=not progress):
        weights = _in_llama_cpp_order(name, _read(tensors[name]), config)
        writer.write_tensor_data(gguf.quantize(weights, kinds[name]))


def _tensors(folder: Path, config: dict[str, Any]) -> Iterator[tuple[str, LocalTensor]]:
    names = gguf.get_tensor_name_map(FAMILIES[config["model_type"]], config["num_hidden_layers"])
    for file in sorted(folder.glob("model*.safetensors")):
        for original, tensor in SafetensorsLocal(file).tensors.items():
            if original.endswith(".inv_freq"):
                continue
            name = names.get_name(original, try_suffixes=(".weight", ".bias"))
            if name is None:
                raise ValueError(f"unknown tensor {original}")
            yield name, tensor


def _quantisation(name: str, shape: tuple[int, ...], config: dict[str, Any]) -> Quantisation:
    if len(shape) == 1 or shape[-1] % _BLOCK:
        return Quantisation.F32
    if name in ("token_embd.weight", "output.weight") or config["hidden_size"] < _NARROW:
        return Quantisation.Q8_0
    return Quantisation.Q4_0


def _read(tensor: LocalTensor) -> NDArray[np.float32]:
    raw = np.asarray(tensor.mmap_bytes())
    if tensor.dtype == "BF16":  # the top half of a float32, which numpy has no type for
        wide = raw.view("<u2").astype(np.uint32)
        wide <<= 16
        return wide.view(np.float32).reshape(tensor.shape)
    if tensor.dtype not in ("F16", "F32"):
        raise ValueError(f"{tensor.dtype} weights")
    flat = raw.view("<f2" if tensor.dtype == "F16" else "<f4")
    return flat.astype(np.float32).reshape(tensor.shape)


def _in_llama_cpp_order(
    name: str, weights: NDArray[np.float32], config: dict[str, Any]
) -> NDArray[np.float32]:
    """For Llama, llama.cpp rotates neighbouring pairs where transformers pairs the two halves."""
    if config["model_type"] == "qwen2" or not (".attn_q." in name or ".attn_k." in name):
        return weights
    halves = weights.reshape(-1, 2, _head_size(config) // 2, *weights.shape[1:])
    return halves.swapaxes(1, 2).reshape(weights.shape)


def _llama3_factors(config: dict[str, Any]) -> NDArray[np.float32]:
    """Llama 3 slows its long wavelengths by `factor`, keeps its short ones, and blends between."""
    rope, size = _rope(config), _head_size(config)
    wavelengths = 2 * np.pi * float(rope["rope_theta"]) ** (np.arange(0, size, 2) / size)
    low, high = rope["low_freq_factor"], rope["high_freq_factor"]
    turns = rope["original_max_position_embeddings"] / wavelengths
    kept = np.clip((turns - low) / (high - low), 0, 1)
    return np.asarray(1 / ((1 - kept) / rope["factor"] + kept), dtype=np.float32)
