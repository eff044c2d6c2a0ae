import importlib.util
import json
import shlex

import pytest
from click.testing import CliRunner

from repairer.cli.serve import serve
from repairer.core.errors import InputError
from repairer.llm.vllm import require_vllm


def command_for(*arguments):
    return shlex.split(CliRunner().invoke(serve, [*arguments, "--dry-run"]).stdout)


def value_of(option, command):
    return command[command.index(option) + 1]


def test_defaults():
    command = command_for()
    assert command[2:4] == ["vllm.entrypoints.cli.main", "serve"]
    assert value_of("serve", command) == "Qwen/Qwen2.5-Coder-7B-Instruct"
    assert value_of("--host", command) == "127.0.0.1"
    assert json.loads(value_of("--speculative-config", command))["method"] == "ngram"
    assert "--enable-prefix-caching" in command


@pytest.mark.parametrize("model", [[], ["me/mine"]])
def test_other_options_go_to_vllm(model):
    command = command_for(*model, "--max-model-len", "2048", "-tp", "2", "--no-speculation")
    assert command[-4:] == ["--max-model-len", "2048", "-tp", "2"]
    assert (value_of("serve", command) == "me/mine") == bool(model)
    assert "--speculative-config" not in command


def test_a_missing_extra_says_what_to_install(monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"repairer\[gpu\]"):
        require_vllm()
