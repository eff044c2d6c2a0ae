"""Starting vLLM, set up for repairs."""

import importlib.util
import json
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from repairer.core.errors import InputError

DEFAULT_MODEL = "Qwen/Qwen2.5-Coder-7B-Instruct"

# A repair mostly copies its prompt, so the prompt itself predicts the next tokens.
_SPECULATION = {
    "method": "ngram",
    "num_speculative_tokens": 5,
    "prompt_lookup_min": 2,
    "prompt_lookup_max": 5,
}


def vllm_command(
    model: str, *, host: str, port: int, speculation: bool, extra: Sequence[str] = ()
) -> list[str]:
    """vLLM takes the last of a repeated option, so `extra` overrides ours."""
    command = [sys.executable, "-m", "vllm.entrypoints.cli.main", "serve", model]
    command += ["--host", host, "--port", str(port), "--enable-prefix-caching"]
    if speculation:
        command += ["--speculative-config", json.dumps(_SPECULATION)]
    return [*command, *extra]


def require_vllm() -> None:
    if importlib.util.find_spec("vllm") is None:
        raise InputError("repair serve needs vLLM: pip install 'repairer[gpu]'")


def become_vllm(command: Sequence[str]) -> NoReturn:
    """Replaces this process, so signals reach vLLM itself and none of ours is left behind."""
    sys.stderr.flush()
    os.execve(command[0], list(command), {"VLLM_NO_USAGE_STATS": "1", **os.environ})
