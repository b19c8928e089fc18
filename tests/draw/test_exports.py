import re
import shutil
import subprocess
import xml.etree.ElementTree as ET
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QRectF

import linkviz
from linkviz.document.model import Document
from linkviz.draw.figures.heatmap_picture import HeatmapPicture
from linkviz.draw.figures.heatmaps import Heatmaps
from linkviz.draw.figures.measures import Measures
from linkviz.draw.primitives.cells import RowOrder
from linkviz.draw.views import DRAWN_WITHOUT_WINDOW, FILMS, TEX, VIEWS
from linkviz.formats.document_file import save_document
from linkviz.problem.edits import renamed

AWKWARD = "<b>a_1 & 50%"
TEX_VIEWS = [name for name, view in VIEWS.items() if TEX[0] in view.suffixes]

pytestmark = pytest.mark.usefixtures("qapp")


@pytest.fixture(autouse=True)
def named_document(private_folders):
    save_document(Document(renamed(linkviz.load("figure-5"), 2, AWKWARD)), Path("named.linkviz"))


def render(cli, view, name, *more):
    more += ("--method", "learn") * (view == "learning")
    ended = cli("render", "named.linkviz", "--seed", 1, "--view", view, "-o", name, *more)
    assert ended.status == 0, ended.err
    return Path(name)


@pytest.mark.parametrize("view", DRAWN_WITHOUT_WINDOW)
def test_every_view_is_vector_svg_with_names_as_typed(cli, view):
    svg = ET.parse(render(cli, view, "figure.svg"))
    texts = [element.text for element in svg.iter("{http://www.w3.org/2000/svg}text")]
    assert AWKWARD in texts
    assert not list(svg.iter("{http://www.w3.org/2000/svg}image"))


@pytest.mark.parametrize("view", DRAWN_WITHOUT_WINDOW)
def test_every_view_is_a_png_of_the_size_asked(cli, view):
    image = Image.open(render(cli, view, "figure.png", "--size", "900x700"))
    assert image.size == (900, 700)
    assert np.asarray(image.convert("L")).std() > 10


def test_the_sheet_of_steps_is_figure_5(cli):
    cli("render", "figure-5", "--view", "steps", "-o", "steps.svg")
    captions = re.findall(r"\((\w)\) (s\d): (\d)", Path("steps.svg").read_text())
    assert captions == list(
        zip("abcdef", ["s1", "s3", "s2", "s5", "s4", "s6"], "341210", strict=True)
    )


def test_one_step_a_page(cli):
    assert (
        len(re.findall(rb"/Type /Page\b", render(cli, "steps", "s.pdf", "--pages").read_bytes()))
        == 6
    )


def test_similarity_0_1_is_not_transposed(cli):
    Path("optima.txt").write_text("01\n01\n")
    cli(
        "render",
        "--strings",
        "optima.txt",
        "--view",
        "heatmaps",
        "-o",
        "h.png",
        "--size",
        "800x500",
    )
    result = linkviz.detect(None, "lllc", strings=["01"])
    maps = Heatmaps(result.problem, Measures(result.run), RowOrder(np.arange(2)))
    square, pixels = (
        HeatmapPicture(maps, QRectF(0, 0, 800, 500)).grids[1].area,
        Image.open("h.png").convert("L"),
    )
    x, y, reach = (
        square.center().x(),
        square.center().y(),
        square.width() / 8,
    )  # clear of the digits
    assert (
        pixels.getpixel((x + reach, y - reach)) > 200 > 60 > pixels.getpixel((x - reach, y + reach))
    )


@pytest.mark.parametrize(
    "view", [name for name, view in VIEWS.items() if FILMS[0] in view.suffixes]
)
def test_films_move(cli, view):
    film = Image.open(render(cli, view, "film.gif", "--size", "400x300"))
    first = np.asarray(film.convert("L"))
    film.seek(film.n_frames - 1)
    assert film.n_frames >= 4
    assert (np.asarray(film.convert("L")) != first).any()


def test_mp4_decodes(cli):
    av = pytest.importorskip("av")
    with av.open(str(render(cli, "graph", "film.mp4", "--size", "401x301"))) as film:
        frames = list(film.decode(video=0))
    assert (frames[0].width, frames[0].height) == (400, 300)
    assert len(frames) > 100


@pytest.mark.parametrize("view", TEX_VIEWS)
def test_tikz_escapes_names(cli, view):
    assert r"\textless{}b\textgreater{}a\_1 \& 50\%" in render(cli, view, "figure.tex").read_text()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs TeX's pdflatex")
@pytest.mark.parametrize("view", TEX_VIEWS)
def test_tikz_compiles(cli, view):
    command = ["pdflatex", "-halt-on-error", render(cli, view, "figure.tex")]
    ended = subprocess.run(command, capture_output=True, text=True, errors="replace")
    assert ended.returncode == 0, ended.stdout
    assert Path("figure.pdf").read_bytes().startswith(b"%PDF")


def test_a_sweep_s_plot(cli):
    cli(
        "sweep",
        "C4_4",
        "C4_6",
        "C4_9",
        "--trials",
        2,
        "--jobs",
        1,
        "-o",
        "r.csv",
        "--plot",
        "r.svg",
    )
    assert "R² =" in Path("r.svg").read_text("utf-8")
    assert "<image" not in Path("r.svg").read_text("utf-8")


def test_a_result_shows_as_a_picture_in_a_notebook():
    assert linkviz.detect("C4_5", seed=1)._repr_png_().startswith(b"\x89PNG")
