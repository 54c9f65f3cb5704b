"""The `inarow` command."""

import os
import signal
import sys
from glob import glob

from ._native import command


def main() -> None:
    # Python's own handler would only note a Ctrl-C for later.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # A bot in Python is then run by this Python, which has the package.
    folders = os.path.dirname(sys.executable), os.environ.get("PATH", os.defpath)
    os.environ["PATH"] = os.pathsep.join(folders)
    words = sys.argv[1:]
    if os.name == "nt":
        # A Windows shell leaves `shard-*.jsonl` for the program to expand.
        words = [path for word in words for path in sorted(glob(word)) or [word]]
    sys.exit(command(["inarow", *words]))


if __name__ == "__main__":
    main()
