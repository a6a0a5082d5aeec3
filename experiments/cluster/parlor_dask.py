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
import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from distributed import Client, KilledWorker, LocalCluster, as_completed

# A slow worker then holds little up, and a lost one costs little.
SHARDS_PER_THREAD = 4
# An adaptive cluster starts workers only once it has tasks, so its size is not known beforehand.
SHARDS_WITHOUT_WORKERS = 32
MESSAGE_LENGTH = 2000
# Its input ends when the worker dies, however that happens.
WATCHDOG = """
import os, shutil, signal, sys
sys.stdin.read()
os.kill(int(sys.argv[1]), getattr(signal, "SIGKILL", signal.SIGTERM))
shutil.rmtree(sys.argv[2], ignore_errors=True)
"""


class Failure(Exception):
    """Why the run cannot go on, with the exit status to give."""

    def __init__(self, message: str, status: int = 1) -> None:
        super().__init__(message, status)
        self.message = message
        self.status = status


@dataclass(frozen=True)
class Command:
    """A parlor command, less the flags that are for the merge alone, and the files that it uses."""

    words: list[str]
    reads: list[Path]
    out: str | None
    resume: bool


def without(flags: Sequence[str], words: Sequence[str]) -> list[str]:
    """`words`, less each of `flags` and its value."""
    parser = argparse.ArgumentParser(prog="the command", add_help=False, allow_abbrev=False)
    for flag in flags:
        parser.add_argument(flag)
    return parser.parse_known_args(words)[1]


def describe(parlor: str, words: list[str]) -> Command:
    """Asks parlor what the command reads and writes."""
    words = words[1:] if words[:1] == ["parlor"] else words
    if without(["--shard"], words) != words:
        raise Failure("leave --shard out of the command; --shards sets how many there are", 2)
    listed = subprocess.run(
        [parlor, "--list-files", "--format", "json", *without(["--format"], words)],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        check=False,
    )
    message = listed.stderr.decode(errors="replace").strip()
    if listed.returncode != 0:
        message = message.removeprefix("error: ").replace("--list-files is for", "--shard is for")
        raise Failure(message, listed.returncode)
    if message:
        print(message, file=sys.stderr)
    files = json.loads(listed.stdout)
    if "-" in files["reads"]:
        raise Failure("standard input cannot be sent to workers; name a file", 2)
    if files["writes"]:
        raise Failure(f"a run in shards cannot write {files['writes'][0]}", 2)
    rest = [word for word in without(["--out"], words) if word != "--resume"]
    return Command(rest, [Path(path) for path in files["reads"]], files["out"], files["resume"])


def files_in(path: Path) -> Iterator[Path]:
    """`path`, and if it is a folder all that is in it."""
    yield path
    if path.is_dir() and not path.is_symlink():
        for entry in sorted(path.iterdir()):
            is_cache = entry.name.startswith(".") or entry.name == "__pycache__"
            if not is_cache and (entry.is_file() or entry.is_dir()):
                yield from files_in(entry)


def fingerprint(command: Command, extra: Sequence[Path]) -> str:
    """Changes with the command and with its files' names and contents, but not their times."""
    digest = hashlib.sha256(repr(command.words).encode())
    for path in [*command.reads, *(file for given in extra for file in files_in(given))]:
        if path.is_file():
            with path.open("rb") as file:
                digest.update(os.fsencode(path) + hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:16]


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
    named = [path for path in [*command.reads, *extra] if not path.is_absolute()]
    files = [file for path in named for file in files_in(path)]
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
            process = subprocess.Popen(
                [parlor, *words, *threads, "--shard", shard, "--out", str(out)],
                cwd=folder,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
            )
        except OSError as error:
            raise Failure(f"a worker cannot run {parlor}: {error}; --parlor names it") from None
        watch = [sys.executable, "-I", "-c", WATCHDOG, str(process.pid), scratch]
        with subprocess.Popen(watch, stdin=subprocess.PIPE, start_new_session=True) as watchdog:
            _, errors = process.communicate()
            watchdog.kill()
        # Status 1 with a finished shard only means that some item had no answer.
        if process.returncode not in (0, 1) or not is_finished(out):
            message = errors.decode(errors="replace").strip()[-MESSAGE_LENGTH:]
            status = 2 if process.returncode == 2 else 1
            raise Failure(f"shard {shard} ended with {process.returncode}: {message}", status)
        # The shard's own file goes last, so that once it is unpacked all of them are.
        kept = sorted(out.iterdir(), key=lambda path: path.suffix == ".jsonl")
        return pack({path.name: path for path in kept})


def is_finished(folder: Path) -> bool:
    for path in folder.glob("shard-*.jsonl"):
        with path.open("rb") as file:
            file.seek(max(0, path.stat().st_size - 7))
            return file.read() == b'\n"end"\n'
    return False


def adopt_old_shards(parlor: str, command: Command, parts: Path, run: str) -> None:
    """The first release named a run's folder otherwise. parlor can tell whether it is this run."""
    for folder in sorted(parts.glob("[0-9a-f]" * 16)):
        for shard in sorted(folder.glob("*/shard-*.jsonl"))[:1]:
            _, number, _, count = shard.stem.split("-")
            flags = ["--shard", f"{number}/{count}", "--out", str(shard.parent), "--resume"]
            check = subprocess.run(
                [parlor, *command.words, *flags], capture_output=True, check=False
            )
            if check.returncode in (0, 1):
                folder.rename(parts / f"{run}-{count}")


def gather(
    client: Client, options: argparse.Namespace, command: Command, parts: Path
) -> list[Path]:
    """Runs the shards that `parts` lacks, and returns the folders of all."""
    run = fingerprint(command, options.send)
    if command.resume:
        adopt_old_shards(options.parlor, command, parts, run)
    earlier = [int(path.name.removeprefix(f"{run}-")) for path in sorted(parts.glob(f"{run}-*"))]
    usual = SHARDS_PER_THREAD * sum(client.nthreads().values()) or SHARDS_WITHOUT_WORKERS
    count: int = options.shards or (earlier[0] if command.resume and earlier else usual)
    if command.resume and any(parts.iterdir()) and count not in earlier:
        raise Failure("cannot resume: the command, its inputs or --shards have changed", 2)
    inputs, here = pack_inputs(command, options.send)
    folders = {f"{n}/{count}": parts / f"{run}-{count}" / str(n) for n in range(1, count + 1)}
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
    parlor = shutil.which(options.parlor)
    if parlor is None:
        raise Failure(f"there is no {options.parlor} here to merge with; --parlor names it", 2)
    command = describe(parlor, options.command)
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
