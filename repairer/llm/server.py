"""A model behind an OpenAI-compatible server."""

import concurrent.futures
import functools
import threading
import time
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from repairer.core.cache import Cache, content_key
from repairer.core.deadline import NEVER, Deadline
from repairer.core.errors import ModelError, OutOfTime
from repairer.core.protocols import Prompt, Usage
from repairer.llm.dialect import Dialect, is_overflow, stated_context
from repairer.llm.text import (
    estimate_request,
    estimate_tokens,
    fingerprint,
    one_line,
    whole_answer,
)
from repairer.llm.transport import Refusal, Transport, Unreachable, in_background

T = TypeVar("T")

# For a server that does not say. It is Ollama's default, and Ollama truncates without a word.
ASSUMED_CONTEXT = 4096
REQUESTS_IN_FLIGHT = 8
LISTING_SECONDS = 90.0
REPLY_SECONDS = 300.0
FAIR_CHANCE_SECONDS = 0.5  # a deadline nearer than this says nothing about the server


class Listing(NamedTuple):
    model: str
    context: int | None


class ServerModel:
    """Safe to share between threads.

    A prompt that is too long raises `ModelError` and lowers `context_tokens`, so the caller can
    tell that a shorter one is worth trying.
    """

    embedded = False

    def __init__(self, name: str | None, base_url: str, cache: Cache) -> None:
        self._transport = Transport(base_url)
        self._requested = name or self._transport.deployment
        self.name = self._requested or self._transport.address
        self.usage = Usage()
        self._cache = cache
        self._dialect = Dialect()
        self._listing: Listing | None = None
        self._ceiling: int | None = None  # learnt from overflows
        self._has_answered = False
        self._slots = threading.Semaphore(REQUESTS_IN_FLIGHT)
        self._lock = threading.Lock()

    @property
    def context_tokens(self) -> int:
        return self._ceiling or self._meet(NEVER).context or ASSUMED_CONTEXT

    def count_tokens(self, text: str) -> int:
        return estimate_tokens(text)

    def ping(self, deadline: Deadline = NEVER) -> str:
        request = Prompt((("user", "Say OK."),), max_tokens=16)
        listing = self._meet(deadline)
        probe = in_background(lambda: self._ask(listing, request, 0, 1, deadline))
        self._wait(probe, deadline, time.monotonic())
        return f"{self.name} answers at {self._transport.address}"

    def complete(self, prompts: Sequence[Prompt], deadline: Deadline = NEVER) -> Iterator[str]:
        listing = self._meet(deadline)
        deadline.check()
        started, unwanted = time.monotonic(), threading.Event()
        replies = [
            in_background(functools.partial(self._answers, listing, prompt, deadline, unwanted))
            for prompt in prompts
        ]
        try:
            for reply in replies:
                answers = self._wait(reply, deadline, started)
                self._has_answered = True  # only now: one stuck behind a slow reply helps nobody
                yield from filter(None, answers)
        finally:
            unwanted.set()

    def _wait(self, reply: "concurrent.futures.Future[T]", deadline: Deadline, since: float) -> T:
        """Our own clock, since a socket's timeout restarts with every byte of a trickle."""
        started = time.monotonic()
        done, _ = concurrent.futures.wait([reply], min(deadline.seconds_left, REPLY_SECONDS))
        self._spend(seconds=time.monotonic() - started)
        if done:
            return reply.result()
        waited = time.monotonic() - since
        if not deadline.seconds_left and (self._has_answered or waited < FAIR_CHANCE_SECONDS):
            raise OutOfTime
        raise Unreachable(self._transport.fault(f"did not answer within {waited:.1f} s"))

    def _spend(self, tokens: int = 0, seconds: float = 0.0) -> None:
        with self._lock:
            self.usage = self.usage.plus(tokens, seconds)

    def _meet(self, deadline: Deadline) -> Listing:
        if self._listing is None:
            self._transport.client()  # the import is slow, and that is not the server's fault
            deadline.check()
            deadline = Deadline(min(deadline.at, Deadline.after(LISTING_SECONDS).at))
            key = content_key(self._transport.address, self._requested)
            try:
                asked = in_background(lambda: self._list(deadline))
                self._listing = self._wait(asked, deadline, time.monotonic())
                self._cache.put("servers", key, self._listing)
            except Unreachable:
                # A rerun needs only the stored replies, so it can outlive the server.
                remembered = self._cache.get("servers", key)
                if not remembered or not deadline.seconds_left:
                    raise
                self._listing = Listing(*remembered)
            self.name = self._listing.model
        return self._listing

    def _list(self, deadline: Deadline) -> Listing:
        try:
            listed = self._transport.send(None, deadline).get("data")
        except Refusal as refusal:
            if not self._requested or refusal.status == 503:
                raise
            listed = []  # not every server has a list, and not every key may read it
        for entry in listed if isinstance(listed, list) else []:
            name = entry.get("id") if isinstance(entry, dict) else None
            if isinstance(name, str) and self._requested in (None, "", name):
                context = entry.get("max_model_len") or entry.get("context_length")
                return Listing(name, context if isinstance(context, int) else None)
        if not self._requested:
            raise ModelError(self._transport.fault("lists no model: name one with --model"))
        return Listing(self._requested, None)

    def _answers(
        self, listing: Listing, prompt: Prompt, deadline: Deadline, unwanted: threading.Event
    ) -> list[str]:
        """One for each sample, where "" is no answer. Stored, as a seed does not repeat them."""
        wanted = prompt.samples if prompt.temperature else 1  # vLLM refuses greedy samples
        key = content_key(self._transport.address, listing.model, fingerprint(prompt))
        answers: list[str] = self._cache.get("replies", key) or []
        while len(answers) < wanted:  # some servers give one choice whatever `n` is
            with self._slots:
                if unwanted.is_set():
                    break
                answers += self._ask(listing, prompt, len(answers), wanted - len(answers), deadline)
            if any(answers):
                self._cache.put("replies", key, answers)
        return answers[:wanted]

    def _ask(
        self, listing: Listing, prompt: Prompt, first: int, count: int, deadline: Deadline
    ) -> list[str]:
        deadline = Deadline(min(deadline.at, Deadline.after(REPLY_SECONDS).at))
        while True:  # each turn teaches the dialect something, and there is little to learn
            had_room = self._dialect.thinks
            request = self._dialect.request(prompt, first, count, self._ceiling or listing.context)
            body = {"model": listing.model, **request}
            try:
                reply = self._transport.send(body, deadline, self._is_our_request)
            except Refusal as refusal:
                if is_overflow(refusal.complaint):
                    self._lower_context(prompt, stated_context(refusal.complaint))
                elif refusal.status in (400, 422, 500, 501) and self._dialect.learn(
                    request, refusal.status, refusal.complaint
                ):
                    continue
                raise
            answers, was_thinking = self._read(reply, prompt)
            if had_room or not was_thinking or any(answers):
                return answers
            self._dialect.thinks = True

    @staticmethod
    def _is_our_request(refusal: Refusal) -> bool:
        """llama-server gives some faults in a request as a 500, which no retry will cure."""
        return is_overflow(refusal.complaint) or "completion choice" in refusal.complaint

    def _lower_context(self, prompt: Prompt, stated: int | None) -> None:
        size = estimate_request(prompt)
        with self._lock:
            # Where the prompt should have fitted, our estimate of its tokens was too low.
            limit = stated if stated and stated < size else size * 3 // 4
            self._ceiling = min(limit, self.context_tokens)

    def _read(self, reply: dict[str, Any], prompt: Prompt) -> tuple[list[str], bool]:
        """The answers, and whether any was cut off while the model was still reasoning."""
        answers, was_thinking = [], False
        tokens = estimate_request(prompt) - prompt.max_tokens
        try:
            for choice in reply["choices"]:
                message = choice["message"]
                text = message.get("content") or ""
                if isinstance(text, list):
                    text = "".join(part.get("text", "") for part in text)
                cut_off = choice.get("finish_reason") == "length"
                reasoning = message.get("reasoning") or message.get("reasoning_content")
                tokens += (written := estimate_tokens(text))
                # Gemini does not show its reasoning, which then leaves only a gap in the length.
                is_short = 2 * written < prompt.max_tokens
                was_thinking |= cut_off and bool(reasoning or "<think>" in text or is_short)
                answers.append(whole_answer(text, cut_off=cut_off))
        except (KeyError, TypeError, AttributeError):
            answers = []
        if not answers:
            raise ModelError(self._transport.fault(f"sent no completion: {one_line(reply)}"))
        match reply.get("usage"):
            case {"total_tokens": int(counted)} if counted > 0:
                tokens = counted
        self._spend(tokens)
        return answers, was_thinking
