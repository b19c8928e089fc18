"""Every view, in random states, comes back from its file pixel for pixel."""

import os
import random
from dataclasses import replace
from pathlib import Path

import pytest
from PySide6.QtCore import QPoint, QSize
from PySide6.QtWidgets import (
    QAbstractScrollArea,
    QCheckBox,
    QComboBox,
    QSplitter,
    QWidget,
)

from linkviz.draw.primitives.chart_view import ChartView
from linkviz.draw.views import VIEWS
from linkviz.formats.document_file import save_document
from linkviz.formats.sources import open_source
from linkviz.gui.widgets.tables import Table
from linkviz.gui.widgets.views import FigureView
from tests.gui.test_stage_type import SLIDES, open_a_detector, open_a_sweep, open_generations
from tests.support.pixels import Shot

ROUNDS, SEED = (int(os.environ.get(f"SCENE_{name}", 1)) for name in ("ROUNDS", "SEED"))
KEYS = "Right", "Right", "Left", "End", "+", "0", "F", "1", "2", "4", "Z"
# A problem with its settings, what to do first, and the views of each workspace.
TOURS = {
    "failing": (
        {"source": "C4_6", "population": 30},
        None,
        {
            "detect": "tree strings matrix why hunt compare",
            "design": "blocks facts generate",
            "optima": "heatmaps dendrogram weights search",
        },
    ),
    "probed": ({"source": "C4_3", "method": "probe"}, None, {"detect": "witness"}),
    "learned": ({"source": "C4_3", "method": "learn"}, None, {"detect": "learning"}),
    "swept": ({"source": "C4_3"}, open_a_sweep, {"experiments": "growth success bisection"}),
    "evolved": ({"source": "separate(trap4, 3)"}, open_generations, {"detect": "generations"}),
    "printed": ({"source": "C4_3"}, open_a_detector, {"detect": "output"}),
    "raced": ({"source": "C4_3"}, None, {"optimise": "race crossing learned-tree"}),
}
OPENING_KEYS = {"hunt": ["H"], "compare": ["C"], "tree": ["End"], "strings": ["End"]}


def test_the_tours_leave_out_no_view():
    toured = {v for *_, stops in TOURS.values() for views in stops.values() for v in views.split()}
    of_the_canvas, of_the_window = {"graph", "structure", "steps"}, {"history"}
    assert toured == set(VIEWS) - of_the_canvas - of_the_window - set(SLIDES)


def meddle(app, rng):
    """One random event that changes what is seen."""
    workspace = app.workspace
    panel = workspace.panels[workspace.view]

    def any_of(parent, *kinds):
        found = [w for w in parent.findChildren(QWidget) if isinstance(w, kinds) and w.isVisible()]
        return rng.choice(found) if found else None

    def point(widget):
        return QPoint(*(rng.randrange(n // 8, n - n // 8) for n in widget.size().toTuple()))

    match rng.choice(["key", "wheel", "wheel", "click", "click", "choose", "tick", "drag", "own"]):
        case "key":
            app.press(rng.choice(KEYS + ("O", "E") * ("order" in VIEWS[workspace.view].state)))
        case "wheel" if view := any_of(workspace, FigureView, Table, ChartView):
            view = view.viewport() if isinstance(view, QAbstractScrollArea) else view
            app.scroll(view, point(view), rng.choice([-3, 2, 5]))
        case "click" if view := any_of(panel, FigureView, Table):
            view = view.viewport() if isinstance(view, Table) else view
            rng.choice([app.click, app.click, app.double_click])(view, point(view))
        case "choose" if (choice := any_of(panel, QComboBox)) and choice.count():
            app.choose(choice, choice.itemData(rng.randrange(choice.count())))
        case "tick" if box := any_of(panel, QCheckBox):
            app.click(box, QPoint(8, box.height() // 2))
        case "drag" if (split := any_of(workspace, QSplitter)) and split.count() > 1:
            if split.handle(1).isVisible():
                app.drag(split.handle(1), QPoint(2, 2), QPoint(2, 2) * rng.randint(-25, 25))
        case "own" if workspace.view in ("blocks", "facts", "generate"):
            app.enter(workspace.bits, "".join(rng.choices("01", k=app.problem.variables)))
            app.click(workspace.signs, QPoint(8, 8))
            app.scroll(workspace.weakest, QPoint(5, 5), 9)
    app.settle()


def picture(app):
    """Of the canvas and the panel, without what the pointer and the keyboard's focus add."""
    app.click(app.window.lesson.place)
    app.window.notice.hide()
    app.workspace.setFocus()
    for _ in range(2):  # a chart finds its range when it is first painted
        app.settle()
        parts = filter(None, [app.canvas, app.workspace.panels[app.workspace.view]])
        shots = [Shot.of_widget(part).pixels for part in parts if part.isVisible()]
    return shots


@pytest.mark.parametrize("seed", range(SEED, SEED + ROUNDS))
@pytest.mark.parametrize("tour", TOURS)
def test_a_random_scene_comes_back_as_it_was_whatever_came_before(launch, tour, seed):
    source, prepare, stops = TOURS[tour]
    app, rng, pictures = launch(**source), random.Random(f"{tour} {seed}"), []
    if prepare:
        prepare(app)
    app.press("Ctrl+Shift+A")  # which opens the list of scenes and the lesson's bar
    for name, views in stops.items():
        for view in views.split():
            app.window.workspaces.switch_to(name).show_view(view)
            app.settle()
            app.press(*OPENING_KEYS.get(view, []))
            assert app.workspace.view == view
            for _ in range(7):
                meddle(app, rng)
                app.workspace.show_view(view)
            pictures.append(picture(app))
            app.press("Ctrl+Shift+A")
            assert app.window.size() == QSize(1280, 720), view
    save_document(app.session.document, Path("mine.linkviz"))

    document = open_source("mine.linkviz").document
    scenes = tuple(replace(s, document=s.document.with_consent()) for s in document.scenes)
    app = launch(replace(document, scenes=scenes))
    app.press("F4")
    for number in rng.sample(range(len(pictures)), len(pictures)):
        app.window.lesson.go(number + 1)
        scene, now = scenes[number + 1], picture(app)
        assert [p.shape for p in now] == [p.shape for p in pictures[number]], scene.view
        differing = [int((a != b).sum()) for a, b in zip(now, pictures[number], strict=True)]
        assert not any(differing), f"{scene.view} {differing} {scene.step} {scene.state}"


@pytest.mark.parametrize("value", [999_999, "x", [999_999], [{"seed": "x"}]])
def test_state_that_does_not_fit_is_ignored(launch, value):
    app = launch("C4_3", population=12)
    state = dict.fromkeys({key for view in VIEWS.values() for key in view.state}, value)
    state |= dict.fromkeys(["camera", "close_up", "blocks", "hidden", "string", "speed"], value)
    scene = app.window.lesson.capture()
    for name, views in TOURS["failing"][2].items():
        for view in views.split():
            shown = replace(scene, workspace=name, view=view, state=state, step=2)
            app.window.workspaces.switch_to(name).show_scene(shown)
            app.settle()
            assert app.workspace.view == view and not app.window.grab().isNull()
