"""Edits of a whole document: its problem changes, and its positions and settings follow. No Qt."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from linkviz.document.layout import as_array, as_points, lay_out
from linkviz.document.layout.regular import SPACING
from linkviz.document.model import Document, Point
from linkviz.methods.settings import Settings
from linkviz.problem import edits
from linkviz.problem.blackbox import NO_FITNESS
from linkviz.problem.block import Block
from linkviz.problem.generators import parse_call
from linkviz.problem.masks import next_mask, with_mask
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import Floats
from linkviz.runtime.errors import InputError
from linkviz.runtime.words import count

GRID = SPACING / 2
_COLUMN = 1.35 * SPACING  # between columns of new variables, with room for an outline
_SAME_PLACE = SPACING / 8  # a new variable this close to another would hide it


def with_problem(
    document: Document, problem: Problem, positions: Floats, kept: Sequence[int] | None = None
) -> Document:
    """`kept` lists the old variables that remain, in their new order; by default the first."""
    before = document.problem
    if problem.box and problem.box == before.box and problem.variables != before.variables:
        raise _misfit(before, f"this edit would make it {problem.variables:,}")
    numbers = {
        old: new for new, old in enumerate(range(problem.variables) if kept is None else kept)
    }

    def follow(settings: Settings) -> Settings:
        order = tuple(numbers[v] for v in settings.order if v in numbers)
        return replace(
            settings,
            order=order,
            strings=settings.strings * (problem.variables == before.variables),
        )

    return replace(
        document,
        problem=problem,
        positions=as_points(positions),
        pinned=frozenset(numbers[v] for v in document.pinned if v in numbers),
        run=follow(document.run),
        optima=follow(document.optima),
    )


def with_structure(document: Document, problem: Problem) -> Document:
    """Other blocks in the same picture. New variables go beside it."""
    positions = as_array(document.positions)[: problem.variables]
    if problem.variables > len(positions):
        positions = beside(positions, lay_out(problem)[len(positions) :])
    return with_problem(document, problem, positions)


def with_formula(document: Document, problem: Problem) -> Document:
    """A small change keeps a picture that the user has arranged. Anything else is laid out anew."""
    old, new = ({frozenset(b.variables) for b in p.blocks} for p in (document.problem, problem))
    if old != new and not document.pinned:
        is_mostly_new = 2 * len(old & new) < len(new)
        if is_mostly_new or document.positions == as_points(lay_out(document.problem)):
            return with_problem(document, problem, lay_out(problem))
    return with_structure(document, problem)


def with_typed(document: Document, typed: Problem) -> Document:
    """A formula's blocks. A black box keeps its size, and so does a canvas of loose variables."""
    old = document.problem
    if old.box and typed.variables > old.variables:
        raise _misfit(old, f"this formula has {typed.variables:,}")
    size = max(typed.variables, old.variables) if old.box or not old.blocks else typed.variables
    problem = replace(edits.resized(replace(old, blocks=()), size), blocks=typed.blocks)
    is_another = bool(old.blocks) and _terms(old).isdisjoint(_terms(typed))
    if is_another and not old.box and not document.scenes:
        document = replace(document, title="")
    return with_formula(document, problem)


def with_generated(document: Document, source: Document) -> Document:
    """Another document's problem and picture. A black box only comes to expect its blocks."""
    old, new = document.problem, source.problem
    if not old.box:
        run, optima = (
            replace(settings, order=(), strings=()) for settings in (document.run, document.optima)
        )
        return replace(
            document,
            problem=new,
            positions=source.positions,
            pinned=frozenset(),
            run=run,
            optima=optima,
            title=document.title if document.scenes else source.title,
        )
    if not new.blocks:
        raise InputError(f"{source.title} has no blocks to expect.")
    if new.variables != old.variables:
        raise _misfit(old, f"{source.title} has {new.variables:,}")
    positions = document.positions if document.pinned else source.positions
    return replace(document, problem=replace(old, blocks=new.blocks), positions=positions)


def with_optimum_moved(document: Document) -> Document:
    """The document's own strings move with it, so that its local optima stay optima."""
    if not (document.problem.blocks or document.problem.box):
        raise InputError("There are no blocks yet, so there is no optimum to move.")
    mask = next_mask(document.problem)

    def moved(string: str) -> str:
        return "".join("10"[int(bit)] if v in mask else bit for v, bit in enumerate(string))

    run, optima = (
        replace(settings, strings=tuple(map(moved, settings.strings)))
        for settings in (document.run, document.optima)
    )
    is_outdated = names_a_family(document.title) and not document.scenes
    title = f"{document.title}, masked" if is_outdated else document.title
    problem = with_mask(document.problem, mask)
    return replace(document, problem=problem, run=run, optima=optima, title=title)


def _terms(problem: Problem) -> set[Block]:
    return {block.unnamed for block in problem.blocks}


def names_a_family(title: str) -> bool:
    try:
        return bool(parse_call(title))
    except InputError:
        return False


def _misfit(box: Problem, other_size: str) -> InputError:
    whose = "These optima have" if box.box == NO_FITNESS else "Your function has"
    return InputError(f"{whose} {count(box.variables, 'variable')}, but {other_size}.")


def with_blocks(document: Document, changes: dict[int, Block | None]) -> Document:
    needed = max((max(block.variables) + 1 for block in changes.values() if block), default=0)
    grown = edits.resized(document.problem, max(needed, document.problem.variables))
    return with_structure(document, edits.with_blocks(grown, changes))


