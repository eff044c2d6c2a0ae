"""Which parameters one server accepts, learnt from its refusals."""

import re
from dataclasses import dataclass, field
from typing import Any

from repairer.core.protocols import Prompt
from repairer.llm.text import encodable, estimate_request

THINKING_TOKENS = 8192
TEMPLATE_SETTINGS = "chat_template_kwargs"  # known to vLLM and llama-server, and not to OpenAI

_OVERFLOW = re.compile(
    r"maximum context length|context[_ ](?:size|length|window)|maximum model length"
    r"|prompt is too long|'max_(?:completion_)?tokens' is too large|max_model_len",
    re.IGNORECASE,
)
_STATED_CONTEXT = re.compile(
    r"(?:context length is|context size \(|n_ctx\W+|model length of|max_model_len\W+) ?(\d+)"
)
_MENTIONS = {
    "max_tokens": r"\bmax_tokens\b",
    "max_completion_tokens": r"\bmax_completion_tokens\b",
    "temperature": r"\btemperature\b",
    "seed": r"\bseed\b",
    "response_format": r"response_format|json_schema|structured output|grammar",
    "n": r"(?<![\\\w])n\b|completion choice|\bn_cmpl\b|best_of|candidate_?[cC]ount"
    r"|[mM]ultiple candidates",
}


def is_overflow(complaint: str) -> bool:
    return _OVERFLOW.search(complaint) is not None


def stated_context(complaint: str) -> int | None:
    match = _STATED_CONTEXT.search(complaint)
    return int(match[1]) if match else None


@dataclass
class Dialect:
    """It only ever gains knowledge, so threads can share it without a lock."""

    refused: set[str] = field(default_factory=set)
    thinks: bool = False  # reasoning counts against the length, so the answer needs more room

    def request(
        self, prompt: Prompt, first: int, count: int, context: int | None
    ) -> dict[str, Any]:
        """The body that asks for `count` samples, starting with number `first`."""
        length = prompt.max_tokens
        if self.thinks:
            spare = context - estimate_request(prompt) * 5 // 4 if context else THINKING_TOKENS
            length += max(0, min(THINKING_TOKENS, spare))
        # `max_tokens` comes first because Ollama ignores the newer name rather than refuse it.
        length_name = "max_completion_tokens" if "max_tokens" in self.refused else "max_tokens"
        body: dict[str, Any] = {
            "messages": [{"role": r, "content": encodable(text)} for r, text in prompt.messages],
            length_name: length,
            "temperature": prompt.temperature,
            "seed": (prompt.seed + first) % 2**31,  # vLLM gives choice i the seed + i
            TEMPLATE_SETTINGS: {"enable_thinking": False},
        }
        if count > 1:
            body["n"] = count
        if prompt.schema is not None:
            schema = {"name": "answer", "schema": dict(prompt.schema)}
            body["response_format"] = {"type": "json_schema", "json_schema": schema}
        return {name: value for name, value in body.items() if name not in self.refused}

    def learn(self, request: dict[str, Any], status: int, complaint: str) -> bool:
        """Whether the next request can do without something that may have caused the complaint."""
        named = [
            n for n, words in _MENTIONS.items() if n in request and re.search(words, complaint)
        ]
        # A server need not name a parameter that it has never heard of.
        is_unexplained = not named and status < 500
        if TEMPLATE_SETTINGS in request and (TEMPLATE_SETTINGS in complaint or is_unexplained):
            named = [TEMPLATE_SETTINGS]
        self.refused.update(named[:1])
        self.thinks |= named[:1] == ["max_tokens"]  # only reasoning models refuse this name
        return bool(named)
