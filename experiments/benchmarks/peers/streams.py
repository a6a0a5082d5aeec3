"""Patterns made of glider streams, beside lifelib's StreamLife."""

import gzip
from collections.abc import Iterator
from pathlib import Path

from life import GOLLY, python_lifelib
from timing import CORPUS, Row, require_equal, time_parlor

CASES = [
    ("Demonoid", "0hd-demonoid-p438852", 12),
    ("Demonoid", "0hd-demonoid-p438852", 17),
    ("Gemini", "gemini", 12),
    ("Gemini", "gemini", 16),
]


def compare(title: str, file: Path, power: int) -> Row:
    work = f"{title} to 2^{power}"
    ours = time_parlor("life", "run", file, "--generations", 1 << power)
    seconds, population = python_lifelib(file, 1 << power, layers=-1)
    require_equal(work, int(ours.records[0]["population"]), population)
    return Row(work, ours, "lifelib StreamLife", seconds)


def rows(scratch: Path) -> Iterator[Row]:
    propagator = GOLLY.parent / "HashLife/linear-propagator-p237228340.mc.gz"
    packed = [("Linear propagator", propagator, 22)]
    if CORPUS:
        packed += [(it, CORPUS / f"life/large/{name}.mc.gz", power) for it, name, power in CASES]
    for title, source, power in packed:
        file = scratch / "stream.mc"
        file.write_bytes(gzip.decompress(source.read_bytes()))
        yield compare(title, file, power)
