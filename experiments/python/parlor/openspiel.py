"""Spoof as the OpenSpiel game `parlor_spoof`, which importing this module registers.

Its parameters are `players`, `tokens`, `single_round`, `max_rounds` and the other rule keywords.
`seat_tokens`, like "3:2:1", gives each seat's tokens in place of `players` and `tokens`.

The information-state string has perfect recall. Both tensors and the observation string show only
the present round, which is all that an equilibrium needs, so an agent that learns from them can be
measured exactly by `evaluate`. With `perfect_recall=False` the information-state string is the
observation string too, for tabular methods.
"""

from __future__ import annotations

import json
from collections import defaultdict, deque
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

try:
    import pyspiel
    from open_spiel.python.policy import Policy as _OpenSpielPolicy
except ImportError as error:
    raise ImportError("parlor.openspiel needs OpenSpiel: pip install open_spiel") from error

from . import _core, spoof
from ._errors import RequestError
from ._listener import Listener, Progress
from .spoof import _rules
from .spoof._policy import row_of

__all__ = ["SpoofGame", "SpoofState", "evaluate", "from_openspiel", "to_openspiel"]

# An empty string, or 0, leaves the choice to the preset.
_PARAMETERS = {
    **dict.fromkeys(_rules.Rules.__annotations__, ""),
    "players": 2,
    "tokens": 3,
    "seat_tokens": "",
    "single_round": False,
    "max_rounds": 0,
    "perfect_recall": True,
}
# Two answers this close are the same, though a network's rounding may differ.
_TOLERANCE = 1e-6


def _game_type(is_single_round: bool) -> Any:
    # A whole game may be cut off, and is then worth 0 to all who are still in.
    utility = pyspiel.GameType.Utility
    return pyspiel.GameType(
        short_name="parlor_spoof",
        long_name="Spoof",
        dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
        chance_mode=pyspiel.GameType.ChanceMode.DETERMINISTIC,
        information=pyspiel.GameType.Information.IMPERFECT_INFORMATION,
        utility=utility.CONSTANT_SUM if is_single_round else utility.GENERAL_SUM,
        reward_model=pyspiel.GameType.RewardModel.TERMINAL,
        max_num_players=12,
        min_num_players=2,
        provides_information_state_string=True,
        provides_information_state_tensor=True,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification=_PARAMETERS,
    )


class SpoofGame(pyspiel.Game):  # type: ignore[misc]
    """Action n hides n tokens, or calls n. The players hide in calling order, and then call."""

    def __init__(self, params: dict[str, Any] | None = None) -> None:
        params = params or {}
        rules = {name: value for name, value in params.items() if value != ""}
        max_rounds = rules.pop("max_rounds", 0)
        self._has_recall = rules.pop("perfect_recall", True)
        if seats := rules.pop("seat_tokens", None):
            rules.update(players=None, tokens=seats.split(":"))
        self._game = game = _rules.game(rules)
        is_single = _rules.keywords(game)["single_round"]
        self._max_rounds = 1 if is_single else _rules.round_limit(game, max_rounds or None)
        info = pyspiel.GameInfo(
            num_distinct_actions=game.actions,
            max_chance_outcomes=0,
            num_players=game.players,
            min_utility=0.0,
            max_utility=1.0,
            utility_sum=1.0 if is_single else None,
            max_game_length=2 * game.players * self._max_rounds,
        )
        super().__init__(_game_type(is_single), info, params)

    def new_initial_state(self) -> SpoofState:
        return SpoofState(self)

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> _Observer:
        if params:
            raise RequestError(f"an observer takes no parameters, and was given {params}")
        kind = iig_obs_type or pyspiel.IIGObservationType(perfect_recall=False)
        if not kind.public_info or kind.private_info != pyspiel.PrivateInfoType.SINGLE_PLAYER:
            raise RequestError("the only observations are of what one player knows")
        return _Observer(self._game.tensor_size, kind.perfect_recall and self._has_recall)

    def __reduce__(self) -> tuple[Any, ...]:
        return SpoofGame, (self.get_parameters(),)


class SpoofState(pyspiel.State):  # type: ignore[misc]
    """A game in progress."""

    def __init__(self, game: SpoofGame) -> None:
        super().__init__(game)
        self._episode = _core.Episode(game._game, game._max_rounds, [])
        # The finished rounds, which everyone has seen.
        self._past = ""

    def current_player(self) -> Any:
        player = self._episode.player
        return pyspiel.PlayerId.TERMINAL if player is None else player

    def _legal_actions(self, player: int) -> list[int]:
        return list(self._episode.legal()) if player == self._episode.player else []

    def _apply_action(self, action: int) -> None:
        if opened := self._episode.play(action):
            last = json.loads(opened)
            self._past += f"hands {last['hands']} calls {last['calls']}\n"

    def _action_to_string(self, player: int, action: int) -> str:
        has_hidden = " hand " in (self._episode.text(player) or "")
        return f"{'call' if has_hidden else 'hide'} {action}"

    def is_terminal(self) -> bool:
        return self._episode.player is None

    def returns(self) -> list[float]:
        is_over = self.is_terminal()
        return [value if value and is_over else 0.0 for value in self._episode.values()]

    def __str__(self) -> str:
        views = (f"player {it}: {self._episode.text(it)}" for it in self._episode.order())
        return self._past + "\n".join(views)


class _Observer:
    def __init__(self, size: int, has_recall: bool) -> None:
        self.tensor = np.zeros(size, np.float32)
        self.dict = {"situation": self.tensor}
        self._has_recall = has_recall

    def set_from(self, state: SpoofState, player: int) -> None:
        self.tensor[:] = np.frombuffer(state._episode.tensor(player), np.float32)

    def string_from(self, state: SpoofState, player: int) -> str:
        present = f"player {player}: {state._episode.text(player) or 'out'}"
        return state._past + present if self._has_recall else present


