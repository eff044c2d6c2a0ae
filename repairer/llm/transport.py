"""HTTP to one server through the `openai` client, with every failure as one clear line."""

import contextlib
import json
import os
import re
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from email.utils import parsedate_to_datetime
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import parse_qsl, urlsplit

from repairer.core.deadline import Deadline
from repairer.core.errors import InputError, ModelError
from repairer.llm.text import one_line

if TYPE_CHECKING:
    import openai

T = TypeVar("T")

CONNECT_SECONDS = 5.0
RETRY_PAUSES = (0.25, 0.75, 2.0)
LOADING_SECONDS = 60.0  # how long to wait for a server that says it is loading its model


class Unreachable(ModelError):
    """No connection, or no reply in time."""


class Refusal(ModelError):
    """An HTTP error. `complaint` is its whole body, which may name a parameter or a limit."""

    def __init__(self, message: str, status: int, complaint: str, retry_after: float) -> None:
        super().__init__(message)
        self.status, self.complaint, self.retry_after = status, complaint, retry_after


def in_background(work: Callable[[], T]) -> "Future[T]":
    """On a daemon thread: an executor's would keep the process alive for a slow server."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


class Transport:
    def __init__(self, base_url: str) -> None:
        try:
            parts = urlsplit(base_url)
            usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            usable = False
        if not usable:
            raise InputError(f"{base_url}: not a server's URL, such as http://127.0.0.1:8000/v1")
        self._query = dict(parse_qsl(parts.query))  # such as Azure's `api-version`
        path = parts.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
        parts = parts._replace(path=path, query="", fragment="")
        self._url = parts.geturl()
        deployment = re.search(r"/deployments/([^/]+)$", path)
        self.deployment = deployment[1] if deployment else None  # Azure's name for a model
        # Messages end up in records, so they show no password.
        self.address = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
        self._key = os.environ.get("OPENAI_API_KEY", "").strip()
        self._client: openai.OpenAI | None = None
        self._lock = threading.Lock()

    def client(self) -> "openai.OpenAI":
        with self._lock:
            if self._client is None:
                import openai

                key = self._key or "none"  # the client insists on one; local servers ignore it
                is_azure = self.deployment or "api-version" in self._query
                self._client = openai.OpenAI(
                    base_url=self._url,
                    api_key=key,
                    max_retries=0,
                    default_query=self._query,
                    default_headers={"api-key": key} if is_azure else None,
                )
            return self._client

    def send(
        self,
        body: dict[str, Any] | None,
        deadline: Deadline,
        is_final: Callable[[Refusal], bool] = lambda refusal: False,
    ) -> dict[str, Any]:
        """A chat completion, or with no body the list of models. Passing faults are retried."""
        pauses = list(RETRY_PAUSES)
        loading = Deadline.after(LOADING_SECONDS)
        while True:
            try:
                return self._send_once(body, deadline)
            except Refusal as refusal:
                passing = refusal.status in (408, 429) or refusal.status >= 500
                if not passing or is_final(refusal) or not pauses:
                    raise
                is_loading = "loading" in refusal.complaint.lower() and loading.seconds_left
                pause = max(pauses[0] if is_loading else pauses.pop(0), refusal.retry_after)
                if pause >= deadline.seconds_left:
                    raise
            except Unreachable:
                # One more try covers a kept-alive connection that the server had just closed.
                if len(pauses) < len(RETRY_PAUSES) or deadline.seconds_left <= pauses[0]:
                    raise
                pause = pauses.pop(0)
            time.sleep(pause)

    def fault(self, what: str) -> str:
        text = f"the model server at {self.address} {what}"
        return text.replace(self._key, "***") if len(self._key) >= 8 else text

    def _send_once(self, body: dict[str, Any] | None, deadline: Deadline) -> dict[str, Any]:
        import openai

        client = self.client()
        # The caller keeps the deadline. This later limit only frees the thread.
        timeout = openai.Timeout(deadline.seconds_left + 1, connect=CONNECT_SECONDS)
        try:
            if body is None:
                text = client.models.with_raw_response.list(timeout=timeout).text
            else:
                text = client.chat.completions.with_raw_response.create(
                    model=body["model"], messages=body["messages"], extra_body=body, timeout=timeout
                ).text
        except openai.APIStatusError as error:
            raise self._refusal(error) from None
        except openai.APITimeoutError:
            raise Unreachable(self.fault("did not answer in time")) from None
        except (openai.OpenAIError, UnicodeError) as error:
            cause = one_line(error.__cause__ or error)
            raise Unreachable(self.fault(f"cannot be reached: {cause}")) from None
        try:
            reply = json.loads(text)
        except ValueError:
            reply = None
        if not isinstance(reply, dict):
            raise ModelError(self.fault(f"did not answer in JSON: {one_line(text, 60)!r}"))
        return reply

    def _refusal(self, error: "openai.APIStatusError") -> Refusal:
        status, complaint = error.status_code, error.response.text
        match error.body:
            case {"message": reason} | [{"error": {"message": reason}}]:  # the second is Gemini's
                pass
            case _:
                reason = None
        advice = " (check OPENAI_API_KEY)" if status in (401, 403) else ""
        message = self.fault(f"answered {status}: {one_line(reason or complaint)}{advice}")
        wait = _seconds_to_wait(error.response.headers.get("retry-after", ""))
        return Refusal(message, status, complaint, wait)


def _seconds_to_wait(retry_after: str) -> float:
    """The header holds seconds or a date."""
    with contextlib.suppress(ValueError):
        return float(retry_after)
    with contextlib.suppress(ValueError):
        return parsedate_to_datetime(retry_after).timestamp() - time.time()
    return 0.0
