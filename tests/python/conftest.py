"""The tests run against the installed package, and compare it with the command that came with it."""

import json
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture
def data():
    return Path(__file__).resolve().parent.parent / "data"


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def command():
    def records(line, *more):
        words = [*line.split(), *more]
        program = Path(sys.executable).with_name("parlor")
        done = subprocess.run(
            [program, *map(str, words), "--format", "json"], capture_output=True, check=False
        )
        assert done.stdout, done.stderr
        return [json.loads(line) for line in done.stdout.splitlines()]

    return records
