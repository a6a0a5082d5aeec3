"""Bots that are Python objects."""

from __future__ import annotations

import copy
import json
import operator
import random
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Protocol

from .. import _core
from . import _rules
from ._rules import Rules
from ._situations import Situation


@dataclass(frozen=True)
class Turn:
    """A question to a bot. Seats here are fixed places at the table.

    Attributes:
        seat: The bot's seat.
        tokens: By seat, with 0 for one that is out.
        opener: The seat that calls first.
        hand: What the bot has hidden, or None if it is to hide now.
        calls: The calls so far, in calling order.
        legal: What it may answer.
        situation: The same in calling order, with its `tensor`.
        rng: The bot's own random generator, which follows from the tournament's seed.
    """

    seat: int
    tokens: tuple[int, ...]
    opener: int
    hand: int | None
    calls: tuple[int, ...]
    legal: tuple[int, ...]
    situation: Situation = field(repr=False)
    rng: random.Random = field(repr=False)


@dataclass(frozen=True)
class GameStart:
    """A game begins. `identities` says by seat who sits there, since players change seats."""

    seat: int
    tokens: list[int]
    identities: list[int]
    seed: int
    rules: Rules


@dataclass(frozen=True)
class Round:
    """A finished round. Lists are by seat, with None for one that is out. A draw has no winner."""

    hands: list[int | None]
    calls: list[int | None]
    opener: int
    winner: int | None


class Bot(Protocol):
    """Any object with these two methods.

    It may also have `start(game: GameStart)`, `reveal(round: Round)` and `end(values: list)`.
    An exception in any of them forfeits a game, with the traceback as the cause.
    """

    def hide(self, turn: Turn, /) -> int:
        """How many tokens to hide: one of `turn.legal`."""

    def call(self, turn: Turn, /) -> int:
        """Which total to call: one of `turn.legal`."""


def _is_bot(bot: object) -> bool:
    return callable(getattr(bot, "hide", None)) and callable(getattr(bot, "call", None))


def maker(label: str, bot: Any) -> Callable[[], Bot]:
    """What gives each seat a bot of its own, so that no copy sees another's hand."""
    if isinstance(bot, type) or not _is_bot(bot):
        if not (_is_bot(bot) if isinstance(bot, type) else callable(bot)):
            raise TypeError(
                f"{label}: a bot is a name, a policy, or an object with the methods hide and "
                f"call, not {bot!r}"
            )
        make: Callable[[], Bot] = bot
        try:
            made = make()
        except TypeError as error:
            raise TypeError(f"{label}: it must make a bot with no arguments: {error}") from error
        if not _is_bot(made):
            raise TypeError(f"{label}: it made {made!r}, which lacks the methods hide and call")
        return make
    try:
        original: Bot = copy.deepcopy(bot)
    except Exception as error:
        raise TypeError(
            f"{label}: each seat gets a copy of the bot, and it cannot be copied ({error}); "
            "pass its class, or a function that makes one"
        ) from error
    return lambda: copy.deepcopy(original)


class _Seat:
    """One copy of a bot, for the games of one table."""

    def __init__(self, make: Callable[[], Bot]) -> None:
        self._make = make
        self._bot: Bot | None = None
        self._rng = random.Random()
        # What went wrong when no move was asked for. It forfeits the next one.
        self._fault: str | None = None

    def handle(self, method: str, fields: dict[str, Any]) -> int | str | None:
        if method in ("hide", "call") and self._fault:
            fault, self._fault = self._fault, None
            return fault
        try:
            if "legal" in fields:
                return self._move(method, fields)
            self._tell(method, fields)
            return None
        except (Exception, SystemExit) as error:  # noqa: BLE001 - whatever it raises is a forfeit
            frames = error.__traceback__
            while frames and frames.tb_frame.f_code.co_filename == __file__:
                frames = frames.tb_next
            lines = traceback.format_exception(type(error), error, frames)
            fault = f"raised {error!r} in {method}\n{''.join(lines)}".rstrip()
            fault = fault.encode(errors="replace").decode()
            if "legal" not in fields:
                self._fault = self._fault or fault
            return fault

    def _player(self) -> Bot:
        if self._bot is None:
            self._bot = self._make()
        return self._bot

    def _tell(self, method: str, fields: dict[str, Any]) -> None:
        if method == "start":
            self._game = _core.Game(fields["rules"])
            self._rng.seed(fields["seed"])
        if listen := getattr(self._player(), method, None):
            if method == "start":
                listen(GameStart(**{**fields, "rules": _rules.keywords(self._game)}))
            else:
                listen(Round(**fields) if method == "reveal" else fields["values"])

    def _move(self, method: str, fields: dict[str, Any]) -> int | str:
        seat, tokens, opener = fields["seat"], tuple(fields["tokens"]), fields["opener"]
        hand, calls, legal = fields["hand"], tuple(fields["calls"]), tuple(fields["legal"])
        situation = Situation(fields["state"], fields["position"], hand, calls, legal, self._game)
        turn = Turn(seat, tokens, opener, hand, calls, legal, situation, self._rng)
        answer = getattr(self._player(), method)(turn)
        if not hasattr(answer, "__index__") or operator.index(answer) not in legal:
            return f"answered {method} with {answer!a:.100}, which is not one of {list(legal)}"
        return operator.index(answer)


class Seats:
    """Passes the referee's messages to the copies of the Python bots."""

    def __init__(self) -> None:
        self.makers: dict[str, Callable[[], Bot]] = {}
        self._seats: dict[tuple[str, int], _Seat] = {}

    def __call__(self, label: str, number: int, method: str, fields: str) -> int | str | None:
        if method == "leave":
            self._seats.pop((label, number), None)
            return None
        if (label, number) not in self._seats:
            self._seats[label, number] = _Seat(self.makers[label])
        return self._seats[label, number].handle(method, json.loads(fields))
