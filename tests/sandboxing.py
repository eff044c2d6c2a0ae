from contextlib import contextmanager
from textwrap import dedent

from repairer.sandbox import Sandbox, collect_cases
from repairer.suites import load_suite


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(dedent(text))
    return folder


@contextmanager
def opened(tests, reference=None, **options):
    """A sandbox whose cases are those that the suite's own runner lists."""
    with Sandbox(load_suite(tests, **options)) as sandbox:
        assert sandbox.adopt(collect_cases(sandbox, reference))
        yield sandbox


def by_name(sandbox, found):
    return dict(zip((case.name for case in sandbox.suite.cases), found, strict=True))
