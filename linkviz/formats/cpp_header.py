"""A problem as a C++11 header that needs only the standard library."""

from string import Template
from textwrap import wrap

from linkviz.formats.program_blocks import block_rows, name_comments
from linkviz.problem.model import Problem
from linkviz.problem.optimum import OUT_OF_REACH, find_optimum

_TEMPLATE = Template("""\
// A fitness function to maximise, written by linkviz. Variables count from 0.
${names}#pragma once

#include <cstddef>
#include <stdexcept>
#include <vector>

namespace linkviz {
constexpr std::size_t VARIABLES = $variables;
$optimum
}  // namespace linkviz

// The fitness of a string of 0 and 1.
inline double evaluate(const std::vector<int>& bits) {
    // Each line is the values of a block, or of several that are alike.
    static const double values[] = {
$values        0};
    // Each line is a block: its order, where it starts in `values`, and then for each of its
    // variables, the variable and how far a one there moves the place in `values`.
    static const int blocks[] = {
$blocks        0};

    if (bits.size() != linkviz::VARIABLES) {
        throw std::invalid_argument("a string needs $variables bits");
    }
    double total = 0;
    for (const int* at = blocks; *at != 0;) {
        int order = *at++;
        int place = *at++;
        for (; order > 0; --order, at += 2) {
            if (bits[static_cast<std::size_t>(at[0])] != 0) place += at[1];
        }
        total += values[place];
    }
    return total;
}
""")


def format_header(problem: Problem) -> str:
    starts: dict[tuple[float, ...], int] = {}
    blocks, size = [], 0
    for row in block_rows(problem):
        if (values := tuple(row.values)) not in starts:
            starts[values], size = size, size + len(values)
        inputs = "".join(
            f"  {v}, {step}," for v, step in zip(row.variables, row.steps, strict=True)
        )
        start = starts[values] + row.start
        blocks.append(f"        {len(row.variables)}, {start},{inputs}  // {row.comment}\n")
    return _TEMPLATE.substitute(
        names=name_comments(problem, "//"),
        variables=problem.variables,
        optimum=_optimum(problem),
        values="".join(f"        {', '.join(map(repr, values))},\n" for values in starts),
        blocks="".join(blocks),
    )


def _optimum(problem: Problem) -> str:
    if not (optimum := find_optimum(problem)):
        return f"// {OUT_OF_REACH}"
    lines = "".join(f'\n    "{bits}"' for bits in wrap(optimum.text, 80) or [""])
    return (
        "// The highest fitness, up to rounding, and one string that has it.\n"
        f"constexpr double OPTIMUM = {optimum.value!r};\n"
        f"constexpr char OPTIMAL_STRING[] ={lines};"
    )
