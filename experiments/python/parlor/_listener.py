"""Following a running job: its notes, its progress, and its questions to Python bots."""

from __future__ import annotations

import inspect
import os
import sys
import time
import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING, NoReturn

from ._errors import ParlorWarning, with_keywords

if TYPE_CHECKING:
    from tqdm import tqdm
    from typing_extensions import Self

Progress = bool | Callable[[int, int, str], object] | None
Bots = Callable[[str, int, str, str], int | str | None]

# In seconds. A shorter job shows no bar.
_BAR_DELAY = 1.0


def warn(message: str) -> None:
    """Gives a `ParlorWarning` that points at the caller's own line."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_code.co_filename.startswith(os.path.dirname(__file__) + os.sep):
        frame, level = frame.f_back, level + 1
    warnings.warn(with_keywords(message), ParlorWarning, stacklevel=level)


class Listener:
    """The compiled module calls its methods, always on the thread that started the job."""

    def __init__(self, progress: Progress = False, bots: Bots | None = None) -> None:
        if progress is None:
            progress = "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())
        self._progress = progress
        self._bar: tqdm[NoReturn] | None = None
        self._began = time.monotonic()
        self.bot = bots

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def note(self, text: str) -> None:
        warn(text)

    def progress(self, done: int, total: int, status: str) -> None:
        if callable(self._progress):
            self._progress(done, total, status)
        elif self._progress and time.monotonic() - self._began >= _BAR_DELAY:
            if self._bar is None:
                from tqdm import tqdm

                self._bar = tqdm(
                    total=total or None, initial=done, leave=False, unit="", miniters=0
                )
            if done < self._bar.n:
                self._bar.reset()
            self._bar.total = total or None
            self._bar.set_postfix_str(status, refresh=False)
            self._bar.update(done - self._bar.n)
