"""A problem, as an immutable value."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from linkviz.problem.blackbox import BlackBox
from linkviz.problem.block import Block, pack, unpack
from linkviz.problem.graphs import link_graph
from linkviz.problem.lookup import Lookup
from linkviz.problem.sign_links import SignLinks, find_sign_links
from linkviz.problem.truth import Truth, find_truth
from linkviz.runtime import limits
from linkviz.runtime.arrays import Bits, Floats, Link, Links, as_links, link_tuples
from linkviz.runtime.errors import InputError
from linkviz.runtime.words import listing

if TYPE_CHECKING:
    import networkx as nx


@dataclass(frozen=True, repr=False)
class Problem:
    """A function to maximise over strings of bits: the sum of its blocks, or a black box.

    A problem is immutable. `linkviz.load` makes one from a formula, a generator or a file.

    Parameters
    ----------
    variables : int
        The length of a string. Variables count from 0.
    blocks : tuple of Block
        The terms of the sum. They may share variables.
    names : tuple of str, optional
        One name a variable, where "" stands for the default: s1, s2 and so on.
    box : BlackBox, optional
        Set by `from_callable`. It is then the function, and any blocks are only the structure
        that its user expects.

    Raises
    ------
    InputError
        If a block uses a variable that is not there, or the problem is past a limit on size.

    Examples
    --------
    Two traps that share a variable:

    >>> problem = Problem(5, (Block((0, 1, 2), "trap"), Block((2, 3, 4), "trap")))
    >>> problem.evaluate([1, 1, 1, 1, 1])
    array([6.])
    >>> sorted(problem.graph[2])
    [0, 1, 3, 4]
    """

    variables: int = 0
    blocks: tuple[Block, ...] = ()
    names: tuple[str, ...] = ()
    box: BlackBox | None = None

    def __post_init__(self) -> None:
        if self.variables < 0:
            raise InputError("The number of variables cannot be negative.")
        limits.require(self.variables, limits.VARIABLES, "variables")
        limits.require(len(self.blocks), limits.BLOCKS, "blocks")
        pairs = values = 0
        for index, block in enumerate(self.blocks):
            for variable in min(block.variables), max(block.variables):
                if not 0 <= variable < self.variables:
                    raise InputError(
                        f"Block {index + 1} uses s{variable + 1}, "
                        f"but the variables are s1 to s{self.variables}."
                    )
            pairs += block.order * (block.order - 1) // 2
            values += len(block.values)
        limits.require(pairs, limits.PAIRS, "pairs of variables within blocks")
        limits.require(values, limits.TABLE_VALUES, "table values")
        if self.names and len(self.names) != self.variables:
            raise InputError(f"There are {len(self.names)} names for {self.variables} variables.")

    @classmethod
    def from_callable(
        cls, function: Callable[[Bits], Any], variables: int, *, batched: bool = False
    ) -> Problem:
        """Return a black box: a problem that can only be evaluated.

        Parameters
        ----------
        function : callable
            Takes a string, as an int64 array of 0 and 1, and returns its fitness.
        variables : int
            The length of a string.
        batched : bool, default False
            The function takes an (n, variables) array and returns n values, which is faster.

        Returns
        -------
        Problem

        Examples
        --------
        >>> box = Problem.from_callable(lambda string: string[0] * string[1], variables=3)
        >>> box.evaluate([[1, 1, 0], [0, 1, 1]])
        array([1., 0.])
        """
        return cls(variables, box=BlackBox(function, batched))

    def evaluate(self, strings: ArrayLike) -> Floats:
        """Return the fitness of each string.

        Parameters
        ----------
        strings : array_like
            An (n, variables) array of 0 and 1, or a single string.

        Returns
        -------
        ndarray
            The n values, as floats.

        Raises
        ------
        InputError
            If the strings have another length or other values, or a black box fails.

        Examples
        --------
        >>> Problem(3, (Block((0, 1, 2), "trap"),)).evaluate([[1, 1, 1], [0, 0, 0]])
        array([3., 2.])
        """
        bits = as_strings(strings, self.variables)
        if self.box:
            return self.box.evaluate(bits).astype(np.float64)
        return self.lookup.evaluate(bits)

    def name(self, variable: int) -> str:
        """Return the name of a variable. Default names count from 1.

        Parameters
        ----------
        variable : int
            Counted from 0.

        Returns
        -------
        str

        Examples
        --------
        >>> problem = Problem(2, names=("rain", ""))
        >>> problem.name(0), problem.name(1)
        ('rain', 's2')
        """
        return (self.names and self.names[variable]) or f"s{variable + 1}"

    @property
    def truth_word(self) -> str:
        """What to call its blocks and their links."""
        return "expected" if self.box else "true"

    def link_name(self, link: Link) -> str:
        """Return the name of a link.

        Parameters
        ----------
        link : tuple of int
            Its two variables.

        Returns
        -------
        str

        Examples
        --------
        >>> Problem(3).link_name((0, 2))
        's1–s3'
        """
        return f"{self.name(link[0])}–{self.name(link[1])}"

    def link_names(self, links: Links, most: int) -> str:
        """Return the first few links as in a sentence, and how many more there are.

        Parameters
        ----------
        links : ndarray
            A pair of variables in each row.
        most : int
            How many to name.

        Returns
        -------
        str

        Examples
        --------
        >>> Problem(3).link_names(np.array([[0, 1], [1, 2]]), most=2)
        's1–s2 and s2–s3'
        """
        named = [self.link_name(link) for link in link_tuples(as_links(links[: most + 1]))]
        return listing(named + [""] * (len(links) - len(named)), most)

    def block_name(self, number: int) -> str:
        """Return what follows the word "block" in a sentence: its name, or else its number.

        Parameters
        ----------
        number : int
            Its index in `blocks`.

        Returns
        -------
        str

        Examples
        --------
        >>> problem = Problem(3, (Block((0, 1), name="core"), Block((1, 2))))
        >>> problem.block_name(0), problem.block_name(1)
        ('“core”', '2')
        """
        block = self.blocks[number]
        return f"“{block.title}”" if block.name else str(number + 1)

    def block_numbers_of(self, variable: int) -> list[int]:
        """Return the indices in `blocks` of the blocks that hold a variable.

        Parameters
        ----------
        variable : int
            Counted from 0.

        Returns
        -------
        list of int

        Examples
        --------
        >>> Problem(3, (Block((0, 1)), Block((1, 2)))).block_numbers_of(1)
        [0, 1]
        """
        tables = self.lookup.tables
        uses = tables.use[tables.first_use[variable] : tables.first_use[variable + 1]]
        return [int(number) for number in tables.block_of[uses]]

    def blocks_of(self, variable: int) -> list[Block]:
        """Return the blocks that hold a variable.

        Parameters
        ----------
        variable : int
            Counted from 0.

        Returns
        -------
        list of Block

        Examples
        --------
        >>> problem = Problem(3, (Block((0, 1)), Block((1, 2))))
        >>> [block.variables for block in problem.blocks_of(2)]
        [(1, 2)]
        """
        return [self.blocks[number] for number in self.block_numbers_of(variable)]

    @cached_property
    def lookup(self) -> Lookup:
        """The blocks as flat arrays, the form in which they are evaluated."""
        return Lookup(self.variables, self.blocks)

    @cached_property
    def truth(self) -> Truth:
        """What the blocks really link. For a black box, that is only what its user expects."""
        return find_truth(self.lookup)

    @cached_property
    def sign_links(self) -> SignLinks:
        """The true links that an increasing transform of the function leaves as they are."""
        return find_sign_links(self.lookup, self.truth.links)

    @property
    def graph(self) -> nx.Graph[int] | None:
        """The true links: pairs in which flipping one can change the effect of flipping the other.

        Returns
        -------
        networkx.Graph or None
            With a node for every variable. None for a black box.

        Examples
        --------
        Sharing a block is not enough for a link:

        >>> list(Problem(3, (Block((0, 1), "trap"), Block((1, 2), "onemax"))).graph.edges)
        [(0, 1)]
        """
        return None if self.box else link_graph(self.variables, self.truth.links)

    def __getstate__(self) -> dict[str, Any]:
        # The cached arrays are quicker to rebuild than to send to a worker.
        state = {field.name: getattr(self, field.name) for field in fields(self)}
        return state | {"blocks": self._packed_blocks}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, blocks=unpack(state["blocks"]), _packed_blocks=state["blocks"])

    @cached_property
    def _packed_blocks(self) -> list[bytes]:
        """Kept, so that the window passes a problem from one worker to another at no cost."""
        return pack(self.blocks)

    def __repr__(self) -> str:
        made_of = "black box" if self.box else f"blocks={len(self.blocks)}"
        return f"<Problem variables={self.variables} {made_of}>"


def as_strings(strings: ArrayLike, variables: int) -> Bits:
    """Check that `strings` are rows of `variables` zeros and ones."""
    bits = np.atleast_2d(strings)
    if bits.ndim != 2 or bits.shape[1] != variables:
        raise InputError(f"Each string needs {variables:,} bits, not {bits.shape[-1]:,}.")
    if not ((bits == 0) | (bits == 1)).all():
        raise InputError("Strings may hold only 0 and 1.")
    return bits.astype(np.uint8, copy=False)
