"""Traps whose blocks and optimum cannot be guessed from the positions."""

import numpy as np

import linkviz


def hidden_traps(seed, blocks=20, order=5):
    rng = np.random.default_rng(seed)
    variables = rng.permutation(blocks * order).reshape(blocks, order).tolist()
    return linkviz.Problem(
        blocks * order,
        tuple(
            linkviz.Block(
                tuple(block), "trap", negated=frozenset(v for v in block if rng.random() < 0.5)
            )
            for block in variables
        ),
    )


def evolve(problem, size=400, generations=12, seed=0):
    """The populations of a small GA that selects by tournament and swaps true blocks."""
    rng = np.random.default_rng(seed)
    strings = rng.integers(2, size=(size, problem.variables), dtype=np.uint8)
    for _ in range(generations):
        yield strings
        rivals = rng.integers(size, size=(size, 2))
        winners = rivals[np.arange(size), problem.evaluate(strings)[rivals].argmax(axis=1)]
        strings = strings[winners]
        for block in problem.blocks:
            strings[:, block.variables] = rng.permutation(strings[:, block.variables])


def generations_csv(populations):
    rows = [[number, *string] for number, strings in enumerate(populations) for string in strings]
    header = ["generation", *(f"s{v}" for v in range(1, len(rows[0])))]
    return "\n".join(",".join(map(str, row)) for row in [header, *rows])
