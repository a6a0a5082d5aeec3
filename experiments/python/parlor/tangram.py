"""Which silhouettes the seven pieces can make."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from . import _core
from ._errors import InputError
from ._jobs import Input, Options, Path, run
from ._records import Record, Records
from ._sources import inputs, is_array, require_found

if TYPE_CHECKING:
    import shapely
    from typing_extensions import Unpack

__all__ = ["Answer", "Figure", "catalogue", "enumerate", "generate", "solve", "total", "workbook"]

Split = Literal["auto", "never", "always"]
Family = Literal["convex", "pentagons", "snug"]


class Answer(Record):
    """What was found out about one silhouette. The manual's tangram page lists every field."""

    _BRIEF = ("name", "verdict", "exact", "difficulty", "solutions", "reason")
    source: str
    name: str
    verdict: Literal["feasible", "infeasible", "undecided", "error"]
    exact: bool
    tolerance: float | None
    reason: str | None
    pieces: list[Record] | None
    solutions: int | None
    distinct_solutions: int | None
    difficulty: str | None
    error: str | None

    def polygons(self) -> list[shapely.Polygon]:
        """The pieces in place, in the input's own coordinates. This needs shapely."""
        import shapely

        return [shapely.Polygon(piece["vertices"]) for piece in self["pieces"] or []]


class Figure(Record):
    """A figure that parlor made or knows. `solve` and `workbook` take it as a source."""

    name: str
    wkt: str


def _pixels(array: np.ndarray[Any, Any], name: str) -> bytes:
    """A PNG file of a mask, or of a grey or colour image."""
    if array.ndim == 2 and np.isin(array, (0, 1)).all():
        array = np.where(array, 0, 255)
    elif array.dtype == np.uint16 and array.max() > 255:
        array = array >> 8
    elif array.dtype.kind in "bf" and array.max() <= 1:
        array = array * 255.0
    if not ((array >= 0) & (array <= 255)).all():
        raise InputError(f"{name}: an image's values are from 0 to 1, or from 0 to 255")
    planes = np.atleast_3d(np.rint(array) if array.dtype.kind == "f" else array)
    height, width, depth = planes.shape
    pixels = np.full((height, width, 4), 255, np.uint8)
    pixels[..., :3] = planes[..., :3] if depth > 2 else planes[..., :1]
    if depth % 2 == 0:
        pixels[..., 3] = planes[..., -1]
    return _core.png(pixels.tobytes(), width, height)


def _from_array(array: np.ndarray[Any, Any], name: str) -> bytes:
    is_image = array.ndim == 2 or (array.ndim == 3 and array.shape[2] <= 4)
    if array.dtype.kind not in "biuf" or array.size == 0 or not is_image:
        raise InputError(
            f"{name}: an array is N corners by 2, a mask, or an image of up to 4 channels, "
            f"not {array.dtype} of the shape {array.shape}"
        )
    if array.shape[1:] != (2,):
        return _pixels(array, name)
    corners = [f"{x!r} {y!r}" for x, y in array.tolist()]
    closing = corners[:1] * (corners[0] != corners[-1])
    return f"POLYGON (({', '.join(corners + closing)}))".encode()


def _convert(source: Any, name: str) -> Input | None:
    if isinstance(source, Mapping) and "wkt" in source:
        return str(source.get("name", name)), str(source["wkt"]).encode()
    if hasattr(source, "geom_type") and isinstance(getattr(source, "wkt", None), str):
        return name, source.wkt.encode()
    if isinstance(source, Mapping) and "type" in source:
        return name, json.dumps(source).encode()
    if hasattr(source, "__geo_interface__"):
        return name, json.dumps(source.__geo_interface__).encode()
    if hasattr(source, "getbands"):
        # Converting these would clip their values, or turn a picture's white into a mask's figure.
        is_deep = source.mode.startswith(("I", "F"))
        return name, _pixels(np.asarray(source if is_deep else source.convert("RGBA")), name)
    return (name, _from_array(np.asarray(source), name)) if is_array(source) else None


def _inputs(source: object) -> list[Input]:
    return inputs(source, _convert, "a path, a name, a geometry, an image or an array")


