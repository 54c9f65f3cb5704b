"""Plays a Kaggle ConnectX agent over JSON lines. The agent's file is the first argument."""

from __future__ import annotations

import sys

# Python puts the current folder first, where a file may have the name of a module.
sys.path[:] = filter(None, sys.path)

import json
import operator
import os
from typing import Any, Callable


class Fields(dict):  # type: ignore[type-arg]
    """Agents write both `observation.board` and `observation["board"]`."""

    def __init__(self, **fields: object) -> None:
        super().__init__(fields)
        self.__dict__ = self


def load(path: str) -> Callable[..., Any]:
    """The last function of the file, which starts afresh as it does for each of Kaggle's games."""
    names: dict[str, Any] = {}
    with open(path, "rb") as file:
        exec(compile(file.read(), path, "exec"), names)
    functions: list[Callable[..., Any]] = list(filter(callable, names.values()))
    if not functions:
        sys.exit("the file has no function to be its agent")
    return functions[-1]


def choose(agent: Callable[..., Any], game: dict[str, Any]) -> str:
    columns, rows, inarow = map(int, game["rules"].split(",")[:3])
    moves: list[str] = game["moves"]
    board = [0] * (rows * columns)
    for ply, cell in enumerate(moves):
        board[(rows - int(cell[1:])) * columns + ord(cell[0]) - ord("a")] = 1 + ply % 2
    seconds = (game.get("move_ms") or 0) / 1000
    overage = (game.get("left_ms") or {}).get(game["you"], 0) / 1000
    observation = Fields(
        board=list(board), mark=1 + len(moves) % 2, step=len(moves), remainingOverageTime=overage
    )
    configuration = Fields(
        columns=columns,
        rows=rows,
        inarow=inarow,
        actTimeout=seconds,
        timeout=seconds,
        agentTimeout=overage,
        episodeSteps=1000,
        runTimeout=1200,
        __raw_path__=sys.argv[1],
    )
    wanted = agent.__code__.co_argcount if hasattr(agent, "__code__") else 2
    answer = agent(*(observation, configuration)[:wanted])
    column = operator.index(answer) if hasattr(answer, "__index__") else -1
    if not 0 <= column < columns:
        sys.exit(f"the agent returned {answer!r}, and a column is from 0 to {columns - 1}")
    free = board[column::columns].count(0)
    if not free:
        sys.exit(f"the agent chose column {column}, which is full")
    return f"{chr(ord('a') + column)}{rows - free + 1}"


def main() -> None:
    # What the agent prints goes to standard error, even from a library's C code.
    requests = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)

    def send(kind: str, **fields: object) -> None:
        print(json.dumps({"type": kind, **fields}), file=requests, flush=True)

    sys.path.append(os.path.dirname(sys.argv[1]))
    send("hello", version=2, name="kaggle")
    game: dict[str, Any] = {}
    for event in map(json.loads, sys.stdin):
        if event["type"] in ("welcome", "ended"):
            agent = load(sys.argv[1])
            send("seek")
        elif event["type"] in ("started", "moved", "undone"):
            game = event if event["type"] == "started" else {**game, **event}
            if event["type"] == "moved":
                game["moves"].append(event["cell"])
            if event.get("turn") == game["you"]:
                send("move", cell=choose(agent, game))


main()
