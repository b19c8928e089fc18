"""Random small problems for property tests."""

from dataclasses import replace

from hypothesis import strategies as st

from linkviz import Block, Problem
from linkviz.problem.functions import SUB_FUNCTIONS

seeds = st.integers(0, 10_000)


@st.composite
def blocks(draw, variables):
    own = tuple(draw(st.permutations(range(variables)))[: draw(st.integers(1, min(variables, 5)))])
    function = draw(st.sampled_from([*SUB_FUNCTIONS, "values", "table"]))
    size = {"values": len(own) + 1, "table": 2 ** len(own)}.get(function, 0)
    value = st.sampled_from([0.0, 1.0, 2.0, -1.0, 0.1, 0.3])
    values = tuple(draw(st.lists(value, min_size=size, max_size=size)))
    weight = draw(st.sampled_from([1.0, 1.0, -1.0, 2.5, 0.1]))
    return Block(own, function, values, weight, draw(st.frozensets(st.sampled_from(own))))


@st.composite
def problems(draw, most=8):
    variables = draw(st.integers(2, most))
    chosen = draw(st.lists(blocks(variables), min_size=1, max_size=5))
    if draw(st.booleans()):  # a twin that cancels some or all of a block
        twin = replace(chosen[0], negated=draw(st.frozensets(st.sampled_from(chosen[0].variables))))
        chosen.append(replace(twin, weight=twin.weight * draw(st.sampled_from([1, -1]))))
    return Problem(variables, tuple(chosen))
