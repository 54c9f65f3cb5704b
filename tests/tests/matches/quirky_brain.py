"""A Gomocup engine with the quirk that its argument names. It takes the last free cell."""

import os
import select
import subprocess
import sys
import time
from pathlib import Path


class Brain:
    def __init__(self, quirk: str) -> None:
        self.quirk = quirk
        self.cells: list[str] = []
        self.taken: set[str] = set()
        self.games = 0

    def say(self, line: str) -> None:
        print(line, end="\r" if self.quirk == "odd" else "\n", flush=True)

    def start(self, size: str) -> None:
        if self.quirk == "small":
            self.say("ERROR the board is too large")
            return
        if self.quirk == "quitter":
            sys.exit()
        if self.quirk == "mute":
            time.sleep(600)
        if self.quirk == "slow_start":
            time.sleep(1.5)
        if size:
            sides = [int(side) for side in size.split(",")]
            self.cells = [f"{x},{y}" for y in range(sides[-1]) for x in range(sides[0])]
        self.taken.clear()
        self.games += 1
        self.say("ok then" if self.quirk == "odd" else "OK")

    def move(self) -> None:
        cell = [cell for cell in self.cells if cell not in self.taken][-1]
        self.misbehave()
        if self.quirk == "taken" and self.taken:
            cell = min(self.taken)
        self.taken.add(cell)
        special = {"outside": "-1,3", "refuse": "ERROR no", "odd": f"suggest {cell}"}
        self.say(special.get(self.quirk, cell))
        if self.quirk == "deaf":
            while select.select([0], [], [], 0.003)[0] and b"ABOUT" not in os.read(0, 4096):
                pass

    def misbehave(self) -> None:
        if self.quirk == "family":
            child = subprocess.Popen(["sleep", "600"])
            Path("pids.new").write_text(f"{os.getpid()} {child.pid}")
            Path("pids.new").rename("pids")
            child.wait()
        if self.quirk == "crash":
            sys.exit("out of \x1b[31mcheese")
        if self.quirk == "late_once" and not Path("was_late").exists():
            Path("was_late").touch()
            time.sleep(2.5)
        if self.quirk == "waiting" and not Path("asked").exists():
            Path("pid.new").write_text(str(os.getpid()))
            Path("pid.new").rename("asked")
            while not Path("go").exists():
                time.sleep(0.01)
        if self.quirk == "stuck":
            time.sleep(600)
        if self.quirk == "ponder":
            time.sleep(0.2)
        while self.quirk == "flood":
            print("MESSAGE " + "x" * 100_000, flush=True)
            print("y" * 100_000, end="", file=sys.stderr, flush=True)
        if self.quirk == "odd":
            self.say("a banner\rERROR only a warning\rDEBUG 1,1")

    def hear(self, line: str) -> None:
        command, _, rest = line.partition(" ")
        if command == "RESTART" and self.quirk == "one_game":
            self.say("UNKNOWN")
        elif command in ("START", "RECTSTART", "RESTART"):
            self.start(rest)
        elif command == "ABOUT" and self.quirk == "deaf":
            self.say('name="Rapfi"')
        elif command == "BOARD" and self.taken:
            sys.exit("BOARD in an open game, with no RESTART")
        elif command == "SWAP2BOARD":
            self.say("UNKNOWN")
            time.sleep(600)
        elif command == "PLAY":
            self.say(rest)
        elif command in ("BEGIN", "TURN", "DONE"):
            self.taken.update(rest.split())
            self.move()
        elif command[:1].isdigit():
            self.taken.add(command.rpartition(",")[0])
        elif command == "END":
            if self.quirk == "tidy":
                Path("input").write_text("closed" if select.select([0], [], [], 0.05)[0] else "open")
            sys.exit()


if __name__ == "__main__":
    brain = Brain(sys.argv[1])
    with open(0, "rb", buffering=0) as commands:
        for raw in commands:
            brain.hear(raw.decode().strip())
