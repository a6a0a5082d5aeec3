import numpy as np
import pandas as pd
import pytest

import parlor
from parlor import life

GLIDER = np.array([[0, 1, 0], [0, 0, 1], [1, 1, 1]])


def test_a_table_gives_the_command_s_records(data, command):
    expected = command("life classify", data / "life-book.csv", "--objects")
    fates = life.classify(data / "life-book.csv", objects=True)
    assert fates == [{"error": None, **it} for it in expected]
    assert pd.DataFrame(fates).kind.tolist() == [it["kind"] for it in expected]


def test_every_form_of_a_pattern_is_read():
    forms = [
        "bo$2bo$3o!",
        "x = 3, y = 3\nbo$2bo$3o!",
        ".O.\n..O\nOOO\n",
        GLIDER,
        GLIDER.tolist(),
        GLIDER.astype(bool),
        np.pad(GLIDER, 70).astype(float),
        pd.DataFrame({"rle": ["bo$2bo$3o!"]}),
        life.run(GLIDER, 4).end,
    ]
    for source in forms:
        [fate] = life.classify(source)
        assert (fate.apgcode, fate.dx, fate.dy, fate.proven) == ("xq4_153", 1, 1, True)
    assert len(life.classify(forms)) == len(forms)
    assert [it.common_name for it in life.classify(["glider", "xs4_33"])] == ["glider", "block"]
    assert (life.classify(GLIDER[::-1])[0].dy, life.classify(np.zeros((3, 3)))[0].kind) == (
        -1,
        "extinct",
    )


@pytest.mark.parametrize("array", [GLIDER * 2, GLIDER / 2, GLIDER[0], np.ones((2, 2, 2))])
def test_an_array_that_is_no_grid_is_refused(array):
    with pytest.raises(parlor.InputError):
        life.classify(array)


def test_an_array_fills_a_board_of_its_size():
    soup = np.random.default_rng(1).random((9, 12)) < 0.4
    around = sum(np.roll(soup, (y, x), (0, 1)) for y in (-1, 0, 1) for x in (-1, 0, 1)) - soup
    rows, columns = ((around == 3) | (soup & (around == 2))).nonzero()
    found = life.run(soup, 1, rule="B3/S23:T12,9").end.cells
    assert (found + (6, 4)).tolist() == np.column_stack([columns, rows]).tolist()


def test_a_run_gives_whole_numbers_of_any_size_and_its_cells():
    assert life.run("gosper-gun", 30 * 2**80).population == 36 + 5 * 2**80
    assert (life.run(GLIDER, 8).end.to_array() == GLIDER).all()
    with pytest.raises(parlor.InputError, match="line 1"):
        life.run("x = 3, y = 3, rule = nonsense\n3o!", 1)


def test_the_other_jobs_agree_with_the_commands(command):
    assert life.census(200, seed=4) == command("life census --soups 200 --seed 4")
    assert len(life.enumerate(3, corners=True)) == 8
    assert [it.population for it in life.enumerate(still_lifes=5)] == [4, 4, 5]
    assert life.explain("blinker", 2) == command("life explain blinker --generations 2")
    assert [it.x for it in life.classify("2o8b3o$2o!", split=True)] == [0, 10]
    assert len(life.classify(["block", "pulsar"], kind="oscillator", min_period=3)) == 1


@pytest.mark.filterwarnings("ignore:shard")
def test_shards_merge(data, command):
    for job in (
        lambda **it: life.census(200, **it),
        lambda **it: life.classify(data / "life-book.csv", **it),
        lambda **it: parlor.tangram.solve(["cat", "square", "frame"], **it),
        lambda **it: parlor.spoof.tournament(["honest", "random"], games=40, **it),
    ):
        job(shard="1/2", out="one")
        job(shard="2/2", out="two")
        assert parlor.merge(["one", "two"]) == job()
        assert len(command("merge", "one", "two")) == len(job())
