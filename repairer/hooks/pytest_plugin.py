"""`pytest --repair FILE`. Every pytest beside us loads this module, so it imports nothing yet."""

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("repairer").addoption(
        "--repair", metavar="FILE", help="After any failures, print a hint about this submission."
    )


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("repair") and not hasattr(config, "workerinput"):  # as xdist's workers do
        from repairer.hooks.pytest_hints import HintPrinter

        config.pluginmanager.register(HintPrinter(config))
