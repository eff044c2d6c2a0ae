"""`python -m repairer` is the `repair` command."""

from repairer.cli import main

if __name__ == "__main__":
    main()
