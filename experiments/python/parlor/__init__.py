"""Solvers for Spoof, the tangram and Conway's Life, with answers that carry their evidence.

`parlor.spoof`, `parlor.tangram` and `parlor.life` have a function for each command. Keywords are
named as the flags are, and results' attributes as the JSON fields.
"""

from __future__ import annotations

import importlib
from types import ModuleType
from typing import TYPE_CHECKING

from ._core import VERSION as __version__
from ._errors import InputError, OutputError, ParlorError, ParlorWarning, RequestError
from ._jobs import merge
from ._records import Chart, Record, Records

__all__ = [
    "Chart",
    "InputError",
    "OutputError",
    "ParlorError",
    "ParlorWarning",
    "Record",
    "Records",
    "RequestError",
    "__version__",
    "life",
    "merge",
    "spoof",
    "tangram",
]

if TYPE_CHECKING:
    from . import life, spoof, tangram
else:

    def __getattr__(name: str) -> ModuleType:
        # These load NumPy, which would slow the start of the `parlor` command.
        if name in ("life", "spoof", "tangram"):
            return importlib.import_module(f".{name}", __name__)
        raise AttributeError(f"module 'parlor' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
