"""What the tangram's and Life's sources have in common."""

from __future__ import annotations

import errno
import os
from collections.abc import Callable, Iterator
from numbers import Real
from typing import Any

from . import _core
from ._jobs import Input, file_input, is_lone


def is_array(source: Any) -> bool:
    """Whether it is an array of numbers, or a list of rows of them."""
    if isinstance(source, (list, tuple)):
        row = source[0] if source else None
        is_row = isinstance(row, (list, tuple)) or getattr(row, "ndim", 0) == 1
        return is_row and len(source[0]) > 0 and isinstance(source[0][0], Real)
    kind = getattr(getattr(source, "dtype", None), "kind", "f")
    return hasattr(source, "__array__") and kind in "biufc"


def inputs(source: Any, convert: Callable[[Any, str], Input | None], kinds: str) -> list[Input]:
    """The inputs of a source or a collection of them.

    `convert` is given each that is no file, and a name for it. It returns None for other `kinds`.
    """

    def found(source: Any, name: str) -> Iterator[Input]:
        known = file_input(source, name)
        known = convert(source, name) if known is None else known
        if known is not None:
            yield known
        elif is_lone(source):
            raise TypeError(f"a source is {kinds}, or a list of those, not {type(source).__name__}")
        else:
            for index, item in enumerate(source):
                yield from found(item, f"{name}[{index}]")

    return list(found(source, "source"))


def require_found(source: object, outcome: _core.Outcome) -> _core.Outcome:
    """A missing file that was given alone is an exception, where in a list it is one record."""
    is_alone = isinstance(source, (str, os.PathLike)) and outcome.previews == [None]
    if is_alone and outcome.data.endswith(b'there is no such file"}\n'):
        raise FileNotFoundError(errno.ENOENT, "no such file or built-in name", source)
    return outcome
