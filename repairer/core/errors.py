"""Failures that are ours or the set-up's, and so are never a verdict on a student."""


class RepairerError(Exception):
    """Its text is one line, fit to show as it is."""


class InputError(RepairerError):
    """A file or option cannot be used. The text names the file and the cause."""


class SandboxError(RepairerError):
    """The sandbox itself failed, whatever the student's code did."""


class ModelError(RepairerError):
    """A model or its server is down, slow or refusing."""


class OutOfTime(Exception):
    """The deadline passed. Whoever set it keeps the best result so far."""
