"""A runner for each course grader, which judges as that grader does without needing it."""
