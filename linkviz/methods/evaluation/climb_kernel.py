"""Steepest-ascent hill climbing that recomputes only the gains that a flip can change."""

import numpy as np

from linkviz.runtime.arrays import Bits, Floats, Ints
from linkviz.runtime.compiled import compiled

_RUN = 32  # variables under one entry of the table of maxima


@compiled
def climb(
    values: Floats,
    origin: Ints,
    first_member: Ints,
    member: Ints,
    stride: Ints,
    block_of: Ints,
    first_use: Ints,
    use: Ints,
    rounding: Floats,
    string: Bits,
) -> tuple[Ints, Floats]:
    """Climb in place. Returns the flips, and the fitness at the start and after each of them.

    The first eight arguments are a `Tables`.
    """
    variables = len(string)
    index = origin.copy()
    for m in range(len(member)):
        index[block_of[m]] += stride[m] * string[member[m]]
    gain = np.zeros(variables + _RUN)
    run_best = np.zeros(variables // _RUN + 1)
    is_stale = np.ones(len(run_best), np.bool_)
    flips = np.empty(variables, np.int64)
    fitness = np.zeros(variables + 1)
    for block in range(len(index)):
        fitness[0] += values[index[block]]

    def update(v: int) -> None:
        total, direction = 0.0, 1 - 2 * np.int64(string[v])
        for at in range(first_use[v], first_use[v + 1]):
            here = index[block_of[use[at]]]
            total += values[here + direction * stride[use[at]]] - values[here]
        gain[v] = total if total > rounding[v] else 0.0
        is_stale[v // _RUN] = True

    for v in range(variables):
        update(v)
    made, widest = 0, rounding.max()
    while True:
        best = 0
        for run in range(len(run_best)):
            if is_stale[run]:
                highest = 0.0
                for v in range(run * _RUN, run * _RUN + _RUN):
                    highest = max(highest, gain[v])
                run_best[run], is_stale[run] = highest, False
            if run_best[run] > run_best[best]:
                best = run
        if run_best[best] == 0:
            return flips[:made], fitness[: made + 1]
        top = best * _RUN
        while gain[top] < run_best[best]:
            top += 1
        # Gains within rounding of the highest tie with it, and the lowest-numbered one wins.
        least, chosen = gain[top] - rounding[top], 0
        while not (gain[chosen] > 0 and gain[chosen] + rounding[chosen] >= least):
            chosen += _RUN if run_best[chosen // _RUN] + widest < least else 1

        if made == len(flips):
            flips, fitness = np.concatenate((flips, flips)), np.concatenate((fitness, fitness))
        flips[made], fitness[made + 1] = chosen, fitness[made] + gain[chosen]
        made += 1
        direction = 1 - 2 * np.int64(string[chosen])
        string[chosen] ^= 1
        for at in range(first_use[chosen], first_use[chosen + 1]):
            index[block_of[use[at]]] += direction * stride[use[at]]
        for at in range(first_use[chosen], first_use[chosen + 1]):
            block = block_of[use[at]]
            for m in range(first_member[block], first_member[block + 1]):
                update(member[m])
