"""Finding and measuring policies."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from .. import _core
from .._jobs import Input, Path
from .._records import Record
from ._policy import Policy, policy_input
from ._rules import Options, run

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Evaluation(Record):
    """What a policy is worth over the whole game, computed exactly. Lists are by seat."""

    _BRIEF = ("tokens", "values", "best_response_values", "nash_conv")
    tokens: list[int]
    best_response_values: list[float]
    nash_conv: float

    @property
    def exploitability(self) -> float:
        """What a best response gains on average over the seats: NashConv over the players."""
        return float(self["nash_conv"] / self["players"])


class Solution(Evaluation):
    """A result that comes with a policy."""

    policy: Policy


def _solution(outcome: _core.Outcome) -> Solution:
    solution = Solution._of(outcome)
    solution.policy = Policy._of(outcome)
    return solution


def _optional(policy: object) -> list[Input]:
    return [] if policy is None else [policy_input(policy)]


def solve(
    *,
    method: Literal["auto", "lp", "path", "cfr", "mccfr"] | None = None,
    cfr_variant: str | None = None,
    target: float | None = None,
    safe: float | None = None,
    time_limit: float | None = None,
    max_sweeps: int | None = None,
    memory_limit: float | None = None,
    save: Path | None = None,
    resume: bool = False,
    **options: Unpack[Options],
) -> Solution:
    """Finds an equilibrium of the whole game, certified by an exact best response.

    Args:
        method, cfr_variant: How rounds are solved.
        target: Work until NashConv is at most this, and warn if it is not.
        safe: For two players, give up at most this much so that no opponent can stall.
        time_limit: Stop improving after this many seconds.
        max_sweeps: Stop after this many sweeps, which gives the same result every time.
        memory_limit: Refuse a table that would need more gigabytes than this.
        save: Keep the best policy so far in this file, which then outlasts Ctrl-C.
        resume: Go on from the run in `out`, or else from the policy in `save`.
    """
    outcome = run(
        "spoof solve",
        options,
        method=method,
        cfr_variant=cfr_variant,
        target=target,
        safe=safe,
        time_limit=time_limit,
        max_sweeps=max_sweeps,
        memory_limit=memory_limit,
        save=save,
        resume=resume,
    )
    return _solution(outcome)


def evaluate(policy: object, **options: Unpack[Options]) -> Evaluation:
    """Computes a policy's `values`, `best_response_values` and `nash_conv`, with no sampling.

    The policy is a `Policy`, a file, or a data frame that holds a policy table. A list of them,
    one for each seat, is evaluated as by `line_up`.
    """
    if isinstance(policy, (list, tuple)):
        return line_up(policy, **options)
    return Evaluation._of(run("spoof evaluate", options, [policy_input(policy)]))


def line_up(policies: Sequence[object], **options: Unpack[Options]) -> Evaluation:
    """Evaluates a table at which each player, the opener first, follows a policy of its own.

    A policy may also be "nash" or "random". `scores` are the means when each opens in turn.
    """
    return Evaluation._of(run("spoof line-up", options, [policy_input(it) for it in policies]))


def respond(
    policy: object, *, seat: int | None = None, save: Path | None = None, **options: Unpack[Options]
) -> Solution:
    """Finds an exact best response, for the player who starts in `seat` or else for each.

    The result's `policy` is the response, and its fields are about the policy that was given.
    """
    return _solution(run("spoof respond", options, [policy_input(policy)], seat=seat, save=save))


def simplify(
    policy: object,
    *,
    die: int | None = None,
    effort: float | None = None,
    save: Path | None = None,
    **options: Unpack[Options],
) -> Solution:
    """Searches for a policy whose chances are all whole numbers of the faces of a die.

    It searches `effort` times as long as usual, and with 0 only rounds.
    """
    inputs = [policy_input(policy)]
    return _solution(run("spoof simplify", options, inputs, die=die, effort=effort, save=save))


def rule_of_thumb(
    policy: object = None, *, save: Path | None = None, **options: Unpack[Options]
) -> Solution:
    """Fits a rule of thumb to a policy, or to a brief solve. Its `files` have a page to print."""
    return _solution(run("spoof rule-of-thumb", options, _optional(policy), save=save))


def advise(
    policy: object = None,
    *,
    hand: int | None = None,
    heard: Sequence[int] = (),
    seat: int | None = None,
    **options: Unpack[Options],
) -> Record:
    """Shows how to play one situation, what each action is worth, and what the calls reveal.

    `tokens` gives the tokens now, in calling order. With `hand` the advice is on the call after
    those `heard`, and otherwise on the fist of `seat`. With no policy the game is solved first.
    """
    inputs = _optional(policy)
    return Record._of(run("spoof advise", options, inputs, hand=hand, heard=heard, seat=seat))


def efg(policy: object = None, **options: Unpack[Options]) -> str:
    """One round as a game tree in Gambit's format. Its results pay the values of a given policy."""
    return run("spoof efg", options, _optional(policy)).data.decode()
