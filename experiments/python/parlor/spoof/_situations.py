"""The situations in which a player moves, singly and as arrays."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, overload

import numpy as np
from numpy.typing import NDArray

from .. import _core
from . import _rules
from ._rules import Rules

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True)
class Situation:
    """What a player knows of the present round when it must move.

    Attributes:
        state: The tokens in calling order, like "3-2-3". A star marks a round with no empty fist.
        seat: The player's place in that order, from 0 at the opener.
        hand: What it has hidden, or None if it is to hide now.
        calls: The calls so far.
        legal: What it may hide or call.
    """

    state: str
    seat: int
    hand: int | None
    calls: tuple[int, ...]
    legal: tuple[int, ...]
    _game: _core.Game = field(repr=False, compare=False)

    @property
    def tokens(self) -> tuple[int, ...]:
        """The tokens in calling order."""
        return tuple(map(int, self.state.rstrip("*").split("-")))

    def _alone(self) -> Situations:
        return Situations(self._game.situation(self.state, self.seat, self.hand, self.calls))

    @property
    def tensor(self) -> NDArray[np.float32]:
        """The situation as zeros and ones. See `Situations.tensors`."""
        return self._alone().tensors.ravel()

    @property
    def action_mask(self) -> NDArray[np.bool_]:
        """For each action, whether it is legal."""
        return self._alone().action_masks.ravel()


class Situations(Sequence[Situation]):
    """Some situations of one game. A slice of it is one too."""

    def __init__(self, inner: _core.Situations) -> None:
        self._inner = inner
        self._game = inner.game()

    def __len__(self) -> int:
        return len(self._inner)

    @overload
    def __getitem__(self, index: int) -> Situation: ...
    @overload
    def __getitem__(self, index: slice) -> Situations: ...
    def __getitem__(self, index: int | slice) -> Situation | Situations:
        if isinstance(index, slice):
            return Situations(self._inner.pick(range(len(self))[index]))
        state, seat, hand, calls, legal = self._inner.fields(range(len(self))[index])
        return Situation(state, seat, hand, tuple(calls), tuple(legal), self._game)

    def __iter__(self) -> Iterator[Situation]:
        return (self[index] for index in range(len(self)))

    def __repr__(self) -> str:
        return f"<{len(self)} situations of {self._game}>"

    @cached_property
    def tensors(self) -> NDArray[np.float32]:
        """A row for each situation, of one-hot groups.

        For P players, with at most K tokens each and T in all, the groups are: each place's tokens
        in calling order, 0 once it is empty (P of K + 1); the player's own place (P); its hand,
        all zeros until it is hidden (K + 1); each earlier call (P - 1 of T + 1); and whether an
        empty fist is forbidden (1).
        """
        return np.frombuffer(self._inner.tensors(), np.float32).reshape(-1, self._game.tensor_size)

    @cached_property
    def action_masks(self) -> NDArray[np.bool_]:
        """A row for each situation, true for its legal actions. Action n hides n, or calls n."""
        return np.frombuffer(self._inner.masks(), bool).reshape(-1, self._game.actions)


def situations(**rules: Unpack[Rules]) -> Situations:
    """Every situation of a game, in the order of the rows of `Policy.from_array`."""
    return Situations(_core.Situations(_rules.game(rules)))
