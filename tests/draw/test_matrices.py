"""The structure matrix and the heatmaps where they are dense, zoomed out or small."""

import xml.etree.ElementTree as ET
from base64 import b64decode
from dataclasses import replace
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor

import linkviz
from linkviz.analysis.outcome import Outcome, run_and_score
from linkviz.draw.export.files import save_figure
from linkviz.draw.figures.heatmap_picture import HeatmapPicture, heatmap_figure
from linkviz.draw.figures.heatmaps import heatmaps_of
from linkviz.draw.figures.matrix import ONE_SIDED, Matrix, run_matrix
from linkviz.draw.figures.matrix_picture import MatrixPicture, matrix_figure
from linkviz.draw.figures.measures import Measures
from linkviz.draw.primitives.diverging import diverging_table
from linkviz.draw.primitives.theme import LIGHT
from linkviz.draw.views import VIEWS
from linkviz.methods.evidence.optima import Optima
from linkviz.methods.run import Run
from linkviz.methods.settings import Settings
from linkviz.problem.model import Problem
from tests.support.pixels import PAGE, SIZE, Shot, around, texts_in, texts_of, tint

pytestmark = pytest.mark.usefixtures("qapp")
FOUND = tint(LIGHT.ink, 0.8)


def random_bits(variables, optima=200):
    return np.random.default_rng(1).integers(0, 2, (optima, variables), np.uint8)


def maps_of(bits, **state):
    """Of a run that found nothing, so that only the values can make a cell stand out."""
    size, optima = bits.shape[1], Optima(bits, np.ones(len(bits), int), None, [])
    run = Run(settings=Settings(), variables=size, population=1, evaluations=0, optima=optima)
    state = VIEWS["heatmaps"].completed(state)
    return heatmaps_of(Problem(size), Outcome(run, None), state, None, False)


def test_pools_are_the_means_of_the_measures():
    bits = random_bits(37)
    bits[:, 5] = 1
    run, index = maps_of(bits).run, np.arange(37)
    counts = run.optima.coassociation
    similarities = [counts.similarity(k, q) for k, q in np.ndindex(2, 2)]
    expected = {
        "similarity": similarities,
        "dissimilarity": [1 - values for values in similarities],
        "consensus": [counts.consensus()],
        "phi": [counts.phi()],
    }
    for show, matrices in expected.items():
        measures = Measures(run, show)
        np.testing.assert_allclose(measures.means(index, index), matrices, atol=1e-5)
        for pools, values in zip(measures.means(index, index, 4), matrices, strict=True):
            assert pools[2, 9] == pytest.approx(values[8:12, 36:].mean(), abs=1e-5)


def test_lone_correlations_show_with_their_signs_among_thousands_of_variables():
    bits = random_bits(2000)
    bits[:, 1503], bits[:, 777] = bits[:, 501], 1 - bits[:, 1201]
    maps = maps_of(bits, show="phi")
    shot, [grid] = Shot.of_figure(heatmap_figure(maps)), HeatmapPicture(maps, PAGE).grids
    lowest, zero, highest = (QColor(*diverging_table()[at].tolist()) for at in (0, 128, 255))
    for cell, colour in ((501, 1503), highest), ((1503, 501), highest), ((777, 1201), lowest):
        assert shot.has(colour, around(grid.cell(*cell).center(), 2))
    assert shot.mask(zero, grid.area).mean() > 0.97
    assert lowest.blue() > lowest.red()
    assert highest.blue() < highest.red()
    greys = np.asarray(Image.fromarray(diverging_table()[None, ::51]).convert("L"), int)
    assert (np.diff(greys) > 10).all()


def test_four_heatmaps_have_one_colour_bar_and_whole_titles_in_a_narrow_figure():
    maps = maps_of(random_bits(12), show="dissimilarity")
    save_figure([heatmap_figure(maps)], Path("narrow.svg"), (330, 330))
    texts = texts_in("narrow.svg")
    assert texts.count("0.5") == 1
    assert texts[:4] == [f"Dissimilarity({k},{q})" for k, q in np.ndindex(2, 2)]


def test_heatmaps_of_400_variables_are_a_small_and_sharp_svg():
    maps = maps_of(random_bits(400))
    save_figure([heatmap_figure(maps)], Path("large.svg"), SIZE)
    assert Path("large.svg").stat().st_size < 4e6
    [image, *_] = ET.parse("large.svg").iter("{http://www.w3.org/2000/svg}image")
    data = image.get("{http://www.w3.org/1999/xlink}href").partition(",")[2]
    pixels = np.asarray(Image.open(BytesIO(b64decode(data))).convert("RGB"))
    cells = maps.table[maps.measures.by_index[0][:-1, :-1]]
    assert (pixels == cells.repeat(4, axis=0).repeat(4, axis=1)).all()


def test_the_dendrogram_has_an_axis_title_and_every_label_that_fits():
    problem = linkviz.load("separate(trap4, blocks=9)")
    outcome = run_and_score(problem, Settings("lllc", seed=1))
    maps = heatmaps_of(problem, outcome, VIEWS["dendrogram"].state, None, True)
    texts = texts_of(heatmap_figure(maps))
    assert {"Distance", *map(str, range(1, 37))} <= set(texts)
    save_figure([heatmap_figure(maps)], Path("narrow.svg"), (520, 520))
    assert {"Distance", *map(str, range(1, 37))} <= set(texts_in("narrow.svg"))


def test_the_matrix_is_symmetric_and_only_large_cells_tell_who_saw_a_link():
    problem = linkviz.load("C4_5")
    matrix = run_matrix(problem, run_and_score(problem, Settings(population=20, seed=1)), 10)
    matrix = replace(matrix, active=None)
    shot, picture = Shot.of_figure(matrix_figure(matrix)), MatrixPicture(matrix, PAGE)
    assert len(matrix.one_sided)
    for row, column in np.ndindex(10, 10):
        cell, mirror = picture.grid.cell(row, column), picture.grid.cell(column, row)
        colour = shot.colour_at(cell.bottomLeft() + QPointF(4, -4))
        assert shot.is_at(colour, mirror.bottomLeft() + QPointF(4, -4))
        is_notched = not shot.is_at(colour, cell.topRight() + QPointF(-3, 3))
        assert is_notched == ([row, column] in matrix.one_sided.tolist())
    assert ONE_SIDED in picture.key_places
    assert ONE_SIDED not in MatrixPicture(matrix, QRectF(0, 0, 200, 200)).key_places


@pytest.mark.parametrize("variables", [100, 400])
def test_true_links_show_in_a_crowd_of_spurious_ones_and_bars_count_them(variables):
    chance = np.linspace(0.9, 0, variables)[:, None]  # the first rows have the most errors
    spurious = np.argwhere(np.random.default_rng(1).random((variables, variables)) < chance)
    cells = [("spurious", spurious), ("known", np.array([[10, 50]]))]
    matrix = Matrix(Problem(variables), cells, most_errors=variables)
    shot, grid = Shot.of_figure(matrix_figure(matrix)), MatrixPicture(matrix, PAGE).grid
    assert not shot.has(LIGHT.wrong, grid.area)
    assert shot.has(FOUND, around(grid.cell(10, 50).center(), 2))

    def ink(row, left, width):
        top = grid.cell(row, 0).top()
        return (255 - shot.within(QRectF(left, top, width, 20))).mean()

    late, area = variables * 3 // 4, grid.area
    assert ink(2, area.left(), area.width()) > 1.5 * ink(late, area.left(), area.width())
    assert ink(2, area.right() + 3, 50) > 2 * ink(late, area.right() + 3, 50) > 0
