"""Short runs, call to call: the Python package beside python-lifelib, with no process to start."""

from collections.abc import Iterator
from pathlib import Path

from life import BREEDER, as_rle, python_lifelib
from timing import Ours, Row, require_equal, time_call

import parlor

CASES: list[tuple[str, str | Path, int]] = [
    ("R-pentomino to 1103", "r-pentomino", 1103),
    ("Acorn to 5206", "acorn", 5206),
    ("Gosper gun to 2^30", "gosper-gun", 1 << 30),
    ("Breeder to 2^20", BREEDER, 1 << 20),
]


def compare(work: str, file: Path, generations: int) -> Row:
    def run() -> int:
        return int(parlor.life.run(file, generations, threads=1)["population"])

    ours, our_population = time_call(lambda: run)
    theirs, their_population = python_lifelib(file, generations)
    require_equal(work, our_population, their_population)
    return Row(f"{work}, from Python", Ours(ours, None, []), "python-lifelib", theirs)


def rows(scratch: Path) -> Iterator[Row]:
    for work, source, generations in CASES:
        yield compare(work, as_rle(source, scratch / "pattern.rle"), generations)
