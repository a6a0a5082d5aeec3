"""Run a parlor batch, tournament or census in shards on Dask, and merge them.

    python parlor_dask.py --shards 32 -- life census --soups 1000000 --format csv
    python parlor_dask.py --scheduler tcp://HOST:8786 -- tangram solve figures --out gallery

Workers need parlor and no shared disk. Files that the command names by a relative path travel to
them, and the shards travel back. An absolute path must exist on every worker.
"""

import argparse
import contextlib
import hashlib
import io
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import tomllib
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from distributed import Client, KilledWorker, LocalCluster, as_completed

# A slow worker then holds little up, and a lost one costs little.
SHARDS_PER_THREAD = 4
MESSAGE_LENGTH = 2000


class Failure(Exception):
    """Why the run cannot go on, with the exit status to give."""

    def __init__(self, message: str, status: int = 1) -> None:
        super().__init__(message, status)
        self.message = message
        self.status = status


@dataclass(frozen=True)
class Command:
    """A parlor command, less the flags that are for the merge alone."""

    words: list[str]
    out: str | None
    resume: bool


def parse_command(words: Sequence[str]) -> Command:
    parser = argparse.ArgumentParser(prog="the command", add_help=False, allow_abbrev=False)
    parser.add_argument("--out")
    parser.add_argument("--shard")
    parser.add_argument("--resume", action="store_true")
    flags, rest = parser.parse_known_args(words)
    if flags.shard is not None:
        raise Failure("leave --shard out of the command; --shards sets how many there are", 2)
    if "-" in rest:
        raise Failure("standard input cannot be sent to workers; name a file", 2)
    if flags.resume and flags.out is None:
        raise Failure("--resume needs --out, the folder that keeps the shards", 2)
    return Command(rest[1:] if rest[:1] == ["parlor"] else rest, flags.out, flags.resume)


def named_paths(word: str, folder: Path) -> Iterator[Path]:
    """Whatever `word` could name: itself, a flag's value, a bot's policy or its script."""
    candidates = [word, word.partition("=")[2], word.partition("policy:")[2]]
    with contextlib.suppress(ValueError):
        candidates += shlex.split(word.partition("exec:")[2])
    for candidate in filter(None, candidates):
        path = folder / candidate
        if not path.is_absolute() and os.path.exists(path):
            yield path
            if path.suffix == ".toml":
                with contextlib.suppress(ValueError):
                    bots = tomllib.loads(path.read_text("utf-8-sig")).get("bots", [])
                    for bot in bots:
                        yield from named_paths(str(bot), path.parent)


def files_in(path: Path, skipped: Path | None) -> Iterator[Path]:
    if path.is_dir() and path.resolve() != skipped:
        for entry in sorted(path.iterdir()):
            if not entry.name.startswith(".") and not (entry.is_symlink() and entry.is_dir()):
                yield from files_in(entry, skipped)
    elif path.is_file():
        yield path


