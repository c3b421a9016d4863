"""`python -m config` is the `gamenight` command, in a checkout and when installed."""

from config.cli import main

if __name__ == "__main__":
    main()
