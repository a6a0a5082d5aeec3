"""The keywords that give Spoof's rules."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, Literal, TypedDict

from .. import _core, _jobs
from .._errors import RequestError

# The default limit on an environment's game, for each token at the start, as in a contest.
_ROUNDS_A_TOKEN = 60


class Rules(TypedDict, total=False):
    """Spoof's rules as keywords. `rules` is a preset, which the others override."""

    rules: Literal["book", "british", "porrinha", "arena"]
    players: int
    tokens: int | Sequence[int]
    ending: Literal["first-out", "last-loses"]
    after_draw: Literal["same", "next"]
    calls: Literal["any", "possible"]
    on_hit: Literal["shed", "leave"]
    after_hit: Literal["next", "winner"]
    first_fist: Literal["any", "nonempty"]
    single_round: bool


class Options(Rules, _jobs.Options, total=False):
    """The rules, and the keywords that every job takes."""


class BotOptions(Options, total=False):
    """Those, and in seconds the time that a bot which is a program has."""

    move_timeout: float
    start_timeout: float


run = partial(_jobs.run, known=Options.__annotations__)


def game(rules: Mapping[str, Any]) -> _core.Game:
    _jobs.check(rules, Rules.__annotations__)
    return _core.Game.from_settings(_jobs.settings(rules))


def keywords(game: _core.Game) -> Rules:
    rules: Rules = json.loads(game.record())
    return rules


def round_limit(game: _core.Game, max_rounds: int | None) -> int:
    if max_rounds is None:
        return _ROUNDS_A_TOKEN * (game.actions - 1)
    if not 1 <= max_rounds <= 10**7:
        raise RequestError("`max_rounds` is from 1 to 10 million")
    return max_rounds
