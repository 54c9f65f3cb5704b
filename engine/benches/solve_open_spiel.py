"""Solves one board with OpenSpiel's alpha-beta, for the `solve` benchmark.

Usage: solve_open_spiel.py WIDTH,HEIGHT,RUN SECONDS
Prints the value for X and the seconds of search, or nothing if the time runs out.
"""

import os
import sys
import threading
import time

import pyspiel
from open_spiel.python.algorithms.minimax import alpha_beta_search


def main(rules: str, seconds: str) -> None:
    width, height, run = map(int, rules.split(","))
    game = pyspiel.load_game("mnk", {"m": width, "n": height, "k": run})
    deadline = threading.Timer(float(seconds), os._exit, [0])
    deadline.daemon = True
    deadline.start()
    start = time.perf_counter()
    value, _ = alpha_beta_search(game, maximum_depth=width * height)
    print(int(value), time.perf_counter() - start, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
