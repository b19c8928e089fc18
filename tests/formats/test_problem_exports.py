import re
import runpy
import shutil
import subprocess
from itertools import combinations
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import linkviz
from linkviz import Block, InputError, Problem
from linkviz.document.model import Document
from linkviz.formats.folding import fold
from linkviz.formats.latex import format_latex
from linkviz.formats.saving import save_as
from linkviz.problem.cliques import maximal_cliques
from linkviz.problem.edits import named_block
from linkviz.problem.functions import SUB_FUNCTIONS
from linkviz.runtime.arrays import as_links
from tests.support.strategies import problems

NAMES = "ends in \\", "a\n#error b", "*/ ??/", "\u202e変数 é α", "$x_{1} % \\input{a} &#", '"""\0'
AWKWARD = Problem(
    40,
    (
        Block((2, 0, 1), "table", (0.1, -2, 3e-9, 4, 5, 6.5, 7, 1e3), -0.3, frozenset({2, 1})),
        Block((0, 5), "values", (1, 0, 2.5), 2, name="two\nlines \\"),
        Block(tuple(range(10, 40)), "clause", weight=7, negated=frozenset(range(10, 40, 3))),
        *(
            Block((3, 4, 5, 6 + n % 4), name, weight=n - 4.5)
            for n, name in enumerate(SUB_FUNCTIONS)
        ),
    ),
    NAMES + ("",) * 34,
)
MAIN = """
#include "p.hpp"
#include "p.hpp"
#include <cstdio>
int main() {
    std::vector<int> bits;
    for (int c; (c = std::getchar()) != EOF;) {
        if (c != ',') { bits.push_back(c - '0'); continue; }
        try { std::printf("%.17g ", ::evaluate(bits)); }
        catch (const std::invalid_argument&) { std::printf("refused "); }
        bits.clear();
    }
    ENDING
}
"""


def compiled_answers(problem, strings, ending=""):
    if not shutil.which("g++"):
        pytest.skip("g++ is not installed")
    save_as(Path("p.hpp"), Document(problem))
    Path("main.cpp").write_text(MAIN.replace("ENDING", ending))
    flags = "-std=c++11 -Wall -Wextra -Wpedantic -Wconversion -Werror"
    subprocess.run(["g++", *flags.split(), "main.cpp", "-o", "main.exe"], check=True)
    typed = "".join("".join(map(str, string)) + "," for string in strings)
    ended = subprocess.run(
        [Path("main.exe").resolve()], input=typed, capture_output=True, text=True
    )
    return ended.stdout.split()


def test_the_header_and_the_module_agree_with_evaluate_and_state_the_optimum():
    strings = np.random.default_rng(0).integers(0, 2, (300, 40))
    strings[::2, 10:] = np.arange(30) % 3 == 0  # which alone makes the wide clause false
    ending = 'std::printf("%.17g %s", linkviz::OPTIMUM, linkviz::OPTIMAL_STRING);'
    *values, short, optimum, string = compiled_answers(AWKWARD, [*strings, [1]], ending)
    assert list(map(float, values)) == pytest.approx(AWKWARD.evaluate(strings), abs=1e-11)
    assert short == "refused"
    assert AWKWARD.evaluate(list(map(int, string))) == float(optimum) >= max(map(float, values))
    save_as(Path("p.py"), Document(AWKWARD))
    module = runpy.run_path("p.py")
    assert (module["OPTIMUM"], module["OPTIMAL_STRING"]) == (float(optimum), string)


def test_a_header_with_no_blocks():
    assert compiled_answers(Problem(2), [[0, 1]]) == ["0"]


def test_an_optimum_out_of_reach_is_not_stated():
    problem = linkviz.load("maxsat(200)")
    assert compiled_answers(problem, [[1] * 200]) == [f"{problem.evaluate([1] * 200)[0]:g}"]
    assert "OPTIMUM" not in Path("p.hpp").read_text("utf-8")
    save_as(Path("p.py"), Document(problem))
    assert runpy.run_path("p.py")["OPTIMUM"] is None


