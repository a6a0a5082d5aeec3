"""What a pattern of Conway's Life becomes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypedDict

import numpy as np
from numpy.typing import NDArray

from . import _core, _jobs
from ._errors import InputError, RequestError
from ._jobs import Input, Options, Path
from ._records import Record, Records
from ._sources import inputs, is_array, require_found

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["Fate", "Pattern", "Run", "census", "classify", "enumerate", "explain", "run"]

_MAX_AREA = 1 << 30


class _Limits(TypedDict, total=False):
    rule: str
    max_generations: int
    effort: int
    memory: int
    objects: bool
    kind: str | Sequence[str]
    min_period: int
    max_period: int


class ClassifyOptions(_Limits, Options, total=False):
    """The keywords that `classify` and `enumerate` share."""


class Pattern:
    """The live cells of one generation, with their rule. It can be a source itself."""

    def __init__(self, inner: _core.Pattern) -> None:
        self._inner = inner

    @property
    def population(self) -> int:
        """How many cells are alive."""
        return self._inner.population()

    @property
    def rule(self) -> str:
        """Such as "B3/S23"."""
        return self._inner.rule()

    @property
    def rle(self) -> str:
        """The contents of an RLE file."""
        return self._inner.write(False)

    @property
    def cells(self) -> NDArray[np.int64]:
        """A row of x and y for each live cell, with y down."""
        return np.frombuffer(self._inner.cells(), np.int64).reshape(-1, 2)

    def to_array(self) -> NDArray[np.bool_]:
        """The box round the live cells, a row at a time."""
        cells = self.cells
        if not len(cells):
            return np.zeros((0, 0), bool)
        cells -= cells.min(axis=0)
        width, height = (int(it) + 1 for it in cells.max(axis=0))
        if width * height > _MAX_AREA:
            raise RequestError(f"the pattern is {width} by {height}; `cells` can hold it")
        array = np.zeros((height, width), bool)
        array[cells[:, 1], cells[:, 0]] = True
        return array

    def __repr__(self) -> str:
        return f"<Pattern of {self.population} cells, {self.rule}>"


class _Evolution(Record):
    source: str
    name: str
    rule: str | None
    population: int | None
    error: str | None

    def _pattern(self, is_end: bool) -> Pattern | None:
        inner = self._drawing and self._drawing.pattern(is_end)
        return Pattern(inner) if inner else None

    @property
    def start(self) -> Pattern | None:
        """Generation 0, as it was read."""
        return self._pattern(False)

    @property
    def end(self) -> Pattern | None:
        """The generation at which it settles, or at which the run ends."""
        return self._pattern(True)


class Fate(_Evolution):
    """What one pattern becomes. The manual's Life page lists every field."""

    _BRIEF = ("name", "kind", "proven", "settles_at", "period", "speed", "common_name", "reason")
    kind: str
    proven: bool
    settles_at: int | None
    period: int | None
    dx: int | None
    dy: int | None
    final_population: int | None
    apgcode: str | None
    objects: dict[str, int] | None
    reason: str | None


class Run(_Evolution):
    """A pattern after some generations."""

    generation: int | None


def _rle(array: np.ndarray[Any, Any], name: str) -> bytes:
    if array.ndim != 2 or array.dtype.kind not in "biuf":
        raise InputError(f"{name}: an array has rows and columns, not the shape {array.shape}")
    if not ((array == 0) | (array == 1)).all():
        raise InputError(f"{name}: an array has 1 for a live cell, 0 for a dead one, and no other")
    # A reader doubts a file that has rows and no live cell.
    height, width = array.shape if array.any() else (0, 0)
    array = array[:height, :width]
    rows = np.full((height, width + 1), ord("$"), np.uint8)
    rows[:, :-1] = np.where(array, np.uint8(ord("o")), np.uint8(ord("b")))
    return f"x = {width}, y = {height}\n".encode() + rows.tobytes()[:-1] + b"!"


def _convert(source: Any, name: str) -> Input | None:
    if isinstance(source, Pattern):
        # Macrocell holds any size, and RLE keeps a board's edges where they are.
        return name, source._inner.write(source.population > 1 << 20).encode()
    if isinstance(source, Mapping) or hasattr(source, "getbands"):
        return None
    return (name, _rle(np.asarray(source), name)) if is_array(source) else None


def _inputs(source: object) -> list[Input]:
    return inputs(source, _convert, "a path, a pattern's text, a name or an array")


def _one(source: object) -> list[Input]:
    found = _inputs(source)
    if len(found) != 1:
        raise RequestError(f"this takes one source, not {len(found)}")
    return found


