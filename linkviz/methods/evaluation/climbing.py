"""Hill climbers from random strings, and the set of optima that they reach."""

import numpy as np

from linkviz.methods.evaluation.climb_kernel import climb
from linkviz.methods.evaluation.fitness import Fitness
from linkviz.methods.evidence.optima import Climb, Optima
from linkviz.methods.evidence.population import Population, strings_from_text
from linkviz.methods.settings import Settings
from linkviz.runtime.arrays import Bits, Floats, Ints
from linkviz.runtime.progress import Progress


def find_optima(fitness: Fitness, settings: Settings, climbers: int, progress: Progress) -> Optima:
    if settings.strings:
        optima, _, repeats, _ = _distinct(strings_from_text(settings.strings, fitness.variables))
        return Optima(optima, repeats, None, [])
    strings = Population.random(climbers, fitness.variables, settings.seed).strings.copy()
    paths = []
    for string in strings:
        paths.append((_climb_box if fitness.is_black_box else _climb_blocks)(fitness, string))
        progress(0.9 * len(paths) / len(strings), "Climbing")
    optima, first, repeats, reached = _distinct(strings)
    climbs = [Climb(optimum, *path) for optimum, path in zip(reached.tolist(), paths, strict=True)]
    heights = np.array([climbs[index].fitness[-1] for index in first])
    return Optima(optima, repeats, heights, climbs)


def _climb_blocks(fitness: Fitness, string: Bits) -> tuple[Ints, Floats]:
    flips, heights = climb(*fitness.shortcut.tables, fitness.shortcut.rounding, string)
    fitness.evaluations += 1 + fitness.variables * len(heights)
    return flips.astype(np.int32), heights.copy()


def _climb_box(fitness: Fitness, string: Bits) -> tuple[Ints, Floats]:
    one_flip = np.eye(len(string), dtype=np.uint8)
    flips: list[int] = []
    heights = [float(fitness.evaluate(string[None])[0])]
    while True:
        neighbours = fitness.evaluate(string ^ one_flip)
        rounding = fitness.value_tolerance
        if not (neighbours > heights[-1] + rounding).any():
            return np.array(flips, np.int32), np.array(heights)
        flips.append(int(np.argmax(neighbours >= neighbours.max() - rounding)))
        heights.append(float(neighbours[flips[-1]]))
        string[flips[-1]] ^= 1


def _distinct(strings: Bits) -> tuple[Bits, Ints, Ints, Ints]:
    """The distinct strings in order of arrival, their first rows, their counts, and each row's."""
    numbers: dict[bytes, int] = {}
    which = np.array([numbers.setdefault(string.tobytes(), len(numbers)) for string in strings])
    _, first, repeats = np.unique(which, return_index=True, return_counts=True)
    return strings[first], first, repeats, which
