import numpy as np
import pytest

import linkviz
from linkviz.document.layout import as_array, laid_out
from linkviz.document.model import Document
from linkviz.document.repeating import Motif, Repetition, repeated
from linkviz.problem.formula import format_formula
from linkviz.runtime.errors import InputError


def drawn(text):
    return laid_out(Document(linkviz.load(text)))


def repeat(document, blocks, times, is_circle=False, overlap=None):
    motif = Motif(document.problem, blocks)
    joints = motif.joints(motif.usual_overlap if overlap is None else overlap)
    return repeated(document, Repetition(blocks, times, is_circle, *joints))


@pytest.mark.parametrize("family", ["chain", "circle"])
@pytest.mark.parametrize("overlap", [1, 2, 3, 4])
def test_one_block_repeats_into_the_generated_family(family, overlap):
    made = repeat(drawn("trap(s1..s5)"), (0,), 7, family == "circle", overlap)
    assert made.problem == linkviz.load(f"{family}(trap5, blocks=7, overlap={overlap})")


def test_a_motif_of_two_blocks_is_joined_at_its_ends_and_its_names_are_counted():
    made = repeat(drawn('trap(s1 s2 s3) as "arm" + 2*nith(s3 ~s4)'), (0, 1), 2, is_circle=True)
    assert format_formula(made.problem, with_names=True) == (
        'trap3(s1 s2 s3) as "arm" + 2*nith2(s3 ~s4) + trap3(s4 s5 s6) as "arm 2" + 2*nith2(s6 ~s1)'
    )


def test_a_variable_that_stands_for_itself_is_a_hub():
    made = repeated(drawn("trap(s1 s2)"), Repetition((0,), 3, False, (0,), (0,)))
    assert format_formula(made.problem) == "trap2(s1 s2) + trap2(s1 s3) + trap2(s1 s4)"


@pytest.mark.parametrize("source", ["chain(trap4, blocks=3, overlap=2)", "separate(trap4, 3)"])
def test_the_rest_stays_where_it_is_and_nothing_is_covered(source):
    before = drawn(source)
    after = repeat(before, (2,), 4)
    rest = min(before.problem.blocks[2].variables)
    assert after.positions[:rest] == before.positions[:rest]
    points = as_array(after.positions)
    gaps = np.linalg.norm(points[:, None] - points, axis=2)[np.triu_indices(len(points), 1)]
    assert gaps.min() > 70


@pytest.mark.parametrize(
    ("times", "exits", "entries", "message"),
    [
        (2, (1, 2, 3), (0, 1, 2), "would merge two"),
        (3, (3, 4), (0, 1), "s5 is in none"),
        (3, (3,), (0, 1), "1 variable cannot stand for 2"),
        (3, (3, 3), (0, 1), "only once"),
        (20_000, (3,), (0,), "past the limit"),
    ],
)
def test_what_cannot_be_repeated_is_refused(times, exits, entries, message):
    with pytest.raises(InputError, match=message):
        repeated(drawn("trap(s1..s4) + s5"), Repetition((0,), times, True, exits, entries))