def add_variable(document: Document, at: Point | None = None) -> Document:
    """With no place given, new variables line up in columns of two."""
    positions = as_array(document.positions)
    if at is None:
        at = (0, 0)
        if len(positions):
            at = positions[-1] + ((0, SPACING) if len(positions) % 2 else (_COLUMN, -SPACING))
    while len(positions) and np.abs(positions - at).max(axis=1).min() < _SAME_PLACE:
        at = at[0] + GRID, at[1]
    return with_problem(
        document, edits.resized(document.problem, len(positions) + 1), np.vstack([positions, at])
    )


def add_block(document: Document, variables: Collection[int], function: str) -> Document:
    block = Block(tuple(sorted(variables)), function)
    return replace(
        document, problem=replace(document.problem, blocks=(*document.problem.blocks, block))
    )


def remove_variables(document: Document, gone: Collection[int]) -> Document:
    return _without(document, edits.without_variables(document.problem, gone), gone)


def merge(document: Document, kept: int, gone: int) -> Document:
    return _without(document, edits.merged(document.problem, kept, gone), {gone})


def split(document: Document, variable: int) -> Document:
    """Each copy moves a little toward its own block."""
    positions, blocks = as_array(document.positions), document.problem.blocks_of(variable)
    if len(blocks) < 2:
        raise InputError(
            "Only a shared variable can be split, "
            f"and {document.problem.name(variable)} is not one."
        )
    toward = np.array(
        [positions[list(block.variables)].mean(axis=0) - positions[variable] for block in blocks]
    )
    turns = 2 * np.pi * np.arange(len(blocks)) / len(blocks)
    toward += np.stack([np.cos(turns), np.sin(turns)], axis=1)
    places = (
        positions[variable] + toward / np.linalg.norm(toward, axis=1, keepdims=True) * 0.4 * SPACING
    )
    positions[variable] = places[0]
    return with_problem(
        document, edits.split(document.problem, variable), np.vstack([positions, places[1:]])
    )


def join_block(document: Document, number: int, variable: int) -> Document:
    block = document.problem.blocks[number]
    return with_blocks(document, {number: edits.with_inputs(block, (*block.variables, variable))})


def leave_block(document: Document, number: int, variable: int) -> Document:
    block = document.problem.blocks[number]
    left = tuple(v for v in block.variables if v != variable)
    return with_blocks(document, {number: edits.with_inputs(block, left) if left else None})


def insert(document: Document, piece: Problem, positions: Floats | None = None) -> Document:
    """Add a problem beside the document's, on variables of its own.

    A black box cannot grow, so there it takes the variables after those already expected.
    """
    problem = document.problem
    if problem.box:
        used = max((max(block.variables) + 1 for block in problem.blocks), default=0)
        both = edits.joined(Problem(used, problem.blocks), piece)
        if both.variables > problem.variables:
            after = f" after the {used:,} that blocks already take" if used else ""
            raise _misfit(problem, f"this needs {piece.variables:,}{after}")
        return with_typed(document, both)
    placed = beside(
        as_array(document.positions), lay_out(piece) if positions is None else positions
    )
    return with_problem(document, edits.joined(document.problem, piece), placed)


def paste(document: Document, piece: Problem) -> Document:
    """A formula goes on new variables. For a black box it means the variables that it names."""
    problem = document.problem
    if not problem.box:
        return insert(document, without_unused(piece) if problem.variables else piece)
    expected = _terms(problem)
    added = tuple(block for block in piece.blocks if block.unnamed not in expected)
    if not added:
        raise InputError("Those blocks are expected already.")
    size = max(problem.variables, piece.variables)
    return with_typed(document, Problem(size, problem.blocks + added))


def extract(document: Document, blocks: Collection[int]) -> tuple[Problem, Floats]:
    """Some blocks as a problem of their own, with their positions."""
    piece = Problem(
        document.problem.variables, tuple(document.problem.blocks[n] for n in sorted(blocks))
    )
    used = sorted({v for block in piece.blocks for v in block.variables})
    return without_unused(piece), as_array(document.positions)[used]


def without_unused(problem: Problem) -> Problem:
    used = {v for block in problem.blocks for v in block.variables}
    return edits.without_variables(problem, set(range(problem.variables)) - used)


def move(document: Document, positions: Floats) -> Document:
    return replace(document, positions=as_points(positions))


def align(document: Document, variables: Collection[int], axis: int) -> Document:
    """Give variables one x (axis 0) or one y, and space them evenly the other way."""
    positions = as_array(document.positions)
    chosen = sorted(variables, key=lambda v: positions[v, 1 - axis])
    along = positions[chosen, 1 - axis]
    half = max(float(np.ptp(along)), GRID * (len(chosen) - 1)) / 2
    positions[chosen, axis] = positions[chosen, axis].mean()
    positions[chosen, 1 - axis] = (along.min() + along.max()) / 2 + np.linspace(
        -half, half, len(chosen)
    )
    return move(document, positions)


def snapped(positions: Floats) -> Floats:
    return np.round(positions / GRID) * GRID


def _without(document: Document, problem: Problem, gone: Collection[int]) -> Document:
    kept = sorted(set(range(document.problem.variables)).difference(gone))
    return with_problem(document, problem, as_array(document.positions)[kept], kept)


def beside(positions: Floats, added: Floats) -> Floats:
    if len(positions) and len(added):
        added = added - added.mean(axis=0) + positions.mean(axis=0)
        added[:, 0] += positions[:, 0].max() + _COLUMN - added[:, 0].min()
    return np.vstack([positions, added])
