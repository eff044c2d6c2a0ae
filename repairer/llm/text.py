"""What both kinds of model need to know about prompts and replies."""

import json
import re
from collections.abc import Sequence

from repairer.core.protocols import Prompt

_PIECE = re.compile(r"[A-Za-z]{1,7}|\n *| {2,}| (?=\d)|[^\w\s]{1,2}|\S")
_CLOSED_FENCE = re.compile(r"^[ \t]*```[^\n`]*\n.*?^[ \t]*```", re.DOTALL | re.MULTILINE)
_TURN_TOKENS = 6  # a chat template's marks around one message


def estimate_tokens(text: str) -> int:
    """Close to what byte-pair tokenizers give for code. It needs no weights and no connection."""
    return len(_PIECE.findall(text)) + (len(text.encode(errors="replace")) - len(text)) // 2


def estimate_request(prompt: Prompt) -> int:
    """The context that the prompt and its longest answer would take."""
    return prompt.max_tokens + sum(estimate_tokens(t) + _TURN_TOKENS for _, t in prompt.messages)


def encodable(text: str) -> str:
    """Student output can hold lone surrogates, which no request or tokenizer accepts."""
    return text.encode(errors="replace").decode()


def fingerprint(prompt: Prompt) -> tuple[object, ...]:
    """All that one sample depends on, for cache keys."""
    schema = json.dumps(dict(prompt.schema or {}), sort_keys=True)
    return prompt.messages, prompt.max_tokens, prompt.temperature, prompt.seed, schema, prompt.stops


def without_thinking(reply: str) -> str:
    """Some templates open `<think>` in the prompt, and a cut-off reply never closes it."""
    return reply.rpartition("</think>")[2].partition("<think>")[0]


def has_closed_fence(reply: str) -> bool:
    return _CLOSED_FENCE.search(without_thinking(reply)) is not None


def closed_at_stop(reply: str, stops: Sequence[str]) -> str:
    """Ends the block of code at the first stop that follows a definition."""
    first = reply.find("def ")
    found = [at for stop in stops if first >= 0 and (at := reply.find(stop, first)) >= 0]
    return f"{reply[: min(found)].rstrip()}\n```" if found else reply


def whole_answer(reply: str, *, cut_off: bool) -> str:
    """The answer, or "" for none. Chatter that was cut off after the code does no harm."""
    if cut_off and not has_closed_fence(reply):
        return ""
    answer = without_thinking(reply)
    return answer.strip("\n") if answer.strip() else ""


def one_line(text: object, limit: int = 200) -> str:
    line = " ".join("".join(c if c.isprintable() else " " for c in str(text)[: 4 * limit]).split())
    return line if len(line) <= limit else line[: limit - 3] + "..."
