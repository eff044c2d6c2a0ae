"""The client against each way in which servers differ, and each way in which they fail."""

import subprocess
import sys
import threading
import time
from dataclasses import replace
from email.utils import formatdate
from types import SimpleNamespace

import pytest
from scripted import ScriptedServer, completion, fenced, refusal

from repairer.core.cache import Cache
from repairer.core.deadline import Deadline
from repairer.core.errors import InputError, ModelError, OutOfTime
from repairer.core.protocols import Prompt
from repairer.llm import open_model, ping, server, transport

PROMPT = Prompt((("user", "Fix it."),), max_tokens=50)
THREE = replace(PROMPT, samples=3, seed=10)


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(transport, "RETRY_PAUSES", (0.001, 0.001, 0.001))
    monkeypatch.setattr(server, "FAIR_CHANCE_SECONDS", 0)


@pytest.fixture
def connect(tmp_path):
    def connect(url, name=None, *, stored=False):
        cache = Cache(tmp_path if stored else None)
        return open_model(name, url, cache=cache, cache_folder=tmp_path, progress=False)

    return connect


def test_opening_imports_nothing_heavy_and_contacts_nobody():
    with ScriptedServer(listing=refusal(500, "asked too early")) as remote:
        code = (
            "import sys, pathlib; from repairer.llm import open_model;"
            "from repairer.core.cache import Cache;"
            f"open_model(None, {remote.url!r}, cache=Cache(), cache_folder=pathlib.Path(),"
            "progress=False); print({'openai', 'llama_cpp', 'numpy'} & set(sys.modules))"
        )
        assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_the_listed_model_and_its_context_are_used(connect):
    with ScriptedServer(["a", "b", "c"], context_tokens=2048) as remote:
        model = connect(remote.url.removesuffix("/v1"))
        assert list(model.complete([THREE])) == ["a", "b", "c"]
    assert (model.name, model.context_tokens) == ("scripted", 2048)
    (request,) = remote.requests
    assert request["model"] == "scripted" and None not in request.values()
    assert request["chat_template_kwargs"] == {"enable_thinking": False}


def test_a_named_model_needs_no_listing(connect):
    with ScriptedServer(["a"], listing=refusal(404, "no")) as remote:
        assert list(connect(remote.url, "mine").complete([PROMPT])) == ["a"]
    assert remote.requests[0]["model"] == "mine"


@pytest.mark.parametrize("ending", ["", "/", "/chat/completions"])
def test_an_azure_deployment(connect, monkeypatch, ending):
    monkeypatch.setenv("OPENAI_API_KEY", "mine")
    with ScriptedServer(["a"], listing=refusal(404, "no")) as remote:
        url = remote.url.replace("/v1", f"/openai/deployments/tutor{ending}?api-version=2024-10-21")
        assert list(connect(url).complete([PROMPT])) == ["a"]
    [(path, headers)] = remote.heads
    assert path == "/openai/deployments/tutor/chat/completions?api-version=2024-10-21"
    assert (headers["api-key"], remote.requests[0]["model"]) == ("mine", "tutor")


@pytest.mark.parametrize("wait", ["45", "45.0", "a date"])
def test_a_long_retry_after_is_waited_out_if_the_deadline_allows(connect, monkeypatch, wait):
    wait = formatdate(time.time() + 45, usegmt=True) if wait == "a date" else wait
    slept, busy = [], (429, [{"error": {"message": "slow down"}}], {"Retry-After": wait})
    clock = SimpleNamespace(time=time.time, sleep=slept.append)
    monkeypatch.setattr(transport, "time", clock)
    with ScriptedServer(["a"], quirk=lambda body: not slept and busy) as remote:
        with pytest.raises(ModelError, match=r"429: slow down$"):
            list(connect(remote.url).complete([PROMPT], Deadline.after(20)))
        assert list(connect(remote.url).complete([PROMPT])) == ["a"]
    assert 20 < slept[0] <= 45


def test_tokens_are_the_servers_count_or_else_an_estimate_and_stored_replies_are_free(connect):
    counted = (200, {**completion("a")[1], "usage": {"total_tokens": 1000}})
    with ScriptedServer(["a"], quirk=lambda body: body["seed"] == 0 and counted) as remote:
        model, spent = connect(remote.url, stored=True), []
        for prompt in (PROMPT, PROMPT, THREE):
            list(model.complete([prompt]))
            spent.append(model.usage.tokens)
    assert spent == [1000, 1000, 1012]


