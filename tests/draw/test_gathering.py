"""Variables that draw together as their links are found."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from scipy.spatial.distance import pdist

import linkviz
from linkviz.document.layout import lay_out
from linkviz.document.layout.gathering import gather
from linkviz.draw.figures.graph import RADIUS
from linkviz.methods.running import run_detector
from linkviz.methods.settings import Settings

SEPARATE = "trap4(s1..s4) + trap4(s5..s8) + trap4(s9..s12) + trap4(s13..s16)"


def run_of(text, population=1500):
    return run_detector(linkviz.load(text), Settings("ili", population=population, seed=1))


@pytest.mark.parametrize("text", ["figure-5", "C4_10", "C4_50", SEPARATE])
def test_it_ends_in_the_structures_own_layout(text):
    run = run_of(text)
    pictures, usual = gather(run, True).pictures, lay_out(linkviz.load(text))
    assert np.ptp(np.linalg.norm(pictures[0], axis=1)) < 1e-6
    assert all(pdist(picture).min() > 2 * RADIUS for picture in pictures)

    def lengths(positions):
        return np.sort(np.linalg.norm(np.subtract(*positions[run.links.T]), axis=1))

    assert lengths(pictures[-1]) == pytest.approx(lengths(usual))


@pytest.mark.parametrize("population", [1, 12, 40])
def test_no_two_variables_touch_in_a_failing_run(population):
    pictures = gather(run_of("C4_10", population), True).pictures
    assert all(pdist(picture).min() > 2 * RADIUS for picture in pictures)


def test_a_picture_knows_nothing_of_later_links():
    run = run_of("C4_10")
    whole, cut = gather(run, True), gather(replace(run, timeline=run.timeline.until(5)), True)
    assert all((whole.at(step) == cut.at(step)).all() for step in range(5))
    assert (whole.at(4, 0) == whole.at(3)).all() and (whole.at(4) != whole.at(3)).any()


def test_a_film_gives_nothing_away_until_its_end(cli, tmp_path):
    def frames(second_trap):
        path, formula = tmp_path / "film.gif", f"trap3(s1..s3) + {second_trap}"
        options = "--hide-answer", "--seed", "1", "--size", "400x300"
        assert cli("render", formula, *options, "-o", str(path)).status == 0
        with Image.open(path) as film:
            return [(film.seek(n), film.convert("L").tobytes())[1] for n in range(film.n_frames)]

    one, other = frames("trap2(s3,s4)"), frames("0.5*trap2(s3,s4) + 0.5*trap2(s3,s4)")
    assert one[:40] == other[:40] and one[-1] != other[-1]
