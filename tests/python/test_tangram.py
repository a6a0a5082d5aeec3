import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import shapely
from PIL import Image, ImageDraw
from shapely import affinity

import parlor
from parlor import tangram

TRIANGLE = [(0, 0), (4, 0), (4, 4)]


@pytest.fixture
def cat():
    return shapely.from_wkt(next(it.wkt for it in tangram.catalogue() if it.name == "cat"))


def test_a_folder_gives_the_command_s_records(data, command):
    answers = tangram.solve(data / "tangram-drawings", count=True)
    expected = command("tangram solve", data / "tangram-drawings", "--count")
    assert answers == [{"error": None, **it} for it in expected]
    frame = pd.DataFrame(answers)
    assert list(frame.verdict) == [it.verdict for it in answers]
    assert frame.equals(answers.to_frame())


def test_pieces_come_back_in_a_geometry_s_own_coordinates(cat):
    moved = affinity.translate(affinity.rotate(affinity.scale(cat, 7, 7), 33), 100, -5)
    [answer] = tangram.solve(moved)
    covered = shapely.union_all(answer.polygons())
    assert covered.symmetric_difference(moved).area < 1e-3 * moved.area


def test_every_form_of_an_outline_is_read():
    polygon = shapely.Polygon(TRIANGLE)
    forms = [
        polygon,
        polygon.wkt,
        polygon.wkt.encode(),
        shapely.geometry.mapping(polygon),
        TRIANGLE,
        np.array([*TRIANGLE, TRIANGLE[0]], "f4"),
        pd.DataFrame({"name": ["mine"], "wkt": [polygon.wkt]}),
    ]
    for source in [
        *forms,
        forms,
        io.StringIO(polygon.wkt),
        np.array([polygon, polygon]),
        iter([polygon]),
    ]:
        assert {(it.verdict, it.exact) for it in tangram.solve(source)} == {("feasible", True)}
    assert len(tangram.solve(forms)) == len(forms)


def test_every_form_of_a_picture_is_read():
    image = Image.new("RGB", (260, 240), "white")
    ImageDraw.Draw(image).polygon([(20 + 50 * x, 20 + 50 * y) for x, y in TRIANGLE], "navy")
    grey = np.asarray(image.convert("L"))
    forms = [image.convert(mode) for mode in ("RGB", "1", "L", "P", "CMYK", "F", "I")]
    forms[1] = image.convert("1", dither=Image.Dither.NONE)
    forms += [np.asarray(image), grey, grey < 128, grey / 255, grey.astype("u2") * 257]
    forms += [Image.fromarray(forms[-1]), np.asfortranarray(grey), np.asarray(image.convert("LA"))]
    for answer in tangram.solve(forms):
        assert answer.verdict == "feasible", answer
        assert answer.box == pytest.approx([20, 20, 221, 221], abs=2)


@pytest.mark.parametrize(
    "array",
    [np.zeros(5), np.zeros((0, 4)), np.ones((4, 4, 9)), np.full((9, 9), np.nan), np.eye(9) * 999],
)
def test_an_array_that_is_no_picture_is_refused(array):
    with pytest.raises(parlor.InputError):
        tangram.solve(array)


def test_a_missing_file_is_an_exception_alone_and_a_record_in_a_list():
    for source in ("nothing.svg", Path("cat")):
        with pytest.raises(FileNotFoundError):
            tangram.solve(source)
    with pytest.warns(parlor.ParlorWarning, match="2 of 3 items.*nothing.svg"):
        answers = tangram.solve(["nothing.svg", "cat", shapely.Point(1, 2)])
    assert [it.verdict for it in answers] == ["error", "feasible", "error"]


def test_figures_are_made_solved_and_printed():
    assert len(tangram.enumerate("convex")) == tangram.total("convex") == 13
    made = tangram.generate(3, difficulty="easy", seed=2)
    assert [it.name for it in tangram.solve(made)] == [it.name for it in made]
    assert len(tangram.workbook(made, "book.pdf", title="Class 4", paper="letter")) == 3
    assert Path("book.pdf").read_bytes().startswith(b"%PDF")
