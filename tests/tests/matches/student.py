"""A script that speaks the wire. Tests replace the body of its `choose`."""

import json
import sys


def choose(moves, free):
    return free[0]


def send(**fields):
    print(json.dumps(fields), flush=True)


send(type="hello", version=2, name="student")
for event in map(json.loads, sys.stdin):
    if event["type"] in ("welcome", "ended"):
        send(type="seek")
    elif event["type"] == "started":
        game = event
        width, height, _ = map(int, game["rules"].split(","))
        cells = [f"{chr(ord('a') + x)}{y + 1}" for y in range(height) for x in range(width)]
    elif event["type"] == "moved":
        game["moves"].append(event["cell"])
    if event["type"] in ("started", "moved") and event.get("turn") == game["you"]:
        free = [cell for cell in cells if cell not in game["moves"]]
        send(type="move", cell=choose(game["moves"], free), value=len(free), depth=1)
