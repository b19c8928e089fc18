"""Some blocks, the motif, repeated into a chain or a circle. No Qt."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from linkviz.document.edits import beside, with_problem, without_unused
from linkviz.document.layout import as_array, lay_out, rearranged
from linkviz.document.layout.regular import SPACING, turned
from linkviz.document.model import Document
from linkviz.problem.edits import renumbered, resized
from linkviz.problem.graphs import components
from linkviz.problem.model import Problem
from linkviz.runtime import limits
from linkviz.runtime.arrays import Floats, Ints
from linkviz.runtime.errors import InputError
from linkviz.runtime.words import count

_CLEAR = 0.7 * SPACING  # between the repeated variables and the others
_TURNS = np.radians([0, 20, -20, 40, -40, 60, -60, 90, -90])  # tried in this order


@dataclass(frozen=True)
class Repetition:
    blocks: tuple[int, ...]
    times: int  # with the motif itself
    is_circle: bool
    # Each copy's `exits` are the next copy's `entries`, pair by pair. Both are the motif's.
    exits: tuple[int, ...]
    entries: tuple[int, ...]


class Motif:
    """What a motif suggests about the way to repeat it."""

    def __init__(self, problem: Problem, blocks: tuple[int, ...]) -> None:
        self._blocks, chosen = [problem.blocks[n] for n in blocks], set(blocks)
        self._uses = Counter(v for block in self._blocks for v in block.variables)
        self.variables = list(self._uses)
        others = (block for n, block in enumerate(problem.blocks) if n not in chosen)
        self.attached = {v for block in others for v in block.variables if v in self._uses}

    @property
    def usual_overlap(self) -> int:
        """As it is joined to the rest or within itself, or else half of a block."""
        first, *others = self._blocks
        within = len(set(first.variables) & set(others[0].variables)) if others else 0
        fitting = (n for n in (len(self.attached), within) if 0 < n <= len(self.variables) / 2)
        return next(fitting, first.order // 2)

    def joints(self, overlap: int) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """Exits and entries at its two ends, so that it grows away from what it is joined to."""
        inner = {v for v, uses in self._uses.items() if uses > 1} - self.attached
        line = sorted(self.variables, key=lambda v: v not in self.attached)
        if len(line) - len(inner) >= 2 * overlap:
            line = [v for v in line if v not in inner]
        return tuple(line[len(line) - overlap :]), tuple(line[:overlap])


def repeated(document: Document, repetition: Repetition) -> Document:
    problem, motif = document.problem, Motif(document.problem, repetition.blocks)
    if problem.box:
        raise InputError("A black box cannot grow, so its blocks cannot be repeated.")
    added = len(repetition.blocks) * (repetition.times - 1)
    limits.require(len(problem.blocks) + added, limits.BLOCKS, "blocks")
    numbers = _numbering(problem, motif.variables, repetition)
    grown = resized(problem, max(problem.variables, int(numbers.max()) + 1))
    originals = [problem.blocks[n] for n in repetition.blocks]
    copies = []
    for turn, row in enumerate(numbers[1:].tolist(), start=2):
        renumbering = dict(zip(motif.variables, row, strict=True))
        for block in originals:
            name = block.name and f"{block.name} {turn}"
            copies.append(replace(renumbered(block, renumbering), name=name))
    grown = replace(grown, blocks=(*problem.blocks, *copies))
    shape = lay_out(without_unused(Problem(grown.variables, (*originals, *copies))))
    return with_problem(document, grown, _placed(document, grown, motif, shape))


def _numbering(problem: Problem, variables: list[int], repetition: Repetition) -> Ints:
    """A row for each copy: what stands in it for each of the motif's variables."""
    exits, entries, times = repetition.exits, repetition.entries, repetition.times
    place = {variable: at for at, variable in enumerate(variables)}
    if len(exits) != len(entries):
        raise InputError(f"{count(len(exits), 'variable')} cannot stand for {len(entries):,}.")
    for variable in *exits, *entries:
        if variable not in place:
            name = problem.name(variable) if variable < problem.variables else f"s{variable + 1}"
            raise InputError(f"{name} is in none of the selected blocks.")
    if len(set(exits)) < len(exits) or len(set(entries)) < len(entries):
        raise InputError("A variable can be passed on only once.")
    limits.require((len(place) - len(exits)) * (times - 1), limits.VARIABLES, "new variables")
    slots = np.arange(times * len(place)).reshape(times, -1)
    joined = times if repetition.is_circle else times - 1
    giving = slots[:joined, [place[v] for v in exits]]
    taking = np.roll(slots, -1, axis=0)[:joined, [place[v] for v in entries]]
    labels = components(slots.size, np.stack([giving.ravel(), taking.ravel()], axis=1))
    if len(set(labels[: len(place)].tolist())) < len(place):
        raise InputError(
            "This circle would merge two of the motif's variables. Make it longer, or share fewer."
        )
    numbers = dict(zip(labels.tolist(), variables, strict=False))
    for label in labels.tolist():
        numbers.setdefault(label, problem.variables + len(numbers) - len(place))
    return np.array([numbers[label] for label in labels.tolist()]).reshape(times, -1)


def _placed(document: Document, grown: Problem, motif: Motif, shape: Floats) -> Floats:
    """The rest stays, and `shape` grows out of it. With no room for that, all is laid out anew."""
    old = as_array(document.positions)
    members = np.array([*sorted(motif.variables), *range(len(old), grown.variables)])
    rest = np.delete(old, motif.variables, axis=0)
    positions = np.vstack([old, np.zeros((grown.variables - len(old), 2))])
    is_held = np.isin(members, list(motif.attached | document.pinned))
    if not is_held.any():
        here = shape - shape.mean(axis=0) + old[motif.variables].mean(axis=0)
        positions[members] = here if _is_clear(here, rest) else beside(rest, shape)[len(rest) :]
        return positions
    anchors = old[members[is_held]]
    root, shape = anchors.mean(axis=0), shape - shape[is_held].mean(axis=0)
    outward = old[motif.variables].mean(axis=0) - root
    if np.linalg.norm(outward) < 1:
        outward = root - old.mean(axis=0)
    angle = np.angle(outward @ [1, 1j]) - np.angle(shape.mean(axis=0) @ [1, 1j])
    for turn in _TURNS:
        free = turned(shape[~is_held], angle + turn) + root
        if _is_clear(free, np.vstack([rest, anchors])):
            positions[members[~is_held]] = free
            return positions
    return rearranged(grown, positions, "auto", document.pinned)


def _is_clear(points: Floats, others: Floats) -> bool:
    return all((np.linalg.norm(others - point, axis=1) > _CLEAR).all() for point in points)
