"""`python -m bwadvisor`."""

from bwadvisor.cli import main

if __name__ == "__main__":
    main()
