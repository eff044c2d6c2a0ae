"""Runs student code apart from our process, fast and confined."""

from repairer.sandbox.isolation import Isolation
from repairer.sandbox.runner import Sandbox
from repairer.sandbox.settling import collect_cases, infer_settings

__all__ = ["Isolation", "Sandbox", "collect_cases", "infer_settings"]
