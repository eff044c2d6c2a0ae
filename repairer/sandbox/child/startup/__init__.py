"""On the path of each Python that a test starts."""
