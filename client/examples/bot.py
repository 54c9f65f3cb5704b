#!/usr/bin/env python3
"""A small inarow bot: it wins if it can, blocks if it must, and else makes its longest line.

In a match:   inarow match script:./bot.py random
At a server:  ./bot.py HOST:PORT
"""

import json
import random
import socket
import sys
from typing import Any, TextIO

Point = tuple[int, int]


def choose(rules: str, moves: list[str], dice: random.Random) -> str:
    width, height, run = map(int, rules.split(","))
    owner = {(ord(cell[0]) - ord("a"), int(cell[1:]) - 1): ply % 2 for ply, cell in enumerate(moves)}

    def longest(point: Point, side: int) -> int:
        def ray(dx: int, dy: int) -> int:
            length = 0
            while owner.get((point[0] + dx * (length + 1), point[1] + dy * (length + 1))) == side:
                length += 1
            return length

        return 1 + max(ray(dx, dy) + ray(-dx, -dy) for dx, dy in ((1, 0), (0, 1), (1, 1), (1, -1)))

    def worth(point: Point) -> tuple[bool, bool, int, float]:
        mine, theirs = longest(point, len(moves) % 2), longest(point, 1 - len(moves) % 2)
        return mine >= run, theirs >= run, mine + theirs, dice.random()

    x, y = max(((x, y) for y in range(height) for x in range(width) if (x, y) not in owner), key=worth)
    return f"{chr(ord('a') + x)}{y + 1}"


def play(events: TextIO, requests: TextIO) -> None:
    def send(kind: str, **fields: object) -> None:
        print(json.dumps({"type": kind, **fields}), file=requests, flush=True)

    send("hello", version=1, name="example")
    game: dict[str, Any] = {}
    dice = random.Random()
    for line in events:
        event = json.loads(line)
        if event["type"] in ("welcome", "ended"):
            send("seek", opponent="human")
        elif event["type"] == "started":
            game = event
            dice.seed(event.get("seed"))
        elif event["type"] == "moved":
            game["moves"].append(event["cell"])
        elif event["type"] == "error":
            print(event["message"], file=sys.stderr)
        if event["type"] in ("started", "moved") and event.get("turn") == game["you"]:
            send("move", cell=choose(game["rules"], game["moves"], dice))


if __name__ == "__main__":
    if len(sys.argv) > 1:
        host, _, port = sys.argv[1].rpartition(":")
        with socket.create_connection((host, int(port))) as server:
            play(server.makefile("r", encoding="utf-8"), server.makefile("w", encoding="utf-8"))
    else:
        play(sys.stdin, sys.stdout)
