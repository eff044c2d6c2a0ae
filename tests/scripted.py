"""Stand-ins for a language model: one in this process, and one behind a loopback server.

A script is a list of answers, given for every prompt, or a function from the prompt's text to
such a list. The answers repeat where more samples are asked for.
"""

import itertools
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from repairer.core.deadline import NEVER
from repairer.core.errors import ModelError
from repairer.core.protocols import Usage
from repairer.llm.text import estimate_request, estimate_tokens


def fenced(code):
    return f"```python\n{code.rstrip()}\n```"


def text_of(prompt):
    return "\n".join(text for _, text in prompt.messages)


def _answers(script, text, count):
    answers = script(text) if callable(script) else script
    answers = [answers] if isinstance(answers, str) else answers
    return list(itertools.islice(itertools.cycle(answers), count))


class ScriptedModel:
    """`prompts` holds all that it was asked. A `true_context` is one that it owns up to late."""

    name = "scripted"

    def __init__(self, script=(), *, context_tokens=4096, true_context=None, embedded=False):
        self.script, self.embedded = script, embedded
        self.context_tokens, self.true_context = context_tokens, true_context or context_tokens
        self.prompts, self.usage = [], Usage()

    def count_tokens(self, text):
        return estimate_tokens(text)

    def complete(self, prompts, deadline=NEVER):
        for prompt in prompts:
            deadline.check()
            if estimate_request(prompt) > self.true_context:
                self.context_tokens = self.true_context
                raise ModelError("scripted: the prompt is too long")
            self.prompts.append(prompt)
            yield from _answers(self.script, text_of(prompt), prompt.samples)


def refusal(status, message, **details):
    return status, {"error": {"message": message, **details}}


def completion(*contents, finish_reason="stop", **message):
    choices = [
        {"message": {"role": "assistant", "content": c, **message}, "finish_reason": finish_reason}
        for c in contents
    ]
    return 200, {"choices": choices}


class ScriptedServer:
    """An OpenAI-style server, as a context manager. `requests` holds each completion's body.

    `quirk(body)` may return a status, a reply (JSON, or text) and any headers, to send in place
    of the script's. It may also wait on `closing`, to be slow.
    """

    def __init__(self, script=(), *, quirk=None, context_tokens=None, listing=None):
        self.script, self.quirk, self.context_tokens = script, quirk, context_tokens
        entry = {"id": "scripted", "max_model_len": context_tokens}
        self.listing = listing or (200, {"data": [entry]})
        self.requests, self.keys, self.heads = [], [], []
        self.closing = threading.Event()
        self._http = _Listener(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        self.url = f"http://127.0.0.1:{self._http.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.closing.set()
        self._http.shutdown()
        self._http.server_close()

    def reply_to(self, body):
        self.requests.append(body)
        if self.quirk and (reply := self.quirk(body)):
            return reply
        text = "\n".join(message["content"] for message in body["messages"])
        size = estimate_tokens(text) + body.get("max_tokens", 0)
        if self.context_tokens and size > self.context_tokens:
            limit = self.context_tokens
            return refusal(400, f"This model's maximum context length is {limit} tokens.")
        return completion(*_answers(self.script, text, body.get("n", 1)) or [""])


class _Listener(ThreadingHTTPServer):
    request_queue_size = 64

    def handle_error(self, request, client_address):
        """A client that has what it needs may hang up."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._send(*self.server.owner.listing)

    def do_POST(self):
        self.server.owner.keys.append(self.headers["Authorization"])
        self.server.owner.heads.append((self.path, self.headers))
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self._send(*self.server.owner.reply_to(body))

    def _send(self, status, reply, headers=()):
        data = (reply if isinstance(reply, str) else json.dumps(reply)).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        for name, value in dict(headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *arguments):
        pass
