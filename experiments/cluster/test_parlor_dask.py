"""The driver with real workers on 127.0.0.1. PARLOR names the binary."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from distributed import Client, LocalCluster

PARLOR = os.path.abspath(os.environ["PARLOR"])
DRIVER = [sys.executable, str(Path(__file__).with_name("parlor_dask.py")), "--parlor", PARLOR]


def run(words, folder):
    return subprocess.run(
        words, check=False, cwd=folder, capture_output=True, text=True, timeout=240
    )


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
        "while read line; do case $line in\n"
        '  *\'"hide"\'*) echo 0 ;;\n  *\'"call"\'*) legal=${line##*[}; echo "${legal%%[],]*}" ;;\n'
        "esac; done\n"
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
    os.killpg(workers[0].pid, signal.SIGKILL)
    workers[0].wait()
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
