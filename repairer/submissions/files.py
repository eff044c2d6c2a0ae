"""Reading and writing one file, with every failure as a line that names it."""

import contextlib
import os
import stat
from pathlib import Path

from repairer.core.errors import InputError
from repairer.source.decoding import decode
from repairer.submissions import limits


def read_bytes(path: str | Path, limit: int = limits.TEXT_FILE_BYTES) -> bytes:
    try:
        status = os.stat(path)
        if stat.S_ISDIR(status.st_mode):
            raise InputError(f"{path}: is a folder, and a file is needed")
        if not stat.S_ISREG(status.st_mode):  # a pipe would hang us, and a device never ends
            raise InputError(f"{path}: is not a regular file")
        if status.st_size > limit:
            raise InputError(f"{path}: is larger than the limit of {limit // 10**6} MB")
        with open(path, "rb") as file:
            return file.read()
    except OSError as error:
        raise InputError(f"{path}: {_cause(error)}") from None


def read_text(path: Path) -> str:
    text = decode(read_bytes(path)).text
    if "\0" in text or text.startswith("%PDF-"):
        raise InputError(f"{path}: is a binary file, and plain text is needed")
    return text


def check_writable(path: Path) -> None:
    """Lets a command refuse before the work, whose result would otherwise be lost."""
    folder = Path(os.path.realpath(path)).parent
    if os.path.isdir(path):
        raise InputError(f"{path}: is a folder, and a file is needed")
    if not os.path.isdir(folder):
        raise InputError(f"{path}: its folder does not exist")
    if os.path.exists(path) and not os.path.isfile(path):
        raise InputError(f"{path}: is not a regular file")
    if not os.access(folder, os.W_OK):
        raise InputError(f"{path}: its folder is not writable")


def write_atomically(path: Path, data: bytes, *, same_owner: bool = False) -> None:
    """The file is either as it was or wholly new. Its permissions, and any link to it, stay.

    With `same_owner`, a file whose owner and group cannot be kept is not replaced.
    """
    check_writable(path)
    target = Path(os.path.realpath(path))
    partial = target.with_name(f".repairer-{os.urandom(6).hex()}")
    try:
        with open(partial, "xb") as file:
            with contextlib.suppress(FileNotFoundError):
                old, new = target.stat(), partial.stat()
                if same_owner and (old.st_uid, old.st_gid) != (new.st_uid, new.st_gid):
                    os.chown(partial, old.st_uid, old.st_gid)
                os.chmod(partial, stat.S_IMODE(old.st_mode))
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.replace(partial, target)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {_cause(error)}") from None
    finally:
        partial.unlink(missing_ok=True)


def _cause(error: OSError) -> str:
    return (error.strerror or str(error)).lower()