@pytest.mark.parametrize(
    ("text", "formula"),
    [
        (
            "C4_50",
            r"\sum_{i=0}^{49} \operatorname{trap}_{4}(x_{2i+1}, x_{2i+2}, x_{2i+3}, x_{2i+4})",
        ),
        ("C4_50", "$x_{j + 100} = x_j$"),
        ("star(nith3, blocks=4)", r"^{3} \operatorname{nith}_{3}(x_{1}, x_{2i+2}, x_{2i+3})"),
        (
            "-2.5*trap(s1..s9 ~s10)",
            r"- 2.5 \cdot \operatorname{trap}_{10}(x_{1}, \dots, x_{9}, \bar",
        ),
        ("values[1, 0, 1e-9](s1 s2)", "$g$ takes the values\n$1$, $0$, $1 \\cdot 10^{-9}$."),
    ],
)
def test_formulas(text, formula):
    assert formula in format_latex(linkviz.load(text))


def test_a_formula_defines_what_it_uses_and_no_more():
    text = format_latex(linkviz.load("chain(trap4, blocks=5, shuffle=true)"))
    assert re.findall(r"operatorname{(\w+)}_{k}", text) == ["trap"]
    assert not re.search("sum|wrap|bar", text)


@given(
    st.sampled_from(["C5_7", "torus(4, 5)", "hiff(4)", "chain(trap4, blocks=9, mask=true)"]).map(
        linkviz.load
    )
    | problems()
)
def test_the_sums_hold_exactly_the_blocks(problem):
    def described(block, variables):
        negations = [v in block.negated for v in block.variables]
        return list(variables), block.function, block.values, block.weight, negations

    unfolded = [
        described(s.first, (s.first.variables + i * np.array(s.steps)) % problem.variables)
        for s in fold(problem)
        for i in range(s.length)
    ]
    assert sorted(unfolded) == sorted(described(b, b.variables) for b in problem.blocks)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs TeX's pdflatex")
def test_a_formula_stays_within_the_margins():
    terms = "2*onemax(s10) + 2*onemax(s14) + 4*onemax(s12) + 4*onemax(s15)"
    values = ", ".join(str(-0.529203673205 + step) for step in range(8))
    problem = linkviz.load(f"table[{values}](s1 s2 s3) + 1.57079632679*spin(s1 ~s16) + {terms}")
    save_as(Path("f.tex"), Document(problem))
    command = ["pdflatex", "-halt-on-error", "f.tex"]
    assert b"Overfull" not in subprocess.run(command, capture_output=True, check=True).stdout


def test_names_stay_text_in_latex():
    text = format_latex(AWKWARD)
    assert r"\$x\_\{1\} \% \textbackslash{}input\{a\} \&\#" in text
    assert r"[U+202E][U+5909][U+6570] é $\alpha$" in text


def test_a_formula_too_long_for_a_paper_is_refused():
    with pytest.raises(InputError, match="LaTeX formula are past the limit"):
        format_latex(linkviz.load("maxsat(1000)"))


@given(st.lists(st.booleans(), min_size=55, max_size=55))
def test_groups_are_the_cliques_that_networkx_finds(is_linked):
    links = [
        pair for pair, linked in zip(combinations(range(11), 2), is_linked, strict=True) if linked
    ]
    graph = nx.empty_graph(11)
    graph.add_edges_from(links)
    assert maximal_cliques(11, as_links(links)) == sorted(map(sorted, nx.find_cliques(graph)))


def test_latex_says_which_term_a_named_block_is():
    text = format_latex(named_block(linkviz.load("C4_5"), 1, "hub_A & co"))
    said = text.replace(r"\allowbreak ", "")
    assert r"``{}hub\_A \& co{}'' is $\operatorname{trap}_{4}(x_{3}, x_{4}, x_{5}, x_{6})$" in said
