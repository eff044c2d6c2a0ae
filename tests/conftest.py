import signal

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def private_environment(tmp_path_factory):
    """No test reads the user's cache or model settings."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("REPAIR_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("REPAIR_STRICT", "1")
        for name in ("REPAIR_BASE_URL", "REPAIR_MODEL", "OPENAI_API_KEY"):
            patch.delenv(name, raising=False)
        yield


@pytest.fixture(autouse=True, scope="session")
def ctrl_c_is_heard():
    """A shell's background job ignores Ctrl-C, and so would every command that the tests start."""
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, inherited)
