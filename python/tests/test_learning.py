import inarow
import numpy as np
import pytest
from pettingzoo.test import api_test

RULES = ["tictactoe", "connect4", "9,8,5,renju"]


def action(game, cell):
    row = 0 if game.rules.endswith("gravity") else int(cell[1:]) - 1
    return row * game.width + ord(cell[0]) - ord("a")


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("rules", RULES)
def test_pettingzoo_accepts_the_environment(rules, capsys):
    api_test(inarow.env(rules), num_cycles=100)
    assert "Passed API test" in capsys.readouterr().out


@pytest.mark.parametrize("actions, rewards", [("0101010", [1, -1]), ("0000000", [-1, 1])])
def test_a_line_wins_and_an_illegal_action_loses(actions, rewards):
    env = inarow.env("connect4")
    for column in actions:
        env.step(int(column))
    assert list(env.rewards.values()) == rewards and all(env.terminations.values())
    assert env.observe("player_1")["observation"][0, 0].tolist() == [0, 1]


@pytest.mark.parametrize("rules", RULES)
def test_a_batch_goes_as_its_games_would_one_by_one(rules):
    batch, ends = inarow.Batch(rules, 5, seed=1), 0
    games = [inarow.Game(rules) for _ in range(5)]
    for _ in range(150):
        actions, masks = batch.random_actions(), batch.action_masks()
        observations, rewards, ended = batch.step(actions)
        for index, game in enumerate(games):
            legal, mover = {action(game, cell): cell for cell in game.legal_moves()}, game.turn
            assert sorted(legal) == np.flatnonzero(masks[index]).tolist()
            game.play(legal[actions[index]])
            assert (rewards[index], ended[index]) == (game.result == mover, bool(game.result))
            if game.result:
                game = games[index] = inarow.Game(rules)
                ends += 1
            signs = np.array([list(row) for row in game.board])
            own = signs == game.turn
            assert (observations[index] == [own, (signs != ".") & ~own]).all()
            assert batch.game(index) == game
    assert ends >= 5


def test_a_wrong_step_changes_no_game():
    batch = inarow.Batch("tictactoe", 2)
    before = batch.step([4, 4])[0]
    for actions, error in ([0, 4], "game 1"), ([0, -1], "game 1"), ([0], "2 games"):
        with pytest.raises(ValueError, match=error):
            batch.step(actions)
    with pytest.raises(TypeError):
        batch.step([0.5, 1.5])
    assert (batch.observations() == before).all() and not batch.reset().any()
