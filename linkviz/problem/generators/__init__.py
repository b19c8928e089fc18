"""Families of problems, written as `chain(trap6, blocks=20, overlap=1)` or `C4_10`."""

import re
from collections.abc import Mapping

import numpy as np

from linkviz.problem.generators import hierarchy, landscapes, overlaps, spin_glasses
from linkviz.problem.generators.family import Family, Value
from linkviz.problem.generators.variations import VARIATIONS, vary
from linkviz.problem.model import Problem
from linkviz.runtime.errors import InputError
from linkviz.runtime.words import listing

FAMILIES: dict[str, Family] = {
    "separate": overlaps.SEPARATE,
    "chain": overlaps.CHAIN,
    "circle": overlaps.CIRCLE,
    "all-linked": overlaps.ALL_LINKED,
    "star": overlaps.STAR,
    "clique-tree": overlaps.CLIQUE_TREE,
    "grid": spin_glasses.GRID,
    "torus": spin_glasses.TORUS,
    "nk-adjacent": landscapes.NK_ADJACENT,
    "nk-random": landscapes.NK_RANDOM,
    "maxsat": landscapes.MAXSAT,
    "hiff": hierarchy.HIFF,
}

_PAPER_FAMILY = re.compile(r"C(\d{1,18})_\{?(\d{1,18})\}?(?:\^\{?(\d{1,18})\}?)?", re.IGNORECASE)
_CALL = re.compile(r"([\w-]+)\s*(?:\((.*)\))?", re.DOTALL)


def generate(family: str, **given: Value) -> Problem:
    """Build a member of a family. Options left out take their defaults.

    >>> generate("chain", function="trap6", blocks=20, overlap=1)
    <Problem variables=101 blocks=20>
    """
    options = {option.name: option for option in (*FAMILIES[family].options, *VARIATIONS)}
    for name in given.keys() - options.keys():
        raise InputError(f"{family} has no option “{name}”. It has {listing(list(options), 99)}.")
    values = {name: option.read(given.get(name)) for name, option in options.items()}
    variations = {option.name: values.pop(option.name) for option in VARIATIONS}
    rng = np.random.default_rng(int(variations.pop("seed")))
    return vary(FAMILIES[family].build(rng, **values), rng, **variations)  # type: ignore[arg-type]


def parse_call(text: str) -> tuple[str, dict[str, Value]] | None:
    """The family and options that `text` names, or None if it names no family.

    >>> parse_call("C4_5^2")
    ('circle', {'function': 'trap4', 'blocks': '5', 'overlap': 2, 'copies': '2'})
    """
    if paper := _PAPER_FAMILY.fullmatch(text.strip()):
        order, blocks, copies = paper.groups("1")
        return "circle", {
            "function": f"trap{order}",
            "blocks": blocks,
            "overlap": 2,
            "copies": copies,
        }
    call = _CALL.fullmatch(text.strip())
    family = call[1].lower().replace("_", "-") if call else ""
    if not call or family not in FAMILIES:
        return None
    unnamed = (option.name for option in FAMILIES[family].options)
    given: dict[str, Value] = {}
    for argument in filter(str.strip, (call[2] or "").split(",")):
        name, _, value = argument.lower().rpartition("=")
        name = name.strip().replace("-", "_") or next(unnamed, "")
        if not name or name in given:
            raise InputError(f"“{argument.strip()}” is one argument too many for {family}.")
        given[name] = value.strip().strip("'\"")
    return family, given


def generate_named(text: str) -> Problem:
    """The problem of a text that is known to name a family."""
    call = parse_call(text)
    assert call
    return generate(call[0], **call[1])


def format_call(family: str, values: Mapping[str, Value]) -> str:
    """The shortest PROBLEM text for a family's member."""
    optional = {option.name for option in VARIATIONS} | {"max_order"}
    arguments = []
    for option in *FAMILIES[family].options, *VARIATIONS:
        value = option.read(values.get(option.name))
        if option.name == "function":
            arguments.append(str(value))
        elif option.name not in optional or value != option.default:
            arguments.append(f"{option.name}={str(value).lower()}")
    return f"{family}({', '.join(arguments)})"
