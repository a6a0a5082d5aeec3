"""What all the functions share."""

import inspect
import multiprocessing
import re
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

import parlor
from parlor import life, spoof, tangram

PARLOR = Path(sys.executable).with_name("parlor")
MANUAL = Path(__file__).resolve().parents[2] / "docs"
ENDLESS = [
    "spoof.solve(players=5, target=0, progress=tell)",
    "spoof.tournament(['honest', 'random'], games=10**10, progress=tell)",
    "spoof.tournament([Stuck, 'random'])",
    "life.census(10**12, progress=tell)",
    "life.classify('soup:1', rule='B34/S34', effort=10**6, progress=tell)",
    "tangram.generate(10**9, progress=tell)",
]
INTERRUPTED = """
import signal, time
from parlor import life, spoof, tangram
signal.signal(signal.SIGINT, signal.default_int_handler)
def tell(*_):
    print("running", flush=True)
class Stuck:
    def hide(self, turn):
        tell()
        time.sleep(10**6)
    call = hide
try:
    {}
except KeyboardInterrupt:
    # The job's threads must stop too.
    while True:
        before = time.process_time()
        time.sleep(0.2)
        if time.process_time() - before < 0.01:
            break
    print("then", life.classify("block")[0].kind)
"""


@pytest.mark.parametrize("call", ENDLESS)
def test_ctrl_c_stops_a_call_and_leaves_python_usable(call):
    words = [sys.executable, "-W", "ignore", "-c", INTERRUPTED.format(call)]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout.readline() == "running\n"
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=120)[0].endswith("then still-life\n")
        finally:
            process.kill()


def test_other_threads_run_during_a_call():
    began, seen = threading.Event(), threading.Event()

    def progress(done, total, status):
        began.set()
        if seen.is_set():
            raise TimeoutError(total)

    threading.Thread(target=lambda: began.wait() and seen.set()).start()
    with pytest.raises(TimeoutError, match=str(10**12)):
        life.census(10**12, progress=progress)
    with ThreadPoolExecutor(4) as pool:
        assert len({str(it) for it in pool.map(life.census, [50] * 8)}) == 1


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_process_can_call_it():
    here = life.classify("acorn")
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(life.classify, ["acorn"]).get(120) == here


def test_the_command_has_its_exit_statuses():
    for words, status in [("life classify glider", 0), ("life classify none.rle", 1), ("x", 2)]:
        assert subprocess.run([PARLOR, *words.split()], check=False).returncode == status
    version = subprocess.check_output([sys.executable, "-m", "parlor", "--version"], text=True)
    assert version == f"parlor {parlor.__version__}\n"


def test_errors_name_the_keyword():
    with pytest.raises(ValueError, match="`after_draw`: invalid value 'never'"):
        spoof.solve(after_draw="never")
    with pytest.raises(ValueError, match="`max_sweeps` must be at least 1"):
        spoof.solve(max_sweeps=0)
    with pytest.raises(TypeError, match="'player'"):
        spoof.solve(player=3)
    with pytest.raises(FileNotFoundError, match="gone.policy"):
        spoof.evaluate("gone.policy")
    Path("file").touch()
    with pytest.raises(parlor.OutputError):
        life.classify("block", out="file/folder")


ODD = [None, True, -1, 0, 2**200, float("nan"), "", "\0", "\udcff", "é" * 300, b"\xff", [], [[]]]
ODD += [{}, {1: 2}, object(), np.zeros((2, 2, 0)), np.array("x"), np.array([[np.inf, 0]] * 3)]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("function", "usual"),
    [
        (spoof.solve, {"tokens": 1}),
        (spoof.evaluate, {"policy": spoof.Policy.uniform(tokens=1)}),
        (spoof.advise, {"tokens": 1}),
        (spoof.line_up, {"policies": ["random"] * 2}),
        (spoof.tournament, {"bots": ["honest", "random"], "games": 2}),
        (spoof.VectorEnv, {"games": 2}),
        (tangram.solve, {"source": "square"}),
        (tangram.generate, {"figures": 1}),
        (life.classify, {"source": "block"}),
        (life.run, {"source": "block", "generations": 1}),
        (life.census, {"soups": 1}),
        (life.explain, {"source": "block"}),
    ],
)
def test_odd_arguments_give_ordinary_exceptions(function, usual):
    names = {*inspect.signature(function).parameters, "tokens", "threads", "rule"} - {"options"}
    for name in names:
        for value in ODD:
            try:
                function(**{**usual, name: value})
            except (TypeError, ValueError, OSError, OverflowError, parlor.ParlorError) as error:
                assert "internal error" not in str(error), (name, value)


def test_results_draw_themselves_and_save_their_charts():
    solution = spoof.solve()
    results = [
        solution,
        spoof.tournament({"<script>": "honest", "b": "random"}, games=10),
        tangram.solve("cat", count=True),
        tangram.solve("square", count=True)[0],
        life.classify("pulsar")[0],
        life.census(20),
        life.explain("glider"),
    ]
    for result in [*results, solution.policy]:
        assert "<svg" in result._repr_html_() and "<script>" not in result._repr_html_()
        assert not re.search(r'(href|src)="(?!data:)', result._repr_html_())
        result.save("chart.svg")
        assert ElementTree.parse("chart.svg").getroot().tag == "{http://www.w3.org/2000/svg}svg"
    assert results[1].charts[0].title == "Tournament standings"
    results[4].save("pulsar.gif")
    assert Path("pulsar.gif").read_bytes().startswith(b"GIF89a")
    with pytest.raises(parlor.RequestError, match=r"\.svg or \.html, not as \.jpg"):
        solution.save("chart.jpg")


def test_out_writes_the_command_s_page(tmp_path):
    tangram.solve(["cat", "frame"], out="python")
    subprocess.run([PARLOR, "tangram", "solve", "cat", "frame", "--out", "command"], check=True)
    for name in ("index.html", "results.csv"):
        assert Path("python", name).read_text() == Path("command", name).read_text()


def test_annotated_fields_are_real_and_public_names_are_documented():
    standing = spoof.tournament(["honest", "random"], games=2)[0]
    records = [spoof.solve(tokens=1), standing, life.classify("block")[0], life.run("block", 1)]
    for record in [*records, tangram.solve("cat")[0], tangram.catalogue()[0]]:
        for kind in type(record).__mro__:
            for name in inspect.get_annotations(kind):
                assert name.startswith("_") or hasattr(record, name), (kind, name)
    for module in (spoof, tangram, life):
        assert all(getattr(module, name).__doc__ for name in module.__all__)


@pytest.mark.filterwarnings("ignore::parlor.ParlorWarning")
@pytest.mark.parametrize("page", ["python.md", "guides/agent.md"])
def test_the_manual_s_examples_run(page):
    examples = re.findall(r"```python\n(.*?)```", (MANUAL / page).read_text(), re.DOTALL)
    assert len(examples) > 3
    exec("\n".join(examples), {"__name__": "manual"})  # noqa: S102 - they are our own
