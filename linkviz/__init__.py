"""Linkage learning made visible. The Python API counts variables from 0."""

from linkviz.api import detect, load, score, show
from linkviz.methods.run import UnsettledError
from linkviz.problem.block import Block
from linkviz.problem.model import Problem
from linkviz.result import Result
from linkviz.runtime.errors import InputError

__all__ = [
    "Block",
    "InputError",
    "Problem",
    "Result",
    "UnsettledError",
    "detect",
    "load",
    "score",
    "show",
]
