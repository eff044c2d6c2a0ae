"""A model that runs in this process, on llama.cpp."""

import concurrent.futures
import importlib.util
import itertools
import threading
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from repairer.core.cache import Cache, content_key
from repairer.core.deadline import NEVER, Deadline
from repairer.core.errors import InputError, ModelError, OutOfTime
from repairer.core.protocols import Prompt, Usage
from repairer.llm import weights
from repairer.llm.decoding import AnswerTree
from repairer.llm.text import (
    closed_at_stop,
    estimate_request,
    estimate_tokens,
    fingerprint,
    has_closed_fence,
    one_line,
    whole_answer,
)
from repairer.llm.threads import thread_count, wait_politely
from repairer.llm.transport import in_background

if TYPE_CHECKING:
    from repairer.llm.runtime import Runtime

CONTEXT_TOKENS = 4096
REDRAWS = 12  # a duplicate costs nothing, so a sample is drawn again until it is new
_EXTRA = ("llama_cpp", "gguf", "huggingface_hub")


class EmbeddedModel:
    """A final message from the assistant is taken as the start of the answer.

    A prompt that is too long raises `ModelError` and lowers `context_tokens`, as with a server.
    """

    embedded = True

    def __init__(
        self, name: str, cache: Cache, cache_folder: Path | None, *, progress: bool
    ) -> None:
        if not all(importlib.util.find_spec(module) for module in _EXTRA):
            raise InputError(
                f"--model {name}: with no --base-url this needs: pip install 'repairer[local]'"
            )
        self.name = name
        self.context_tokens = CONTEXT_TOKENS
        self._identity = weights.identify(name)
        self._threads = thread_count()
        self._cache, self._cache_folder, self._progress = cache, cache_folder, progress
        self.usage = Usage()
        self._weights: concurrent.futures.Future[Path] | None = None
        self._runtime: Runtime | None = None
        self._tree: AnswerTree | None = None
        self._lock = threading.Lock()

    def count_tokens(self, text: str) -> int:
        return estimate_tokens(text)

    def ping(self, deadline: Deadline = NEVER) -> str:
        with self._lock:
            self._generate(Prompt((("user", "Say OK."),), max_tokens=1), 0, (), deadline)
        return f"{self.name} runs on this machine, on {self._threads} threads"

    def complete(self, prompts: Sequence[Prompt], deadline: Deadline = NEVER) -> Iterator[str]:
        given: dict[object, tuple[str, ...]] = {}
        for prompt in prompts:
            for index in range(prompt.samples if prompt.temperature else 1):
                earlier = given.get(prompt.messages, ())
                key = content_key(self._identity, fingerprint(prompt), index, earlier)
                answer = self._cache.get("replies", key)
                if not isinstance(answer, str):
                    answer = self._generate_in_turn(prompt, index, earlier, deadline)
                    self._cache.put("replies", key, answer)
                given[prompt.messages] = (*earlier, answer)
                if answer:
                    yield answer

    def _generate_in_turn(
        self, prompt: Prompt, index: int, earlier: Sequence[str], deadline: Deadline
    ) -> str:
        if not self._lock.acquire(timeout=min(deadline.seconds_left, threading.TIMEOUT_MAX)):
            raise OutOfTime
        try:
            return self._generate(prompt, index, earlier, deadline)
        finally:
            self._lock.release()

    def _generate(
        self, prompt: Prompt, index: int, earlier: Sequence[str], deadline: Deadline
    ) -> str:
        deadline.check()
        runtime = self._load(deadline)
        tokens, started = runtime.tokens_run, time.monotonic()
        try:
            return self._sample(runtime, prompt, index, earlier, deadline)
        finally:
            self.usage = self.usage.plus(runtime.tokens_run - tokens, time.monotonic() - started)

    def _sample(
        self,
        runtime: "Runtime",
        prompt: Prompt,
        index: int,
        earlier: Sequence[str],
        deadline: Deadline,
    ) -> str:
        messages, opening = prompt.messages, ""
        if messages[-1][0] == "assistant":
            messages, opening = messages[:-1], messages[-1][1]
        tokens = runtime.encode(messages, opening)
        if len(tokens) + prompt.max_tokens > runtime.context_tokens:
            self.context_tokens = min(runtime.context_tokens, estimate_request(prompt) * 3 // 4)
            raise ModelError(f"{self.name}: the prompt does not fit the model's context")
        seed = (prompt.seed + index) * REDRAWS
        if prompt.schema is not None:
            stream = runtime.follow_schema(
                tokens, prompt.schema, prompt.temperature, seed, deadline
            )
            return _collect(stream, runtime, opening, prompt)
        if self._tree is None or self._tree.prompt != tokens:
            self._tree = AnswerTree(tokens, runtime.odds, runtime.context_tokens)
        for redraw in range(REDRAWS):
            stream = self._tree.sample(prompt.temperature, seed + redraw, deadline)
            answer = _collect(stream, runtime, opening, prompt)
            if not answer or answer not in earlier:
                break
        return answer

    def _load(self, deadline: Deadline) -> "Runtime":
        if self._runtime is None:
            wait_politely()
            try:
                file = self._fetch(deadline)
                from repairer.llm.runtime import Runtime
            except (ImportError, OSError, RuntimeError) as error:
                raise ModelError(f"{self.name}: cannot be set up: {one_line(error)}") from None
            self._runtime = Runtime(file, CONTEXT_TOKENS, self._threads)
        return self._runtime

    def _fetch(self, deadline: Deadline) -> Path:
        """Past the deadline the work goes on, for the next submission of a batch."""
        if self._weights is None:
            self._weights = in_background(
                lambda: weights.fetch(self.name, self._cache_folder, progress=self._progress)
            )
        seconds = min(deadline.seconds_left, threading.TIMEOUT_MAX)
        if not concurrent.futures.wait([self._weights], seconds).done:
            raise ModelError(
                f"{self.name}: the time limit passed while it was being downloaded or converted."
                " Run once with a longer --time-limit"
            )
        fetched, self._weights = self._weights, None  # a failure is worth another try
        return fetched.result()


def _collect(stream: Iterator[int], runtime: "Runtime", opening: str, prompt: Prompt) -> str:
    """Reads to the end of the answer. What follows the code would be chatter, and is dear."""
    reply = opening.encode()
    for token in itertools.islice(stream, prompt.max_tokens):
        if runtime.is_end(token):
            return whole_answer(reply.decode(errors="replace"), cut_off=False)
        reply += runtime.spell(token)
        text = closed_at_stop(reply.decode(errors="replace"), prompt.stops)
        if prompt.schema is None and has_closed_fence(text):
            return whole_answer(text, cut_off=True)
    return whole_answer(reply.decode(errors="replace"), cut_off=True)
