"""A bot for inarow. Fill in `choose`, and leave the rest as it is. You may print whatever you like.

inarow check script:bot.py
inarow match script:bot.py bot:level=2 --rules connect4 --movetime 1000
"""

from __future__ import annotations

import json
import random
import sys
from typing import Any


def choose(game: Game) -> str:
    """Returns one of `game.legal`, such as "b2"."""
    for side in game.you, game.other:
        for cell in game.legal:
            # Win if you can, and else block.
            if game.line_length(cell, side) >= game.run:
                return cell
    return random.choice(game.legal)


class Game:
    """A game in which it is your move. A cell is a column's letter and a row's number."""

    def __init__(self, rules: str, moves: list[str], legal: list[str]) -> None:
        self.rules = rules
        # A line of `run` stones wins. With gravity, row 1 is the bottom row.
        self.width, self.height, self.run = map(int, rules.split(",")[:3])
        self.moves = moves
        self.legal = legal
        # "x" or "o" for each cell that is taken.
        self.board = {cell: "xo"[ply % 2] for ply, cell in enumerate(moves)}
        self.you, self.other = ("o", "x") if len(moves) % 2 else ("x", "o")

    def line_length(self, cell: str, side: str) -> int:
        """The longest line that a stone of `side` on this cell would be part of."""

        def beyond(across: int, up: int) -> int:
            column, row = ord(cell[0]) + across, int(cell[1:]) + up
            count = 0
            while self.board.get(f"{chr(column)}{row}") == side:
                column, row, count = column + across, row + up, count + 1
            return count

        ways = (1, 0), (0, 1), (1, 1), (1, -1)
        return max(1 + beyond(across, up) + beyond(-across, -up) for across, up in ways)


def main() -> None:
    requests, sys.stdout = sys.stdout, sys.stderr

    def send(kind: str, **fields: object) -> None:
        print(json.dumps({"type": kind, **fields}), file=requests, flush=True)

    send("hello", version=2, name="starter", legal=True)
    known: dict[str, Any] = {}
    for event in map(json.loads, sys.stdin):
        if event["type"] in ("welcome", "ended"):
            send("seek")
        elif event["type"] == "moved":
            known["moves"].append(event["cell"])
        known.update(event)
        legal = event.get("legal")
        if legal and legal["side"] == known["you"] and legal["choices"]:
            send("choose", choice=legal["choices"][0])
        elif legal and legal["side"] == known["you"]:
            send("move", cell=choose(Game(known["rules"], list(known["moves"]), legal["cells"])))


if __name__ == "__main__":
    main()
