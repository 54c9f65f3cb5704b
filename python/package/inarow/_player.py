"""Makes a function a player."""

from __future__ import annotations

import json
import os
import sys
import sysconfig
import traceback
from typing import Any, Callable

from ._native import Game, IllegalMove, Seat

Chooser = Callable[[Game], str]

ADVICE = """This is a player, and needs someone to play against. Try one of these:
  inarow check script:{0}
  inarow match script:{0} bot:level=2 --rules connect4 --movetime 1000
  inarow bot --server ADDRESS --player script:{0}"""


def run(
    choose: Chooser,
    server: str | None = None,
    *,
    name: str = "python",
    rules: str | None = None,
    games: int | None = None,
) -> None:
    """Plays with `choose(game)`, which is given a game of its own and returns a move.

    Without `server` it plays for whichever `inarow` command has started this program. With one, it
    asks there for one game after another under this `name`: of these `rules` or else of any, and so
    many `games` or else until Ctrl-C.
    """
    if server is not None:
        _at_server(choose, Seat(server, name, rules), games)
    elif sys.stdin.isatty() or "ipykernel" in sys.modules:
        print(ADVICE.format("FILE" if "ipykernel" in sys.modules else sys.argv[0]))
    else:
        try:
            _on_pipes(choose, name)
        except Exception as error:
            _print_own_traceback(error)
            sys.exit(1)


def _move(choose: Chooser, game: Game) -> None:
    answer = choose(game.copy())
    try:
        game.play(answer)
    except (IllegalMove, TypeError) as error:
        raise IllegalMove(
            f"{getattr(choose, '__name__', 'it')} returned {answer!r}: {error}"
        ) from None


def _at_server(choose: Chooser, seat: Seat, games: int | None) -> None:
    played = 0
    try:
        while played != games:
            news = seat.next()
            if isinstance(news, Game):
                _move(choose, news)
                seat.play(news)
            else:
                print(news)
                played += 1
    finally:
        seat.resign()


def _on_pipes(choose: Chooser, name: str) -> None:
    # From here on, whatever is printed goes to standard error, even by a library's C code.
    requests = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)

    def send(kind: str, **fields: object) -> None:
        # The first line end closes whatever was printed before.
        print("\n" + json.dumps({"type": kind, **fields}), file=requests, flush=True)

    send("hello", version=2, name=name, legal=True)
    known: dict[str, Any] = {}
    for event in map(json.loads, sys.stdin):
        if event["type"] in ("welcome", "ended"):
            send("seek")
        elif event["type"] == "moved":
            known["moves"].append(event["cell"])
        known.update(event)
        legal = event.get("legal")
        if legal and legal["side"] == known["you"] and legal["choices"]:
            send("choose", choice="o")
        elif legal and legal["side"] == known["you"]:
            game = Game(known["rules"], known["moves"])
            _move(choose, game)
            send("move", cell=game.moves[-1])


def _print_own_traceback(error: Exception) -> None:
    """A forfeit's message tells the last place in it, so it ends at the author's own line."""
    libraries = (
        os.path.dirname(__file__),
        *map(sysconfig.get_path, ("stdlib", "purelib", "platlib")),
    )
    frames = traceback.extract_tb(error.__traceback__)
    while frames and frames[-1].filename.startswith(libraries):
        frames.pop()
    last = " ".join(f"{type(error).__name__}: {error}".split())
    print("\nTraceback (most recent call last):", file=sys.stderr)
    print(*traceback.format_list(frames), last, sep="", file=sys.stderr)
