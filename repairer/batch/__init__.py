"""Many submissions: a class or a term, on this machine's cores or on a cluster."""
