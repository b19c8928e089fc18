"""Every cause that is stated, held against its definition by brute force."""

from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import linkviz
from linkviz.analysis.explain import explain, find_causes
from linkviz.analysis.outcome import run_and_score
from linkviz.methods.ili.inspection import step_detail
from linkviz.methods.registry import METHODS
from tests.support import references
from tests.support.references import fitness, flip
from tests.support.strategies import problems, seeds


class Case:
    """One finding, with a method for each cause that says whether its definition holds."""

    def __init__(self, result, finding):
        self.problem, self.run, self.finding = result.problem, result.run, finding
        self.link, self.settings = finding.link, result.run.settings
        self.true = references.true_links(self.problem)
        self.has_trees = self.run.method.startswith("ili")

    def holds(self):
        return getattr(self, self.finding.cause.replace("-", "_"))()

    def df(self, string, variable):
        return round(
            fitness(self.problem, string) - fitness(self.problem, flip(string, variable)), 9
        )

    @property
    def strings(self):
        return self.run.sample.strings.tolist()

    @property
    def changes(self):
        i, j = self.link
        if self.run.method == "dled":
            return self.sign_changes(0)
        return [abs(self.df(s, i) - self.df(flip(s, j), i)) for s in self.strings]

    def sign_changes(self, tolerance):
        def sign(string, variable):
            return np.sign(df := self.df(string, variable)) * (abs(df) > tolerance)

        ends = self.link, self.link[::-1]
        return [any(sign(s, i) != sign(flip(s, j), i) for i, j in ends) for s in self.strings]

    def node(self):
        """The step's variable, its true partners, and the path, rows and choice of the node."""
        detail = step_detail(self.problem, self.run, self.finding.step)
        tree, node, root = detail.tree, self.finding.node, detail.variable
        partners = [i + j - root for i, j in self.true if root in (i, j)]
        path = {tree.tests[tree.parent[n]]: tree.branch(n) for n in tree.path(node)[1:]}
        rows = [(self.strings[row], detail.classes[row]) for row in tree.rows_of(node)]
        return root, partners, path, rows, tree.tests[node]

    def has_expected_gain(self):
        root, partners, path, _, _ = self.node()
        every = references.all_strings(self.problem.variables).tolist()
        rows = [(s, self.df(s, root)) for s in every if all(s[v] == b for v, b in path.items())]
        return any(references.gain(rows, v) > 1e-10 for v in partners if v not in path)

    def was_outscored(self):
        _, partners, _, rows, chosen = self.node()
        allowed = [v for v in partners if self.run.candidates(self.finding.step)[v]]
        best = max((references.gain(rows, v) for v in allowed), default=0)
        return chosen not in partners and references.gain(rows, chosen) >= best - 1e-9

    def is_found_when_clean(self):
        def tests(root):
            step = self.run.timeline.variables.tolist().index(root)
            candidates = np.flatnonzero(self.run.candidates(step))
            return references.tree_of(self.problem, self.strings, root, candidates)

        ends = self.link, self.link[::-1]
        return any(
            other in tests(root) for root, other in ends if root in self.run.timeline.variables
        )

    def small_sample(self):
        return self.has_expected_gain() and self.was_outscored()

    def no_gain(self):
        return not self.has_expected_gain()

    def low_variety(self):
        def coincide_too_often(variables):
            counts = Counter(tuple(s[v] for v in variables) for s in self.strings).values()
            pairs = len(self.strings) * (len(self.strings) - 1) / 2
            return sum(n * (n - 1) / 2 for n in counts) > 2 * pairs / 2 ** len(variables)

        everyone = range(self.problem.variables)
        subsets = (own for size in everyone for own in combinations(everyone, size + 1))
        return self.settings.strings and any(map(coincide_too_often, subsets))

    def noise(self):
        if not self.settings.noise:
            return False
        if self.finding.kind == "spurious" and self.has_trees:
            root, _, _, rows, _ = self.node()
            values = {self.df(string, root) for string, _ in rows}
            return len({(self.df(string, root), label) for string, label in rows}) > len(values)
        if self.finding.kind == "spurious":
            return not any(self.changes)
        if self.has_trees:
            return self.settings.tolerance or self.is_found_when_clean()
        if self.run.method == "probe":
            return 0 < max(self.changes) < self.run.behaviour.resolution
        return max(self.changes) > (self.settings.tolerance or 0)

    def tolerance(self):
        if self.run.method == "dled":
            hidden = any(self.changes) and not any(self.sign_changes(self.settings.tolerance))
            return self.settings.tolerance and (self.finding.kind == "spurious" or hidden)
        if self.has_trees:
            return self.settings.tolerance and self.is_found_when_clean()
        return 0 < max(self.changes) <= self.settings.tolerance + 1e-9

    def rare_context(self):
        return not any(self.changes)

    def masked(self):
        by_trees = self.has_trees and not self.is_found_when_clean()
        return any(self.changes) and (by_trees or self.run.method in ("probe", "dled"))

    def removed(self):
        groups, turns = self.run.groups, self.run.timeline.variables.tolist()
        place = {v: number for number, group in enumerate(groups) for v in group}
        if self.finding.kind == "missed":
            return min(self.link, key=place.get) not in turns
        root, partners, _, rows, chosen = self.node()
        if not self.finding.node:
            return set(self.link) <= set(partners)
        gone = [v for v in partners if place[v] < place[root]]
        return any(references.gain(rows, v) >= references.gain(rows, chosen) - 1e-9 for v in gone)

    def unknown(self):
        return self.run.method == "probe" and self.settings.noise and any(self.changes)

    def is_grouped(self):
        return any(set(self.link) <= set(group) for group in self.run.groups)

    def merged(self):
        return self.is_grouped() and self.link not in self.true

    def split(self):
        return not self.is_grouped() and self.link in self.true

    def constant_bit(self):
        strings = (self.run.optima or self.run.weights.population).strings
        return any(len(set(strings[:, v])) == 1 for v in self.link)

    def overlap(self):
        true = {*self.true, *(link[::-1] for link in self.true)}
        return any(
            (end, rival) in true and (other, rival) not in true
            for end, other in (self.link, self.link[::-1])
            for group in self.run.groups
            if end in group
            for rival in group
        )

    def few_optima(self):
        return len(self.run.optima) < 20 and self.run.population < 10 * len(self.run.optima)

    def rare_optimum(self):
        optima = self.run.optima.strings.tolist()
        for block in (own for own in self.problem.blocks if set(own.variables) & set(self.link)):
            alone = linkviz.Problem(self.problem.variables, (block,))
            best = alone.evaluate(references.all_strings(alone.variables)).max()
            if np.isclose(alone.evaluate(optima), best).sum() < min(5, len(optima) / 8):
                return True
        return False

    def rare_term(self):
        return not any(set(self.link) <= set(block.variables) for block in self.run.learned.blocks)

    def no_structure(self):
        return all(len(group) == 1 for group in self.run.groups)


