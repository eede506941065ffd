"""`python -m poe_nb`, for when the `poe-nb` script is not on the PATH."""

from poe_nb.cli import main

if __name__ == "__main__":
    main()
