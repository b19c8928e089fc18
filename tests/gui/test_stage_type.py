"""Every view on stage, with the real size of all the text that the window paints."""

from itertools import combinations
from math import sqrt
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QBuffer, QPoint, QRectF, QSize
from PySide6.QtGui import QPainter, QScreen, QTransform
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QAbstractButton, QAbstractSlider, QAbstractSpinBox, QComboBox, QWidget

import linkviz
from linkviz.document.model import Document
from linkviz.draw.primitives.figure import text_width
from linkviz.draw.views import VIEWS
from linkviz.formats.sweep_file import SweepFile
from linkviz.gui.workspaces.base import END
from tests.gui.test_experiment_results import PLAN, SUBJECTS, made_up_row
from tests.gui.test_outside_results import drop
from tests.gui.test_words import lecture
from tests.support.driver import naming_file
from tests.support.traps import evolve, generations_csv, hidden_traps

SVG = "{http://www.w3.org/2000/svg}"
LEAST = 18


class Text(NamedTuple):
    text: str
    pixels: float
    place: QRectF


def texts_in(widget):
    """A widget painted into SVG, which names the font and the transform of every text."""
    buffer, generator = QBuffer(), QSvgGenerator()
    generator.setOutputDevice(buffer)
    with QPainter(generator) as painter:
        widget.render(painter, QPoint())
    found = []
    for group in ElementTree.fromstring(buffer.data().data()).iter(f"{SVG}g"):
        for element in group.findall(f"{SVG}text"):
            if text := (element.text or "").strip():
                matrix = QTransform(*map(float, group.get("transform")[7:-1].split(",")))
                x, y, size = (float(element.get(name)) for name in ("x", "y", "font-size"))
                ink = QRectF(x + 1, y - 0.6 * size, text_width(text, int(size)) - 2, 0.6 * size)
                found.append(
                    Text(text, size * sqrt(abs(matrix.determinant())), matrix.mapRect(ink))
                )
    return found


def words_in(widget):
    return [text.text for text in texts_in(widget)]


@pytest.fixture
def present(launch, monkeypatch):
    monkeypatch.setattr(QScreen, "size", lambda _: QSize(1280, 720))

    def start(*source, **settings):
        app = launch(*source, **settings)
        app.press("F5")
        app.window.showNormal()
        app.window.resize(1280, 720)
        app.settle()
        return app

    return start


def show(app, workspace, view, step=END, part=None, shows="both", **state):
    shown = app.window.workspaces.switch_to(workspace)
    app.settle()
    if workspace == "detect":
        shown.set_fine(part is not None)
    if view:
        shown.show_view(view)
        if state:
            shown.set_view_state({**shown.view_state(), **state})
    shown.go_when_ready(step, part)
    shown.set_shows(shows)
    app.settle()
    assert shown.view == view
    return shown.panels.get(view)


def check(app):
    """Beside the canvas and alone."""
    for shows in ("both", "panel") if app.canvas else ("both",):
        app.workspace.set_shows(shows)
        app.settle()
        texts, where = texts_in(app.window), (app.workspace.view, shows)
        assert texts and app.window.size() == QSize(1280, 720), where
        assert not [text for text in texts if text.pixels < LEAST - 0.01], where
        pairs = combinations(texts, 2)
        assert not [(a.text, b.text) for a, b in pairs if a.place.intersects(b.place)], where
        kinds = QAbstractButton, QAbstractSlider, QAbstractSpinBox, QComboBox
        controls = [c for c in app.workspace.findChildren(QWidget) if isinstance(c, kinds)]
        assert not [c for c in controls if not c.visibleRegion().isEmpty()], where


def hunt_and_compare(app):
    app.detect.hunt.runs.setValue(3)
    app.detect.hunt.start()
    app.settle()
    app.detect.compare.keep()
    app.window.notice.hide()


def open_a_sweep(app):
    file = SweepFile(Path("sweep.csv"), PLAN)
    file.rows = [made_up_row(s, method, 1, 64) for s in SUBJECTS for method in PLAN.methods]
    file.write()
    app.window.workspaces.switch_to("experiments").open_results(Path("sweep.csv"))


def open_generations(app):
    Path("ga.csv").write_text(generations_csv(evolve(app.problem, generations=5)))
    drop(app, "ga.csv")


def open_a_detector(app):
    Path("mine.py").write_text("def detect(fitness, rng):\n    print(1)\n    return [(0, 1)]\n")
    app.answer(naming_file(Path("mine.py").resolve()))
    app.window.commands.actions["open-detector"].trigger()


def each(workspace, views):
    return [(workspace, view) for view in views.split()]


SLIDES = "title", "text"
DENSE = "nk-random(70, k=4)"
# A problem with its settings, what to do first, and stops: a workspace, a view, a step and a part.
TOURS = {
    "failing": (
        {"source": "too-few-strings"},
        hunt_and_compare,
        [
            *each("detect", "hunt compare matrix why"),
            ("detect", "strings", 3, 0),
            ("detect", "tree", 3, 6),
            ("detect", "tree", 3),
            *each("design", "blocks facts generate history"),
            *each("optima", "heatmaps dendrogram weights search"),
            ("id3", "", 3),
            ("id3", "", 5),
        ],
    ),
    "large": ({"source": "C4_100", "method": "probe"}, None, [("detect", "witness", 1)]),
    "dense": ({"source": DENSE, "population": 200}, None, each("detect", "tree matrix")),
    "learned": ({"source": "C4_3", "method": "learn"}, None, [("detect", "learning", 1)]),
    "swept": ({}, open_a_sweep, each("experiments", "growth success bisection")),
    "evolved": (
        {"source": Document(hidden_traps(2, blocks=3, order=4))},
        open_generations,
        each("detect", "generations"),
    ),
    "printed": ({"source": "C4_3"}, open_a_detector, each("detect", "output")),
    "raced": ({"source": "C4_3"}, None, each("optimise", "race crossing learned-tree")),
}


