"""Linkage learning made visible. The Python API counts variables from 0."""

from linkviz.api import detect, load, optimise, score, show
from linkviz.methods.run import UnsettledError
from linkviz.optimisers.record import Search
from linkviz.problem.block import Block
from linkviz.problem.model import Problem
from linkviz.result import Result
from linkviz.runtime.errors import InputError
from linkviz.runtime.version import __version__

__all__ = [
    "Block",
    "InputError",
    "Problem",
    "Result",
    "Search",
    "UnsettledError",
    "__version__",
    "detect",
    "load",
    "optimise",
    "score",
    "show",
]
