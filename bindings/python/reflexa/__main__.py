"""The `reflexa` command, with its editor."""

import os
import signal
import sys
from pathlib import Path

from . import _native


def main() -> int:
    for library in (Path(__file__).parent / "library").glob("*reflexa_c.*"):
        os.environ.setdefault("REFLEXA_C_LIBRARY", str(library))
    # Python would only note a Ctrl-C, and act on it when the command is over.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.main(sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
