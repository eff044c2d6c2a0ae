"""Runs that are stopped, or lose a worker or a server.

A scripted model holds back its answers to some programs, which pins each run part-way.
"""

import contextlib
import json
import os
import re
import shutil
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import psutil
import pytest
from batching import PATIENCE, RIGHT, Course, finish, wait_until
from reporting import row
from scripted import ScriptedServer, fenced, refusal

from repairer import Options, load_assignment
from repairer.batch.budget import TokenBudget
from repairer.batch.dispatcher import Dispatcher, do_all
from repairer.batch.tasks import GradeTask, PrepareTask, RepairTask, WorkerSetup
from repairer.hints.prompts import WEIGHTS
from repairer.store import Result
from repairer.submissions.submission import Submission

NAMES = {"early", "late"}
CLASS = {f"{name}.py": f"{name} = int(input())\nprint({name} * 3)\n" for name in NAMES}


def subject(text):
    """The variable of the program to repair, which comes after any examples."""
    return ["nobody", *re.findall(r"(\w+) = int\(input", text)][-1]  # a fresh start shows none


def text_of(request):
    return "\n".join(message["content"] for message in request["messages"])


def mend(text):
    return fenced(RIGHT.replace("number", subject(text)))


class Gate(ScriptedServer):
    def __init__(self):
        super().__init__(mend, quirk=self._hold)
        self.held = set(NAMES)

    def _hold(self, request):
        wait_until(lambda: subject(text_of(request)) not in self.held or self.closing.is_set())

    def asked_about(self):
        return {subject(text_of(request)) for request in list(self.requests)}


def options(server):
    return "--proposers", "model", "--model", "scripted", "--base-url", server.url


def forget_replies():
    shutil.rmtree(Path(os.environ["REPAIR_CACHE_DIR"], "replies"), ignore_errors=True)


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("undisturbed"), CLASS)
    with ScriptedServer(mend) as server:
        assert "2 repaired" in course.batch(*options(server), "--jobs", "1").stdout
    return course.outputs()


@pytest.fixture(scope="module")
def killed(tmp_path_factory, undisturbed):
    """A run that was killed with one result stored and the other awaited."""
    course = Course(tmp_path_factory.mktemp("killed"), CLASS)
    forget_replies()
    with Gate() as gate:
        run = course.start_batch(*options(gate), "--jobs", "1")
        wait_until(lambda: gate.asked_about() == NAMES)  # one core keeps several before the model
        gate.held.remove("early")
        wait_until(lambda: course.stored() == 1)
        run.kill()
        finish(run)
    return course


@pytest.fixture
def course(killed, tmp_path):
    return Course(shutil.copytree(killed.folder, tmp_path / "copy"), {})


@pytest.fixture
def gate(killed):
    forget_replies()
    with Gate() as server:
        yield server


def test_a_killed_run_goes_on_to_the_same_results_though_a_worker_dies(course, gate, undisturbed):
    run = course.start_batch(*options(gate))
    wait_until(gate.asked_about)
    [worker] = psutil.Process(run.pid).children()
    worker.kill()
    gate.held.clear()
    assert finish(run).returncode == 0
    assert gate.asked_about() == {"late"}
    assert course.outputs() == undisturbed


def test_a_second_run_is_refused_and_ctrl_c_keeps_what_is_done(course, gate):
    run = course.start_batch(*options(gate))
    wait_until(gate.asked_about)
    second = course.batch(*options(gate))
    assert second.returncode == 2 and "another run is using this folder" in second.stderr
    run.send_signal(signal.SIGINT)
    stopped = finish(run)
    assert stopped.returncode == 130 and "Traceback" not in stopped.stderr
    course.run("report", "out")
    assert course.records()["early"]["status"] == "repaired"
    assert "the run stopped before" in course.records()["late"]["error"]


@pytest.mark.slow
def test_what_a_server_fault_cut_short_is_done_again(course, gate, undisturbed):
    gate.quirk = lambda request: refusal(403, "no")
    failed = course.batch(*options(gate))
    assert failed.returncode == 3 and "redo 1 submission cut short" in failed.stderr
    gate.quirk = None
    assert "Kept 1" in course.batch(*options(gate)).stdout
    assert course.outputs() == undisturbed


def test_a_task_that_never_answers_is_an_error_and_the_rest_go_on(course):
    options = Options()
    setup = WorkerSetup.of(load_assignment(tests=course.folder / "tests"), options, ())
    program = Submission.from_text("student.py", RIGHT)
    tasks = [PrepareTask(generate=False, seconds=0), GradeTask((program,), PATIENCE)]
    with Dispatcher(options, 1, None) as dispatcher:
        answers = dict(do_all(lambda task: dispatcher.do(setup, task), tasks, 1))
    assert "gave no answer" in str(answers[0]) and answers[1] == [True]


