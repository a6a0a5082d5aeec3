"""Times parlor and its peers. Every figure is the best of several runs."""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

Word = str | int | float | Path
Answer = TypeVar("Answer")

PARLOR = Path(os.environ["PARLOR"]).resolve()
CORPUS = Path(os.environ["PARLOR_CORPUS"]) if os.environ.get("PARLOR_CORPUS") else None
# Seconds in all, and runs: whichever comes first. A quick job goes on to the second pair.
AT_LEAST, AT_MOST = (15, 3), (1.5, 200)


@dataclass(frozen=True)
class Run:
    """A whole process. Times are in seconds."""

    cpu: float
    wall: float
    output: str


@dataclass(frozen=True)
class Ours:
    """parlor on one thread: a whole process, or a call from Python, whose memory is not known."""

    cpu: float
    megabytes: float | None
    records: list[dict[str, Any]]


@dataclass(frozen=True)
class Row:
    """A line of the table."""

    work: str
    ours: Ours
    peer: str
    theirs: float


class Failure(Exception):
    """A program has exited with an error."""


class Disagreement(Exception):
    """Two answers differ, so their times cannot be compared."""


def require_equal(work: str, ours: object, theirs: object) -> None:
    if ours != theirs:
        raise Disagreement(f"{work}: parlor has {ours}, against {theirs}")


def require_close(work: str, ours: float, theirs: float, margin: float) -> None:
    if not abs(ours - theirs) <= margin:
        raise Disagreement(f"{work}: parlor has {ours}, against {theirs} ± {margin}")


def run_once(command: Sequence[Word], stdin: Path | None = None) -> Run:
    words = [str(word) for word in command]
    with (
        open(stdin or os.devnull, "rb") as source,
        tempfile.TemporaryFile() as output,
        tempfile.TemporaryFile() as errors,
    ):
        start = time.perf_counter()
        child = subprocess.Popen(words, stdin=source, stdout=output, stderr=errors)
        _, status, usage = os.wait4(child.pid, 0)
        wall = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode != 0:
            errors.seek(0)
            raise Failure(f"{words} exited with {child.returncode}: {errors.read().decode()}")
        output.seek(0)
        return Run(usage.ru_utime + usage.ru_stime, wall, output.read().decode())


def repeat(job: Callable[[], Answer]) -> list[Answer]:
    answers: list[Answer] = []
    start = time.perf_counter()
    for seconds, runs in (AT_LEAST, AT_MOST):
        while len(answers) < runs and time.perf_counter() < start + seconds:
            answers.append(job())
    return answers


def time_process(command: Sequence[Word], stdin: Path | None = None) -> Run:
    runs = repeat(lambda: run_once(command, stdin))
    return Run(min(run.cpu for run in runs), min(run.wall for run in runs), runs[0].output)


def time_call(prepare: Callable[[], Callable[[], Answer]]) -> tuple[float, Answer]:
    """The CPU time and answer of a peer inside Python. `prepare` sets it up afresh, untimed."""

    def once() -> tuple[float, Answer]:
        job = prepare()
        start = time.process_time()
        answer = job()
        return time.process_time() - start, answer

    return min(repeat(once), key=lambda outcome: outcome[0])


def parlor(*words: Word) -> str:
    """What parlor prints, untimed."""
    return run_once([PARLOR, *words]).output


def parse_records(output: str) -> list[dict[str, Any]]:
    return [json.loads(line) for line in output.split("\n") if line]


def time_parlor(*words: Word) -> Ours:
    command: list[Word] = [PARLOR, *words, "--threads", 1, "--format", "json"]
    run = time_process(command)
    # A child of this process would start its count from Python's own peak.
    with tempfile.NamedTemporaryFile("r") as usage:
        run_once(["/usr/bin/time", "-f", "%M", "-o", usage.name, *command])
        return Ours(run.cpu, int(usage.read()) / 1000, parse_records(run.output))
