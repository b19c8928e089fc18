"""Moving the optimum of any problem."""

import pickle
from pathlib import Path

import numpy as np
import pytest

import linkviz
from linkviz.analysis.outcome import compare_methods, run_and_score
from linkviz.document.edits import with_optimum_moved
from linkviz.document.model import Document
from linkviz.formats.document_file import save_document
from linkviz.formats.optima import Strings
from linkviz.formats.sources import Reading, open_source, optima_document
from linkviz.formats.sweep_file import read_sweep
from linkviz.methods.settings import Settings
from linkviz.problem.lookup import all_patterns
from linkviz.problem.masks import is_masked, masked, next_mask, with_mask
from linkviz.problem.sandbox import sandboxed
from linkviz.runtime.errors import InputError

TRAPS = "chain(trap4, 2)"
EVERY = all_patterns(7)


@pytest.mark.parametrize("is_box", [False, True])
def test_a_masked_problem_is_the_same_function_of_the_flipped_string(is_box):
    plain = linkviz.load(TRAPS)
    problem = linkviz.Problem.from_callable(plain.evaluate, 7, batched=True) if is_box else plain
    flips = np.isin(np.arange(7), list(next_mask(problem)))
    moved = pickle.loads(pickle.dumps(masked(problem)))
    assert flips.sum() == 3
    assert np.array_equal(moved.evaluate(EVERY), plain.evaluate(EVERY ^ flips))
    assert masked(moved) == moved
    if is_box:
        assert np.array_equal(sandboxed(moved.box).evaluate(EVERY), moved.evaluate(EVERY))


def test_moving_again_never_leads_back_to_all_ones():
    problem = linkviz.load("trap2(s1 s2)")
    for _ in range(12):
        before, problem = problem, with_mask(problem, next_mask(problem))
        assert problem != before
        assert problem.evaluate([1, 1]) < 2


def test_a_stray_negation_is_no_mask_and_a_generator_s_is():
    assert not is_masked(linkviz.load("trap8(~s1 s2 s3 s4 s5 s6 s7 s8)"))
    assert is_masked(linkviz.load("separate(trap5, 3, mask=true)"))


def test_a_masked_function_in_a_file_is_saved_and_reopened(private_folders, cli):
    Path("f.py").write_text("def f(x):\n    return x.sum()")
    document = open_source("f.py:f", Reading(variables=6, mask=True)).document
    save_document(document, Path("box.linkviz"))
    reopened = linkviz.load("box.linkviz", run_code=True)
    assert reopened == document.problem == linkviz.load("f.py:f", 6, mask=True)
    assert reopened.evaluate([1] * 6) == 3
    assert cli("eval", "f.py:f", "111111", "--variables", 6, "--mask").out.split()[-1] == "3"
    # Save must not put the masked problem in the place of the file's own.
    assert open_source("box.linkviz", Reading(mask=True)).path is None


def test_a_document_s_own_optima_move_too():
    document = Document(linkviz.load(TRAPS), optima=Settings("lllc", strings=("1111111",)))
    moved = with_optimum_moved(document)
    assert moved.problem.evaluate(list(map(int, moved.optima.strings[0]))) == 8


def test_with_no_function_there_is_no_optimum_to_move():
    for document in Document(), optima_document(Strings(("01", "10"), ())):
        with pytest.raises(InputError, match="no optimum to move"):
            with_optimum_moved(document)


def test_all_ones_flatters_probing():
    problem, probe = linkviz.load("separate(trap8, 5)"), Settings("probe", population=2, seed=1)
    assert run_and_score(problem, probe).score.exact
    assert not run_and_score(masked(problem), probe).score.exact


def test_a_comparison_leaves_a_masked_problem_as_it_is():
    outcomes = compare_methods(linkviz.load("trap3(s1 ~s2 s3)"), Settings(seed=1))
    assert outcomes
    assert not any(outcome.is_on_masked_copy for outcome in outcomes)


SWEEP = "sweep", "C4_5", "--method", "linc,probe", "--runs", 2, "--jobs", 1, "-o", "both.csv"


def test_a_sweep_of_several_methods_is_masked_and_says_so(private_folders, cli):
    assert "Masked" in cli(*SWEEP, "--trials", 1).out
    assert [row.is_masked for row in read_sweep(Path("both.csv"))[0]] == [True, True]
    assert "it is masked" in cli(*SWEEP, "--trials", 2, "--no-mask").err


def test_a_sweep_that_began_unmasked_carries_on_so(private_folders, cli):
    cli(*SWEEP, "--trials", 1, "--no-mask")
    ended = cli(*SWEEP, "--trials", 2)
    assert "2 of 4 bisections are already done" in ended.err
    assert "masked" not in (ended.out + Path("both.csv").read_text()).lower()
