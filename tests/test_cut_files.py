"""Each format, read back by a library that did not write it."""

import numpy as np
import pyogrio.raw
import pypdfium2
import pytest
import shapely
import svgelements
from cutting import assert_cuttable
from PIL import Image
from test_papercut import example

MM_PER_POINT = 25.4 / 72


@pytest.fixture(scope="module")
def art(papercut):
    return papercut(example("astronaut"), frame="none", width_mm=150)


def assert_same_paper(loops, art):
    edge, *holes = sorted(loops, key=lambda loop: -shapely.Polygon(loop).area)
    read = assert_cuttable([edge, *holes], np.add(art.size_mm, 0.002), strip=1)
    meant = shapely.Polygon(art.outlines[0], art.outlines[1:])
    assert (read ^ meant).area < 0.002 * meant.area
    for flip in ((-1, 1), (1, -1)):  # The design is lopsided enough for a mirrored file to fail.
        assert (shapely.affinity.scale(read, *flip) ^ meant).area > 0.1 * meant.area


def test_svg(art, tmp_path):
    document = svgelements.SVG.parse(art.save(tmp_path / "<a&b>.svg"), ppi=25.4)
    assert (document.width, document.height) == pytest.approx(art.size_mm, abs=0.002)
    (path,) = (element for element in document.elements() if element is not document)
    assert path.fill == "#c8161e" and path.stroke.value is None
    subpaths = list(path.as_subpaths())
    assert all(isinstance(subpath[-1], svgelements.Close) for subpath in subpaths)
    assert_same_paper([[tuple(step.end) for step in subpath] for subpath in subpaths], art)


def test_dxf(art, tmp_path):
    path = art.save(tmp_path / "cut.dxf")
    lines = shapely.from_wkb(pyogrio.raw.read(path)[2])
    assert shapely.is_closed(lines).all()
    assert_same_paper([shapely.get_coordinates(line) * (1, -1) + (0, art.size_mm[1]) for line in lines], art)
    words = path.read_text().split()
    assert words[words.index("$INSUNITS") + 2] == "4"  # millimetres


def test_pdf_and_png(art, tmp_path):
    (page,) = pypdfium2.PdfDocument(art.save(tmp_path / "cut.pdf"))
    assert np.multiply(page.get_size(), MM_PER_POINT) == pytest.approx(art.size_mm, abs=0.002)
    png = Image.open(art.save(tmp_path / "cut.png"))
    assert png.width / png.info["dpi"][0] * 25.4 == pytest.approx(150, abs=0.02)
    printed = np.asarray(page.render(scale=4).to_pil().resize(png.size))[..., 1] < 128
    drawn = np.asarray(png)[..., 3] > 127
    y, x = np.indices(drawn.shape)[:, ::7, ::7] + 0.5
    scale = 150 / png.width
    meant = shapely.contains_xy(shapely.Polygon(art.outlines[0], art.outlines[1:]), x * scale, y * scale)
    for read in (printed, drawn):
        assert (read[::7, ::7] == meant).mean() > 0.98
