#!/usr/bin/env python3
"""Checks parlor against bgolly on every pattern that comes with Golly.

    experiments/benchmarks/life_golly.py PARLOR [PATTERNS] [GENERATIONS]

Each pattern that parlor takes must reach the same population in both programs. parlor then saves
that generation in each format, and bgolly must read the file and go on to the same population.
Patterns that parlor refuses are counted by cause.
"""

import gzip
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

SUFFIXES = (".rle", ".lif", ".mc", ".gz")
# Generations run after reading a saved file, to show that the cells are in the right places.
MORE = 17
# bgolly takes minutes to read a larger RLE or plaintext file.
MAX_LISTED = 200_000


def run(command: list[str]) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, capture_output=True, text=True, check=False)


def parlor(program: str, file: Path, generations: int, *flags: str) -> dict[str, Any]:
    command = [program, "life", "run", str(file), "--generations", str(generations)]
    done = run([*command, *flags, "--format", "json"])
    record: dict[str, Any] = json.loads(done.stdout.splitlines()[0])
    return record if done.returncode == 0 else {"error": done.stderr, **record}


def bgolly(file: Path, generations: int, rule: str | None = None) -> int | None:
    algorithm = "HashLife" if file.suffix == ".mc" else "QuickLife"
    command = [
        "bgolly",
        "-a",
        algorithm,
        "-m",
        str(generations),
        "-i",
        str(generations),
    ]
    command += ["-r", rule] if rule else []
    done = run([*command, str(file)])
    populations = re.findall(r"^[\d,]+: ([\d,]+)$", done.stdout, re.MULTILINE)
    return int(populations[-1].replace(",", "")) if populations else None


def from_generation_zero(file: Path, scratch: Path) -> Path:
    """A copy without the generation count, from which bgolly would count on."""
    data = file.read_bytes()
    data = gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data
    copy = scratch / ("start.mc" if data.startswith(b"[M2]") else "start.rle")
    copy.write_bytes(re.sub(rb"Gen=\d+|#G \d+[\r\n]+", b"", data))
    return copy


def faults(program: str, file: Path, generations: int, scratch: Path) -> list[str]:
    record = parlor(program, file, generations)
    found = []
    if record["population"] != bgolly(from_generation_zero(file, scratch), generations):
        found.append("the run")
    expected = parlor(program, file, generations + MORE)["population"]
    for suffix in (".mc", ".rle", ".cells") if expected <= MAX_LISTED else (".mc",):
        saved = scratch / f"saved{suffix}"
        saving = parlor(program, file, generations, "--save", str(saved))
        error = saving.get("error", "")
        if "too spread out for plaintext" in error:
            continue
        # Golly takes the rule of a plaintext file from its own settings.
        rule = record["rule"] if suffix == ".cells" else None
        if error or bgolly(saved, MORE, rule) != expected:
            found.append(f"the saved {suffix}")
    return found


def main() -> int:
    program = sys.argv[1]
    folder = Path(sys.argv[2] if len(sys.argv) > 2 else "/usr/share/golly/Patterns")
    generations = int(sys.argv[3]) if len(sys.argv) > 3 else 1001
    files = [path for path in folder.rglob("*") if path.suffix in SUFFIXES]
    counts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        for file in sorted(files):
            if error := parlor(program, file, 0).get("error"):
                cause = re.sub(r'.*column \d+: (the rule ".*" )?', "", error)
                counts[f"refused: {cause}"] += 1
            elif found := faults(program, file, generations, Path(scratch)):
                print(f"{file}: differs in {', '.join(found)}", flush=True)
                counts["differ"] += 1
            else:
                counts["agree"] += 1
    for outcome, count in counts.most_common():
        print(f"{count:4} {outcome}")
    return 0 if counts["agree"] > 0 and counts["differ"] == 0 else 1


if __name__ == "__main__":
    sys.exit(main())
