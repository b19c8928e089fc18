"""The picture of a structure, on four variables at the corners of a square."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF

import linkviz
from linkviz.document.layout import lay_out
from linkviz.draw.figures.graph import GraphPicture, graph_figure
from linkviz.draw.figures.graph_frame import GraphFrame
from linkviz.draw.primitives.block_labels import label_size
from linkviz.draw.primitives.hulls import Outlines
from linkviz.draw.primitives.links import Layer
from linkviz.draw.primitives.theme import DARK, LIGHT
from linkviz.runtime.arrays import as_links
from tests.support.pixels import PAGE, Shot, around, texts_of, tint

pytestmark = pytest.mark.usefixtures("qapp")
in_both_themes = pytest.mark.parametrize("theme", [LIGHT, DARK], ids=["light", "dark"])

CORNERS = np.array([(0, 0), (200, 0), (200, 200), (0, 200)], float)
LEGEND = QRectF(0, PAGE.height() - 24, PAGE.width(), 24)


def square(**parts):
    return GraphFrame(linkviz.load("separate(trap4, blocks=1)"), CORNERS, **parts)


def look(frame, theme=LIGHT):
    picture = GraphPicture(frame, PAGE)
    points = [QPointF(*point) for point in picture.points]
    return Shot.of_figure(graph_figure(frame), theme), points, picture.radius


def between(start, end, share):
    return start + (end - start) * share


def link(style, **options):
    return [Layer(style, as_links([(0, 1)]), **options)]


@in_both_themes
@pytest.mark.parametrize(
    ("style", "colour", "least", "most"),
    [
        ("new", "accent", 1, 1),
        ("found", "muted", 1, 1),
        ("known", "line", 0.5, 0.9),
        ("spurious", "wrong", 1, 1),
        ("missed", "ghost", 0.1, 0.8),
    ],
)
def test_a_link_has_its_colour_and_dashes_and_joins_its_ends(theme, style, colour, least, most):
    # Doubled, so that a line covers whole pixels wherever it falls.
    shot, points, _ = look(square(layers=link(style, thickness=2)), theme)
    drawn, bare = (
        [between(points[end], points[end + 1], share) for share in (0.2, 0.8)] for end in (0, 2)
    )
    assert least <= shot.share_along(getattr(theme, colour), *drawn) <= most
    assert shot.share_along(theme.paper, *bare) == 1
    assert not shot.has(getattr(theme, colour), around(between(*bare, 0.5), 40))


def test_a_new_link_grows_from_its_first_end():
    shot, (start, end, *_), _ = look(square(layers=link("new", grown=0.5)))
    assert shot.is_at(LIGHT.accent, between(start, end, 0.4))
    assert shot.is_at(LIGHT.paper, between(start, end, 0.6))


@pytest.mark.parametrize(("style", "is_crossed"), [("spurious", True), ("often", False)])
def test_only_a_spurious_link_has_a_cross_at_its_middle(style, is_crossed):
    shot, (start, end, *_), _ = look(square(layers=link(style)))
    arms = [between(start, end, 0.5) + QPointF(x, y) for x in (-5, 5) for y in (-5, 5)]
    assert [shot.has(LIGHT.wrong, around(arm, 1)) for arm in arms] == [is_crossed] * 4


def test_the_selected_link_glows():
    shot, (start, end, *_), _ = look(square(layers=link("found"), lit_link=(0, 1)))
    assert shot.is_at(tint(LIGHT.halo, 0.6), between(start, end, 0.5) + QPointF(0, 4))


def test_hundreds_of_links_are_still_drawn_and_only_where_they_are():
    problem = linkviz.load("separate(trap4, blocks=15)")
    links = as_links(list(combinations(range(25), 2)))
    shot, points, _ = look(GraphFrame(problem, lay_out(problem, "grid"), [Layer("new", links)]))
    assert shot.is_marked(around(between(points[0], points[1], 0.5), 2))
    assert not shot.is_marked(around(between(points[50], points[51], 0.5), 2))


@in_both_themes
def test_variables_are_named_discs_that_show_their_state(theme):
    frame = square(active=0, done=np.arange(4) == 1, selected=frozenset({2}))
    shot, points, radius = look(frame, theme)
    inside, rim, outside = (QPointF(0, -share * radius) for share in (0.8, 1, 1.22))
    halo = tint(theme.halo, 0.55, theme.paper)
    for point, fill, surround in zip(
        points,
        (theme.paper, theme.done, theme.paper, theme.paper),
        (halo, theme.paper, theme.accent, theme.paper),
        strict=True,
    ):
        assert shot.is_at(fill, point + inside)
        assert shot.has(theme.ink, around(point + rim, 2))
        assert shot.is_at(surround, point + outside)
        assert shot.is_marked(around(point, radius / 2), fill)
    assert texts_of(graph_figure(frame))[:8] == list("s1s2s3s4")


def test_thousands_of_variables_are_dots():
    problem = linkviz.load("separate(trap4, blocks=250)")
    done = np.arange(1000) < 500
    shot, points, _ = look(GraphFrame(problem, lay_out(problem, "grid"), done=done))
    assert shot.is_at(LIGHT.accent, points[0])
    assert shot.is_at(LIGHT.muted, points[-1])


@in_both_themes
def test_a_block_has_a_dashed_outline_a_tint_and_a_label(theme):
    outlines = Outlines([(0, 1)], ["trap"])
    frame = square(outlines=[outlines], lit_blocks=frozenset({0}))
    shot, points, radius = look(frame, theme)
    colour, below = theme.block_colour(0), QPointF(0, 1.5 * radius)
    assert shot.is_at(tint(colour, 0.24, theme.paper), between(points[0], points[1], 0.5))
    assert shot.is_at(theme.paper, between(points[2], points[3], 0.5))
    assert 0.4 < shot.share_along(colour, points[0] + below, points[1] + below) < 0.95
    picture = GraphPicture(frame, PAGE)
    [label] = picture.label_places(0, label_size(radius)).values()
    assert shot.has(theme.readable(colour), label)
    assert "trap" in texts_of(graph_figure(frame))


def test_a_found_group_has_a_solid_outline():
    shot, points, radius = look(square(outlines=[Outlines([(0, 1)], are_groups=True)]))
    below = QPointF(0, 1.22 * radius)
    assert shot.share_along(LIGHT.accent, points[0] + below, points[1] + below) == 1


@pytest.mark.parametrize(
    ("parts", "text", "colour"),
    [
        ({"layers": link("new")}, "new", LIGHT.accent),
        ({"layers": link("spurious")}, "spurious", LIGHT.wrong),
        ({"outlines": [Outlines([(0, 1)], are_groups=True)]}, "group found", LIGHT.accent),
        ({"active": 0}, "perturbed", tint(LIGHT.halo, 0.7)),
    ],
)
def test_the_legend_shows_a_sample_and_then_its_name(parts, text, colour):
    frame = square(**parts)
    shot = look(frame)[0]
    right = np.flatnonzero(shot.mask(colour, LEGEND).any(axis=0)).max(initial=0)
    assert 0 < right < PAGE.center().x() + 10
    assert shot.is_marked(LEGEND.adjusted(right + 4, 0, 0, 0))
    assert texts_of(graph_figure(frame))[-1] == text
    assert text not in texts_of(graph_figure(replace(frame, with_legend=False)))
