"""Many games at once, for training a network."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ._native import Game, Games

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray


class Batch:
    """So many games, which each take one move at a step. One that ends starts again at once.

    An action is a column from 0 where there is gravity, and else `row * width + column`, both from
    0. Every array that it returns is new. It needs NumPy.
    """

    def __init__(self, rules: str, size: int, seed: int | None = None) -> None:
        # Only here, so that a bot which has no use for it starts quickly.
        import numpy

        self._numpy = numpy
        self._games = Games(rules, size, seed)
        first = self._games.game(0)
        self._shape = size, 2, first.height, first.width

    def __len__(self) -> int:
        return self._shape[0]

    def game(self, index: int) -> Game:
        """A copy of one game."""
        return self._games.game(range(len(self))[index])

    def reset(self) -> NDArray[np.int8]:
        """Starts every game again, and returns the observations."""
        self._games.reset()
        return self.observations()

    def step(
        self, actions: ArrayLike
    ) -> tuple[NDArray[np.int8], NDArray[np.float32], NDArray[np.bool_]]:
        """Returns the observations, each mover's reward (1 for a win), and which games have ended.

        If any action is illegal it raises IllegalMove, and no game changes.
        """
        numpy = self._numpy
        rewards, ended = self._games.step(
            numpy.asarray(actions).astype("int64", casting="same_kind").tobytes()
        )
        return (
            self.observations(),
            numpy.frombuffer(rewards, numpy.float32),
            numpy.frombuffer(ended, numpy.bool_),
        )

    def observations(self) -> NDArray[np.int8]:
        """By game, side, row and column, 1 where there is a stone. The side to move comes first."""
        return self._numpy.frombuffer(self._games.observations(), self._numpy.int8).reshape(
            self._shape
        )

    def action_masks(self) -> NDArray[np.bool_]:
        """By game and action, whether it is legal."""
        return self._numpy.frombuffer(self._games.masks(), self._numpy.bool_).reshape(len(self), -1)

    def random_actions(self) -> NDArray[np.int64]:
        """A legal action for each game, which the seed picks."""
        return self._numpy.frombuffer(self._games.random_actions(), self._numpy.int64)
