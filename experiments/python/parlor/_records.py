"""Results: records, lists of them, and their pictures."""

from __future__ import annotations

import html
import json
import os
import pathlib
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from . import _core
from ._errors import RequestError
from ._listener import Listener, warn

if TYPE_CHECKING:
    import pandas
    from typing_extensions import Self

# JSON has these as digits past 64 bits, where Python needs no such care.
_BIG = ("period", "population", "final_population", "mod", "generation")


@dataclass(frozen=True)
class Chart:
    """One picture. `format` is "svg", "png" or "gif", and `data` is its file's contents."""

    title: str
    format: str
    data: bytes = field(repr=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes it to a file, whose name must end as its format does."""
        if pathlib.Path(path).suffix.lower() != f".{self.format}":
            raise RequestError(f"{self.title!r} needs a name that ends in .{self.format}")
        pathlib.Path(path).write_bytes(self.data)

    def _repr_mimebundle_(self, **_: object) -> dict[str, str | bytes]:
        if self.format == "svg":
            return {"image/svg+xml": self.data.decode()}
        return {f"image/{self.format}": self.data}


class Drawable:
    """A result that draws itself in a notebook, and saves its pictures."""

    _drawing: _core.Drawing | None = None

    @cached_property
    def _rendered(self) -> tuple[str, list[tuple[str, str, bytes]], list[tuple[str, bytes]]]:
        return self._drawing.render(Listener()) if self._drawing else ("", [], [])

    def _repr_html_(self) -> str | None:
        return self._rendered[0] or None

    @property
    def charts(self) -> list[Chart]:
        """Its pictures, the main one first."""
        return [Chart(html.unescape(title), kind, data) for title, kind, data in self._rendered[1]]

    @property
    def files(self) -> dict[str, bytes]:
        """By name, the files that go with its pictures, such as a crib sheet or a chart's data."""
        return dict(self._rendered[2])

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a page of all its pictures, or the first picture of the format that is named."""
        suffix = pathlib.Path(path).suffix.lower()
        if suffix == ".html" and self._rendered[0]:
            page = f'<!DOCTYPE html><meta charset="utf-8"><title>parlor</title>{self._rendered[0]}'
            pathlib.Path(path).write_bytes(page.encode())
            return
        for chart in self.charts:
            if suffix == f".{chart.format}":
                return chart.save(path)
        endings = sorted({f".{chart.format}" for chart in self.charts})
        endings += [".html"] * bool(self._rendered[0])
        raise RequestError(
            f"this result saves as {' or '.join(endings)}, not as {suffix or 'no ending'}"
            if endings
            else "this result has no pictures"
        )

    def __getstate__(self) -> dict[str, Any]:
        return {name: it for name, it in vars(self).items() if name != "_drawing"}


class Record(Drawable, dict[str, Any]):
    """One result. It is a dictionary of the JSON fields, and has each as an attribute too."""

    # The fields that `repr` shows. With none, it shows all.
    _BRIEF: ClassVar[tuple[str, ...]] = ()

    @classmethod
    def _parse(cls, fields: dict[str, Any]) -> Self:
        record = cls(fields)
        for name, value in fields.items():
            if isinstance(value, list):
                record[name] = _with_records(value)
            elif name in _BIG and isinstance(value, str):
                record[name] = int(value)
        return record

    @classmethod
    def _of(cls, outcome: _core.Outcome) -> Self:
        record = cls._parse(json.loads(outcome.data))
        record._drawing = outcome.drawing
        return record

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"there is no field {name!r}; there are {', '.join(self)}")
        return self[name]

    @property
    def values(self) -> Any:
        """The field `values` if there is one, and otherwise the dictionary's method."""
        return self.get("values", super().values)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]

    def __repr__(self) -> str:
        names = [it for it in self._BRIEF or self if self.get(it) is not None]
        shown = [f"{name}={self[name]!r}" for name in names] + ["..."] * bool(self._BRIEF)
        return f"{type(self).__name__}({', '.join(shown)})"


def _with_records(values: list[Any]) -> list[Any]:
    if values and isinstance(values[0], dict):
        return [Record._parse(it) for it in values]
    if values and isinstance(values[0], list):
        return [_with_records(it) for it in values]
    return values


R = TypeVar("R", bound=Record)


class Records(Drawable, list[R]):
    """A list of records, which `pandas.DataFrame` takes as it is."""

    @classmethod
    def of(cls, kind: type[R], outcome: _core.Outcome) -> Records[R]:
        """The records of a job. It warns if any is an error."""
        records = cls(kind._parse(json.loads(line)) for line in outcome.data.splitlines())
        records._drawing = outcome.drawing
        for record, preview in zip(records, outcome.previews, strict=False):
            record._drawing = preview
            if "source" in record:
                record.setdefault("error", None)
        if errors := [it["error"] for it in records if it.get("error")]:
            warn(f"{len(errors)} of {len(records)} items gave an error. The first: {errors[0]}")
        return records

    def to_frame(self) -> pandas.DataFrame:
        """A pandas frame, with a row for each record."""
        import pandas

        return pandas.DataFrame(list(self))
