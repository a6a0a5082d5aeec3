"""Policies: making, keeping and reading them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _core
from .._errors import RequestError
from .._jobs import Input, Path, file_input
from .._listener import Listener, Progress
from .._records import Drawable, Record, Records
from . import _rules
from ._rules import Options, Rules, run
from ._situations import Situation, Situations, situations

if TYPE_CHECKING:
    from typing_extensions import Unpack


def _rows(values: Any, asked: Situations) -> NDArray[np.float64]:
    # A PyTorch tensor may be on another device, or be tracked for its gradient.
    values = values.detach().cpu().double() if hasattr(values, "detach") else values
    rows, shape = np.asarray(values, np.float64), (len(asked), asked._game.actions)
    if rows.shape != shape:
        raise RequestError(
            f"the probabilities need a row for each situation and a column for each action, "
            f"which is the shape {shape}, not {rows.shape}"
        )
    return rows


def row_of(chances: Any, actions: int) -> Any:
    """A probability for each action, from a dictionary of some or from a list of all."""
    if not isinstance(chances, Mapping):
        return chances
    for action in chances.keys() - range(actions):
        raise RequestError(f"the actions are from 0 to {actions - 1}, not {action!r}")
    return [chances.get(action, 0.0) for action in range(actions)]


class Policy:
    """How every seat plays in every situation of a game. It pickles, and draws itself.

    It looks only at the present round. Get one from `solve`, or from the class methods here.
    """

    def __init__(self, inner: _core.Policy) -> None:
        if not isinstance(inner, _core.Policy):
            raise TypeError("use Policy.load, from_function, from_array or uniform to make one")
        self._inner = inner

    @classmethod
    def _of(cls, outcome: _core.Outcome) -> Policy:
        assert outcome.policy is not None
        return cls(outcome.policy)

    @classmethod
    def load(cls, source: object, **options: Unpack[Options]) -> Policy:
        """Reads a saved policy, or a policy table from a file or a data frame.

        A table needs the rules as keywords. What it leaves out is played uniformly, with a warning.
        """
        return cls._of(run("spoof load", options, [policy_input(source)]))

    @classmethod
    def uniform(cls, **rules: Unpack[Rules]) -> Policy:
        """Every legal action equally likely."""
        return cls(_core.Policy.uniform(_rules.game(rules)))

    @classmethod
    def from_array(cls, probabilities: ArrayLike, **rules: Unpack[Rules]) -> Policy:
        """Makes a policy from a row of action probabilities for each of `situations(**rules)`.

        Each row must add up to 1, and give nothing to an illegal action.
        """
        return cls._from_rows(situations(**rules), probabilities)

    @classmethod
    def _from_rows(cls, every: Situations, probabilities: ArrayLike) -> Policy:
        return cls(every._inner.policy(_rows(probabilities, every).tobytes(), Listener()))

    @classmethod
    def from_function(
        cls,
        function: Callable[[Any], Any],
        *,
        batch_size: int | None = 4096,
        progress: Progress = None,
        **rules: Unpack[Rules],
    ) -> Policy:
        """Makes a policy by asking `function` about every situation of the game.

        It is given `Situations`, up to `batch_size` at a time, and returns a row of action
        probabilities for each. Their `tensors` and `action_masks` are what a network needs.

        With `batch_size=None` it is given one `Situation`, and returns one row or a dictionary
        from actions to probabilities.
        """
        if batch_size is not None and batch_size < 1:
            raise RequestError("`batch_size` must be at least 1")
        every, size = situations(**rules), batch_size or 256
        rows = np.empty((len(every), every._game.actions))
        with Listener(progress) as listener:
            for start in range(0, len(every), size):
                batch = every[start : start + size]
                if batch_size is None:
                    answer = [row_of(function(it), rows.shape[1]) for it in batch]
                else:
                    answer = function(batch)
                rows[start : start + size] = _rows(answer, batch)
                listener.progress(start + len(batch), len(every), "")
        return cls._from_rows(every, rows)

    @property
    def rules(self) -> Rules:
        """The rules that it was made for, as keywords."""
        return _rules.keywords(self._inner.game())

    def probabilities(self, asked: Situation | Situations) -> NDArray[np.float64]:
        """The probability of each action in a situation, or a row of them for each of several."""
        if isinstance(asked, Situation):
            return self.probabilities(asked._alone()).ravel()
        numbers = np.frombuffer(asked._inner.probabilities(self._inner), np.float64)
        return numbers.reshape(-1, asked._game.actions)

    def to_array(self) -> NDArray[np.float64]:
        """The array that `from_array` takes."""
        return self.probabilities(situations(**self.rules))

    def export(self) -> Records[Record]:
        """The policy table: a record for each action that has a chance."""
        return Records.of(Record, run("spoof export", {}, [self._inner]))

    def save(self, path: Path) -> None:
        """Writes a saved policy, or by the name's ending its table (.csv) or charts (.svg, .html)."""
        if str(path).lower().endswith((".svg", ".png", ".html")):
            return self._evaluated.save(path)
        run("spoof save", {}, [self._inner], save=path)

    @cached_property
    def _evaluated(self) -> Drawable:
        return Record._of(run("spoof evaluate", {}, [self._inner]))

    def _repr_html_(self) -> str | None:
        return self._evaluated._repr_html_()

    def __repr__(self) -> str:
        return f"<Policy for {self._inner.game()}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Policy) and self._inner.equals(other._inner)

    def __hash__(self) -> int:
        return hash(str(self._inner.game()))

    def __getstate__(self) -> bytes:
        return self._inner.to_bytes()

    def __setstate__(self, saved: bytes) -> None:
        self._inner = _core.Policy(saved)


def as_policy(source: object) -> Policy | None:
    """The policy that `source` is, or that it has as a result."""
    found = vars(source).get("policy") if isinstance(source, Record) else source
    return found if isinstance(found, Policy) else None


def policy_input(source: object) -> Input:
    policy = as_policy(source)
    found = policy._inner if policy else file_input(source, "the table")
    if found is None:
        raise TypeError(
            f"a policy is a Policy, a path or a data frame, not {type(source).__name__}; "
            "Policy.from_function and Policy.from_array make one"
        )
    return found
