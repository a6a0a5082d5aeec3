"""Life beside bgolly, python-lifelib and lifelib's tile engine."""

import csv
import json
import os
import random
import tarfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import lifelib  # type: ignore[import-not-found, import-untyped, unused-ignore]
from timing import (
    CORPUS,
    Ours,
    Row,
    parlor,
    require_equal,
    run_once,
    time_call,
    time_parlor,
    time_process,
)

GOLLY = Path("/usr/share/golly/Patterns/Life")
BREEDER = GOLLY / "Breeders/breeder.lif"
BASELINE = Path(os.environ["PEERS"]) / "lifelib_baseline"
SOUPS = 20_000


def as_rle(source: str | Path, file: Path) -> Path:
    parlor("life", "run", source, "--generations", 0, "--save", file)
    return file


def body(file: Path) -> str:
    """The cells of an RLE file, without the header that lifelib can misread."""
    return "".join(line for line in file.read_text().splitlines() if line[:1] not in "#x")


def new_tree(layers: int = 1) -> Any:
    """HashLife, or with -1 layers StreamLife."""
    return lifelib.load_rules("b3s23").lifetree(n_layers=layers, memory=1000)


def bgolly(file: Path, generations: int, algorithm: str) -> tuple[float, int]:
    run = time_process(["bgolly", "-a", algorithm, "-m", generations, "-i", generations, file])
    return run.cpu, int(run.output.split()[-1].replace(",", ""))


def lifelib_tiles(file: Path, generations: int) -> tuple[float, int]:
    cells = file.with_suffix(".body")
    cells.write_text(body(file))
    run = time_process([BASELINE, "tiles", generations], cells)
    return run.cpu, int(run.output)


def python_lifelib(file: Path, generations: int, layers: int = 1) -> tuple[float, int]:
    def prepare() -> Callable[[], int]:
        tree = new_tree(layers)
        return lambda: int(tree.load(str(file))[generations].population)

    return time_call(prepare)


PEERS: dict[str, Callable[[Path, int], tuple[float, int]]] = {
    "bgolly QuickLife": lambda file, generations: bgolly(file, generations, "QuickLife"),
    "bgolly HashLife": lambda file, generations: bgolly(file, generations, "HashLife"),
    "lifelib tiles": lifelib_tiles,
    "python-lifelib": python_lifelib,
}


def runs(scratch: Path) -> Iterator[Row]:
    chance, soup = random.Random(1), scratch / "random.cells"
    soup.write_text("".join("".join(chance.choices(".O", k=2048)) + "\n" for _ in range(2048)))
    machine = GOLLY / "Signal-Circuitry/Turing-Machine-3-state.rle"
    quick, hashed, tiles, python = PEERS
    cases: list[tuple[str, str | Path, int, list[str]]] = [
        ("Random 2048 × 2048 to 1,000", soup, 1000, [tiles, quick]),
        ("Lidka to 30,000", "lidka", 30_000, [tiles, quick]),
        ("R-pentomino to 1103", "r-pentomino", 1103, [quick]),
        ("Acorn to 5206", "acorn", 5206, [quick, tiles]),
        ("Gosper gun to 2^30", "gosper-gun", 1 << 30, [hashed]),
        ("Breeder to 2^20", BREEDER, 1 << 20, [hashed]),
        ("Turing machine to 2^14", machine, 1 << 14, [python, hashed]),
        ("Turing machine to 2^20", machine, 1 << 20, [python, hashed]),
    ]
    for work, source, generations, peers in cases:
        file = as_rle(source, scratch / "pattern.rle")
        ours = time_parlor("life", "run", file, "--generations", generations)
        for peer in peers:
            seconds, population = PEERS[peer](file, generations)
            require_equal(f"{work}, {peer}", int(ours.records[0]["population"]), population)
            yield Row(work, ours, peer, seconds)


def census() -> Row:
    ours = time_parlor("life", "census", "--soups", SOUPS, "--soup-prefix", "ash_")
    run = time_process([BASELINE, "census", "ash_", SOUPS, 20])
    # The timed run cuts corners, and gets a few counts wrong. The careful one must agree exactly.
    careful = run_once([BASELINE, "census", "ash_", SOUPS, 200, "careful"])
    counts = {record["apgcode"]: record["count"] for record in ours.records}
    require_equal("The census", counts, json.loads(careful.output))
    return Row(f"Census of {SOUPS:,} soups", ours, "lifelib tiles", run.cpu)


def classify(title: str, sources: list[str] | list[Path], scratch: Path) -> Row:
    cells = [body(as_rle(source, scratch / "object.rle")) for source in sources]
    table = scratch / "objects.csv"
    table.write_text("rle\n" + "\n".join(cells))
    ours = time_parlor("life", "classify", table)

    def prepare() -> Callable[[], list[dict[str, Any]]]:
        tree = new_tree()
        return lambda: [
            tree.pattern(rle).oscar(verbose=False, return_apgcode=True, allow_guns=False)
            for rle in cells
        ]

    seconds, fates = time_call(prepare)
    check_fates(ours, fates, sources)
    return Row(f"Classifying {len(cells):,} {title}", ours, "python-lifelib", seconds)


def check_fates(ours: Ours, fates: list[dict[str, Any]], sources: list[str] | list[Path]) -> None:
    for source, record, fate in zip(sources, ours.records, fates, strict=True):
        # lifelib gives up on very long periods, and has no code for a large object.
        if fate:
            require_equal(f"The period of {source}", record["period"], fate["period"])
        if fate.get("apgcode", "").startswith("x") and record["apgcode"]:
            require_equal(f"The code of {source}", record["apgcode"], fate["apgcode"])


def lifewiki_files(corpus: Path, scratch: Path) -> list[Path]:
    """Those under B3/S23 that end as a still life, an oscillator or a spaceship."""
    with tarfile.open(corpus / "life/lifewiki.tar.gz") as archive:
        archive.extractall(scratch, filter="data")
    with open(corpus / "life/expected.csv", newline="") as labels:
        return [
            scratch / "lifewiki" / row["file"]
            for row in csv.DictReader(labels)
            if row["rule"] == "B3/S23" and row["kind"] in ("still-life", "oscillator", "spaceship")
        ]


def rows(scratch: Path) -> Iterator[Row]:
    yield from runs(scratch)
    yield census()
    with open("solver/life/data/catalogue.csv", newline="") as catalogue:
        codes = [row["apgcode"] for row in csv.DictReader(catalogue) if row["apgcode"]]
    yield classify("objects of the catalogue", codes, scratch)
    if CORPUS:
        yield classify("LifeWiki patterns", lifewiki_files(CORPUS, scratch), scratch)