@st.composite
def runs(draw, method, noise):
    problem, size, seed = draw(problems(most=7)), draw(st.integers(1, 60)), draw(seeds)
    settings = {"noise": noise, "tolerance": draw(st.sampled_from([None, None, 1.0]))}
    if method == "probe":
        size = 1 + size % 3
    elif draw(st.booleans()):  # strings of the user's own, often much alike
        density = draw(st.sampled_from([0.5, 0.9]))
        ones = np.random.default_rng(seed).random((size, problem.variables)) < density
        settings["strings"] = ones.astype(int)
    if method == "lllc":
        settings["groups"] = draw(st.sampled_from([None, None, 1, 3]))
    settings |= {"population": size, "checks": 1 + size % 3}
    settings = {name: value for name, value in settings.items() if METHODS[method].option(name)}
    return linkviz.detect(problem, method, seed=seed, **settings)


CONDITIONS = [(name, 0) for name in METHODS]
CONDITIONS += [(name, 0.3) for name, method in METHODS.items() if method.option("noise")]


@pytest.mark.parametrize(("method", "noise"), CONDITIONS)
@given(st.data())
def test_each_stated_cause_holds(method, noise, data):
    result = data.draw(runs(method, noise))
    for finding in find_causes(result.problem, result.run):
        assert Case(result, finding).holds(), finding


@given(st.data(), st.sampled_from(CONDITIONS))
def test_each_remedy_offered_makes_the_run_exact(data, condition):
    result = data.draw(runs(*condition))
    for remedy in explain(result.problem, result.run).remedies.values():
        assert remedy.settings != result.run.settings
        assert run_and_score(result.problem, remedy.settings).score.exact
