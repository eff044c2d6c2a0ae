"""The only wiring: from an assignment and a submission to a record."""
