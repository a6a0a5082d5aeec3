"""The tangram has no peer that can be installed, so it is set beside the speeds we aim at."""

import csv
import math
import random
import re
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


def turned(source: Path, file: Path) -> Path:
    """Each figure at an angle and scale of its own, so that only the tolerant search applies."""
    chance = random.Random(1)

    def move(wkt: str) -> str:
        angle, scale = chance.uniform(0, math.tau), chance.uniform(1, 100)
        factor = scale * complex(math.cos(angle), math.sin(angle))

        def point(match: re.Match[str]) -> str:
            moved = factor * complex(float(match[1]), float(match[2]))
            return f"{moved.real:.6f} {moved.imag:.6f}"

        return re.sub(r"(-?[\d.]+) (-?[\d.]+)", point, wkt)

    figures = csv.DictReader(source.read_text().splitlines())
    file.write_text("wkt\n" + "".join(f'"{move(figure["wkt"])}"\n' for figure in figures))
    return file


def row(title: str, file: Path, verdict: str, per_second: int) -> Row:
    ours = time_parlor("tangram", "solve", file)
    require_equal(title, {record["verdict"] for record in ours.records}, {verdict})
    count = len(ours.records)
    return Row(f"{count:,} {title}", ours, f"{per_second:,} a second", count / per_second, 1)


def rows(scratch: Path) -> Iterator[Row]:
    if CORPUS:
        yield row("real silhouettes", CORPUS / "tangram/real.csv", "feasible", 10_000)
    near = near_misses(scratch)
    yield row("near misses", near, "infeasible", 2_000)
    yield row("near misses, turned", turned(near, scratch / "turned.csv"), "infeasible", 2_000)
