"""Spoof as a PettingZoo environment. `parlor.spoof.env` makes one."""

from __future__ import annotations

import json
import operator
from typing import TYPE_CHECKING, Any

import numpy as np

try:
    from gymnasium import spaces
    from pettingzoo import AECEnv
except ImportError as error:
    raise ImportError("the environment needs PettingZoo: pip install pettingzoo") from error

from . import _core
from ._errors import RequestError
from .spoof import _rules

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["SpoofEnv"]


class SpoofEnv(AECEnv):  # type: ignore[misc]
    """The whole game. The agents `player_0`, `player_1`, ... hide in calling order, and then call.

    An observation has the agent's `observation` tensor and its `action_mask`. Action n hides n
    tokens, or calls n, and an illegal one raises an error. An agent's only reward is its value,
    when its game ends. Each info has the `last_round`, once its fists have opened.
    """

    metadata = {  # noqa: RUF012 - the base class declares it so
        "name": "parlor_spoof_v0",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(
        self,
        *,
        max_rounds: int | None = None,
        render_mode: str | None = None,
        **rules: Unpack[_rules.Rules],
    ) -> None:
        super().__init__()
        if render_mode not in (None, "ansi", "human"):
            raise RequestError(f"`render_mode` is 'ansi' or 'human', not {render_mode!r}")
        self.render_mode = render_mode
        self._game = game = _rules.game(rules)
        self._max_rounds = _rules.round_limit(game, max_rounds)
        self.possible_agents = [f"player_{player}" for player in range(game.players)]
        self.action_spaces = {it: spaces.Discrete(game.actions) for it in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, (game.tensor_size,), np.float32),
                action_mask=spaces.Box(0, 1, (game.actions,), np.int8),
            )
            for agent in self.possible_agents
        }
        self.reset()

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Discrete[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Begins a game. It has no chance moves, so the seed changes nothing."""
        self._episode = _core.Episode(self._game, self._max_rounds, [])
        self._last_round: str | None = None
        self.agents = self.possible_agents.copy()
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.agent_selection = self.agents[0]
        self._skip_agent_selection = None

    def observe(self, agent: str) -> dict[str, Any]:
        """What the agent knows of this round. Its mask is all zeros unless it is to move."""
        player = self.possible_agents.index(agent)
        mask = np.zeros(self._game.actions, np.int8)
        if player == self._episode.player:
            mask[list(self._episode.legal())] = 1
        tensor = np.frombuffer(self._episode.tensor(player), np.float32)
        return {"observation": tensor, "action_mask": mask}

    def step(self, action: Any) -> None:
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        opened = self._episode.play(operator.index(action))
        self._cumulative_rewards[agent] = 0.0
        self._clear_rewards()
        if opened is not None:
            self._end_round(opened)
        if (player := self._episode.player) is not None:
            self.agent_selection = self.possible_agents[player]
        self._deads_step_first()
        if self.render_mode == "human" and opened is not None:
            self.render()

    def _end_round(self, opened: str) -> None:
        self._last_round = opened
        for agent, value in zip(self.possible_agents, self._episode.values(), strict=True):
            if agent in self.agents:
                self.rewards[agent] = value or 0.0
                self.terminations[agent] = value is not None
                self.truncations[agent] = value is None and self._episode.is_truncated
                self.infos[agent] = {"last_round": json.loads(opened)}
        self._accumulate_rewards()

    def render(self) -> str | None:
        """What an onlooker sees, which is no closed fist."""
        order = ", ".join(self.possible_agents[it] for it in self._episode.order())
        text = f"Tokens {self._episode.state} for {order}." if order else "The game is over."
        if self._last_round:
            last = json.loads(self._last_round)
            winner = "nobody" if last["winner"] is None else self.possible_agents[last["winner"]]
            text = f"Hands {last['hands']}, calls {last['calls']}: {winner} was right. {text}"
        if self.render_mode != "human":
            return text
        print(text)
        return None

    def close(self) -> None:
        """It holds nothing that needs closing."""
