#!/usr/bin/env python3
"""A small inarow bot: it wins if it can, blocks if it must, and else makes its longest line.

In a match:   inarow match script:./bot.py random
At a server:  ./bot.py HOST:PORT [NAME [TOURNAMENT]]

It plays every rule set, and swap2. Given a name, it keeps that name with a key made from KEY_FILE.
"""

import hmac
import json
import random
import secrets
import socket
import sys
from pathlib import Path
from typing import Any, TextIO

Point = tuple[int, int]

KEY_FILE = Path.home() / ".inarow-bot.key"
# A server never seats it in any other game.
KNOWS = ["exact", "renju", "caro", "caro-overline", "swap2", "balanced", "gravity"]
# Who acts at each step of swap2. Its opener is X until the sides are settled.
ACTOR = {"open": "x", "choose": "o", "add": "o", "choose_again": "x"}


def choose(rules: str, moves: list[str], forbidden: list[str], dice: random.Random) -> str:
    width, height, run = map(int, rules.split(",")[:3])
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

    cells = {(x, y): f"{chr(ord('a') + x)}{y + 1}" for y in range(height) for x in range(width)}
    free = [point for point in cells if point not in owner and cells[point] not in forbidden]
    if rules.endswith("gravity"):
        free = [(x, y) for x, y in free if y == 0 or (x, y - 1) in owner]
    return cells[max(free, key=worth)]


def own_key(server: str) -> str:
    """Each server gets another, so that none can use it elsewhere."""
    if not KEY_FILE.exists():
        KEY_FILE.touch(mode=0o600)
        KEY_FILE.write_text(secrets.token_hex(16))
    return hmac.new(KEY_FILE.read_bytes().strip(), server.encode(), "sha256").hexdigest()


def play(events: TextIO, requests: TextIO, name: str = "", tournament: str = "") -> None:
    """Plays until the other end is done."""

    def send(kind: str, /, **fields: object) -> None:
        print(json.dumps({"type": kind, **fields}), file=requests, flush=True)

    key = own_key(sys.argv[1]) if name else None
    send("hello", version=2, name=name or "example", kind="program", key=key, knows=KNOWS)
    game: dict[str, Any] = {}
    dice = random.Random()
    for line in events:
        event = json.loads(line)
        if event["type"] == "welcome" and tournament:
            send("enter", tournament=int(tournament))
        elif event["type"] == "tournament" and event["state"] == "finished":
            break
        elif event["type"] in ("welcome", "ended", "aborted") and not tournament:
            send("seek", opponent="human")
        elif event["type"] == "started":
            game = event
            dice.seed(event.get("seed"))
        elif event["type"] == "moved":
            game["moves"].append(event["cell"])
        elif event["type"] == "chosen":
            game["you"] = event["you"]
        elif event["type"] == "error":
            print(event["message"], file=sys.stderr)
            if event["code"] in ("bad_version", "name_taken", "no_such_tournament"):
                sys.exit(1)
        step = event.get("swap2")
        if event["type"] in ("started", "moved", "chosen") and ACTOR.get(step, event.get("turn")) == game["you"]:
            if step in ("choose", "choose_again"):
                send("choose", choice=dice.choice("xo"))
            else:
                send("move", cell=choose(game["rules"], game["moves"], event.get("forbidden", []), dice))


if __name__ == "__main__":
    if len(sys.argv) > 1:
        host, _, port = sys.argv[1].rpartition(":")
        with socket.create_connection((host, int(port))) as server:
            play(server.makefile("r", encoding="utf-8"), server.makefile("w", encoding="utf-8"), *sys.argv[2:4])
    else:
        play(sys.stdin, sys.stdout)
