"""Whatever happens, the hook exits 0 and the results are as they were, or have gained a hint."""

import itertools
import os
import shutil
import signal
import socket
import subprocess
import sys
import time

import pytest
from scripted import ScriptedServer, fenced

from repairer.core.errors import InputError
from repairer.hooks.results import Results

# Dies at the Nth line of saving, for one N after another.
KILLED_WHILE_SAVING = """
import itertools, os, pathlib, signal, sys
from repairer.hooks.results import Results

path = pathlib.Path(sys.argv[1])
original = path.read_bytes()
for last_line in itertools.count():
    path.write_bytes(original)
    if os.fork() == 0:
        lines = itertools.count()
        def trace(frame, event, argument):
            if frame.f_code.co_name not in ("save", "write_atomically"):
                return None
            if next(lines) == last_line:
                os.kill(os.getpid(), signal.SIGKILL)
            return trace
        results = Results(path)
        results.add_item({"name": "Hint"}, "tests")
        sys.settrace(trace)
        results.save()
        os._exit(0)
    killed = os.wait()[1]
    print(path.read_bytes().hex(), flush=True)
    if not killed:
        break
"""


def child_of(process):
    while process.poll() is None:
        listed = subprocess.run(["pgrep", "-P", str(process.pid)], capture_output=True).stdout
        if listed:
            return int(listed.split()[0])
        time.sleep(0.02)
    raise AssertionError(process.communicate())


def test_an_entry_is_inserted_and_all_else_stays(grader):
    before = grader.results.read_bytes()
    grader.results.chmod(0o640)
    if os.getuid() == 0:
        os.chown(grader.results, 1234, 4321)
    old = grader.results.stat()
    grader.write("random.py", "raise SystemExit('student code ran in our process')")
    patch, _ = grader.hook("gradescope")
    after, new = grader.results.read_bytes(), grader.results.stat()
    cut = before.rindex(b" ]")
    assert after.startswith(before[:cut]) and after.endswith(before[cut:])
    assert (new.st_mode, new.st_uid, new.st_gid) == (old.st_mode, old.st_uid, old.st_gid)
    _, entry = grader.fields["tests"]
    assert entry["visibility"] == "visible" and not {"score", "max_score"} & entry.keys()
    assert "+print(n * 2)" in patch and b"n * 2" not in after


def test_a_kill_at_any_line_of_saving_leaves_old_or_new_results(grader):
    before = grader.results.read_bytes()
    command = [sys.executable, "-c", KILLED_WHILE_SAVING, grader.results]
    seen = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert len(seen) > 15
    assert [text for text, _ in itertools.groupby(seen)] == [before.hex(), seen[-1]]
    assert grader.fields["tests"][-1] == {"name": "Hint"}


@pytest.mark.parametrize(
    ("victim", "number", "said"),
    [
        ("hook", signal.SIGTERM, "interrupted"),
        ("search", signal.SIGKILL, "no fault of the submission"),
        ("search", signal.SIGSTOP, "time limit"),
    ],
)
def test_a_signal_or_a_frozen_search(grader, victim, number, said):
    with grader.start("gradescope", *["--time-limit", "5"] * (number == signal.SIGSTOP)) as hook:
        search = child_of(hook)
        os.kill(hook.pid if victim == "hook" else search, number)
        assert said in hook.communicate()[1]
    assert hook.returncode == 0 and grader.untouched


def test_a_dead_server_leaves_the_hint_of_search(grader):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}/v1"
        patch, log = grader.hook("gradescope", "--base-url", url, "--proposers", "model")
    assert "the model did not" in log and "n * 2" in patch
    assert grader.fields["tests"][-1]["name"] == "Hint 1 of 3"


@pytest.mark.slow
def test_a_hanging_server_leaves_the_hint_of_search(grader):
    with ScriptedServer(quirk=lambda body: server.closing.wait() and None) as server:
        _, log = grader.hook("gradescope", "--base-url", server.url, "--time-limit", "15")
    assert server.requests and "the model did not" in log
    assert grader.fields["tests"][-1]["name"] == "Hint 1 of 3"


def test_a_model_finds_what_search_cannot(grader):
    with ScriptedServer([fenced("n = int(input())\nprint(n * 2)")]) as server:
        patch, _ = grader.hook(
            "gradescope", "--base-url", server.url, "--proposers", "syntax,model"
        )
    assert "+print(n * 2)" in patch


@pytest.mark.parametrize("content", ['{"score": 1, "tests": [', '{"tests": 3}', "{}"])
def test_malformed_results(grader, content):
    grader.write("results/results.json", content)
    assert "results.json: " in grader.hook("gradescope")[1]
    assert grader.results.read_text() == content


def test_missing_results_are_not_made_up(grader):
    grader.results.unlink()
    assert "results.json: no such file" in grader.hook("prairielearn")[1]
    assert not grader.results.exists()


def test_missing_submission(grader):
    assert "gone.py: no such file" in grader.hook("gradescope", file="gone.py")[1]
    assert grader.untouched


def test_unwritable_folder(grader):
    wrapper = ["setpriv", "--bounding-set=-dac_override"] if os.getuid() == 0 else []
    if wrapper and not shutil.which("setpriv"):
        pytest.skip("root can write anywhere")
    grader.results.parent.chmod(0o555)
    assert "not writable" in grader.hook("gradescope", wrapper=wrapper)[1]
    assert grader.untouched


def test_a_log_that_nobody_reads(grader):
    with grader.start("gradescope", "--time-limit", "0") as hook:
        hook.stderr.close()
    assert hook.returncode == 0 and grader.untouched


def test_results_that_changed_meanwhile_are_left_alone(grader):
    results = Results(grader.results)
    results.add_item({}, "tests")
    grader.write("results/results.json", {"score": 7})
    with pytest.raises(InputError, match="changed it meanwhile"):
        results.save()
    assert grader.fields == {"score": 7}


def test_a_mark_repeated_keys_and_brackets_in_text_do_not_mislead(grader):
    text = '\ufeff {"tests": [1], "a": {"tests": "]}\\""}, "te\\u0073ts" : [\n]}\n'
    grader.write("results/results.json", text)
    results = Results(grader.results)
    results.add_item(2, "tests")
    results.save()
    assert grader.results.read_bytes() == text.replace("[\n]", "[2\n]").encode()
