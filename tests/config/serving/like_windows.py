"""Runs a command with Windows' limits: select() for 512 sockets, and no `resource` or psycopg."""

import selectors
import sys


class WindowsSelector(selectors.SelectSelector):
    def select(self, timeout=None):
        if max(len(self._readers), len(self._writers)) > 512:
            raise ValueError("too many file descriptors in select()")
        return super().select(timeout)


if __name__ == "__main__":
    selectors.DefaultSelector = selectors.SelectSelector = WindowsSelector
    sys.modules.update(dict.fromkeys(["resource", "psycopg", "psycopg_pool"]))

    from config.cli import main

    main()
