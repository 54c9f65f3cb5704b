import copy
import pickle
import random
from xml.etree import ElementTree

import pytest
from inarow import Game, IllegalMove

FOUL = "g8 a1 i8 c1 h7 e1 h9 g1"


def test_a_game_knows_its_rules_its_turn_and_its_end():
    game = Game("connect4", ["d1"])
    assert (game.rules, game.moves, game.turn, game.result) == ("7,6,4,gravity", ["d1"], "o", None)
    assert game.legal_moves() == ["a1", "b1", "c1", "d2", "e1", "f1", "g1"]
    for column in "45566g":
        game.play(column)
    assert (game.result, game.turn, game.legal_moves()) == ("x", None, [])
    assert game.board[:2] == ["...xxxx", "...ooo."]
    assert game.undo() == "g1" and game == Game("connect4", "445566")


@pytest.mark.parametrize(
    "rules, moves, move, why",
    [
        ("tictactoe", "b2", "b2", "b2 is already taken"),
        ("tictactoe", "", "d4", "off the board"),
        ("tictactoe", "", "centre", "not a cell"),
        ("tictactoe", "a1 a2 b1 b2 c1", "c2", "the game is over"),
        ("connect4", "", "d2", "would float"),
        ("connect4", "444444", "d", "column d is full"),
        ("renju", FOUL, "h8", "two open threes"),
    ],
)
def test_an_illegal_move_says_why_and_changes_nothing(rules, moves, move, why):
    game = Game(rules, moves)
    before = game.moves, game.legal_moves(), game.key
    with pytest.raises(IllegalMove, match=why):
        game.play(move)
    assert (game.moves, game.legal_moves(), game.key) == before


def test_other_slips_are_named():
    with pytest.raises(TypeError, match="a string such as 'b2', not 3"):
        Game("connect4").play(3)
    with pytest.raises(ValueError, match="chess"):
        Game("chess")
    with pytest.raises(IndexError, match="no move to take back"):
        Game().undo()


@pytest.mark.parametrize("rules", ["tictactoe", "connect4", "7,7,5,renju", "7,7,5,caro"])
def test_legal_moves_are_just_those_that_play_takes_through_any_undoing(rules):
    dice, game, keys = random.Random(1), Game(rules), {}
    cells = [f"{chr(97 + x)}{y + 1}" for y in range(game.height) for x in range(game.width)]

    def takes(cell):
        try:
            game.copy().play(cell)
        except IllegalMove:
            return False
        return True

    for _ in range(400):
        legal = game.legal_moves()
        assert sorted(legal) == sorted(filter(takes, cells))
        assert keys.setdefault(game.key, game.board) == game.board
        if game.moves and (not legal or dice.random() < 0.3):
            game.undo()
        else:
            game.play(dice.choice(legal))
        legal.clear()


def test_a_key_is_of_the_stones_and_not_of_their_order():
    assert Game("tictactoe", "a1 b2 c3").key == Game("tictactoe", "c3 b2 a1").key
    assert Game("gomoku").key != Game("renju").key


def test_a_copy_or_a_pickle_is_a_game_of_its_own():
    game = Game("renju", FOUL)
    for other in (
        game.copy(),
        copy.copy(game),
        copy.deepcopy(game),
        pickle.loads(pickle.dumps(game)),
    ):
        assert other == game
        other.undo()
        assert len(game.moves) == 8


def test_it_prints_and_draws_itself():
    game = Game("tictactoe", ["b2", "a1"])
    assert str(game) == "     a  b  c\n  1 (O) .  .\n  2  .  X  .\n  3  .  .  ."
    assert eval(repr(game)) == game
    picture = ElementTree.fromstring(game._repr_svg_())
    assert [len(picture.findall(".//{*}" + tag)) for tag in ("rect", "path", "circle")] == [9, 1, 1]
