"""The Python that runs student code, and the environment that it gets."""

import os
import shlex
import shutil
import site
import sys
from pathlib import Path

from repairer.core.errors import InputError

# What an interpreter may need in order to start. Nothing else of ours is passed on.
_INHERITED = ("LD_LIBRARY_PATH", "PYENV_VERSION")
_KEPT_FREE_BYTES = str(32 << 20)


def find_interpreter(python: str | None) -> str:
    found = shutil.which(python or sys.executable)
    if found is None:
        raise InputError(f"{python}: no such Python interpreter")
    return os.path.abspath(found)


def write_launchers(folder: Path, executable: str) -> str:
    """So that a test's `python3` is this interpreter. A link would lose its virtual environment."""
    folder.mkdir(exist_ok=True)
    for name in ("python", "python3"):
        (folder / name).write_text(f'#!/bin/sh\nexec {shlex.quote(executable)} "$@"\n')
        (folder / name).chmod(0o700)
    return str(folder)


def environment(python: str, launchers: Path, temporary: Path, hash_seed: int) -> dict[str, str]:
    path = [str(launchers), os.path.dirname(python), "/usr/local/bin", os.defpath]
    return {
        **{name: os.environ[name] for name in _INHERITED if name in os.environ},
        "PATH": os.pathsep.join(path),
        "HOME": str(temporary),
        "TMPDIR": str(temporary),
        "LANG": "C.UTF-8",
        "PYTHONUTF8": "1",
        "PYTHONHASHSEED": str(hash_seed),
        "PYTHONUSERBASE": site.getuserbase(),
        "MPLBACKEND": "Agg",
        "OMP_NUM_THREADS": "1",
        "OPENBLAS_NUM_THREADS": "1",
        "MALLOC_ARENA_MAX": "1",
        # Freed memory is kept, so that one hog after another does not fault it in again.
        "MALLOC_TRIM_THRESHOLD_": _KEPT_FREE_BYTES,
        "MALLOC_MMAP_THRESHOLD_": _KEPT_FREE_BYTES,
    }
