"""Whether a run finds exactly the true links, decided as early as possible."""

from dataclasses import replace
from pkgutil import resolve_name

import numpy as np

from linkviz.analysis.score import links_to_find
from linkviz.methods.evaluation.fitness import Fitness
from linkviz.methods.evidence.population import Population
from linkviz.methods.registry import method_of
from linkviz.methods.running import run_detector
from linkviz.methods.settings import Settings
from linkviz.problem.model import Problem
from linkviz.runtime.progress import Progress, silent


class Judge:
    """Runs one method on one problem again and again."""

    def __init__(self, problem: Problem, settings: Settings, progress: Progress = silent) -> None:
        self._progress = progress
        self._problem, self._settings = problem, replace(settings, strings=())
        scanner = method_of(settings).scanner
        self._scan = (
            resolve_name(scanner)
            if scanner and not problem.box and settings.threshold is None
            else None
        )
        self._links = links_to_find(problem, settings)
        # By pair, either way round: its number among the true links, from 1.
        keys = self._links @ np.array([[problem.variables, 1], [1, problem.variables]])
        self._number = np.zeros(problem.variables**2, np.int32)
        self._number[keys] = np.arange(1, len(keys) + 1)[:, None]
        self._to_key = np.array([problem.variables, 1])

    def cost_if_exact(self, population: int | None, seed: int | None) -> int | None:
        """The evaluations that an exact run spent, or None if it is not exact."""
        if not self._scan or not population:
            settings = replace(self._settings, population=population, seed=seed)
            run = run_detector(self._problem, settings, self._progress, is_trial=True)
            return run.evaluations if np.array_equal(run.links, self._links) else None
        settings = replace(self._settings, seed=seed) if self._settings.noise else self._settings
        fitness = Fitness(self._problem, settings)
        seen = np.zeros(len(self._links) + 1, bool)
        sample = Population.random(population, fitness.variables, seed)
        for sightings in self._scan(fitness, sample):
            seen[self._number[sightings @ self._to_key]] = True
            self._progress(float(np.count_nonzero(seen)) / len(seen), "Trying a population")
            if seen[0]:
                return None
        return fitness.evaluations if np.count_nonzero(seen) == len(self._links) else None