def test_the_second_pass_shows_the_first_ones_repairs_and_no_names(tmp_path):
    signed = '# Zoe Ash 7654321\nwho = "Zoe Ash, 7654321"\n' + CLASS["early.py"]
    programs = {
        "Zoe Ash_7654321_assignsubmission_file/hw.py": signed,
        "Bo Li_8_assignsubmission_file/hw.py": CLASS["late.py"],
    }
    course = Course(tmp_path, programs)
    forget_replies()
    with ScriptedServer(lambda text: mend(text) if "early * 3" in text else "No idea.") as server:
        assert "2 repaired" in course.batch(*options(server), "--jobs", "1").stdout
    assert any(subject(t) == "late" and "early * 3" in t for t in map(text_of, server.requests))
    assert not re.search("Zoe|Ash|7654321", json.dumps(server.requests))
    assert course.records()["7654321"]["repaired_source"] == signed.replace("* 3", "* 2")


@pytest.mark.slow
def test_a_spent_budget_stops_the_model_and_a_rerun_goes_on(course, gate):
    gate.held.clear()
    done = course.batch(*options(gate), "--token-budget", "0")
    assert done.returncode == 0 and "--token-budget was spent" in done.stderr
    assert not gate.requests and course.records()["late"]["status"] == "not_repaired"
    assert course.records()["late"]["hints"]
    course.batch(*options(gate), "--token-budget", "1")  # the request that passes it is answered
    assert course.records()["late"]["model_tokens"] > 1
    assert course.records()["late"]["status"] == "repaired"


def test_tasks_share_a_budget_and_return_what_they_leave():
    budget, shares = TokenBudget(100), []

    def use(tokens, meanwhile=lambda: None):
        def do(task):
            shares.append(task.tokens)
            meanwhile()
            return [Result(replace(row("a").record, model_tokens=tokens))]

        budget.spend(RepairTask((), 1), 2, do)

    use(10, meanwhile=lambda: use(30))
    use(70)
    use(0)
    assert shares == [50, 50, 30, 0] and budget.is_spent


@pytest.mark.slow
def test_a_model_words_the_first_hint_when_asked(tmp_path):
    question = "What does it mean to double a number?"
    replies = {
        "Planner": {"concepts": ["arithmetic"], "bloom": "apply", "misconceptions": []},
        "Executor": {"questions": [question, "What do you see?"], "rationale": "It asks."},
        "Critic": dict.fromkeys(WEIGHTS, 5),
    }
    course = Course(tmp_path, {"early.py": CLASS["early.py"]})

    def script(text):
        return next(json.dumps(reply) for who, reply in replies.items() if f"are the {who}" in text)

    with ScriptedServer(script) as server:
        given = ("--proposers", "mutation", "--base-url", server.url, "--jobs", "1")
        course.batch(*given, "--model-hints")
    assert question in course.records()["early"]["hints"][0]["text"]
    assert re.search(r"Critic accepted +1 of 1", course.run("compare", "out", "out").stdout)


@contextlib.contextmanager
def dask(program, *arguments, folder, **environment):
    folder.mkdir()
    listening = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
    process = subprocess.Popen(
        [sys.executable, "-m", f"distributed.cli.dask_{program}", *listening, *arguments],
        cwd=folder,
        env=os.environ | environment,
        stderr=subprocess.DEVNULL,
    )
    try:
        yield process
    finally:
        process.kill()
        process.wait()


@pytest.mark.slow
def test_a_cluster_that_loses_a_worker_gives_the_same_results(tmp_path, gate, undisturbed):
    course, contact = Course(tmp_path / "driver", CLASS), tmp_path / "scheduler.json"
    where = ("--scheduler-file", str(contact))
    with contextlib.ExitStack() as stack:
        stack.enter_context(dask("scheduler", *where, "--port", "0", folder=tmp_path / "scheduler"))
        workers = [
            stack.enter_context(
                dask(
                    "worker",
                    *(*where, "--no-nanny", "--nthreads", "1"),
                    folder=tmp_path / name,
                    REPAIR_CACHE_DIR=str(tmp_path / name / "cache"),
                )
            )
            for name in ("one", "two")
        ]
        wait_until(lambda: contact.exists() and contact.read_text().endswith("}"))
        address = json.loads(contact.read_text())["address"]
        run = course.start_batch(*options(gate), "--scheduler", address)
        wait_until(lambda: gate.asked_about() == NAMES)  # so each worker is in mid-task
        workers[0].kill()
        gate.held.clear()
        done = finish(run)
        assert done.returncode == 0, done.stderr
        assert not psutil.Process(workers[1].pid).children()
    assert course.outputs() == undisturbed
