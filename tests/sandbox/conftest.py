import pytest

from repairer.core.suite import Case, Suite
from repairer.sandbox import Sandbox


@pytest.fixture(scope="module")
def sandbox():
    """For one test: an empty line is typed, and "ok" must be printed."""
    suite = Suite("pairs", (Case("ok", "stdin", "\n", "ok\n"),), seconds=0.5)
    with Sandbox(suite) as shared:
        yield shared


@pytest.fixture
def screen(sandbox):
    def outcome(source, case=sandbox.suite.cases[0], steps=5000):
        return sandbox.screen([source], [case], steps=steps)[0].outcomes[0]

    return outcome