def solve(
    source: object,
    *,
    tolerance: float | None = None,
    unit: float | str | None = None,
    count: bool = False,
    all: bool = False,
    nearest: bool = False,
    pieces: Path | None = None,
    no_flip: bool = False,
    touching: bool = False,
    split: Split | None = None,
    straighten: bool = False,
    max_placements: int | None = None,
    shard: str | None = None,
    resume: bool = False,
    **options: Unpack[Options],
) -> Records[Answer]:
    """Decides which silhouettes can be made, and places the pieces. Each figure gets an answer.

    Args:
        source: A file or folder, a catalogue name, WKT or SVG text, a file's bytes, a shapely
            geometry, a Pillow image, a data frame with a `wkt` column, or an array; or a list of
            those. An array is N corners by 2, a mask that is true on the figure, or an image.
        tolerance: How far the pieces may be from the silhouette, in legs of the small triangle.
            By default 0.05, or up to 0.12 for a rough picture.
        unit: The small triangle's leg in the input's units. By default it follows from the area.
        count: Count the solutions.
        all: Count them, and list them as `arrangements`.
        nearest: For a figure that cannot be made, find the nearest miss.
        pieces: "tangram", "sei-shonagon", or a file with a silhouette for each piece.
        no_flip: Do not turn pieces over.
        touching: Demand one connected figure.
        split: Whether a picture may hold several figures.
        straighten: Allow a stretch or a perspective to be undone first.
        max_placements: Call a figure undecided after laying down this many pieces.
        shard: Like "2/8", to do one part of the batch and keep it in `out` for `parlor.merge`.
        resume: Go on with the interrupted run in `out`.

    An item that cannot be read has the verdict "error", and gives a `ParlorWarning`.
    """
    outcome = run(
        "tangram solve",
        options,
        _inputs(source),
        tolerance=tolerance,
        unit=unit,
        count=count,
        all=all,
        nearest=nearest,
        pieces=pieces,
        no_flip=no_flip,
        touching=touching,
        split=split,
        straighten=straighten,
        max_placements=max_placements,
        shard=shard,
        resume=resume,
    )
    return Records.of(Answer, require_found(source, outcome))


def workbook(
    source: object,
    save: Path,
    *,
    paper: Literal["a4", "letter"] | None = None,
    title: str | None = None,
    leg: float | None = None,
    order: Literal["difficulty", "input"] | None = None,
    tolerance: float | None = None,
    unit: float | str | None = None,
    pieces: Path | None = None,
    no_flip: bool = False,
    touching: bool = False,
    split: Split | None = None,
    straighten: bool = False,
    max_placements: int | None = None,
    **options: Unpack[Options],
) -> Records[Record]:
    """Writes the figures that can be made to `save`, as a PDF of puzzles, hints and answers.

    With `leg`, in millimetres, the pieces and the puzzles are printed at one size. The source and
    the keywords from `tolerance` on are those of `solve`. Each record gives a puzzle's pages.
    """
    outcome = run(
        "tangram workbook",
        options,
        _inputs(source),
        save=save,
        paper=paper,
        title=title,
        leg=leg,
        order=order,
        tolerance=tolerance,
        unit=unit,
        pieces=pieces,
        no_flip=no_flip,
        touching=touching,
        split=split,
        straighten=straighten,
        max_placements=max_placements,
    )
    return Records.of(Record, outcome)


def enumerate(
    family: Family, *, pieces: Path | None = None, **options: Unpack[Options]
) -> Records[Figure]:
    """Lists every figure of a family, once up to rotation and reflection."""
    return Records.of(Figure, run("tangram enumerate", options, family=family, pieces=pieces))


def total(family: Family, *, pieces: Path | None = None, **options: Unpack[Options]) -> int:
    """Counts the figures that `enumerate` would list."""
    return int(Record._of(run("tangram total", options, family=family, pieces=pieces))["total"])


def generate(
    figures: int = 10,
    *,
    style: str | None = None,
    difficulty: Literal["easy", "medium", "hard"] | None = None,
    unique: bool = False,
    holes: bool = False,
    point_contacts: bool = False,
    noise: float | None = None,
    pieces: Path | None = None,
    no_flip: bool = False,
    **options: Unpack[Options],
) -> Records[Figure]:
    """Makes random puzzles.

    Args:
        style: "lattice", "slid" or "turned". By default a mix.
        difficulty: The harder, the less of the pieces' edges the outline shows.
        unique: Only figures with one solution, up to their own symmetries.
        holes: Only figures with a hole.
        point_contacts: Only figures whose outline touches itself in a point.
        noise: Move each corner by up to this many legs, at most 0.04.
    """
    outcome = run(
        "tangram generate",
        options,
        figures=figures,
        style=style,
        difficulty=difficulty,
        unique=unique,
        holes=holes,
        point_contacts=point_contacts,
        noise=noise,
        pieces=pieces,
        no_flip=no_flip,
    )
    return Records.of(Figure, outcome)


def catalogue(group: str | None = None, **options: Unpack[Options]) -> Records[Figure]:
    """Lists the built-in figures, or those of one group such as "animals"."""
    return Records.of(Figure, run("tangram catalogue", options, group=group))
