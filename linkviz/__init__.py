"""Linkage learning made visible. The Python API counts variables from 0."""

from linkviz.api import detect, load, show
from linkviz.detectors.record import Run, UnsettledError
from linkviz.errors import InputError
from linkviz.problem.model import Block, Problem

__all__ = ["Block", "InputError", "Problem", "Run", "UnsettledError", "detect", "load", "show"]
