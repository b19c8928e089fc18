import re
import xml.etree.ElementTree as ET
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from linkviz.draw.export.files import save_figure, theme_for
from linkviz.draw.export.request import Look, Page
from linkviz.draw.primitives.chart import Chart, Curve
from linkviz.draw.primitives.chart_view import chart_figure
from linkviz.draw.primitives.theme import LINK_LOOKS
from linkviz.draw.views import DRAWN_WITHOUT_WINDOW
from tests.support.pixels import Shot, texts_in

pytestmark = pytest.mark.usefixtures("qapp")


def render(cli, problem, view, name, *more):
    ended = cli("render", problem, "--seed", 1, "--view", view, "-o", name, *more)
    assert ended.status == 0, ended.err
    return Path(name)


def type_sizes(path):
    """In points."""
    svg = ET.parse(path).getroot()
    pixel = float(svg.get("width").removesuffix("mm")) / float(svg.get("viewBox").split()[2])
    texts = svg.iter("{http://www.w3.org/2000/svg}text")
    return {text.text: float(text.get("font-size")) * pixel * 72 / 25.4 for text in texts}


def has_colour(path):
    colours = re.findall(r'(?:fill|stroke)="#(..)(..)(..)"', path.read_text())
    assert colours
    return any(len(set(channels)) > 1 for channels in colours)


def margins(path):
    """Left, right, top and bottom, in millimetres, of an SVG file 85 mm wide."""
    renderer = QSvgRenderer(str(path))
    size = renderer.viewBoxF().size() * (850 / renderer.viewBoxF().width())
    image = QImage(size.toSize(), QImage.Format.Format_RGB32)
    image.fill(QColor("white"))
    with QPainter(image) as painter:
        renderer.render(painter)
    y, x = np.nonzero(~Shot(image).mask("white", tolerance=5))
    return np.array([x.min(), 849 - x.max(), y.min(), image.height() - 1 - y.max()]) / 10


@pytest.mark.parametrize(
    ("problem", "view"),
    [("C4_10", "structure"), ("C4_50", "structure")]
    + [("figure-5", view) for view in DRAWN_WITHOUT_WINDOW],
)
def test_every_view_is_cropped_grey_vector_and_readable_at_a_column_s_width(cli, problem, view):
    method = ["--method", "learn"] * (view == "learning")
    look = "--width", 85, "--greyscale"
    ended = cli("render", problem, *method, "--view", view, "-o", "f.svg", *look)
    path = Path("f.svg")
    assert ET.parse(path).getroot().get("width") == "85mm"
    assert not has_colour(path)
    assert "<image" not in path.read_text()
    assert 0 < margins(path).min() <= margins(path).max() < 2
    sizes = type_sizes(path).values()
    assert (min(sizes) < 5.6) == ("needs more width" in ended.err)
    assert 6 < min(sizes) <= max(sizes) < 10 or view == "tree"  # whose type follows its zoom


@pytest.mark.parametrize(("width", "points"), [(85, 8), (120.5, 9.5), (170, 7)])
def test_files_have_the_width_and_the_type_asked(cli, width, points):
    svg, pdf, png = (
        render(cli, "C4_10", "structure", f"f.{kind}", "--width", width, "--type-size", points)
        for kind in ("svg", "pdf", "png")
    )
    assert has_colour(svg)
    for text in "true link", "trap4", "s":
        assert type_sizes(svg)[text] == pytest.approx(points, 0.01)
    media_box = re.search(rb"/MediaBox \[0 0 ([\d.]+) ", pdf.read_bytes())
    assert float(media_box[1]) == pytest.approx(width * 72 / 25.4, abs=0.5)
    image = Image.open(png)
    assert image.info["dpi"][0] == pytest.approx(600, abs=0.1)
    assert image.width / 600 * 25.4 == pytest.approx(width, abs=0.05)


def test_the_legend_and_the_labels_can_go(cli):
    def texts(*switches):
        return set(texts_in(render(cli, "C4_5", "structure", "f.svg", *switches)))

    assert texts() - texts("--no-legend") == {"true link", "block"}
    assert texts() - texts("--no-labels") == {"trap4"}
    tikz = render(cli, "C4_5", "structure", "f.tikz", "--no-legend", "--no-labels", "--greyscale")
    assert not re.search("trap4|true link", tikz.read_text())
    colours = re.findall(r"red,(\d+);green,(\d+);blue,(\d+)", tikz.read_text())
    assert {len(set(channels)) for channels in colours} == {1}


def test_a_chart_follows_the_same_choices():
    x = np.arange(1.0, 6)
    curves = [Curve(x, x * n, f"series {n}", n, points=True, band=(x, 2 * x)) for n in (1, 2)]
    figure, path = chart_figure(Chart(curves, "variables", "strings")), Path("chart.svg")
    save_figure([figure], path, Page(), theme_for(Look(greyscale=True)))
    assert not has_colour(path)
    assert margins(path).max() < 2
    assert type_sizes(path)["series 1"] == pytest.approx(8, 0.01)
    save_figure([figure], path, Page(), theme_for(Look(legend=False)))
    assert "series 1" not in texts_in(path)


def test_without_colour_classes_and_the_links_of_a_run_still_differ():
    theme = theme_for(Look(greyscale=True))
    assert np.diff(sorted(theme.class_colour(n).red() for n in range(7))).min() >= 30
    looks = [LINK_LOOKS[style] for style in ("new", "known", "found", "spurious", "missed")]
    assert len({(look.width, look.dashes, look.mark) for look in looks}) == len(looks)
    assert abs(QColor(theme.wrong).red() - QColor(theme.muted).red()) > 60  # as hairlines


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("-o f.pdf --width 85 --size 800x500", "either"),
        ("-o f.pdf --type-size 8", "needs a --width"),
        ("-o f.pdf --width nan", "from 30 to 400"),
        ("-o f.pdf --width 85 --type-size 0", "from 4 to 36"),
        ("-o f.pdf --width 30 --type-size 30", "too large"),
        ("-o f.gif --width 85", "is for .svg"),
    ],
)
def test_sizes_that_cannot_be_are_refused(cli, arguments, complaint):
    ended = cli("render", "figure-5", *arguments.split())
    assert (ended.status, complaint in ended.err) == (2, True)


def test_crowded_variables_keep_their_numbers_or_else_the_user_is_told(cli):
    for problem, is_named in ("C4_20", True), ("C4_50", False):
        ended = cli("render", problem, "--view", "structure", "--width", 85, "-o", "ring.svg")
        assert ("no room for the variables' names" in ended.err) != is_named
        sizes = type_sizes("ring.svg")
        assert {str(number) in sizes for number in range(1, 41)} == {is_named}
        assert min(sizes.values()) > 5.9


def test_a_chart_s_long_title_and_legend_wrap_within_a_column():
    title, label = (" ".join(f"{word}{n}" for n in range(12)) for word in ("title", "label"))
    curve, path = Curve(np.arange(3.0), np.arange(3.0), label), Path("chart.svg")
    save_figure([chart_figure(Chart([curve], "x", "y", title))], path, Page())
    for whole in title, label:
        lines = [text for text in texts_in(path) if text.startswith(whole[:5])]
        assert len(lines) > 1
        assert " ".join(lines) == whole
