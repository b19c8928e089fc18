import numpy as np
import pytest
from hypothesis import given
from PySide6.QtCore import QPointF, QRectF
from scipy.spatial.distance import pdist

import linkviz
from linkviz.document.layout import LAYOUTS, lay_out, rearranged
from linkviz.draw.figures.graph import RADIUS, GraphPicture
from linkviz.draw.figures.graph_frame import GraphFrame
from linkviz.draw.primitives.hulls import Outlines
from linkviz.problem.generators import FAMILIES
from tests.support.strategies import problems


@pytest.mark.parametrize("kind", LAYOUTS)
@pytest.mark.parametrize(
    "text", [*FAMILIES, "C4_5^3", "C5_3", "chain(trap6, 40)", "nk-random(400)"]
)
def test_layouts_are_seeded_and_no_two_variables_touch(text, kind):
    problem = linkviz.load(text)
    positions = lay_out(problem, kind, seed=1)
    assert pdist(positions).min() > 2 * RADIUS
    assert (positions == lay_out(problem, kind, seed=1)).all()


def test_a_shuffled_circle_is_two_rings():
    positions = lay_out(linkviz.load("circle(trap4, blocks=8, overlap=2, shuffle=true)"))
    assert len(set(np.linalg.norm(positions - positions.mean(axis=0), axis=1).round())) == 2


@pytest.mark.parametrize("kind", LAYOUTS)
def test_pinned_variables_stay(kind):
    problem, old = linkviz.load("C4_6"), np.random.default_rng(1).uniform(0, 900, (12, 2))
    moved = (rearranged(problem, old, kind, {2, 7}) != old).any(axis=1)
    assert np.flatnonzero(~moved).tolist() == [2, 7]


@pytest.mark.usefixtures("qapp")
@given(problem=problems(most=12))
def test_an_outline_holds_its_members_and_nobody_else(problem):
    frame = GraphFrame(problem, lay_out(problem, "grid"), outlines=[Outlines.of_blocks(problem)])
    picture = GraphPicture(frame, QRectF(0, 0, 800, 600))
    assert len(picture.hulls[0]) == len(problem.blocks)
    for hull in picture.hulls[0]:
        inside = {
            v for v, point in enumerate(picture.points) if hull.path.contains(QPointF(*point))
        }
        assert inside == set(problem.blocks[hull.number].variables)
