"""The driver with real workers on 127.0.0.1. PARLOR names the binary."""

import csv
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from distributed import Client, LocalCluster

PARLOR = os.path.abspath(os.environ["PARLOR"])
DRIVER = [sys.executable, str(Path(__file__).with_name("parlor_dask.py")), "--parlor", PARLOR]
FIRST_LEGAL = """while read line; do case $line in
  *'"hide"'*) echo 0 ;;
  *'"call"'*) legal=${line##*[}; echo "${legal%%[],]*}" ;;
esac; done
"""


def run(words, folder):
    return subprocess.run(
        words, check=False, cwd=folder, capture_output=True, text=True, timeout=240
    )


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def assert_same(command, flags, folder):
    alone = run([PARLOR, *command], folder)
    spread = run([*DRIVER, *flags, "--", *command], folder)
    assert alone.stdout, alone.stderr
    assert (spread.returncode, spread.stdout) == (alone.returncode, alone.stdout), spread.stderr


@pytest.fixture
def cluster(tmp_path):
    """Two workers that no nanny restarts, in a folder where no input is."""
    empty = tmp_path / "elsewhere"
    empty.mkdir()
    with (
        LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as scheduler,
        Client(scheduler) as client,
    ):
        worker = [sys.executable, "-m", "distributed.cli.dask_worker", scheduler.scheduler_address]
        flags = ["--no-nanny", "--no-dashboard", "--nthreads", "1", "--host", "127.0.0.1"]
        environment = {**os.environ, "TMPDIR": str(empty)}
        workers = [
            subprocess.Popen([*worker, *flags], cwd=empty, env=environment, start_new_session=True)
            for _ in range(2)
        ]
        try:
            client.wait_for_workers(2, timeout=60)
            yield client, workers
        finally:
            for process in workers:
                if process.poll() is None:
                    os.killpg(process.pid, signal.SIGKILL)
                    process.wait()


def test_a_worker_killed_in_mid_run_changes_nothing(cluster, tmp_path):
    client, workers = cluster
    # The bot stalls until the test lets it go, so the kill is sure to land in mid-shard.
    (tmp_path / "bot.sh").write_text(
        f"touch {tmp_path}/started.$$; until [ -e {tmp_path}/go ]; do sleep 0.05; done\n"
        + FIRST_LEGAL
    )
    command = ["spoof", "tournament", "--bot", "slow=exec:sh bot.sh", "--move-timeout", "200"]
    command += ["--bot", "honest", "--bot", "random", "--bot", "nash", "--bot", "cycle"]
    command += ["--games", "20", "--format", "json"]
    flags = ["--scheduler", client.scheduler.address, "--shards", "4"]
    driver = subprocess.Popen(
        [*DRIVER, *flags, "--", *command], cwd=tmp_path, stdout=subprocess.PIPE, text=True
    )
    deadline = time.monotonic() + 120
    while len(list(tmp_path.glob("started.*"))) < 2:
        assert driver.poll() is None and time.monotonic() < deadline
        time.sleep(0.05)
    orphans = psutil.Process(workers[0].pid).children(recursive=True)
    workers[0].kill()
    workers[0].wait()
    assert orphans
    while any(is_running(process) for process in orphans):
        assert time.monotonic() < deadline, "parlor and its bot must end with their worker"
        time.sleep(0.05)
    (tmp_path / "go").touch()
    printed, _ = driver.communicate(timeout=240)
    assert len(list(tmp_path.glob("started.*"))) == 5, "four tables, and one played again"
    assert (driver.returncode, printed) == (0, run([PARLOR, *command], tmp_path).stdout)
    assert '"forfeits":0' in printed and len(client.nthreads()) == 1


def test_inputs_travel_and_pictures_come_back(cluster, tmp_path):
    work = tmp_path / "work"
    (work / "in").mkdir(parents=True)
    (work / "in" / "bad.rle").write_text("3?!")
    (tmp_path / "above.csv").write_text("name,rle\nблинкер,3o!\nglider,bo$2bo$3o!\n", "utf-8")
    command = ["life", "classify", "in", "../above.csv", "--format", "csv"]
    flags = ["--scheduler", cluster[0].scheduler.address, "--shards", "5"]
    assert_same(command, flags, work)
    run([PARLOR, *command, "--out", "alone"], work)
    run([*DRIVER, *flags, "--", *command, "--out", "spread"], work)
    for name in ["index.html", "00003-glider.gif"]:
        assert (work / "spread" / name).read_bytes() == (work / "alone" / name).read_bytes()
    wrong = run([*DRIVER, *flags, "--", "spoof", "bots"], work)
    assert wrong.returncode == 2 and "--shard is for" in wrong.stderr


def test_a_local_cluster_is_the_default(tmp_path):
    assert_same(["life", "census", "--soups", "300"], ["--workers", "2"], tmp_path)


def test_an_experiment_file_sends_its_bots_and_names_the_folder(cluster, tmp_path):
    (tmp_path / "lab").mkdir()
    (tmp_path / "lab" / "bot").write_text(FIRST_LEGAL)
    (tmp_path / "lab" / "e.toml").write_text(
        "bot = ['a=exec:sh bot', 'random']\ngames = 10\nout = 'results'\n"
    )
    flags = ["--scheduler", cluster[0].scheduler.address, "--shards", "2"]
    result = run([*DRIVER, *flags, "--", "spoof", "tournament", "lab/e.toml"], tmp_path)
    assert result.returncode == 0, result.stderr
    with (tmp_path / "lab" / "results" / "results.csv").open() as table:
        assert [row["forfeits"] for row in csv.DictReader(table)] == ["0", "0"]


@pytest.mark.parametrize("out", ["in", "out"])
def test_resuming_goes_by_contents_and_out_may_hold_the_inputs(cluster, tmp_path, out):
    (tmp_path / "in").mkdir()
    pattern = tmp_path / "in" / "a.rle"
    pattern.write_text("3o!")
    command = [*DRIVER, "--scheduler", cluster[0].scheduler.address, "--"]
    command += ["life", "classify", "in", "--out", out, "--resume"]
    first = run(command, tmp_path)
    assert first.returncode == 0 and "oscillator" in first.stdout, first.stderr
    os.utime(pattern, (1e9, 1e9))
    again = run(command, tmp_path)
    assert again.stdout == first.stdout and "is back" not in again.stderr
    if out != "in":
        # The first release needed a folder of its own, and named a run's shards by a hash alone.
        (kept,) = (tmp_path / out / ".parlor-shards").iterdir()
        kept.rename(kept.with_name("0123456789abcdef"))
    pattern.write_text("4o!")
    assert run(command, tmp_path).returncode == 2
    pattern.write_text("3o!")
    again = run(command, tmp_path)
    assert again.stdout == first.stdout and "is back" not in again.stderr


def test_an_adaptive_cluster_is_given_tasks_to_grow_on(tmp_path):
    with LocalCluster(
        n_workers=0, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        cluster.adapt(minimum=0, maximum=1)
        flags = ["--scheduler", cluster.scheduler_address]
        assert_same(["life", "census", "--soups", "100"], flags, tmp_path)
