"""Linkage learning made visible. The Python API counts variables from 0."""

from linkviz.api import detect, load, show
from linkviz.detectors.record import UnsettledError
from linkviz.errors import InputError
from linkviz.problem.block import Block
from linkviz.problem.model import Problem
from linkviz.result import Result

__all__ = ["Block", "InputError", "Problem", "Result", "UnsettledError", "detect", "load", "show"]
