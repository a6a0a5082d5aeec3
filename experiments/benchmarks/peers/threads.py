"""What a second thread gains, in wall-clock time."""

from collections.abc import Iterator
from pathlib import Path
from statistics import median

from timing import CORPUS, PARLOR, Word, parlor, require_equal, run_once

# The two take turns, so that a machine whose speed drifts favours neither.
TURNS = 7


def rows(scratch: Path) -> Iterator[tuple[str, float, float]]:
    """Each job with its median seconds on one thread and on two."""
    figures = scratch / "figures.csv"
    figures.write_text(parlor("tangram", "generate", "--figures", 10_000, "--format", "csv"))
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
    if CORPUS:
        real = [CORPUS / "tangram/real.csv"] * 10
        jobs["The 1,009 real silhouettes, ten times over"] = ["tangram", "solve", *real]
    for work, words in jobs.items():
        command: list[Word] = [PARLOR, *words, "--format", "json", "--threads"]
        runs = [run_once([*command, threads]) for threads in (1, 2) * TURNS]
        require_equal(f"{work}: different outputs", len({run.output for run in runs}), 1)
        yield work, median(run.wall for run in runs[::2]), median(run.wall for run in runs[1::2])