def test_an_empty_listing_asks_for_a_name(connect):
    with ScriptedServer(listing=(200, {"data": []})) as remote:
        model = connect(remote.url)
        with pytest.raises(ModelError, match="--model"):
            ping(model)


def test_requests_run_together_and_answers_keep_their_order(connect):
    together = threading.Barrier(4, timeout=30)

    def echo(text):
        together.wait()
        return text

    prompts = [replace(PROMPT, messages=(("user", letter),)) for letter in "abcd"]
    with ScriptedServer(echo) as remote:
        assert list(connect(remote.url).complete(prompts)) == list("abcd")


def test_a_server_that_ignores_n_is_topped_up_with_new_seeds(connect):
    with ScriptedServer(quirk=lambda body: completion(str(body["seed"]))) as remote:
        assert list(connect(remote.url).complete([THREE])) == ["10", "11", "12"]


def test_greedy_decoding_asks_for_one_choice(connect):
    with ScriptedServer(["a"]) as remote:
        assert list(connect(remote.url).complete([replace(THREE, temperature=0)])) == ["a"]
    assert "n" not in remote.requests[0]


@pytest.mark.parametrize(
    ("parameter", "status", "message"),
    [
        ("n", 400, "n must be between 1 and 2"),
        ("n", 500, "Only one completion choice is allowed"),
        ("n", 400, "Multiple candidates is not enabled for this model"),
        ("chat_template_kwargs", 400, "Unrecognized request argument: chat_template_kwargs"),
        ("chat_template_kwargs", 422, "Invalid request"),
        ("temperature", 400, "Unsupported value: 'temperature' does not support 0.8."),
        ("max_tokens", 400, "'max_tokens' is not supported. Use 'max_completion_tokens' instead."),
        ("seed", 422, "Extra inputs are not permitted: seed"),
        ("response_format", 400, "json_schema is not supported"),
    ],
)
def test_a_refused_parameter_is_dropped_once_and_remembered(connect, parameter, status, message):
    prompt = replace(THREE, schema={"type": "object"})
    with ScriptedServer(
        ["a"], quirk=lambda body: parameter in body and refusal(status, message)
    ) as remote:
        model = connect(remote.url)
        for seed in (0, 100):
            assert list(model.complete([replace(prompt, seed=seed)])) == ["a"] * 3
    assert sum(parameter in request for request in remote.requests) == 1
    assert remote.requests[-1].keys() & {"max_tokens", "max_completion_tokens"}


def test_a_schema_is_sent_as_structured_output(connect):
    with ScriptedServer(["{}"]) as remote:
        list(connect(remote.url).complete([replace(PROMPT, schema={"type": "object"})]))
    assert remote.requests[0]["response_format"]["json_schema"]["schema"] == {"type": "object"}


@pytest.mark.parametrize(
    ("reply", "answers"),
    [
        (completion("<think>hm</think>\nx = 1"), ["x = 1"]),
        (completion("hm</think>x = 1"), ["x = 1"]),
        (completion("```python\nx =", finish_reason="length"), []),
        (completion(fenced("x") + " So", finish_reason="length"), [fenced("x") + " So"]),
        (completion(None), []),
        (completion(" \n"), []),
        (completion([{"type": "text", "text": "x = 1"}]), ["x = 1"]),
    ],
)
def test_only_whole_answers_count(connect, reply, answers):
    with ScriptedServer(quirk=lambda body: reply) as remote:
        assert list(connect(remote.url).complete([PROMPT])) == answers


@pytest.mark.parametrize("shown", [{"reasoning": "hm"}, {}])
def test_a_model_cut_off_while_reasoning_is_given_room(connect, shown):
    def think(body):
        return body["max_tokens"] < 1000 and completion(None, finish_reason="length", **shown)

    with ScriptedServer(["a"], quirk=think) as remote:
        assert list(connect(remote.url).complete([PROMPT])) == ["a"]


