"""A game as a PettingZoo environment."""

from __future__ import annotations

from typing import Any

try:
    import numpy as np
    from gymnasium import spaces
    from pettingzoo import AECEnv
except ImportError as error:
    raise ImportError("inarow.env needs PettingZoo: install inarow[env]") from error

from ._native import Game

AGENTS = {"x": "player_0", "o": "player_1"}


class Environment(AECEnv):  # type: ignore[misc]
    """`player_0` moves first. A win is worth 1 and a loss -1, and an illegal action loses.

    An action is a column from 0 where there is gravity, and else `row * width + column`, both from
    0. An observation has a row, a column and a side: the observer's own first. `game` is the game.
    """

    metadata = {"name": "inarow_v0", "render_modes": ["human", "ansi"], "is_parallelizable": False}

    def __init__(self, rules: str, render_mode: str | None = None) -> None:
        super().__init__()
        if render_mode not in (None, "human", "ansi"):
            raise ValueError(f"render_mode is None, 'human' or 'ansi', and not {render_mode!r}")
        self.game = game = Game(rules)
        self.render_mode = render_mode
        self.possible_agents = list(AGENTS.values())
        self._has_gravity = game.rules.endswith("gravity")
        self._action_count = len(game.legal_moves())
        self.action_spaces = {
            agent: spaces.Discrete(self._action_count) for agent in AGENTS.values()
        }
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, (game.height, game.width, 2), np.int8),
                action_mask=spaces.Box(0, 1, (self._action_count,), np.int8),
            )
            for agent in AGENTS.values()
        }
        self.reset()

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self.game = Game(self.game.rules)
        self.agents = list(self.possible_agents)
        self.agent_selection = self.agents[0]
        self.rewards = dict.fromkeys(self.agents, 0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}

    def observe(self, agent: str) -> dict[str, Any]:
        signs = np.frombuffer("".join(self.game.board).encode(), np.uint8)
        sides = b"xo" if agent == AGENTS["x"] else b"ox"
        stones = signs.reshape(self.game.height, -1, 1) == np.frombuffer(sides, np.uint8)
        mask = np.zeros(self._action_count, np.int8)
        if agent == self.agent_selection and not any(self.terminations.values()):
            mask[list(self._legal())] = 1
        return {"observation": stones.astype(np.int8), "action_mask": mask}

    def step(self, action: int | None) -> None:
        mover = self.agent_selection
        if self.terminations[mover] or self.truncations[mover]:
            self._was_dead_step(action)
            return
        if action is None or not self.action_space(mover).contains(action):
            raise ValueError(f"an action is from 0 to {self._action_count - 1}, and not {action!r}")
        (other,) = set(self.possible_agents) - {mover}
        cell = self._legal().get(int(action))
        if cell:
            self.game.play(cell)
        if not cell or self.game.result:
            winner = AGENTS.get(self.game.result or "") if cell else other
            self.rewards = {
                agent: (1 if agent == winner else -1) if winner else 0 for agent in self.agents
            }
            self.terminations = dict.fromkeys(self.agents, True)
        self.agent_selection = other
        self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        if self.render_mode == "human":
            print(self.game)
        return str(self.game) if self.render_mode == "ansi" else None

    def close(self) -> None:
        pass

    def _legal(self) -> dict[int, str]:
        row_length = 0 if self._has_gravity else self.game.width
        return {
            (int(cell[1:]) - 1) * row_length + ord(cell[0]) - ord("a"): cell
            for cell in self.game.legal_moves()
        }
