"""The `parlor` command."""

import signal
import sys

from . import _core


def main() -> None:
    """Runs the command with this process's arguments, and exits."""
    # Python's handler only sets a flag, which nothing would look at.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_core.main(["parlor", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
