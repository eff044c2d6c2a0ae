"""Language models: any OpenAI-compatible server, or llama.cpp in this process."""

from pathlib import Path

from repairer.core.cache import Cache
from repairer.core.deadline import NEVER, Deadline
from repairer.core.errors import InputError
from repairer.core.protocols import Model
from repairer.llm.embedded import EmbeddedModel
from repairer.llm.server import ServerModel


def open_model(
    name: str | None,
    base_url: str | None,
    *,
    cache: Cache,
    cache_folder: Path | None,
    progress: bool,
) -> Model:
    """Cheap: nothing is imported, contacted or downloaded until the model is first asked."""
    if base_url:
        return ServerModel(name, base_url, cache)
    if not name:
        raise InputError("no model was named: give --model or --base-url")
    return EmbeddedModel(name, cache, cache_folder, progress=progress)


def ping(model: Model, deadline: Deadline = NEVER) -> str:
    """One line on a model that can be used, or else `ModelError`. Never from stored replies."""
    if isinstance(model, ServerModel | EmbeddedModel):
        return model.ping(deadline)
    return model.name
