"""Prints THIRD-PARTY-NOTICES: the licence texts of the crates that are linked into parlor."""

import json
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

TARGETS = ("x86_64-unknown-linux-gnu", "aarch64-apple-darwin", "x86_64-pc-windows-msvc")
LICENCE_FILE = re.compile(r"(licen[cs]e|copying|notice)", re.IGNORECASE)
PREFACE = """\
Third-party notices

parlor and its Python package are linked with the crates below, and hold the DejaVu Sans font. Where
a crate offers a choice of licences that includes MIT, it is used under that one."""


def cargo(*words: str) -> str:
    return subprocess.check_output(["cargo", *words, "--locked", "--quiet"], text=True)


def linked_packages() -> list[dict[str, Any]]:
    targets = [f"--target={target}" for target in TARGETS]
    # The Python package holds the whole command.
    package = ["-p", "parlor-python", "--all-features"]
    tree = cargo("tree", *package, "-e", "normal,no-proc-macro", "--prefix=none", *targets)
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    platforms = [f"--filter-platform={target}" for target in TARGETS]
    metadata = json.loads(cargo("metadata", "--format-version=1", "--all-features", *platforms))
    packages = metadata["packages"]
    return [it for it in packages if it["source"] and (it["name"], f"v{it['version']}") in linked]


def texts(package: dict[str, Any]) -> list[str]:
    folder, licence = Path(package["manifest_path"]).parent, package["license"]
    files = [path for path in folder.iterdir() if path.is_file() and LICENCE_FILE.match(path.name)]
    mit = [path for path in files if "MIT" in path.name.upper()]
    if mit and " AND " not in licence:
        files = mit + [path for path in files if path.name.upper().startswith("NOTICE")]
    # Such as a font's.
    files += folder.glob("assets/*/LICENSE")
    authors = ", ".join(re.sub(r"\s*<.*>", "", name) for name in package["authors"])
    credit = f"By {authors or 'its contributors'}, under {licence}. The crate has no licence file."
    return [path.read_text(errors="replace") for path in sorted(files)] or [credit]


def main() -> None:
    users: defaultdict[str, set[str]] = defaultdict(set)
    wording: dict[str, str] = {}
    for package in sorted(linked_packages(), key=lambda it: (it["name"], it["version"])):
        for text in texts(package):
            words = " ".join(text.split())
            users[words].add(package["name"])
            wording.setdefault(words, "\n".join(map(str.rstrip, text.strip("\n").splitlines())))
    sections = [f"{', '.join(sorted(users[words]))}\n\n{wording[words]}" for words in users]
    sys.stdout.write(f"\n\n{'=' * 100}\n".join([PREFACE, *sections]) + "\n")


if __name__ == "__main__":
    main()
