from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPointF

import linkviz
from linkviz.document.layout import lay_out
from linkviz.draw.figures.graph import GraphPicture
from linkviz.draw.figures.graph_frame import GraphFrame
from linkviz.draw.primitives.hulls import Outlines, distance_to_polygon
from linkviz.draw.primitives.theme import LIGHT
from linkviz.problem.block import Block
from linkviz.problem.model import Problem
from tests.support.pixels import PAGE, around

pytestmark = pytest.mark.usefixtures("qapp")


def picture_of(problem, positions=None):
    positions = lay_out(problem) if positions is None else np.array(positions, float)
    return GraphPicture(GraphFrame(problem, positions, (), [Outlines.of_blocks(problem)]), PAGE)


def drawn_by_hand(seed):
    """Scattered variables, and blocks of near neighbours, some of which share a hub."""
    rng = np.random.default_rng(seed)
    cells = rng.choice(54, 26, replace=False)
    positions = 95.0 * np.stack([cells % 9, cells // 9], axis=1) + rng.uniform(-20, 20, (26, 2))
    blocks = []
    for first in rng.choice(26, rng.integers(2, 11), replace=False):
        nearest = np.linalg.norm(positions - positions[first], axis=1).argsort()
        members = {*nearest[: rng.integers(1, 5)].tolist(), *[0] * (rng.random() < 0.3)}
        blocks.append(Block(tuple(members), weight=float(rng.choice([1, 2.5]))))
    return picture_of(Problem(26, tuple(blocks)), positions)


def distance(place, hull):
    x, y = np.linspace(place.left(), place.right(), 40), np.linspace(place.top(), place.bottom(), 9)
    points = np.stack(np.meshgrid(x, y), axis=2).reshape(-1, 2)
    return distance_to_polygon(points, hull.corners).min() - hull.margin


def test_a_label_crosses_nothing_and_is_nearest_to_its_own_block():
    labelled = blocks = 0
    for seed in range(60):
        picture = drawn_by_hand(seed)
        [hulls], places = picture.hulls, picture.label_places(0, 13)
        labelled, blocks = labelled + len(places), blocks + len(hulls)
        for number, place in places.items():
            assert picture.area.contains(place), seed
            assert not any(hull.path.intersects(place) for hull in hulls), seed
            assert min(hulls, key=lambda hull: distance(place, hull)).number == number, seed
            assert distance(place, hulls[number]) < 7, seed
            discs = (around(QPointF(*point), picture.radius) for point in picture.points)
            assert not any(place.intersects(disc) for disc in discs), seed
        assert not any(one.intersects(other) for one, other in combinations(places.values(), 2))
    assert labelled > 0.7 * blocks


def test_blocks_that_touch_differ_in_colour():
    for seed in range(60):
        for one, other in combinations(drawn_by_hand(seed).hulls[0], 2):
            assert one.colour != other.colour or not one.path.intersects(other.path), seed


@pytest.mark.parametrize("source", ["figure-5", "C4_10", "star(trap4, blocks=6)"])
def test_where_there_is_room_every_block_has_its_label(source):
    problem = linkviz.load(source)
    assert len(picture_of(problem).label_places(0, 12)) == len(problem.blocks)


def test_colours_do_not_run_out_around_a_hub():
    [hulls] = picture_of(linkviz.load("star(trap3, blocks=14)")).hulls
    assert len({LIGHT.block_colour(hull.colour).name() for hull in hulls}) == 14
    assert len({tuple(LIGHT.in_greyscale().block_dashes(number)) for number in range(8)}) == 8
