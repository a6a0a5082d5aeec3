"""Prints the tables of docs/performance.md. `run` installs the peers and starts this."""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import calls
import life
import spoof
import streams
import tangram
import threads
from timing import Disagreement, Row

GAMES = {
    "life": life.rows,
    "streams": streams.rows,
    "calls": calls.rows,
    "spoof": spoof.rows,
    "tangram": tangram.rows,
}


def milliseconds(seconds: float) -> str:
    return f"{1000 * seconds:,.{0 if seconds >= 0.1 else 1 if seconds >= 0.01 else 2}f}"


def line(row: Row) -> str:
    ratio = row.theirs / row.ours.cpu
    target = "" if row.target is None else f"{row.target:g}×"
    if ratio < (row.target or 1):
        target += " **missed**" if row.target else "**peer ahead**"
    megabytes = "" if row.ours.megabytes is None else f"{row.ours.megabytes:.0f}"
    cells = [row.work, milliseconds(row.ours.cpu), megabytes]
    cells += [row.peer, milliseconds(row.theirs), f"{ratio:.2f}×"]
    return f"| {' | '.join([*cells, target])} |"


def lines(parts: list[str], scratch: Path) -> Iterator[str]:
    if games := [GAMES[part] for part in parts if part in GAMES]:
        yield "| Work | parlor, ms | Peak MB | Peer | Peer, ms | Ratio | Target |"
        yield "| --- | ---: | ---: | --- | ---: | ---: | --- |"
        for rows in games:
            yield from map(line, rows(scratch))
        yield ""
    if "threads" in parts:
        yield "| Work | One thread, ms | Two threads, ms | Ratio |"
        yield "| --- | ---: | ---: | ---: |"
        for work, one, two in threads.rows(scratch):
            yield f"| {work} | {milliseconds(one)} | {milliseconds(two)} | {one / two:.2f}× |"


def main() -> int:
    known = [*GAMES, "threads"]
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
