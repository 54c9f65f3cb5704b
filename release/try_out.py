#!/usr/bin/env python3
"""Tries one target's archive and wheel on this machine, as a newcomer would get them.

Each is unpacked or installed in a temporary folder, which except on Windows is also the home
directory.
"""

from __future__ import annotations

import argparse
import hashlib
import os
import shutil
import subprocess
import tempfile
import urllib.request
import venv
from pathlib import Path

PLAYER = "import inarow\ninarow.run(lambda game: inarow.Bot(level=4).choose(game))\n"
SECONDS = 120


def expect(words: str, *command: str | Path, typed: str = "") -> None:
    """Runs a command, which must succeed and print these words."""
    printed = subprocess.check_output(command, input=typed, encoding="utf-8", timeout=SECONDS)
    if words not in printed:
        raise SystemExit(f"{command} did not print {words!r}:\n{printed}")


def check_sums(dist: Path) -> None:
    for line in (dist / "SHA256SUMS").read_text().splitlines():
        digest, name = line.split("  ")
        if hashlib.sha256((dist / name).read_bytes()).hexdigest() != digest:
            raise SystemExit(f"{name} does not have its checksum")


def try_archive(archive: Path) -> None:
    shutil.unpack_archive(archive, "unpacked")
    [folder] = Path("unpacked").resolve().iterdir()
    ending = ".exe" if os.name == "nt" else ""
    inarow, brain = folder / f"inarow{ending}", folder / f"pbrain-inarow{ending}"
    expect("You win", inarow, "play", "--moves", "a1,a2,b1,b2", typed="c1\n")
    expect("Game 1", inarow, "review")
    match = ["match", f"pbrain:{brain}", "random", "--rules=renju", "--games=2", "--margin=5000"]
    expect("100.0%", inarow, *match)

    command = [str(folder / f"inarow-server{ending}"), "--listen=127.0.0.1:0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            assert server.stdout is not None
            address = server.stdout.readline().split()[-1]
            game = ["play", "--server", address, "--moves", "a1,a2,b1,b2"]
            expect("You win", inarow, *game, typed="c1\n")
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            if b"<html" not in direct.open(f"http://{address}/", timeout=SECONDS).read():
                raise SystemExit("the server gave no page")
        finally:
            server.terminate()


def try_wheel(wheel: Path) -> None:
    venv.create("venv", with_pip=True)
    scripts = Path("venv", "Scripts" if os.name == "nt" else "bin").resolve()
    expect("installed inarow", scripts / "pip", "install", "--no-index", wheel)
    Path("bot.py").write_text(PLAYER)
    expect("no wrong move", scripts / "inarow", "check", "script:bot.py", "--sample=100")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", type=Path, help="beside its SHA256SUMS")
    parser.add_argument("wheel", type=Path)
    arguments = parser.parse_args()
    archive, wheel = arguments.archive.resolve(), arguments.wheel.resolve()
    check_sums(archive.parent)
    with tempfile.TemporaryDirectory() as home:
        os.environ["HOME"] = home
        os.environ.pop("XDG_DATA_HOME", None)
        os.chdir(home)
        try:
            try_archive(archive)
            try_wheel(wheel)
        finally:
            # Windows does not remove a folder that a process is in.
            os.chdir(archive.parent)
    print(f"{archive.name} and {wheel.name} work here.")


if __name__ == "__main__":
    main()