def test_the_tours_leave_out_no_view():
    of_the_canvas = {"graph", "structure", "steps", ""}
    seen = {stop[1] for _, _, stops in TOURS.values() for stop in stops}
    assert set(VIEWS) <= seen | of_the_canvas | set(SLIDES)


@pytest.mark.parametrize("tour", TOURS)
def test_no_text_on_stage_is_small_or_overlaps_and_no_control_shows(present, tour):
    source, prepare, stops = TOURS[tour]
    app = present(**source)
    if prepare:
        prepare(app)
    for stop in stops:
        show(app, *stop)
        check(app)


@pytest.mark.parametrize("view", SLIDES)
def test_no_text_on_a_slide_is_small(present, view):
    scene = {"workspace": "words", "view": view, "title": "Linkage", "caption": "Bits *interact*."}
    app = present(lecture(scene))
    assert "Linkage" in words_in(app.workspace)
    check(app)


def test_table_2_is_whole_and_sorted_only_once_it_is_regrouped(present):
    app = present("table-2")

    def differences(part, shows):
        """The last text of each row, pane after pane."""
        texts = texts_in(show(app, "detect", "strings", 1, part, shows))
        heads = [text.place for text in texts if text.text == "df"]
        below = [
            (pane, text.place.top(), float(text.text.replace("−", "-")))
            for pane, head in enumerate(heads)
            for text in texts
            if text.place.top() > head.bottom() and abs(text.place.right() - head.right()) < 10
        ]
        return [value for *_, value in sorted(below)]

    for shows in "both", "panel":
        before, after = differences(1, shows), differences(2, shows)
        assert len(after) == 30 and after == sorted(before, reverse=True)
        assert np.count_nonzero(np.diff(before)) > 10


def test_a_small_heatmap_has_its_counts_in_its_cells(present):
    app = present("table-1")
    words = words_in(show(app, "optima", "heatmaps", show="count 01"))
    optima = app.optima.outcome.run.optima.strings
    counts = [str(((one == 0) & (other == 1)).sum()) for one in optima.T for other in optima.T]
    assert " ".join(counts) in " ".join(words)


def test_a_witness_shows_four_strings_and_their_arithmetic(present):
    app = present("figure-5", "probe")
    words = words_in(show(app, "detect", "witness", 1, shows="panel"))
    strings = app.detect.outcome.run.witnesses[0].corners(6)
    f = linkviz.load("figure-5").evaluate(strings)
    assert all("".join(map(str, column)) in "".join(words) for column in strings.T)
    for first, second in f.reshape(2, 2):
        assert f"df = {first:g} − {second:g} = {first - second:g}".replace("-", "−") in words


def test_the_legend_lists_only_what_is_in_the_picture(present):
    app = present("too-few-strings")
    show(app, "detect", "tree", 0, shows="canvas")
    assert not {"spurious", "missed", "new"} & set(words_in(app.canvas))
    show(app, "detect", "tree", shows="canvas")
    assert "spurious" in words_in(app.canvas)
    keys = set(words_in(show(app, "detect", "matrix", 0)))
    assert "to find" in keys and not {"found", "new", "spurious"} & keys


def test_cancelled_pairs_are_on_stage_only_with_a_link_selected(present):
    app = present("onemax4(s1, s2, s3, s4)")
    show(app, "design", "blocks")
    assert not app.links("cancelled")
    app.session.select(link=(0, 1))
    assert len(app.links("cancelled")) == 6


def test_controls_come_back_after_the_stage(present):
    app = present("table-2")
    panel = show(app, "detect", "strings", 1)
    assert not panel.histogram.isVisible()
    app.press("F5")
    assert panel.histogram.isVisible() and not panel.view.columns.isVisible()


def test_the_stage_says_what_an_experiment_measured(present):
    app = present()
    open_a_sweep(app)
    assert "ILI and LINC on C4_5 and C4_6: 4 bisections." in " ".join(words_in(app.window.stage))


def test_a_tangle_opens_on_its_worst_variable_and_a_linkage_tree_on_its_dendrogram(launch):
    app = launch(DENSE, population=200)
    score = app.detect.outcome.score
    worst = np.bincount(np.concatenate([score.spurious, score.missed]).ravel()).argmax()
    assert {f"s{worst + 1}:", "(the most errors)"} <= set(words_in(app.canvas))
    app.press("Z")
    assert app.canvas.picture().frame.shown is None
    assert launch("C4_3", "linkage-tree").detect.view == "dendrogram"


def test_the_stage_is_all_paper_and_leaves_no_trace(launch):
    app = launch()
    app.press("Ctrl+1")
    before = app.window.grab().toImage()
    app.press("F5", "Ctrl+2")
    app.workspace.show_view("why")
    app.settle()
    stage = app.window.grab().toImage()
    right = [stage.pixelColor(stage.width() - 2, y) for y in range(100, stage.height(), 100)]
    assert {colour.name().upper() for colour in right} == {app.session.theme.paper}
    app.press("Ctrl+1", "Esc")
    app.window.resize(before.size())
    app.settle()
    assert app.window.grab().toImage() == before