@pytest.mark.parametrize(
    ("overflow", "context"),
    [
        (refusal(400, "This model's maximum context length is 512 tokens."), 512),
        (refusal(500, "too long", type="exceed_context_size_error", n_ctx=512), 512),
        (refusal(400, "too long", code="context_length_exceeded"), 756),
    ],
)
def test_an_overflow_lowers_the_context(connect, overflow, context):
    with ScriptedServer(quirk=lambda body: overflow) as remote:
        model = connect(remote.url)
        with pytest.raises(ModelError):
            list(model.complete([replace(PROMPT, max_tokens=1000)]))
    assert (model.context_tokens, len(remote.requests)) == (context, 1)


@pytest.mark.parametrize(
    "faults",
    [[refusal(503, "Loading model")] * 6, [refusal(429, "slow down"), refusal(502, "oops")]],
)
def test_a_passing_fault_is_waited_out(connect, faults):
    left = list(faults)
    with ScriptedServer(["a"], quirk=lambda body: left and left.pop()) as remote:
        assert list(connect(remote.url).complete([PROMPT])) == ["a"]


@pytest.mark.parametrize(
    ("reply", "complaint"),
    [
        (refusal(401, "bad key sk-0123456789"), r"401: bad key \*\*\* .*OPENAI_API_KEY"),
        (refusal(404, "The model `x`\ndoes not exist."), "404: The model `x` does not exist"),
        (refusal(400, "something else"), "400: something else"),
        (refusal(429, "over quota"), "429: over quota"),
        (refusal(500, "out of memory"), "500: out of memory"),
        ((200, "<html>Sign in</html>"), "did not answer in JSON"),
        ((200, {"choices": []}), "sent no completion"),
        ((200, {"choices": [7]}), "sent no completion"),
    ],
)
def test_a_lasting_fault_is_one_line_that_names_the_server(connect, monkeypatch, reply, complaint):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-0123456789")
    with ScriptedServer(quirk=lambda body: reply) as remote:
        model = connect(remote.url)
        with pytest.raises(ModelError, match=complaint) as raised:
            list(model.complete([PROMPT]))
    assert remote.url in str(raised.value) and "\n" not in str(raised.value)
    assert remote.keys[0] == "Bearer sk-0123456789"


def test_a_server_that_is_down_is_reported(connect):
    with ScriptedServer() as remote:
        model = connect(remote.url.replace("//", "//me:secret@"))
    with pytest.raises(ModelError, match="cannot be reached") as raised:
        list(model.complete([PROMPT]))
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize(("answered_before", "error"), [(False, ModelError), (True, OutOfTime)])
def test_silence_is_the_servers_fault_unless_it_has_answered(connect, answered_before, error):
    with ScriptedServer(["a"]) as remote:
        model = connect(remote.url)
        list(model.complete([PROMPT] * answered_before))
        remote.quirk = lambda body: remote.closing.wait() and None
        with pytest.raises(error):
            list(model.complete([THREE], Deadline.after(0.3)))


def test_an_answer_stuck_behind_a_slow_one_does_not_excuse_the_server(connect):
    with ScriptedServer(["a"]) as remote:
        remote.quirk = lambda body: "n" in body and remote.closing.wait() and None
        model = connect(remote.url)
        ping(model)
        with pytest.raises(ModelError, match="did not answer"):
            list(model.complete([THREE, PROMPT], Deadline.after(0.3)))


def test_a_rerun_costs_nothing_and_outlives_the_server(connect):
    with ScriptedServer(["a", "b", "c"]) as remote:
        for _ in range(2):
            assert list(connect(remote.url, stored=True).complete([THREE])) == ["a", "b", "c"]
    assert len(remote.requests) == 1
    later = connect(remote.url, stored=True)
    assert list(later.complete([THREE])) == ["a", "b", "c"]
    with pytest.raises(ModelError, match="cannot be reached"):
        ping(later)


def test_output_that_is_not_unicode_can_be_sent(connect):
    with ScriptedServer(lambda text: text) as remote:
        prompt = replace(PROMPT, messages=(("user", "é\udc80"),))
        assert list(connect(remote.url).complete([prompt])) == ["é?"]


@pytest.mark.parametrize("url", ["localhost:8000", "ftp://x", "http://", "http://x:port"])
def test_a_bad_url_is_bad_input(connect, url):
    with pytest.raises(InputError, match="not a server's URL"):
        connect(url)
