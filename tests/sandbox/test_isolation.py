"""Each guard, against files, listeners and processes that the test itself sets up."""

import shutil
import socket
import subprocess
import sys
from dataclasses import replace

import pytest

from repairer.core.errors import SandboxError
from repairer.core.suite import Case, Suite
from repairer.sandbox import Isolation, Sandbox, kernel_rules

SUITE = Suite("pairs", (Case("ok", "stdin", "", "ok\n"),))


def refuse_namespaces(patch):
    patch.setattr(kernel_rules, "namespace_command", lambda: [shutil.which("false")])


def remove_landlock(patch):
    patch.setattr(kernel_rules, "landlock_ruleset", lambda *_: None)


@pytest.fixture(scope="module", params=[None, refuse_namespaces, remove_landlock])
def sandbox(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OPENAI_API_KEY", "made-up")
        if request.param:
            request.param(patch)
        with Sandbox(SUITE) as shared:
            yield shared


def refused(sandbox, guard, code):
    """Whether the system refuses this code on every path."""
    if not sandbox.isolation.guards[guard]:
        pytest.skip(f"{guard} cannot be guarded here")
    source = f"import os, socket\ntry:\n    {code}\nexcept OSError:\n    print('ok')\n"
    return sandbox.screen([source], SUITE.cases)[0].passed and sandbox.confirm(source).passed


@pytest.mark.parametrize(
    "code",
    [
        "open(PATH).read()",
        "open(PATH, 'w')",
        "os.remove(PATH)",
        "os.listdir(os.path.dirname(PATH))",
    ],
)
def test_files_outside_are_out_of_reach(sandbox, tmp_path, code):
    secret = tmp_path / "reference.py"
    secret.write_text("secret")

    assert refused(sandbox, "your files", code.replace("PATH", repr(str(secret))))
    assert secret.read_text() == "secret"


def test_modes_outside_cannot_change(sandbox, tmp_path):
    assert refused(sandbox, "disk space", f"os.chmod({str(tmp_path)!r}, 0o777)")


@pytest.mark.parametrize("kind", ["SOCK_STREAM", "SOCK_DGRAM"])
def test_a_loopback_listener_is_out_of_reach(sandbox, kind):
    with socket.socket(type=getattr(socket, kind)) as listener:
        listener.bind(("127.0.0.1", 0))
        if kind == "SOCK_STREAM":
            listener.listen()
        code = f"socket.socket(type=socket.{kind}).connect({listener.getsockname()})"

        assert refused(sandbox, "the network", code)


def test_a_unix_socket_is_out_of_reach(sandbox, tmp_path_factory):
    path = str(tmp_path_factory.mktemp("s") / "s")
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(path)
        listener.listen()

        assert refused(sandbox, "the network", f"socket.socket(socket.AF_UNIX).connect({path!r})")


def test_other_processes_cannot_be_signalled(sandbox):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander:
        try:
            assert refused(sandbox, "other processes", f"os.kill({bystander.pid}, 0)")
        finally:
            bystander.kill()


def test_the_scratch_folder_is_limited(sandbox):
    code = "[os.posix_fallocate(os.open(str(n), 66), 0, 1 << 24) for n in range(8)]"

    assert refused(sandbox, "disk space", code)


def test_the_environment_holds_no_key(sandbox):
    assert sandbox.confirm("import os\nprint(os.environ.get('OPENAI_API_KEY', 'ok'))").passed


def test_test_data_can_be_read_and_is_put_back():
    source = "print(open('data/a.txt').read())\nopen('data/a.txt', 'w').write('no')"
    with Sandbox(replace(SUITE, files=(("data/a.txt", b"ok"),))) as sandbox:
        assert all(verdict.passed for verdict in sandbox.screen([source] * 2, SUITE.cases))
        assert sandbox.confirm(source).passed


def test_with_no_facility_it_runs_and_says_so_unless_isolation_is_required(monkeypatch):
    refuse_namespaces(monkeypatch)
    remove_landlock(monkeypatch)
    monkeypatch.setattr(kernel_rules, "socket_filter", bytes)
    with Sandbox(SUITE) as sandbox:
        assert sandbox.confirm("print('ok')").passed
        assert sandbox.isolation == Isolation()

    with pytest.raises(SandboxError, match="the network, your files, other processes and disk"):
        Sandbox(SUITE, require_isolation=True)
