import signal
import threading

import pytest
from inarow import Bot, Game, Solver


def test_the_bot_blocks_and_a_seed_repeats_it():
    assert Bot(nodes=1000).choose(Game("tictactoe", "a1 b2 b1")) == "c1"
    assert len({Bot(level=1.2, seed=7).choose(Game("gomoku", "h8")) for _ in range(5)}) == 1
    with pytest.raises(ValueError, match="level"):
        Bot(level=6)
    with pytest.raises(ValueError, match="over"):
        Bot().choose(Game("tictactoe", "a1 a2 b1 b2 c1"))


def test_values_are_exact():
    assert Solver().value(Game()) == 0
    values = Solver().values(Game("tictactoe", "a1 a2 b1 b2"))
    assert values == {"c1": 1, "c2": 0, "a3": -2, "b3": -2, "c3": -2}
    assert Solver().value(Game("connect4", "4455")) == 3
    with pytest.raises(ValueError, match="freestyle and gravity"):
        Solver().value(Game("renju"))
    with pytest.raises(TimeoutError):
        Solver(seconds=0.01).value(Game("gomoku"))


@pytest.mark.parametrize("search", [Bot(level=5, seconds=1e6).choose, Solver().value])
def test_other_threads_run_during_a_search_and_ctrl_c_stops_it(search):
    # Only another thread's signal can end this search, and it runs only if the search lets it.
    threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        search(Game("gomoku", "h8 i9"))
