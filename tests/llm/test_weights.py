import importlib.util
import threading

import pytest

from repairer.core.cache import Cache
from repairer.core.deadline import Deadline
from repairer.core.errors import InputError, ModelError
from repairer.llm import open_model, ping, weights
from repairer.llm.threads import thread_count
from repairer.llm.weights import DEFAULT_MODEL, choose_gguf, identify

SHARDS = ["m-q4_k_m-00001-of-00002.gguf", "m-q4_k_m-00002-of-00002.gguf"]


@pytest.mark.parametrize(
    ("files", "variant", "chosen"),
    [
        (["m-fp16.gguf", "m-Q4_K_M.gguf", "m-q8_0.gguf"], None, ["m-Q4_K_M.gguf"]),
        (["m-q4_k_m.gguf", "m-q8_0.gguf"], "Q8_0", ["m-q8_0.gguf"]),
        (["m-q4_k_m.gguf"], "Q8_0", []),
        (["mmproj-q4_0.gguf", "m.gguf"], None, ["m.gguf"]),
        ([*reversed(SHARDS), "m-q8_0.gguf"], None, SHARDS),
        ([*SHARDS, "m-q4_k_m.gguf"], None, ["m-q4_k_m.gguf"]),
        (["model.safetensors"], None, []),
    ],
)
def test_choosing_a_gguf(files, variant, chosen):
    assert choose_gguf(files, variant) == chosen


def test_new_weights_at_one_path_are_a_new_model(tmp_path):
    file = tmp_path / "m.gguf"
    file.write_bytes(b"1")
    before = identify(str(file))
    file.write_bytes(b"12")
    assert identify(str(file)) != before
    assert identify("local") == DEFAULT_MODEL


@pytest.mark.parametrize("name", ["gpt-4o", "./missing", "models/missing.gguf"])
def test_a_name_that_is_nothing(name):
    with pytest.raises(InputError, match="no such model"):
        identify(name)


def test_a_missing_extra_says_what_to_install(monkeypatch, tmp_path):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"repairer\[local\]"):
        open_model("local", None, cache=Cache(), cache_folder=tmp_path, progress=False)


def test_threads_can_be_chosen(monkeypatch):
    monkeypatch.setenv("REPAIR_THREADS", "3")
    assert thread_count() == 3
    monkeypatch.setenv("REPAIR_THREADS", "many")
    with pytest.raises(InputError, match="REPAIR_THREADS"):
        thread_count()


def test_the_time_limit_holds_during_a_download(monkeypatch, tmp_path):
    finish, downloads = threading.Event(), []

    def download(name, *_, **__):
        downloads.append(name)
        finish.wait()

    monkeypatch.setattr(importlib.util, "find_spec", lambda name: True)
    monkeypatch.setattr(weights, "fetch", download)
    model = open_model("me/mine", None, cache=Cache(), cache_folder=tmp_path, progress=False)
    for _ in range(2):
        with pytest.raises(ModelError, match=r"downloaded.*--time-limit"):
            ping(model, Deadline.after(0.5))
    finish.set()

    assert downloads == ["me/mine"]
