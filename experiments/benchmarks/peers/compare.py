"""Prints the tables of docs/performance.md. `run` installs the peers and starts this."""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import calls
import engines
import life
import spoof
import streams
import threads
from timing import Disagreement, Row

GAMES = {
    "life": life.rows,
    "streams": streams.rows,
    "calls": calls.rows,
    "spoof": spoof.rows,
}
# Two times that differ by less than this factor cannot be told apart.
NOISE = 1.1


def milliseconds(seconds: float) -> str:
    return f"{1000 * seconds:,.{0 if seconds >= 0.1 else 1 if seconds >= 0.01 else 2}f}"


def line(row: Row) -> str:
    ratio = row.theirs / row.ours.cpu
    lead = f"parlor, {ratio:.1f}×" if ratio > 1 else f"**the peer, {1 / ratio:.1f}×**"
    megabytes = "" if row.ours.megabytes is None else f"{row.ours.megabytes:.0f}"
    cells = [row.work, milliseconds(row.ours.cpu), megabytes]
    cells += [row.peer, milliseconds(row.theirs), "level" if 1 / NOISE < ratio < NOISE else lead]
    return f"| {' | '.join(cells)} |"


def lines(parts: list[str], scratch: Path) -> Iterator[str]:
    if games := [GAMES[part] for part in parts if part in GAMES]:
        yield "| Work | parlor, ms | Peak MB | Peer | Peer, ms | Faster |"
        yield "| --- | ---: | ---: | --- | ---: | --- |"
        for rows in games:
            yield from map(line, rows(scratch))
        yield ""
    if "threads" in parts:
        yield "| Work | One thread, ms | Two threads, ms | Ratio |"
        yield "| --- | ---: | ---: | ---: |"
        for work, one, two in threads.rows(scratch):
            yield f"| {work} | {milliseconds(one)} | {milliseconds(two)} | {one / two:.2f}× |"
        yield ""
    if "engines" in parts:
        ratios = list(engines.ratios())
        within = [sum(ratio <= most for ratio in ratios) for most in (1.2, 2)]
        yield "| Runs | Median | Within 1.2× | Within 2× | Worst |"
        yield "| ---: | ---: | ---: | ---: | ---: |"
        cells = [len(ratios), f"{median(ratios):.2f}×", *within, f"{max(ratios):.1f}×"]
        yield f"| {' | '.join(map(str, cells))} |"


def main() -> int:
    known = [*GAMES, "threads", "engines"]
    parts = sys.argv[1:] or known
    if not set(parts) <= set(known):
        print(f"the parts are {', '.join(known)}", file=sys.stderr)
        return 2
    try:
        with tempfile.TemporaryDirectory() as scratch:
            for text in lines(parts, Path(scratch)):
                print(text, flush=True)
    except Disagreement as disagreement:
        print(f"the answers differ: {disagreement}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
