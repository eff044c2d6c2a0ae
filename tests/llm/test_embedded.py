"""A real small model: downloaded, converted and run. These need the `local` extra."""

import json
import shutil
from pathlib import Path

import pytest

from repairer.core.cache import Cache
from repairer.core.deadline import Deadline
from repairer.core.errors import InputError, ModelError, OutOfTime
from repairer.core.protocols import Prompt
from repairer.llm import open_model, ping, weights

pytestmark = pytest.mark.model

SMALL = "HuggingFaceTB/SmolLM2-135M-Instruct"
QUESTION = Prompt((("user", "What is the capital of France?"),), max_tokens=60, temperature=0)


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    return lambda name=SMALL: open_model(
        str(name), None, cache=Cache(folder), cache_folder=folder, progress=False
    )


def test_a_real_model_answers_and_a_rerun_loads_no_weights(load, monkeypatch, capfd):
    (answer,) = (model := load()).complete([QUESTION])
    assert "Paris" in answer and model.usage.tokens > 10
    assert capfd.readouterr().out == ""
    monkeypatch.delattr(weights, "fetch")
    assert list(load().complete([QUESTION])) == [answer]


def test_an_answer_ends_with_its_code(load):
    messages = (("user", "Write add(a, b) in Python."), ("assistant", "```python\n"))
    (answer,) = load().complete([Prompt(messages, max_tokens=150, temperature=0)])
    assert answer.startswith("```python\ndef add(") and answer.endswith("```")


def test_a_schema_is_enforced(load):
    schema = {"type": "object", "properties": {"n": {"enum": [7]}}, "required": ["n"]}
    (answer,) = load().complete([Prompt(QUESTION.messages, 40, temperature=0, schema=schema)])
    assert json.loads(answer) == {"n": 7}


def test_it_survives_a_deadline_and_an_overflow(load):
    model = load()
    ping(model)
    with pytest.raises(OutOfTime):
        list(model.complete([Prompt((("user", "word " * 3000),), 500)], Deadline.after(0.05)))
    with pytest.raises(ModelError, match="does not fit"):
        list(model.complete([Prompt((("user", "word " * 4200),), 10)]))
    assert model.context_tokens < 4096
    assert SMALL in ping(model)


def test_files_that_are_no_model(load, tmp_path):
    (tmp_path / "config.json").write_text('{"model_type": "bert"}')
    with pytest.raises(InputError, match="only unquantised Llama, Qwen2"):
        ping(load(tmp_path))
    (tmp_path / "m.gguf").write_text("not weights")
    with pytest.raises(InputError, match="not a model"):
        ping(load(tmp_path / "m.gguf"))


def test_qwen2_conversion(load, tmp_path):
    """Qwen2 is Llama with biases, so the real weights with biases of zero make a Qwen2 model."""
    from huggingface_hub import hf_hub_download

    for name in ("tokenizer.json", "tokenizer_config.json", "model.safetensors"):
        shutil.copy(hf_hub_download(SMALL, name), tmp_path / name)
    config = json.loads(Path(hf_hub_download(SMALL, "config.json")).read_text())
    (tmp_path / "config.json").write_text(json.dumps({**config, "model_type": "qwen2"}))
    head = config["hidden_size"] // config["num_attention_heads"]
    header, end = {}, 0
    for layer in range(config["num_hidden_layers"]):
        for part in "qkv":
            size = head * config["num_attention_heads" if part == "q" else "num_key_value_heads"]
            entry = {"dtype": "F16", "shape": [size], "data_offsets": [end, end := end + 2 * size]}
            header[f"model.layers.{layer}.self_attn.{part}_proj.bias"] = entry
    text = json.dumps(header).encode()
    biases = len(text).to_bytes(8, "little") + text + bytes(end)
    (tmp_path / "model-biases.safetensors").write_bytes(biases)
    (answer,) = load(tmp_path).complete([QUESTION])
    assert "Paris" in answer
