"""A step of a large or dense run can be read off its close-up."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF
from scipy.spatial.distance import pdist

import linkviz
from linkviz.analysis.outcome import run_and_score
from linkviz.document.layout import lay_out
from linkviz.draw.figures.framing import CloseUpPicture, framed_figure, framed_picture
from linkviz.draw.figures.graph_frame import GraphFrame, result_frame, run_frame
from linkviz.draw.primitives.hulls import Outlines
from linkviz.draw.primitives.theme import LIGHT
from linkviz.methods.settings import Settings
from linkviz.runtime.arrays import partners
from tests.support.pixels import PAGE, Shot, around, texts_in, texts_of

CANVAS = QRectF(0, 0, 560, 500)  # as in a window of 1280 × 720
pytestmark = pytest.mark.usefixtures("qapp")


def ran(text, population, method="ili"):
    problem = linkviz.load(text)
    base = GraphFrame(problem, lay_out(problem), outlines=[Outlines.of_blocks(problem)])
    return base, run_and_score(problem, Settings(method, population, seed=3))


@pytest.mark.parametrize(
    ("text", "population", "method"),
    [
        ("C4_50", 300, "ili"),
        ("C5_40", 60, "probe"),
        ("torus(20, 20)", 150, "ili"),
        ("torus(20, 20)", 20, "probe"),
        ("maxsat(100)", 400, "ili"),
        ("nk-random(200, k=3)", 20, "probe"),
    ],
)
def test_every_partner_has_a_labelled_disc_of_its_own(text, population, method):
    base, outcome = ran(text, population, method)
    for position in np.linspace(1, outcome.run.steps, 12).astype(int).tolist():
        state = outcome.run.state(position)
        picture = framed_picture(run_frame(base, outcome, position), CANVAS)
        wanted = {state.variable, *partners(outcome.score.true_links, state.variable)}
        wanted |= set(partners(state.links, state.variable))
        shown = picture.frame.shown.tolist()
        assert set(shown) <= wanted
        assert len(shown) + picture.close_up.left_out == len(wanted)
        assert picture.close_up.left_out == 0 or len(shown) > 80
        assert picture.radius >= 12
        assert pdist(picture.points[shown]).min() >= 2 * picture.radius - 0.5
        inside = picture.area.adjusted(*[picture.radius - 1] * 2, *[1 - picture.radius] * 2)
        assert all(inside.contains(QPointF(*point)) for point in picture.points[shown])


def test_the_heading_counts_each_kind_of_partner():
    base, outcome = ran("maxsat(60)", 150)
    state, score = outcome.run.state(30), outcome.score
    at_variable = state.known[(state.known == state.variable).any(axis=1)]
    texts = texts_of(framed_figure(run_frame(base, outcome, 30)))
    assert f"s{state.variable + 1}:" in texts
    assert f"{(~score.are_spurious(state.new)).sum()} new" in texts
    assert f"{(~score.are_spurious(at_variable)).sum()} known" in texts
    assert f"{score.are_spurious(state.new).sum()} new spurious" in texts
    assert f"{score.are_spurious(at_variable).sum()} spurious" in texts


def test_new_links_arcs_and_the_locator_are_painted():
    base, outcome = ran("nk-random(200, k=3)", 20, "probe")
    frame = run_frame(base, outcome, 3)
    picture, shot = CloseUpPicture(frame, PAGE), Shot.of_figure(framed_figure(frame))
    centre, partner = (QPointF(*picture.points[v]) for v in outcome.run.state(3).new[0])
    assert shot.share_along(LIGHT.accent, (2 * centre + partner) / 3, (centre + partner) / 2) == 1
    beside = partner + (partner - centre) * (
        1.2 * picture.radius / (partner - centre).manhattanLength()
    )
    assert not shot.mask(LIGHT.paper, around(beside, picture.radius / 2), tolerance=5).all()
    assert shot.has(LIGHT.halo, picture.locator)


def test_a_small_structure_is_shown_whole():
    base, outcome = ran("C4_10", 800)
    assert not isinstance(framed_picture(run_frame(base, outcome, 3), CANVAS), CloseUpPicture)


def test_a_glide_starts_on_one_close_up_and_ends_on_the_next():
    base, outcome = ran("C4_50", 800)
    before, after = (run_frame(base, outcome, position) for position in (1, 2))
    names = [f"{outcome.run.state(position).variable + 1}" for position in (1, 2)]
    seen = [set(names) & set(texts_of(framed_figure(after, before, t))) for t in (0, 0.5, 1)]
    assert seen == [{names[0]}, set(names), {names[1]}]


def test_thousands_of_spurious_links_make_no_blot_and_shade_their_variables():
    base, outcome = ran("torus(20, 20)", 150)
    frame = result_frame(base, outcome)
    picture, shot = framed_picture(frame, PAGE), Shot.of_figure(framed_figure(frame))
    assert len(outcome.score.spurious) > 5000
    assert shot.mask(LIGHT.wrong, tolerance=90).mean() < 0.01
    errors = np.bincount(outcome.score.spurious.ravel())
    worst, best = (
        shot.colour_at(QPointF(*picture.points[v])) for v in (errors.argmax(), errors.argmin())
    )
    assert worst.blue() < 60 < 200 < best.blue()
    plain = Shot.of_figure(
        framed_figure(replace(frame, hidden=frozenset({"spurious", "more errors"})))
    )
    assert not plain.mask(LIGHT.wrong, picture.area, tolerance=90).any()


@pytest.mark.parametrize("view", ["graph", "steps"])
def test_exports_are_close_up_unless_the_whole_is_asked_for(cli, view):
    arguments = "render", "C4_200", "--population", "800", "--seed", "1", "--order", "77"
    for flags, is_named in ((), True), (("--whole",), False):
        assert cli(*arguments, "--view", view, "--step", "1", "-o", "a.svg", *flags).status == 0
        assert ("77" in texts_in("a.svg")) == is_named
    assert cli(*arguments, "--step", "1", "-o", "a.tikz").status == 0
    assert Path("a.tikz").read_text().count(r"\node[circle") == 6
