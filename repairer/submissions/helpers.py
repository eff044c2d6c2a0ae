"""The files that run with a lone program and are not patched: what it imports, at any remove."""

import os
import posixpath
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from pathlib import Path

from repairer.core.errors import InputError
from repairer.source.decoding import decode
from repairer.submissions import limits
from repairer.submissions.archives import File
from repairer.submissions.imports import Import, imports_in, is_standard, quoted_files

Helpers = tuple[tuple[str, bytes], ...]  # path from the program's folder, and content
Lookup = Callable[[str], File | None]  # by such a path

_PROGRAM_ENDINGS = (".py", ".ipynb", ".py.txt")
_EXPORTED = re.compile(r"""["'](\w+)["']""")  # as in `__all__`


def find_helpers(
    program: str, source: str, lookup: Lookup, *, also: Sequence[Import] = (), data: bool = False
) -> Helpers:
    """`program` is a path, whose folders may be packages. `also` is what the tests import.

    With `data`, the files that the programs name come too.
    """
    folders = program.split("/")[:-1]
    found: dict[str, bytes] = {}
    waiting = [("", source, [*imports_in(source), *also])]
    while waiting:
        importer, text, imports = waiting.pop()
        paths = [path for one in imports for path in _candidates(one, importer, folders, lookup)]
        named = quoted_files(text) if data else []
        paths += [
            name for name in named if ".." not in name and not name.endswith(_PROGRAM_ENDINGS)
        ]
        for path in paths:
            if path in found or (file := lookup(path)) is None:
                continue
            if len(found) == limits.HELPER_MODULES:
                raise InputError(
                    f"{program}: needs more than the limit of {len(found)} other files"
                )
            found[path] = file.read(limits.TEXT_FILE_BYTES)
            if path.endswith(".py"):
                text = decode(found[path]).text
                waiting.append((path, text, [*imports_in(text), *exported_modules(path, text)]))
    return tuple(sorted(found.items()))


def exported_modules(path: str, source: str) -> list[Import]:
    """What `from package import *` may import."""
    listed = path.endswith("__init__.py") and "__all__" in source
    return [Import(1, (name,)) for name in _EXPORTED.findall(source)] if listed else []


def beside(program: Path, secret: Collection[Path]) -> Lookup:
    """Links are not followed, so an import cannot carry any other file into the sandbox."""
    folder = Path(os.path.realpath(program.parent))
    barred = [Path(os.path.realpath(path)) for path in (program, *secret)]
    barred = [path for path in barred if path != folder and path not in folder.parents]

    def lookup(relative: str) -> File | None:
        path = Path(os.path.normpath(folder / relative))
        if not os.path.isfile(path) or os.path.realpath(path) != str(path):
            return None
        if posixpath.isabs(relative) or any(map(path.is_relative_to, barred)):
            return None
        return File(str(program.parent / relative), path.stat().st_size, path.read_bytes)

    return lookup


def _candidates(one: Import, importer: str, folders: list[str], lookup: Lookup) -> Iterator[str]:
    """Nothing above the program's own folder, but within the package that it is part of."""
    if is_standard(one):  # a classmate's `random.py` must not break this program
        return
    if one.level:
        start = posixpath.normpath(one.start(importer))
        climbed = start.split("/").count("..")
        if not all(lookup("../" * step + "__init__.py") for step in range(1, climbed + 1)):
            return
    elif one.parts[0] in folders and not any(
        map(lookup, one._replace(parts=one.parts[:1]).files(""))
    ):
        climbed = folders[::-1].index(one.parts[0])
        start, one = "../" * climbed, Import(1, one.parts[1:])
    else:
        yield from one.files("")
        return
    here = posixpath.join("/", *folders)
    for path in (posixpath.join(start, "__init__.py"), *one.files(start)):
        yield posixpath.relpath(posixpath.join(here, path), here)  # one spelling for each file
