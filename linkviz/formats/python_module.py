"""A problem as a Python module that needs only NumPy."""

from linkviz.problem.model import Problem

_TEMPLATE = '''"""A fitness function to maximise, written by linkviz. Variables count from 0."""

import numpy as np

VARIABLES = {variables}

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
    tables, first_value = problem.lookup.tables, problem.lookup.first_value
    lines = []
    for index, block in enumerate(problem.blocks):
        steps = tables.stride[tables.first_member[index] : tables.first_member[index + 1]].tolist()
        values = tables.values[first_value[index] : first_value[index + 1]].tolist()
        start = int(tables.origin[index] - first_value[index])
        lines.append(f"    {(list(block.variables), start, steps, values)},  # {block.label}\n")
    return _TEMPLATE.format(variables=problem.variables, blocks="".join(lines))
