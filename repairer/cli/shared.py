"""The options that commands share, declared once."""

from collections.abc import Callable, Mapping
from dataclasses import fields
from typing import Any, TypeVar

import click

from repairer.engine.loading import locate_parts
from repairer.engine.options import EFFORTS, PROPOSERS, Options
from repairer.submissions.manifest import Manifest

Command = TypeVar("Command", bound=Callable[..., Any])

_PARTS = ("tests", "statement", "reference", "peers", "history")


def _split(context: click.Context, option: click.Parameter, text: str | None) -> object:
    return None if text is None else tuple(text.lower().replace(",", " ").split())


def _show_log(context: click.Context, option: click.Parameter, verbose: bool) -> None:
    if verbose:
        from repairer.cli.progress import show_log

        show_log()


_OPTIONS: dict[str, dict[str, Any]] = {
    "tests": {"metavar": "PATH", "help": "A test file or folder; its format is detected."},
    "statement": {"metavar": "FILE", "help": "The task in words."},
    "reference": {"metavar": "PATH", "help": "The instructor's solution: a file or a folder."},
    "peers": {"metavar": "DIR", "help": "Other students' programs, right or wrong."},
    "history": {"metavar": "DIR", "help": "A folder per student, with attempts in name order."},
    "assignment": {"metavar": "DIR", "help": "A folder whose assignment.toml names the above."},
    "model": {
        "metavar": "NAME",
        "envvar": "REPAIR_MODEL",
        "help": "The server's model; with no server, `local`, a hub name or a path.",
    },
    "base-url": {
        "metavar": "URL",
        "envvar": "REPAIR_BASE_URL",
        "help": "An OpenAI-compatible server.",
    },
    "proposers": {
        "metavar": "LIST",
        "callback": _split,
        "help": f"Any of {','.join(PROPOSERS)}. Default: all that can run.",
    },
    "effort": {"type": click.Choice(EFFORTS), "default": "normal", "help": "How far to search."},
    "time-limit": {"metavar": "SECONDS", "type": float, "help": "A hard deadline."},
    "seed": {"metavar": "N", "type": int, "default": 0, "help": "For inputs and sampling."},
    "python": {"metavar": "PATH", "help": "The interpreter that runs student code."},
    "require-isolation": {"is_flag": True, "help": "Refuse to run code without full isolation."},
    "verbose": {
        "is_flag": True,
        "expose_value": False,
        "callback": _show_log,
        "help": "Tell on stderr what the search tried. It shows patches, so it is for staff.",
    },
}


def shared_options(*, without: tuple[str, ...] = ()) -> Callable[[Command], Command]:
    """The command takes these as `**shared`, and hands that to the two functions below."""

    def decorate(command: Command) -> Command:
        for name, settings in reversed(_OPTIONS.items()):
            if name not in without:
                command = click.option(f"--{name}", **settings)(command)
        return command

    return decorate


json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON record.")


def manifest_from(shared: Mapping[str, Any]) -> Manifest:
    return locate_parts(shared["assignment"], **{part: shared.get(part) for part in _PARTS})


def options_from(shared: Mapping[str, Any]) -> Options:
    return Options(**{f.name: shared[f.name] for f in fields(Options) if f.name in shared})
