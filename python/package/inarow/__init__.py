"""Tic-tac-toe, Connect Four, gomoku, renju and caro: the rules, a bot and a solver.

>>> game = Game("connect4", ["d1"])
>>> game.play(Bot(level=3).choose(game))
>>> game.turn
'x'
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from ._batch import Batch
from ._native import Bot, Game, IllegalMove, Solver
from ._player import run

if TYPE_CHECKING:
    from ._environment import Environment

__all__ = ["Batch", "Bot", "Game", "IllegalMove", "Solver", "env", "run"]


def env(rules: str = "tictactoe", render_mode: str | None = None) -> Environment:
    """A PettingZoo AEC environment with an action mask. It needs the package's extra `env`."""
    from ._environment import Environment

    return Environment(rules, render_mode)
