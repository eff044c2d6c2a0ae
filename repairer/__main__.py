"""`python -m repairer` is the `repair` command."""

import os
import sys

if __name__ == "__main__":
    # `-m` puts the working folder first, where a student's `random.py` would run as our import.
    if sys.path[0] == os.getcwd():
        del sys.path[0]

    from repairer.cli import main

    main()
