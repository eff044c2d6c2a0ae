"""Which files a program may import or open. These are patterns, since it may not parse."""

import posixpath
import re
import sys
from collections.abc import Iterator
from typing import NamedTuple

_IMPORT = re.compile(
    r"(?:^|[;:]|>>>)[ \t]*(?:from[ \t]+(?P<dots>\.*)[ \t]*(?P<package>[\w.]*)[ \t]*)?"
    r"\bimport\b(?P<names>[ \t]*\([^()]*\)|(?:[\w., \t*]|\\\n)*)",
    re.MULTILINE,
)
_LOADED = re.compile(  # by a name in quotes
    r"""(?:import_module|__import__|importorskip|run_module|patch)\(\s*["'](\.*)([\w.]+)["']"""
)
_COMMENT = re.compile(r"#.*")
_QUOTED_FILE = re.compile(r"""["'](?:\./)?([\w ./-]+\.\w+)["']""")


class Import(NamedTuple):
    level: int  # the number of leading dots
    parts: tuple[str, ...]  # the last may be a name within the module

    def files(self, folder: str) -> Iterator[str]:
        """Every file that it may run, if it is looked for in `folder`."""
        for end in range(1, len(self.parts) + 1):
            stem = posixpath.normpath(posixpath.join(folder, *self.parts[:end]))
            yield from (f"{stem}.py", f"{stem}/__init__.py")

    def start(self, importer: str) -> str:
        """The folder in which a relative import is looked for."""
        return posixpath.join(posixpath.dirname(importer), *[".."] * (self.level - 1))


def imports_in(source: str) -> list[Import]:
    found = [Import(len(dots), _parts(name)) for dots, name in _LOADED.findall(source)]
    for match in _IMPORT.finditer(source):
        level, package = len(match["dots"] or ""), _parts(match["package"] or "")
        for item in _COMMENT.sub("", match["names"]).split(","):
            name = re.search(r"[\w.]+", item)
            found.append(Import(level, package + _parts(name[0] if name else "")))
    return [one for one in dict.fromkeys(found) if one.level or one.parts]


def is_standard(one: Import) -> bool:
    return not one.level and one.parts[0] in sys.stdlib_module_names


def quoted_files(source: str) -> list[str]:
    return _QUOTED_FILE.findall(source)


def _parts(name: str) -> tuple[str, ...]:
    return tuple(filter(None, name.split(".")))
