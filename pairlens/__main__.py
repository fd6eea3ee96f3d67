"""`python -m pairlens` is the `pairlens` command."""

from pairlens._cli.main import main

if __name__ == "__main__":
    main()
