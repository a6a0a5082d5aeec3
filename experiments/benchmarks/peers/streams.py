"""Patterns made of glider streams, beside lifelib's StreamLife."""

import gzip
from collections.abc import Iterator
from pathlib import Path

from life import python_lifelib
from timing import CORPUS, Row, require_equal, time_parlor

CASES = [
    ("Demonoid", "0hd-demonoid-p438852", 12),
    ("Demonoid", "0hd-demonoid-p438852", 17),
    ("Gemini", "gemini", 12),
    ("Gemini", "gemini", 16),
]


def rows(scratch: Path) -> Iterator[Row]:
    if CORPUS is None:
        return
    for title, name, power in CASES:
        file, work = scratch / f"{name}.mc", f"{title} to 2^{power}"
        file.write_bytes(gzip.decompress((CORPUS / f"life/large/{name}.mc.gz").read_bytes()))
        ours = time_parlor("life", "run", file, "--generations", 1 << power)
        seconds, population = python_lifelib(file, 1 << power, layers=-1)
        require_equal(work, int(ours.records[0]["population"]), population)
        yield Row(work, ours, "lifelib StreamLife", seconds, 1)
