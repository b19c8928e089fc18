import numpy as np
import pytest
from hypothesis import given

import linkviz
from linkviz import Block, InputError, Problem
from linkviz.problem.optimum import eliminate, find_optimum
from tests.support import references
from tests.support.published import instance
from tests.support.strategies import problems


@pytest.mark.parametrize(
    ("function", "values"),
    [
        ("trap", [3, 2, 1, 0, 4]),
        ("deceptive", [0.9, 0.775, 0.65, 0.525, 1]),
        ("nith", [0, 0, 0, 0, 4]),
        ("valley", [2, 1, 0, 1, 2]),
        ("middle-trap", [1, 0, 4, 0, 1]),
        ("parity", [0, 1, 0, 1, 0]),
        ("onemax", [0, 1, 2, 3, 4]),
    ],
)
def test_sub_functions(function, values):
    assert linkviz.load(f"{function}(s1..s4)").evaluate(np.tri(5, 4, -1)) == pytest.approx(values)


def test_a_table_reads_its_first_variable_as_the_highest_bit():
    problem = Problem(2, (Block((1, 0), "table", (0, 1, 2, 3)),))
    assert problem.evaluate([[1, 0], [0, 1]]).tolist() == [1, 2]


@given(problems(most=6))
def test_evaluation_is_the_sum_of_the_blocks(problem):
    strings = references.all_strings(problem.variables)
    expected = [float(references.fitness(problem, string)) for string in strings]
    assert problem.evaluate(strings) == pytest.approx(expected)


@pytest.mark.parametrize("strings", [[[0, 1]], [[0, 1, 2]], [[0, 0.5, 1]], [[[0, 1, 1]]]])
def test_bad_strings_are_refused(strings):
    with pytest.raises(InputError):
        linkviz.load("trap(s1..s3)").evaluate(strings)


@given(problems(most=12))
def test_true_links_and_strengths_equal_brute_force(problem):
    truth, changes = problem.truth, references.second_differences(problem)
    links = references.true_links(problem)
    assert [tuple(link) for link in truth.links] == links
    assert truth.strength == pytest.approx([np.sqrt((changes[link] ** 2).mean()) for link in links])
    sharing = {(i, j) for b in problem.blocks for i in b.variables for j in b.variables if i < j}
    assert {tuple(pair) for pair in truth.cancelled} == sharing - set(links)


def test_a_tiny_link_survives_beside_a_huge_linear_block():
    assert linkviz.load("1e9*onemax(s1 s2) + 1e-9*trap(s1 s2)").graph.has_edge(0, 1)


def test_variables_with_no_effect():
    problem = linkviz.load("f(s1..s5) = trap(s1 s2) + trap(s3 s4) - trap(s4 s3)")
    assert problem.truth.idle.tolist() == [2, 3, 4]


def test_wide_blocks_need_no_table_and_their_overlap_is_assumed():
    truth = linkviz.load("trap(s1..s200) + clause(s199..s300)").truth
    assert len(truth.links) == 200 * 199 // 2 + 102 * 101 // 2 - 1
    assert truth.assumed.tolist() == [[198, 199]]


@given(problems(most=10))
def test_the_optimum_equals_brute_force(problem):
    best = problem.evaluate(references.all_strings(problem.variables)).max()
    optimum = find_optimum(problem)
    assert optimum.value == pytest.approx(best)
    assert problem.evaluate(optimum.string) == pytest.approx([best])


def test_the_optimum_of_a_published_spin_glass():
    assert find_optimum(linkviz.load(instance("ising-p3/IsingSpinGlass_pm_16_0.txt"))).value == 20


def test_blocks_that_agree_give_the_optimum_at_any_treewidth():
    assert find_optimum(linkviz.load("hiff(6, mask=true)")).value == 7 * 64
    assert find_optimum(linkviz.load("trap(s1..s30) + table[0, 0, 0, 2](s1 s2)")).value == 32
    assert find_optimum(linkviz.load("trap(s1..s30) + table[0, 2, 0, 0](s1 s2)")) is None


def test_treewidth_decides_whether_the_optimum_is_in_reach():
    chain = linkviz.load("chain(trap4, blocks=300, overlap=1)")
    assert eliminate(chain.variables, chain.truth.links).width == 3
    assert find_optimum(chain).value == 1200
    assert find_optimum(linkviz.load("maxsat(200)")) is None
