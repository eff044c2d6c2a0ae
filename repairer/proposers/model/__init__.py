"""The PyDex method: repairs proposed by a language model."""

from repairer.proposers.model.mixing import MixingProposer
from repairer.proposers.model.proposer import ModelProposer

__all__ = ["MixingProposer", "ModelProposer"]
