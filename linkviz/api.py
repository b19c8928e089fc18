"""What `import linkviz` offers. Variables count from 0, and no Qt loads until `show`."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from linkviz.analysis.optimising.course import Course
from linkviz.document.model import Document
from linkviz.document.origin import file_digest
from linkviz.formats.linkage_model import read_entrant, read_found
from linkviz.formats.optima import Strings
from linkviz.formats.sources import Reading, open_source, optima_document, read_strings
from linkviz.gui.shell.start import Start
from linkviz.methods.evidence.population import strings_as_text
from linkviz.methods.options import POPULATION
from linkviz.methods.registry import FOR_OPTIMA, method_of, settings_named
from linkviz.methods.running import run_detector
from linkviz.methods.settings import DEFAULT_METHOD, Settings, draw_seed
from linkviz.optimisers.record import Search
from linkviz.optimisers.settings import FIRST_SEED, Terms
from linkviz.problem.model import Problem, as_strings
from linkviz.result import Result
from linkviz.runtime.display import require_display
from linkviz.runtime.errors import InputError
from linkviz.runtime.user_code import TIMEOUT

Source = str | os.PathLike[str]


def load(
    source: Source,
    variables: int | None = None,
    *,
    format: str = "",
    flip: bool = False,
    mask: bool = False,
    function: str = "trap",
    batched: bool = False,
    timeout: float = TIMEOUT,
    run_code: bool = False,
) -> Problem:
    """Return the problem that a file or a text describes.

    Parameters
    ----------
    source : str or path
        A file, a family such as "C4_10", a formula, a generator, an example such as "figure-5",
        or a fitness function as "my_fitness.py:score".
    variables : int, optional
        The length of a string, for a fitness function.
    format : str, optional
        The format of a file. By default it is recognised by its content.
    flip : bool, default False
        Maximise the negated function.
    mask : bool, default False
        Move the optimum by negating half of the variables, the same half every time.
    function : str, default "trap"
        The sub-function for a file that lists only blocks or edges.
    batched : bool, default False
        The fitness function takes an array of strings, and returns a value for each.
    timeout : float, default 30
        Seconds to wait for one call of a fitness function.
    run_code : bool, default False
        Let a document run the Python files that it names.

    Returns
    -------
    Problem

    Raises
    ------
    InputError
        If the source cannot be read. The message gives the place.

    Examples
    --------
    >>> load("C4_10").graph.number_of_edges()
    50
    """
    reading = Reading(format, flip, function, variables, batched, timeout, run_code, mask)
    return open_source(source, reading).document.problem


def detect(
    problem: Problem | Source | None,
    method: str | Callable[..., Any] = DEFAULT_METHOD,
    population: int | str | None = None,
    seed: int | None = None,
    *,
    order: Iterable[int] = (),
    strings: ArrayLike | Path | None = None,
    noise: float = 0.0,
    tolerance: float | None = None,
    threshold: float | None = None,
    **options: Any,
) -> Result:
    """Find the links of a problem from evaluations alone.

    Parameters
    ----------
    problem : Problem, str, path or None
        Anything that `load` takes. With `strings`, LLLC takes None.
    method : str or callable, default "ili"
        A built-in method, an installed plug-in, "my.py:detect", or a function
        ``detect(fitness, rng)`` that returns or yields links, groups, weights or a graph.
    population : int or "auto", optional
        How many strings, rounds or climbs. By default the method finds its own.
    seed : int, optional
        The same seed gives the same run. By default one is drawn.
    order : iterable of int, optional
        The variables to perturb first. The rest follow at random.
    strings : array_like or path, optional
        A population, or local optima, with a string of 0 and 1 in each row, or a file of them.
    noise : float, default 0
        The standard deviation of Gaussian noise added to every evaluation.
    tolerance : float, optional
        Fitness differences this close count as the same. By default only rounding does.
    threshold : float, optional
        For a method with weights: the least weight of a link. By default the method decides.
    **options
        The method's other options, such as LLLC's `distance`, or your function's parameters.

    Returns
    -------
    Result

    Raises
    ------
    InputError
        If the method lacks an option that was given, or a user's function fails.
    UnsettledError
        If no automatic population gives links that can be trusted.

    Examples
    --------
    >>> result = detect("figure-5", population=200, seed=1, order=[0, 2, 1, 4, 3, 5])
    >>> [len(step.new) for step in result.steps]
    [3, 4, 1, 2, 1, 0]
    >>> detect("figure-5", lambda fitness, rng: [(0, 1), (0, 5)]).spurious
    [(0, 5)]
    """
    lines = () if strings is None else _as_lines(strings)
    if problem is None:
        if not lines:
            raise InputError(f"Give a problem or, for {FOR_OPTIMA.title}, strings.")
        problem = optima_document(Strings(lines, ())).problem
    if callable(method):
        settings = Settings(getattr(method, "__name__", "detector"), function=method)
    else:
        settings = settings_named(method)
    size = POPULATION.read(population) if isinstance(population, str) else population
    common: dict[str, Any] = {"population": size, "seed": seed, "tolerance": tolerance}
    common["threshold"] = threshold
    # A user's detector may have a parameter of its own by one of these names.
    first = tuple(order) or None if isinstance(order, Iterable) else order
    common |= {"order": first, "strings": lines or None, "noise": noise or None}
    given = {name: value for name, value in common.items() if value is not None}
    settings = method_of(settings).configure(settings, **given, **options)
    document = Document(problem) if isinstance(problem, Problem) else open_source(problem).document
    return Result(document, run_detector(document.problem, settings))


def score(
    problem: Problem | Source, found: Any, threshold: float | None = None, *, found_as: str = ""
) -> Result:
    """Hold what another program found against the true links.

    Parameters
    ----------
    problem : Problem, str or path
        Anything that `load` takes.
    found : path, list, ndarray or networkx.Graph
        A file or folder of results; or pairs or groups, a square array of weights, or a graph.
    threshold : float, optional
        The least weight of a link. By default it is chosen from the weights alone.
    found_as : str, optional
        How to read a file that is ambiguous, such as "from-0", "matrix" or "strings".

    Returns
    -------
    Result

    Examples
    --------
    >>> result = score("trap(s1..s3) + s4", [(0, 1), (2, 3)])
    >>> result.precision, result.missed
    (0.5, [(0, 2), (1, 2)])
    """
    document = Document(problem) if isinstance(problem, Problem) else open_source(problem).document
    document = document.with_found(read_found(found, document.problem, found_as))
    settings = method_of(document.run).configure(document.run, threshold=threshold)
    return Result(document, run_detector(document.problem, settings))


def optimise(
    problem: Problem | Source,
    optimiser: str = "gomea",
    model: Any = None,
    budget: int | None = None,
    target: float | None = None,
    seed: int | None = None,
    *,
    population: int | None = None,
) -> Search:
    """Search for the string of the highest fitness.

    Parameters
    ----------
    problem : Problem, str or path
        Anything that `load` takes.
    optimiser : {"gomea", "ga", "learn"}, default "gomea"
        "learn" learns the function's formula, and solves that.
    model : str, optional
        What moves together: "none" (the default for "ga"), "positions", "true", "wrong" or "tree"
        (the default for "gomea"). Or a method, whose evaluations count; or a `Result`, or
        anything that `score` takes, whose links cost nothing.
    budget : int, optional
        The most evaluations, detection included.
    target : float, optional
        The fitness that ends the run. By default the exact optimum, where that can be worked out.
    seed : int, optional
        The same seed gives the same run. By default one is drawn.
    population : int, optional
        The size of the GA's population.

    Returns
    -------
    Search
        With `best`, `string`, `evaluations` and `solved`.

    Raises
    ------
    UnsettledError
        If "learn" finds the function noisy, or finds no small model.

    Examples
    --------
    >>> result = optimise("separate(trap5, blocks=10, mask=true)", "ga", "true", seed=1)
    >>> result.solved, result.best
    (True, 50.0)
    """
    document = Document(problem) if isinstance(problem, Problem) else open_source(problem).document
    seed = draw_seed() if seed is None else FIRST_SEED.checked(seed)
    model = model.links if isinstance(model, Result) else model
    entrant, found = read_entrant(optimiser, model, document, seed)
    entrant.check(terms := Terms(budget, target, population))
    return Course(document.problem, terms, found).run(entrant, seed)


def show(subject: Problem | Result | Source | None = None) -> None:
    """Open the window, and wait until it is closed.

    It returns at once where a Qt event loop is running, as under IPython's ``%gui qt``.

    Parameters
    ----------
    subject : Problem, Result, str or path, optional
        What to open. A result opens on its problem and its run.
    """
    start = Start()
    if isinstance(subject, Result):
        start = Start(subject.document.with_settings(subject.run.settings), method=subject.method)
    elif isinstance(subject, Problem):
        start = Start(Document(subject))
    elif subject is not None:
        digest, opened = file_digest(os.fspath(subject)), open_source(subject)
        start = Start(opened.document, opened.path, digest=digest)
    require_display()
    from linkviz.gui.shell.app import open_window

    open_window(start)


def _as_lines(strings: Any) -> tuple[str, ...]:
    if isinstance(strings, str | Path):
        return read_strings(Path(strings)).lines
    if len(strings) and isinstance(strings[0], str):
        return tuple(strings)
    return strings_as_text(as_strings(strings, np.shape(strings)[-1]))
