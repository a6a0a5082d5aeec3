"""The tangram has no peer that can be installed, so it is set beside the speeds we aim at."""

import csv
from collections.abc import Iterator
from pathlib import Path

from timing import CORPUS, Row, Word, parlor, parse_records, require_equal, time_parlor


def generate(file: Path, *flags: Word) -> Path:
    file.write_text(parlor("tangram", "generate", "--format", "csv", *flags))
    return file


def near_misses(scratch: Path) -> Path:
    """The impossible ones among figures of another piece set, whose area and angles are right."""
    flags: list[Word] = ["--figures", 3000, "--style", "lattice", "--pieces", "sei-shonagon"]
    file = generate(scratch / "near.csv", *flags)
    answers = parse_records(parlor("tangram", "solve", file, "--format", "json"))
    header, *figures = csv.reader(file.read_text().splitlines())
    judged = zip(figures, answers, strict=True)
    kept = [figure for figure, answer in judged if answer["verdict"] == "infeasible"]
    with open(file, "w", newline="") as table:
        csv.writer(table).writerows([header, *kept])
    return file


def row(title: str, file: Path, verdict: str, per_second: int) -> Row:
    ours = time_parlor("tangram", "solve", file)
    require_equal(title, {record["verdict"] for record in ours.records}, {verdict})
    count = len(ours.records)
    return Row(f"{count:,} {title}", ours, f"{per_second:,} a second", count / per_second, 1)


def rows(scratch: Path) -> Iterator[Row]:
    if CORPUS:
        yield row("real silhouettes", CORPUS / "tangram/real.csv", "feasible", 10_000)
    yield row("near misses", near_misses(scratch), "infeasible", 2_000)
