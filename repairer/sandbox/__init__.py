"""Runs student code apart from our process, fast and confined."""

from repairer.sandbox.isolation import Isolation
from repairer.sandbox.runner import Sandbox

__all__ = ["Isolation", "Sandbox"]
