"""Turning keywords into a job's settings, and running it."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypedDict

from . import _core
from ._listener import Bots, Listener, Progress
from ._records import Record, Records

if TYPE_CHECKING:
    from typing_extensions import Unpack

Path = str | os.PathLike[str]
Input = _core.Policy | tuple[str, bytes] | Path


class Options(TypedDict, total=False):
    """The keywords that every job takes."""

    seed: int
    threads: int
    out: Path
    progress: Progress
    encoding: str
    decimal: Literal["point", "comma"]
    max_input_size: int


def _text(name: str, value: object) -> str:
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if hasattr(value, "item"):
        value = value.item()
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, (bytes, Mapping)) or callable(value):
        raise TypeError(f"`{name}` cannot be a {type(value).__name__}")
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def settings(keywords: Mapping[str, object]) -> dict[str, list[str]]:
    """Each keyword that has a value, as it would be typed after its flag."""
    found = {}
    for name, value in keywords.items():
        if value is not None:
            is_list = isinstance(value, Iterable) and not isinstance(value, (str, bytes, Mapping))
            values: Any = value if is_list and getattr(value, "ndim", None) != 0 else [value]
            found[name.replace("_", "-")] = [_text(name, it) for it in values]
    return found


def check(keywords: Mapping[str, object], known: Collection[str]) -> None:
    """Refuses a keyword that is not known, as a function's own signature would."""
    for name in keywords.keys() - known:
        raise TypeError(f"unexpected keyword argument {name!r}; the others are {', '.join(known)}")


def run(
    command: str,
    options: Mapping[str, Any],
    inputs: Sequence[Input] = (),
    /,
    *,
    known: Collection[str] = Options.__annotations__,
    given: Sequence[tuple[str, _core.Policy | None]] = (),
    seats: Bots | None = None,
    **keywords: object,
) -> _core.Outcome:
    """Runs a command's job. `options` are the caller's further keywords, which must be `known`."""
    check(options, known)
    keywords = {name: value for name, value in keywords.items() if value is not False}
    keywords.update(options, progress=None)
    with Listener(options.get("progress"), seats) as listener:
        return _core.run(command, settings(keywords), inputs, given, listener)


def is_lone(source: object) -> bool:
    """Whether it is one input, and not a collection of them."""
    is_one = isinstance(source, (str, bytes, os.PathLike, Mapping)) or hasattr(source, "read")
    return is_one or not isinstance(source, Iterable)


def file_input(source: object, name: str) -> Input | None:
    """The input that a path, a text, bytes, an open file or a data frame stands for."""
    if isinstance(source, os.PathLike):
        # A path that is missing must not be taken for the name of a built-in item.
        return os.fsdecode(source if os.path.exists(source) else os.path.abspath(source))
    if isinstance(source, str):
        return source
    if hasattr(source, "to_csv") and hasattr(source, "columns"):
        return name, source.to_csv(index=False).encode()
    if hasattr(source, "read"):
        name, source = str(getattr(source, "name", name)), source.read()
        source = source.encode() if isinstance(source, str) else source
    return (name, bytes(source)) if isinstance(source, (bytes, bytearray)) else None


def merge(parts: Iterable[Path], **options: Unpack[Options]) -> Records[Record]:
    """Joins the `out` folders of a run's shards, and returns what the whole run would have.

    Parts that are missing, repeated or from another run are refused.
    """
    paths: Any = [parts] if is_lone(parts) else list(parts)
    return Records.of(Record, run("merge", options, paths))
