import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import inarow
import pytest

COMMAND = Path(sys.executable).with_name("inarow")
ROOT = Path(__file__).parents[2]
NOISY = """import inarow, os
print("starting", end=" ")
def choose(game):
    print("thinking", end=" ")
    os.write(1, b'{"type":"resign"}\\n')
    game.play(game.legal_moves()[0])
    return game.moves[-1]
inarow.run(choose)
"""


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))


def games_of(source, *flags):
    Path("bot.py").write_text(source)
    line = [COMMAND, "match", "script:bot.py", "random", "--games", "2", "--movetime", "20000"]
    subprocess.run([*line, "--out", "g", *flags], check=True)
    return list(map(json.loads, Path("g").read_text().splitlines()))


@pytest.mark.parametrize("flags", ["", "--rules connect4", "--rules 7,7,5,renju --swap2"])
def test_no_print_harms_a_player(flags):
    assert {game["reason"] for game in games_of(NOISY, *flags.split())} <= {"line", "full"}


@pytest.mark.parametrize(
    "body, story",
    [
        ("random.choice([])", "bot.py:3: IndexError"),
        ("'z9'", "choose returned 'z9'"),
        ("None", "choose returned None: a move is a string"),
    ],
)
def test_a_forfeit_tells_what_went_wrong(body, story):
    source = f"import inarow, random\ndef choose(game):\n    return {body}\ninarow.run(choose)"
    assert story in games_of(source)[0]["fault"]


def test_the_students_guide_makes_a_player_that_is_right():
    Path("bot.py").write_text(
        re.findall(r"```python\n(.*?)```", (ROOT / "docs/guide/student.md").read_text(), re.S)[-1]
    )
    subprocess.run(
        [COMMAND, "check", "script:bot.py", "--sample", "200", "--movetime", "20000"], check=True
    )


def test_two_functions_play_at_a_server(capsys):
    line = [os.environ["INAROW_SERVER"], "--memory", "--listen", "127.0.0.1:0", "--no-web"]
    with subprocess.Popen(
        line, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as server:
        try:
            address = next(
                found[0] for line in server.stdout if (found := re.search(r"127.0.0.1:\d+", line))
            )
            with ThreadPoolExecutor() as pool:
                first_column = lambda game: game.legal_moves()[0]  # noqa: E731
                options = {"rules": "connect4", "games": 2}
                for played in [
                    pool.submit(inarow.run, first_column, address, **options) for _ in range(2)
                ]:
                    played.result()
            said = capsys.readouterr().out
            assert (said.count("won (line)"), said.count("lost (line)")) == (2, 2)
        finally:
            server.kill()
    with pytest.raises(ConnectionError):
        inarow.run(first_column, address)


def test_the_command_has_its_exit_status():
    assert subprocess.run([COMMAND, "solve", "--moves", "z9"]).returncode == 2