def _after(state: SpoofState, moves: bytes) -> SpoofState:
    later: SpoofState = state.clone()
    for action in moves:
        later.apply_action(action)
    return later


def _round_starts(game: SpoofGame) -> list[list[SpoofState]]:
    """For each state and seating that a round can have, up to two histories that lead there."""
    starts: defaultdict[tuple[str, bytes], list[SpoofState]] = defaultdict(list)
    waiting, cut_off = deque([game.new_initial_state()]), set()
    while waiting:
        state = waiting.popleft()
        key = state._episode.state, state._episode.order()
        if state._episode.is_truncated:
            cut_off.add(key)
        elif not state.is_terminal() and len(starts[key]) < 2:
            starts[key].append(state)
            waiting.extend(_after(state, moves) for moves in state._episode.endings())
    for tokens, _ in cut_off - starts.keys():
        raise RequestError(f"`max_rounds` ends this game before the state {tokens} can be played")
    return list(starts.values())


def _answers(
    game: SpoofGame, policy: Any, every: spoof.Situations, progress: Progress
) -> Iterator[tuple[int, int, Any]]:
    """Each player's probabilities in each situation that it can meet, by index in `every`."""
    indices = defaultdict(list)
    for index, situation in enumerate(every):
        indices[situation.state].append(index)
    starts = _round_starts(game)
    with Listener(progress) as listener:
        for done, histories in enumerate(starts):
            listener.progress(done, len(starts), "")
            for index in indices[histories[0]._episode.state]:
                for start, most in ((histories[0], False), (histories[-1], True)):
                    moves = start._episode.moves_to(every._inner, index, most)
                    if moves is not None:
                        state = _after(start, moves)
                        chances = dict(policy.action_probabilities(state))
                        yield state.current_player(), index, row_of(chances, game._game.actions)


def _tables(game: Any, policy: Any, progress: Progress) -> tuple[spoof.Situations, NDArray[Any]]:
    """Every situation, and each player's rows. One that the player never meets is NaN."""
    if not isinstance(game, SpoofGame):
        raise TypeError(f"the game must be parlor_spoof, not {game}")
    every = spoof.Situations(_core.Situations(game._game))
    tables = np.full((game._game.players, len(every), game._game.actions), np.nan)
    for player, index, row in _answers(game, policy, every, progress):
        if not np.isfinite(row).all():
            raise RequestError(f"in {every[index]} the policy gives the probabilities {row}")
        if np.abs(tables[player, index] - row).max() > _TOLERANCE:
            raise RequestError(
                f"player {player} plays {every[index]} in two ways, so the policy looks at earlier "
                "rounds or at another's fist, and cannot be evaluated exactly. One that goes by "
                "the tensors or by the observation string can be, and so can a table that "
                "was learnt with perfect_recall=False"
            )
        tables[player, index] = row
    return every, tables


def _policy(every: spoof.Situations, rows: NDArray[Any]) -> spoof.Policy:
    """What is never met may be played in any way, and so is uniform."""
    masks = every.action_masks
    uniform = masks / masks.sum(axis=1, keepdims=True)
    return spoof.Policy._from_rows(every, np.where(np.isnan(rows), uniform, rows))


def _joint(tables: NDArray[Any]) -> NDArray[Any] | None:
    """One table for all the players, unless two of them play one situation differently."""
    if (np.fmax.reduce(tables) - np.fmin.reduce(tables) > _TOLERANCE).any():
        return None
    first = np.isnan(tables[..., 0]).argmin(axis=0)
    joint: NDArray[Any] = tables[first, np.arange(tables.shape[1])]
    return joint


def evaluate(game: Any, policy: Any, *, progress: Progress = None) -> spoof.Evaluation:
    """The exact `values`, `best_response_values` and `nash_conv` of an OpenSpiel policy.

    They are those of the whole game, with no limit on its rounds. The policy must look only at the
    present round. It is asked about each situation after two different histories, and refused if
    its answers differ. Each player may play in its own way.
    """
    every, tables = _tables(game, policy, progress)
    if (joint := _joint(tables)) is not None:
        return spoof.evaluate(_policy(every, joint))
    return spoof.line_up([_policy(every, rows) for rows in tables])


def from_openspiel(game: Any, policy: Any, *, player: int | None = None) -> spoof.Policy:
    """An OpenSpiel policy as parlor's, to chart or to enter in a tournament.

    If its players meet the same situation and differ there, `player` says whose play to take.
    """
    every, tables = _tables(game, policy, None)
    if player is not None:
        others = np.delete(tables, player, axis=0)
        for rows in others:
            tables[player] = np.where(np.isnan(tables[player]), rows, tables[player])
    joint = _joint(tables) if player is None else tables[player]
    if joint is None:
        raise RequestError("the players differ in the same situation, so `player` must choose one")
    return _policy(every, joint)


class _Follower(_OpenSpielPolicy):  # type: ignore[misc]
    def __init__(self, game: SpoofGame, policy: spoof.Policy) -> None:
        super().__init__(game, list(range(game.num_players())))
        self._policy = policy

    def action_probabilities(self, state: SpoofState, player_id: int | None = None) -> Any:
        player = state._episode.player
        asked = None if player is None else state._episode.situation(player)
        if asked is None or player_id not in (None, player):
            return {}
        row = self._policy.probabilities(spoof.Situations(asked))[0]
        return {action: float(row[action]) for action in state._episode.legal()}


def to_openspiel(game: Any, policy: spoof.Policy) -> Any:
    """Parlor's policy as an OpenSpiel policy for `game`."""
    return _Follower(game, policy)


pyspiel.register_game(_game_type(False), SpoofGame)
