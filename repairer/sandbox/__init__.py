"""Runs student code apart from our process, fast and confined."""

from repairer.sandbox.discovery import collect_cases, infer_settings
from repairer.sandbox.isolation import Isolation
from repairer.sandbox.runner import Sandbox

__all__ = ["Isolation", "Sandbox", "collect_cases", "infer_settings"]