def classify(
    source: object,
    *,
    split: bool = False,
    shard: str | None = None,
    resume: bool = False,
    **options: Unpack[ClassifyOptions],
) -> Records[Fate]:
    """Finds whether each pattern dies, repeats, flies, scatters or grows, with proof.

    Args:
        source: A file, folder or archive; RLE or plaintext; an apgcode; a name such as "acorn";
            a data frame with an `rle` or `apgcode` column; a `Pattern`; or an array of 0 and 1,
            a row at a time. Or a list of those.
        split: Give each object of a pattern its own record.
        rule: Such as "B36/S23" or "B3/S23:T30,20", in place of the source's own.
        max_generations: Call a pattern undecided if it has not settled by then.
        effort: Allow this many times the usual work on one pattern, which is a few seconds.
        memory: About how many MiB each engine may use.
        objects: Count the objects of every settled pattern, not only of those that scatter.
        kind, min_period, max_period: List only such patterns.
        shard: Like "2/8", to do one part of the batch and keep it in `out` for `parlor.merge`.
        resume: Go on with the interrupted run in `out`.

    An item that cannot be read has the kind "error", and gives a `ParlorWarning`.
    """
    outcome = _jobs.run(
        "life classify",
        options,
        _inputs(source),
        known=ClassifyOptions.__annotations__,
        split=split,
        shard=shard,
        resume=resume,
    )
    return Records.of(Fate, require_found(source, outcome))


def run(
    source: object,
    generations: int,
    *,
    rule: str | None = None,
    save: Path | None = None,
    engine: Literal["auto", "tiles", "hashlife"] | None = None,
    memory: int | None = None,
    **options: Unpack[Options],
) -> Run:
    """Runs one pattern for up to 2**120 generations. The result's `end` has the cells.

    `save` writes the last generation as .rle, .cells or .mc. Results never depend on `engine`.
    """
    outcome = _jobs.run(
        "life run",
        options,
        _one(source),
        generations=generations,
        rule=rule,
        save=save,
        engine=engine,
        memory=memory,
    )
    if len(require_found(source, outcome).previews) != 1:
        raise RequestError(f"this takes one pattern, and the source has {len(outcome.previews)}")
    result = Run._of(outcome)
    if result.setdefault("error", None):
        raise InputError(result["error"])
    result._drawing = outcome.previews[0]
    return result


def census(
    soups: int,
    *,
    soup_prefix: str | None = None,
    symmetry: str | None = None,
    rule: str | None = None,
    list: Literal["objects", "rare", "longest-lived"] | None = None,
    shard: str | None = None,
    resume: bool = False,
    **options: Unpack[Options],
) -> Records[Record]:
    """Runs random soups and counts the objects that they leave, the commonest first.

    Args:
        soup_prefix: A soup's id is this and its number. By default it comes from `seed`.
        symmetry: Catagolue's name for the soups' symmetry, such as "C1" or "D8_1".
        list: Every object, or the rare ones, or the soups that took longest to settle.
        shard: Like "2/8". It returns no records, and keeps its part in `out` for `parlor.merge`.
    """
    outcome = _jobs.run(
        "life census",
        options,
        soups=soups,
        soup_prefix=soup_prefix,
        symmetry=symmetry,
        rule=rule,
        list=list,
        shard=shard,
        resume=resume,
    )
    return Records.of(Record, outcome)


def enumerate(
    size: int | None = None,
    *,
    corners: bool = False,
    still_lifes: int | None = None,
    **options: Unpack[ClassifyOptions],
) -> Records[Fate]:
    """Finds the fate of every polyomino of up to `size` cells, or lists the strict still lifes.

    With `corners`, cells may hold together by their corners too. `still_lifes` is the most cells
    of those to list. The other keywords are those of `classify`.
    """
    if (size is None) == (still_lifes is None) or (corners and size is None):
        raise RequestError("give either `size`, which `corners` may go with, or `still_lifes`")
    outcome = _jobs.run(
        "life enumerate",
        options,
        known=ClassifyOptions.__annotations__,
        size=still_lifes if size is None else size,
        still_lifes=size is None,
        corners=corners,
    )
    return Records.of(Fate, outcome)


def explain(
    source: object, generations: int = 1, *, rule: str | None = None, **options: Unpack[Options]
) -> Records[Record]:
    """Gives each generation's survivors, deaths and births, and draws them as a game of draughts."""
    outcome = _jobs.run("life explain", options, _one(source), generations=generations, rule=rule)
    return Records.of(Record, outcome)
