"""`python -m tampkit` is the `tampkit` command."""

from tampkit.cli import main

if __name__ == "__main__":
    main()
