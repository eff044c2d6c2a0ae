"""From a model's name to a GGUF file on this machine."""

import contextlib
import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from repairer.core.cache import content_key
from repairer.core.errors import InputError, ModelError
from repairer.llm.text import one_line

DEFAULT_MODEL = "Qwen/Qwen2.5-Coder-1.5B-Instruct-GGUF"

_HUB_NAME = re.compile(r"(?P<repository>\w[\w.-]*/[\w.-]+)(?::(?P<variant>[\w.-]+))?")
_SHARD = re.compile(r"-(\d{5})-of-\d{5}\.gguf$")
_QUANTISATIONS = ("q4_k_m", "q4_0", "q4", "q5", "q6", "q8")  # best for a CPU first
_SIDE_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "chat_template.jinja")
_CONVERSION_VERSION = 1


def identify(name: str) -> str:
    """What the name stands for, without the network. It changes when local weights do."""
    path = Path(name).expanduser()
    if name == "local":
        return DEFAULT_MODEL
    if path.exists():
        files = sorted(path.iterdir()) if path.is_dir() else [path]
        stamps = [(f.name, f.stat().st_size, f.stat().st_mtime_ns) for f in files if f.is_file()]
        return content_key(str(path.resolve()), stamps)
    if name.endswith(".gguf") or not _HUB_NAME.fullmatch(name):
        raise InputError(
            f"{name}: no such model. Give `local`, a hub name or a path, or a server's --base-url"
        )
    return name


def fetch(name: str, cache_folder: Path | None, *, progress: bool) -> Path:
    """Downloads and converts as needed, once: after that it needs no network."""
    from filelock import FileLock

    path = Path(name).expanduser()
    if name != "local" and path.is_file():
        if path.suffix != ".safetensors":
            return path
        path = path.parent
    is_local = name != "local" and path.is_dir()
    if is_local and (found := choose_gguf([file.name for file in path.iterdir()])):
        return path / found[0]

    if cache_folder is None:
        raise InputError("there is no home folder to keep the model in: set REPAIR_CACHE_DIR")
    folder = cache_folder / "models"
    stem = content_key(identify(str(path) if is_local else name), _CONVERSION_VERSION)[:16]
    converted, pointer = folder / f"{stem}.gguf", folder / f"{stem}.path"
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / f"{stem}.lock"):  # a batch's workers all arrive here at once
        if converted.exists():
            return converted
        if pointer.exists() and (known := Path(pointer.read_text("utf-8"))).is_file():
            return known
        if not is_local:
            path = _download(identify(name), progress)
        if path.is_file():
            pointer.write_text(str(path), "utf-8")
            return path
        from repairer.llm.convert import convert

        if progress:
            print(f"Converting {name} for this machine, once", file=sys.stderr)
        convert(path, converted, name=name, progress=progress)
        return converted


def choose_gguf(files: Sequence[str], variant: str | None = None) -> list[str]:
    """The file to load, then its other shards."""
    usable = [f for f in sorted(files) if f.endswith(".gguf") and "mmproj" not in f.lower()]
    for wanted in [variant.lower()] if variant else [*_QUANTISATIONS, ""]:
        if matches := [file for file in usable if wanted in file.lower()]:
            best = min(matches, key=len)  # a whole file, where shards are offered as well
            if not _SHARD.search(best):
                return [best]
            return [
                f for f in matches if _SHARD.search(f) and _SHARD.sub("", f) == _SHARD.sub("", best)
            ]
    return []


def _download(name: str, progress: bool) -> Path:
    """A GGUF file, or a folder of safetensors."""
    import huggingface_hub

    repository, _, variant = name.partition(":")
    with _hub_errors(name):
        files = huggingface_hub.list_repo_files(repository)
    ggufs = choose_gguf(files, variant)
    tensors = [file for file in files if re.fullmatch(r"model[^/]*\.safetensors", file)]
    if not ggufs and (variant or not tensors):
        raise InputError(f"{name}: the repository has no such GGUF file, or no safetensors")

    def get(file: str) -> Path:
        with _hub_errors(name), _progress_bars(progress):
            return Path(huggingface_hub.hf_hub_download(repository, file))

    if ggufs:
        return [get(file) for file in ggufs][0]  # noqa: RUF015 (every shard is needed)
    from repairer.llm.convert import read_config

    folder = get("config.json").parent
    read_config(folder, name)  # refuse an unknown family before gigabytes are spent on it
    for file in [*(file for file in _SIDE_FILES if file in files), *tensors]:
        get(file)
    return folder


@contextlib.contextmanager
def _progress_bars(wanted: bool) -> Iterator[None]:
    from huggingface_hub.utils.tqdm import (
        are_progress_bars_disabled,
        disable_progress_bars,
        enable_progress_bars,
    )

    silence = not wanted and not are_progress_bars_disabled()
    if silence:
        disable_progress_bars()
    try:
        yield
    finally:
        if silence:
            enable_progress_bars()


@contextlib.contextmanager
def _hub_errors(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # the hub's client raises those of whichever HTTP library it uses
        status = getattr(getattr(error, "response", None), "status_code", None)
        if status in (401, 403, 404):
            raise ModelError(
                f"{name}: the model hub answered {status}: no such model, or no access to it"
            ) from None
        raise ModelError(f"{name}: the download failed: {one_line(error)}") from None
