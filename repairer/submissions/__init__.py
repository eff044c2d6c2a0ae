"""Reading what users hand us: submissions, a class's programs and `assignment.toml`."""