def pack(files: dict[str, Path]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(
        packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
    ) as archive:
        for name, path in files.items():
            archive.write(path, name)
    return packed.getvalue()


def unpack(packed: bytes, folder: Path) -> None:
    with zipfile.ZipFile(io.BytesIO(packed)) as archive:
        for entry in archive.infolist():
            # A bot may be a program, so its mode matters.
            Path(archive.extract(entry, folder)).chmod(entry.external_attr >> 16 & 0o777 | 0o600)


def pack_inputs(command: Command, extra: Sequence[Path]) -> tuple[bytes, str]:
    """The inputs, and the folder among them that stands for the current one."""
    named = [path for word in command.words for path in named_paths(word, Path())]
    out = None if command.out is None else Path(command.out).resolve()
    files = [file for path in [*named, *extra] for file in files_in(path, out)]
    # Deep enough that no `..` leads out of the archive.
    depth = max((Path(os.path.normpath(file)).parts.count("..") for file in files), default=0)
    here = Path("inputs", *Path.cwd().parts[1:][-depth:] if depth else ())
    return pack({os.path.normpath(here / file): file for file in files}), here.as_posix()


def run_shard(parlor: str, words: list[str], shard: str, inputs: bytes, here: str) -> bytes:
    """On a worker: runs one shard in a folder of its own, and returns all that it kept."""
    with tempfile.TemporaryDirectory(prefix="parlor-") as scratch:
        unpack(inputs, Path(scratch))
        folder, out = Path(scratch, here), Path(scratch, "out")
        folder.mkdir(parents=True, exist_ok=True)
        has_threads = any(word.startswith("--threads") for word in words)
        threads = [] if has_threads else ["--threads", "1"]
        try:
            result = subprocess.run(
                [parlor, *words, *threads, "--shard", shard, "--out", str(out)],
                cwd=folder,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                check=False,
            )
        except OSError as error:
            raise Failure(f"a worker cannot run {parlor}: {error}; --parlor names it") from None
        # Status 1 with a finished shard only means that some item had no answer.
        if result.returncode not in (0, 1) or not is_finished(out):
            message = result.stderr.decode(errors="replace").strip()[-MESSAGE_LENGTH:]
            status = 2 if result.returncode == 2 else 1
            raise Failure(f"shard {shard} ended with {result.returncode}: {message}", status)
        # The shard's own file goes last, so that once it is unpacked all of them are.
        kept = sorted(out.iterdir(), key=lambda path: path.suffix == ".jsonl")
        return pack({path.name: path for path in kept})


def is_finished(folder: Path) -> bool:
    for path in folder.glob("shard-*.jsonl"):
        with path.open("rb") as file:
            file.seek(max(0, path.stat().st_size - 7))
            return file.read() == b'\n"end"\n'
    return False


def gather(
    client: Client, options: argparse.Namespace, command: Command, parts: Path
) -> list[Path]:
    """Runs the shards that `parts` lacks, and returns the folders of all."""
    client.wait_for_workers(1)
    count: int = options.shards or SHARDS_PER_THREAD * sum(client.nthreads().values())
    inputs, here = pack_inputs(command, options.send)
    run_id = hashlib.sha256(repr((command.words, count)).encode() + inputs).hexdigest()[:16]
    if command.resume and any(parts.iterdir()) and not (parts / run_id).exists():
        raise Failure("cannot resume: the command, its inputs or --shards have changed", 2)
    folders = {f"{n}/{count}": parts / run_id / str(n) for n in range(1, count + 1)}
    # A task, unlike scattered data, is computed again if the worker that held it dies.
    shared = client.submit(bytes, inputs, pure=False)
    futures = {
        client.submit(
            run_shard, options.parlor, command.words, shard, shared, here, pure=False
        ): shard
        for shard, folder in folders.items()
        if not (command.resume and is_finished(folder))
    }
    for future in as_completed(futures):
        shard = futures.pop(future)
        try:
            unpack(future.result(), folders[shard])
        except KilledWorker:
            raise Failure(f"shard {shard} killed every worker that tried it") from None
        future.release()
        print(f"shard {shard} is back; {len(futures)} to go", file=sys.stderr, flush=True)
    return list(folders.values())


def run(options: argparse.Namespace) -> int:
    command = parse_command(options.command)
    parlor = shutil.which(options.parlor)
    if parlor is None:
        raise Failure(f"there is no {options.parlor} here to merge with; --parlor names it", 2)
    if os.sep in options.parlor:
        options.parlor = os.path.abspath(parlor)
    with contextlib.ExitStack() as stack:
        if command.out is None:
            parts = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="parlor-")))
        else:
            parts = Path(command.out, ".parlor-shards")
            parts.mkdir(parents=True, exist_ok=True)
        cluster = options.scheduler or stack.enter_context(
            LocalCluster(
                n_workers=options.workers,
                threads_per_worker=1,
                host="127.0.0.1",
                dashboard_address=None,
            )
        )
        client = stack.enter_context(Client(cluster))
        folders = gather(client, options, command, parts)
        out = [] if command.out is None else ["--out", command.out]
        return subprocess.run([parlor, "merge", *folders, *out], check=False).returncode


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--scheduler", metavar="ADDRESS", help="default: a local cluster")
    parser.add_argument("--workers", type=positive, default=os.cpu_count(), help="of that cluster")
    parser.add_argument("--shards", type=positive, help="default: four for each worker thread")
    parser.add_argument("--parlor", default="parlor", help="the program, here and on the workers")
    parser.add_argument(
        "--send", type=Path, action="append", default=[], help="a further file or folder to send"
    )
    parser.add_argument("command", nargs="+", help="what would follow `parlor`; put -- before it")
    try:
        return run(parser.parse_args())
    except Failure as failure:
        print(f"error: {failure.message}", file=sys.stderr)
        return failure.status
    except OSError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
