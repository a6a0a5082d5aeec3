"""What `--engine auto` costs beside the better engine alone, on Golly's patterns."""

from collections.abc import Iterator
from math import inf
from pathlib import Path

from life import GOLLY
from timing import PARLOR, Failure, Word, run_once

POWERS = (10, 14, 18)
# A run that takes `auto` longer than this is left out.
MAX_SECONDS = 2.0


def seconds(file: Path, power: int, engine: str, limit: float) -> float:
    """The CPU time of the whole process, or infinity if it fails or passes `limit`."""
    command: list[Word] = ["timeout", limit, PARLOR, "life", "run", file, "--threads", 1]
    command += ["--generations", 1 << power, "--engine", engine]
    try:
        first = run_once(command).cpu
        return first if first > 0.1 else min(first, run_once(command).cpu, run_once(command).cpu)
    except Failure:
        return inf


def ratios() -> Iterator[float]:
    """For each run, the time of `auto` over that of the quickest choice."""
    folders = (GOLLY, GOLLY.parent / "HashLife")
    for file in sorted(file for folder in folders for file in folder.rglob("*")):
        for power in POWERS if file.suffix in (".rle", ".lif", ".mc", ".gz") else ():
            auto = seconds(file, power, "auto", MAX_SECONDS)
            if auto == inf:
                break
            alone = (seconds(file, power, it, auto + 0.02) for it in ("tiles", "hashlife"))
            yield auto / min(auto, *alone)
