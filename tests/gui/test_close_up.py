"""The close-up in the window."""

import numpy as np
from PySide6.QtCore import QPoint

from linkviz.draw.figures.framing import focus_of
from linkviz.draw.primitives.figure import key_places
from linkviz.draw.primitives.theme import LIGHT
from linkviz.runtime.arrays import partners
from tests.support.pixels import Shot


def focus(app):
    """The variable that the canvas shows close up, counted from 1."""
    app.canvas.repaint()
    variable = focus_of(app.canvas.picture())
    return None if variable is None else variable + 1


def test_it_follows_the_steps_yields_to_the_user_and_pulls_back_at_the_end(launch):
    app = launch("C4_50", population=900, order=(6, 40))
    assert focus(app) is None
    assert len(app.links("found")) >= 250
    app.press("Home", "Right")
    assert focus(app) == 7
    assert app.links("new") == [(5, 7), (6, 7), (7, 8), (7, 9), (7, 10)]

    before = app.variable(7)
    app.scroll(app.canvas, before, 1)
    assert (app.variable(7) - before).manhattanLength() < 3
    app.press("Right")
    assert focus(app) is None
    app.press("Z")
    assert focus(app) == 41
    app.push("Whole view")
    app.press("Left")
    assert focus(app) is None
    app.push("Close-up")
    assert focus(app) == 7

    app.press("End", "Left")
    assert focus(app) == app.detect.outcome.run.state(100).variable + 1
    app.press("Right")
    assert focus(app) is None
    assert app.sentence.startswith("Found 250")


def test_a_selection_is_shown_close_up_and_a_click_on_a_partner_walks_on(launch):
    app = launch("C4_50", population=900)
    document = app.session.document
    for workspace in "Ctrl+2", "Ctrl+1", "Ctrl+3":
        app.press(workspace, "Esc")
        app.click(app.canvas, app.variable(20))
        assert focus(app) == 20
        app.click(app.canvas, app.variable(22))
        assert focus(app) == 22
        shown = app.canvas.picture().frame.shown
        assert {21, *partners(app.problem.truth.links, 21)} <= set(shown.tolist())
    corner = app.canvas.picture().locator
    app.click(app.canvas, (corner.center().toPoint() + QPoint(0, round(corner.height() / 2) - 3)))
    assert app.session.positions[focus(app) - 1, 1] > np.quantile(app.session.positions[:, 1], 0.9)
    assert app.session.document == document


def test_the_next_mistake_is_in_sight_and_the_legend_switches_it_off(launch):
    app = launch("C4_50", population=250)
    app.press("Home", "N")
    link = tuple(variable + 1 for variable in app.session.selection.link)
    assert focus(app) in link
    assert link in app.links("spurious")
    picture = app.canvas.picture()
    below_locator = picture.area.adjusted(0, picture.locator.bottom(), 0, 0)
    assert Shot.of_widget(app.canvas).has(LIGHT.wrong, below_locator)
    keys = [
        key
        for key in ("new", "known", "spurious", "missed", "block", "done", "perturbed")
        if key != "missed" or len(app.detect.outcome.score.missed)
    ]
    app.click(app.canvas, key_places(app.canvas.area, keys)[2].center().toPoint())
    assert not Shot.of_widget(app.canvas).has(LIGHT.wrong, below_locator)
    app.press("2")
    assert Shot.of_widget(app.canvas).has(LIGHT.wrong, below_locator)


def test_a_step_s_parts_give_away_none_of_its_links(launch):
    app = launch("C4_50", population=100)
    app.press("Home", "D", "Right", "Right")
    assert [arc.kind for arc in app.canvas.picture().close_up.arcs] == ["more in its blocks"]
    app.press("D")
    assert "new spurious" in [arc.kind for arc in app.canvas.picture().close_up.arcs]
