"""Times random games beside OpenSpiel, which must be installed. The two take turns."""

from __future__ import annotations

import random
import time
from typing import Callable

import inarow
import pyspiel

GAMES = {"connect4": "connect_four", "gomoku": "gomoku"}
SECONDS = 0.5
ROUNDS = 5
BATCH = 1024


def ours(rules: str) -> Callable[[], int]:
    def play() -> int:
        game, moves = inarow.Game(rules), 0
        while game.result is None:
            game.play(random.choice(game.legal_moves()))
            moves += 1
        return moves

    return play


def theirs(name: str, observes: bool) -> Callable[[], int]:
    rules = pyspiel.load_game(name)

    def play() -> int:
        state, moves = rules.new_initial_state(), 0
        while not state.is_terminal():
            if observes:
                state.observation_tensor()
            state.apply_action(random.choice(state.legal_actions()))
            moves += 1
        return moves

    return play


def batched(rules: str) -> Callable[[], int]:
    batch = inarow.Batch(rules, BATCH)

    def step() -> int:
        batch.action_masks()
        batch.step(batch.random_actions())
        return BATCH

    return step


def moves_a_second(play: Callable[[], int]) -> float:
    start, moves = time.perf_counter(), 0
    while (taken := time.perf_counter() - start) < SECONDS:
        moves += play()
    return moves / taken


def main() -> None:
    for rules, name in GAMES.items():
        pairs = {
            "a loop": (ours(rules), theirs(name, False)),
            "a batch, with observations": (batched(rules), theirs(name, True)),
        }
        for title, pair in pairs.items():
            rounds = [[moves_a_second(play) for play in pair] for _ in range(ROUNDS)]
            own, other = map(max, zip(*rounds))
            speeds = f"{own / 1000:,.0f} and {other / 1000:,.0f} thousand moves a second"
            print(f"{rules}, {title}: {speeds}, {own / other:.1f} times")


if __name__ == "__main__":
    main()
