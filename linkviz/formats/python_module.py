"""A problem as a Python module that needs only NumPy."""

from textwrap import wrap

from linkviz.formats.program_blocks import block_rows, name_comments
from linkviz.problem.model import Problem
from linkviz.problem.optimum import OUT_OF_REACH, find_optimum

_TEMPLATE = '''"""A fitness function to maximise, written by linkviz. Variables count from 0."""

import numpy as np

{names}VARIABLES = {variables}

{optimum}

# A block is worth values[start + bits[variables] @ steps].
BLOCKS = [  # (variables, start, steps, values)
{blocks}]
_ARRAYS = [tuple(map(np.array, block)) for block in BLOCKS]


def evaluate(strings):
    """The fitness of one string of 0 and 1, or of each row of an array of them."""
    bits = np.asarray(strings, dtype=np.int64)
    if bits.shape[-1] != VARIABLES:
        raise ValueError(f"a string needs {{VARIABLES}} bits")
    total = np.zeros(bits.shape[:-1])
    for variables, start, steps, values in _ARRAYS:
        total += values[start + bits[..., variables] @ steps]
    return total[()]


fitness = evaluate
'''


def format_module(problem: Problem) -> str:
    return _TEMPLATE.format(
        names=name_comments(problem, "#"),
        variables=problem.variables,
        optimum=_optimum(problem),
        blocks="".join(f"    {row[:-1]},  # {row.comment}\n" for row in block_rows(problem)),
    )


def _optimum(problem: Problem) -> str:
    if not (optimum := find_optimum(problem)):
        return f"# {OUT_OF_REACH}\nOPTIMUM = OPTIMAL_STRING = None"
    lines = "".join(f'    "{bits}"\n' for bits in wrap(optimum.text, 80) or [""])
    return (
        "# The highest fitness, up to rounding, and one string that has it.\n"
        f"OPTIMUM = {optimum.value!r}\n"
        f"OPTIMAL_STRING = (\n{lines})"
    )
