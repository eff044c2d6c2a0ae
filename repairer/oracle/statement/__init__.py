"""What a task's statement says about its inputs: in words, and as a format with constraints."""
