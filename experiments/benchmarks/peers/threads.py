"""What a second thread gains, in wall-clock time."""

from collections.abc import Iterator
from pathlib import Path

from tangram import generate
from timing import PARLOR, Word, parlor, require_equal, time_process


def rows(scratch: Path) -> Iterator[tuple[str, float, float]]:
    """Each job with its seconds on one thread and on two."""
    figures = generate(scratch / "figures.csv", "--figures", 10_000)
    patterns = scratch / "polyominoes.csv"
    patterns.write_text(parlor("life", "enumerate", "--size", 10, "--format", "csv"))
    bots = ["--bot", "nash", "--bot", "honest", "--bot", "random"]
    jobs: dict[str, list[Word]] = {
        "10,000 generated silhouettes": ["tangram", "solve", figures],
        "Classifying the polyominoes of up to 10 cells": ["life", "classify", patterns],
        "Census of 20,000 soups": ["life", "census", "--soups", 20_000],
        "Three bots, 500,000 games a table": ["spoof", "tournament", *bots, "--games", 500_000],
        "The zoo, 100 games a table": ["spoof", "tournament", "--bot", "zoo", "--games", 100],
    }
    for work, words in jobs.items():
        one, two = (
            time_process([PARLOR, *words, "--format", "json", "--threads", threads])
            for threads in (1, 2)
        )
        require_equal(f"{work}: the same bytes", one.output == two.output, True)
        yield work, one.wall, two.wall
