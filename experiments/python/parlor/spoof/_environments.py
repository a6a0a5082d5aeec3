"""Spoof for reinforcement learning."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _core
from .._errors import RequestError
from . import _rules
from ._rules import Rules

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ..pettingzoo import SpoofEnv


def env(
    *, max_rounds: int | None = None, render_mode: str | None = None, **rules: Unpack[Rules]
) -> SpoofEnv:
    """A PettingZoo AEC environment of the whole game. It needs the extra `parlor[pettingzoo]`.

    A game is truncated after `max_rounds`, by default 60 for each token at the start.
    """
    from ..pettingzoo import SpoofEnv

    return SpoofEnv(max_rounds=max_rounds, render_mode=render_mode, **rules)


class Step(NamedTuple):
    """A row for each game of a `VectorEnv`.

    Attributes:
        observations: The tensor of the player who is to move. See `Situations.tensors`.
        action_masks: Its legal actions.
        players: Who it is. Player 0 opens the first round.
        rewards: A column for each player. They are 0 unless the game has just ended.
        terminated: Whether the game has just ended. The first three then show a new game.
        truncated: The same, for a game that reached `max_rounds`.
    """

    observations: NDArray[np.float32]
    action_masks: NDArray[np.bool_]
    players: NDArray[np.uint8]
    rewards: NDArray[np.float32]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]


class VectorEnv:
    """Many games, which each make one move in a call. One that ends begins again at once.

    Spoof has no chance moves, so there is no seed. `max_rounds` is as for `env`.
    """

    def __init__(
        self, games: int, *, max_rounds: int | None = None, **rules: Unpack[Rules]
    ) -> None:
        game = _rules.game(rules)
        self._episodes = _core.Episodes(game, _rules.round_limit(game, max_rounds), max(games, 0))
        self.games = games
        self.players = game.players
        self.actions = game.actions
        self.tensor_size = game.tensor_size

    def _step(self, rewards: bytearray, terminated: bytearray, truncated: bytearray) -> Step:
        tensors, masks, players = self._episodes.observe()
        return Step(
            np.frombuffer(tensors, np.float32).reshape(self.games, -1),
            np.frombuffer(masks, bool).reshape(self.games, -1),
            np.frombuffer(players, np.uint8),
            np.frombuffer(rewards, np.float32).reshape(self.games, -1),
            np.frombuffer(terminated, bool),
            np.frombuffer(truncated, bool),
        )

    def reset(self) -> Step:
        """Begins every game afresh."""
        self._episodes.reset()
        return self._step(*(bytearray(it * self.games) for it in (4 * self.players, 1, 1)))

    def step(self, actions: ArrayLike) -> Step:
        """Makes one move in each game. If any is illegal it raises an error, and none is made."""
        array = np.asarray(actions)
        if array.shape != (self.games,) or array.dtype.kind not in "iu":
            raise RequestError(
                f"the actions are {self.games} integers, not {array.dtype} of shape {array.shape}"
            )
        return self._step(*self._episodes.step(array.astype(np.int64, copy=False).tobytes()))
