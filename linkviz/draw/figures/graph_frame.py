"""What the canvas shows at one moment, as a pure function of a problem or a run."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np

from linkviz.analysis.difference import Difference
from linkviz.analysis.hunt_record import Hunt
from linkviz.analysis.outcome import Outcome
from linkviz.analysis.score import Score
from linkviz.analysis.weighing import Profile
from linkviz.document.layout.gathering import Gathering
from linkviz.draw.figures.headlines import Headline
from linkviz.draw.primitives.figure import eased
from linkviz.draw.primitives.hulls import Outlines
from linkviz.draw.primitives.links import Layer
from linkviz.methods.evidence.scopes import maximal
from linkviz.problem.model import Problem
from linkviz.problem.sign_links import SignLinks
from linkviz.problem.truth import Truth
from linkviz.runtime.arrays import NO_LINKS, Bits, Flags, Floats, Ints, Link, Links, among, as_links

_NEW = 1.7  # the thickness of a wrong link in the step that brings it
_MOST_WITH_GROWING_BLOCKS = 40  # variables; across a larger ring the outlines hide everything
_MOST_POINTED_OUT = 40  # blocks that are no node of a tree
_GROWING, _STILL = 0.45, 0.3  # the shares of a step in which links grow, and variables wait
_EFFECT: dict[str, Any] = {"keyed": False, "is_effect": True}


@dataclass(frozen=True, eq=False)
class GraphFrame:
    problem: Problem
    positions: Floats
    layers: Sequence[Layer] = ()
    outlines: Sequence[Outlines] = ()
    active: int | None = None  # the variable being perturbed
    done: Flags | None = None
    dimmed: Flags | None = None  # removed, or out of focus
    converged: Flags | None = None  # the same in all strings of a population
    bits: Bits | None = None  # a string to show on the variables
    from_donor: Flags | None = None  # the mask of a crossover
    selected: frozenset[int] = frozenset()
    pinned: frozenset[int] = frozenset()
    lit_blocks: frozenset[int] = frozenset()  # hovered or selected, among the first outlines
    lit_link: Link | None = None
    with_legend: bool = True
    is_on_stage: bool = False
    errors: Ints | None = None  # by variable: its wrong links
    shades_errors: bool = False
    hidden: frozenset[str] = frozenset()  # the legend's entries that are switched off
    focus: int | None = None  # the variable to show close up, where the whole cannot be read
    closes_up: bool = True  # or the whole view is the user's choice
    final_links: int = 0  # of the run, so that all its steps are framed alike
    headlines: Sequence[Headline] | None = None  # above it; None keeps no room
    truth_opacity: float = 1.0  # of outlines and headlines, as they are revealed
    gathering: Gathering | None = None  # from which the frames of a run take their positions

    # Of a close-up:
    shown: Ints | None = None  # the only variables
    outlined: Sequence[Sequence[int]] | None = None  # the only members of each of the outlines


def structure_layers(problem: Problem, truth: Truth, weakest: float = 0.0) -> list[Layer]:
    """The true links, drawn thicker the stronger they are, and the cancelled pairs."""
    band = np.digitize(truth.strength / (truth.strength.max(initial=0) or 1), [0.25, 0.7])
    thicknesses = (0.55, 1.0, 1.6) if len(np.unique(band)) > 1 else (1.0, 1.0, 1.0)
    layers = [
        Layer(
            problem.truth_word,
            truth.links[(band == at) & (truth.strength >= weakest)],
            keyed=at == 1,
            thickness=thickness,
        )
        for at, thickness in enumerate(thicknesses)
    ]
    return [*layers, Layer("cancelled", truth.cancelled)] if len(truth.cancelled) else layers


def before_its_links(frame: GraphFrame) -> GraphFrame:
    """A step that has begun, without a hint of the links that it is going to bring."""
    layers = [
        layer if layer.grown and layer.opacity else layer._replace(links=NO_LINKS)
        for layer in frame.layers
    ]
    return replace(frame, layers=layers)


def with_sign_links(frame: GraphFrame, signs: SignLinks) -> GraphFrame:
    """Those of the frame's links that are sign links stand out."""
    drawn = as_links(np.concatenate([NO_LINKS, *(layer.links for layer in frame.layers)]))
    marked = signs.links[among(signs.links, drawn)]
    is_assumed = among(marked, signs.assumed)
    layers = [Layer("sign", marked[~is_assumed])]
    layers += [Layer("assumed sign", marked[is_assumed])] * bool(is_assumed.any())
    layers += [
        layer._replace(links=layer.links[~among(layer.links, marked)]) for layer in frame.layers
    ]
    return replace(frame, layers=layers)


def focused(frame: GraphFrame) -> GraphFrame:
    """Only the links of the selected variables, with all but their neighbours dimmed."""
    chosen = list(frame.selected)
    layers = [
        layer._replace(links=layer.links[np.isin(layer.links, chosen).any(axis=1)])
        for layer in frame.layers
    ]
    dimmed = np.ones(frame.problem.variables, bool)
    dimmed[np.concatenate([chosen, *(layer.links.ravel() for layer in layers)]).astype(int)] = False
    return replace(frame, layers=layers, dimmed=dimmed)


def on_stage(frame: GraphFrame) -> GraphFrame:
    """With keys only for the links in sight, and cancelled pairs only while one link is chosen."""
    layers = [layer for layer in frame.layers if frame.lit_link or layer.style != "cancelled"]
    drawn = {layer.style for layer in layers if len(layer.links) and not layer.is_effect}
    layers = [layer._replace(keyed=layer.keyed and layer.style in drawn) for layer in layers]
    return replace(frame, layers=layers, is_on_stage=True)


def gathered(gathering: Gathering, position: int, progress: float) -> Floats:
    """The links reach their ends first, and then seem to pull them together."""
    return gathering.at(position, eased((progress - _STILL) / (1 - _STILL)))


def run_frame(
    base: GraphFrame,
    outcome: Outcome,
    position: int,
    progress: float = 1.0,
    unconfirmed: Links = NO_LINKS,
) -> GraphFrame:
    """A run with `position` steps done, the last of them `progress` of the way through."""
    step, score, grown = (
        _step(outcome, position, unconfirmed.tobytes()),
        outcome.score,
        eased(progress / _GROWING if base.gathering else progress),
    )
    wrong_style = score.spurious_word if score else "unconfirmed"
    layers = [
        Layer("new", step.new, grown),
        Layer("known", step.known),
        # The links of the step before settle from new to known while this step's grow.
        Layer("new", step.settling, opacity=1 - eased(2.5 * progress), **_EFFECT),
        Layer("new", step.again, opacity=0.45 * float(np.sin(np.pi * grown)), **_EFFECT),
        Layer("known", step.gone, 1 - grown, **_EFFECT),
    ]
    if len(score.spurious if score else unconfirmed) or len(step.wrong) or len(step.wrong_new):
        layers.append(Layer(wrong_style, step.wrong))
        layers.append(
            Layer(wrong_style, step.wrong_new, grown, keyed=False, thickness=_NEW, is_new=True)
        )
    if score and (len(score.missed) or len(step.missed) or len(step.missed_now)):
        layers.append(Layer("missed", step.missed))
        layers.append(Layer("missed", step.missed_now, opacity=grown, keyed=False))
    scopes = [found.scope for found in outcome.run.discoveries[max(position - 1, 0) : position]]
    is_small_box = not base.problem.blocks and base.problem.variables <= _MOST_WITH_GROWING_BLOCKS
    if scopes and base.outlines and is_small_box:
        base = replace(base, outlines=[_outlines_so_far(outcome, position)])
    return replace(
        base,
        positions=gathered(base.gathering, position, progress)
        if base.gathering
        else base.positions,
        layers=layers,
        outlines=[*base.outlines, Outlines(scopes, are_groups=True)] if scopes else base.outlines,
        active=None if scopes else step.variable,
        focus=step.focus,
        done=step.done,
        dimmed=step.set_aside,
        converged=step.converged,
        errors=step.errors,
        final_links=links_to_draw(outcome),
    )


class _Step:
    """What all frames of one step share."""

    def __init__(self, outcome: Outcome, position: int, unconfirmed: bytes) -> None:
        state, score = outcome.run.state(position), outcome.score
        doubted = np.frombuffer(unconfirmed, np.int64).reshape(-1, 2)

        def right_and_wrong(links: Links) -> tuple[Links, Links]:
            is_wrong = score.are_spurious(links) if score else among(as_links(links), doubted)
            return links[~is_wrong], links[is_wrong]

        self.new, self.wrong_new = right_and_wrong(state.new)
        self.known, self.wrong = right_and_wrong(state.known)
        self.settling = right_and_wrong(outcome.run.state(position - 1).new)[0]
        self.again, self.gone = state.again, state.gone
        missed = score.missed_by(position) if score else NO_LINKS
        was_missed = among(missed, score.missed_by(position - 1) if score else NO_LINKS)
        self.missed, self.missed_now = missed[was_missed], missed[~was_missed]
        self.focus = state.focus
        self.converged = state.evidence.converged
        self.variable, self.done, self.set_aside = state.variable, state.done, state.set_aside
        self.errors = _errors(outcome, self.wrong, self.wrong_new, self.missed, self.missed_now)


_step = lru_cache(maxsize=2)(_Step)


def result_frame(base: GraphFrame, outcome: Outcome, unconfirmed: Links = NO_LINKS) -> GraphFrame:
    """All that a run found, with no step in the foreground."""
    links, score = outcome.run.links, outcome.score
    is_wrong = score.are_spurious(links) if score else among(links, unconfirmed)
    wrong = [Layer(score.spurious_word if score else "unconfirmed", links[is_wrong])]
    wrong += [Layer("missed", score.missed)] if score else []
    if outcome.run.learned and base.outlines and not base.problem.blocks:
        base = replace(base, outlines=[_learned_outlines(outcome)])
    return replace(
        base,
        positions=base.gathering.pictures[-1] if base.gathering else base.positions,
        layers=[Layer("found", links[~is_wrong]), *(layer for layer in wrong if len(layer.links))],
        errors=_errors(outcome, *(layer.links for layer in wrong)),
        converged=outcome.run.state(outcome.run.steps).evidence.converged,
        lit_blocks=base.lit_blocks
        or frozenset(score.blocks_left_out[:_MOST_POINTED_OUT] if score and base.outlines else ()),
        shades_errors=True,
    )


@lru_cache(maxsize=1)
def _outlines_so_far(outcome: Outcome, position: int) -> Outlines:
    """The blocks that the terms make up, oldest first, so that their colours seldom change."""
    scopes = [found.scope for found in outcome.run.discoveries[:position]]
    met = {v: step for step, scope in reversed(list(enumerate(scopes))) for v in scope}
    return Outlines(sorted(maximal(scopes), key=lambda scope: sorted(met[v] for v in scope)))


@lru_cache(maxsize=1)
def _learned_outlines(outcome: Outcome) -> Outlines:
    assert outcome.run.learned
    wide = tuple(block for block in outcome.run.learned.blocks if block.order > 1)
    return Outlines.of_blocks(replace(outcome.run.learned, blocks=wide))


def links_to_draw(outcome: Outcome) -> int:
    return len(outcome.run.links) + (len(outcome.score.missed) if outcome.score else 0)


def _errors(outcome: Outcome, *wrong: Links) -> Ints:
    return np.bincount(np.concatenate(wrong).ravel(), minlength=outcome.run.variables)


def difference_frame(base: GraphFrame, outcome: Outcome, difference: Difference) -> GraphFrame:
    """A result, with the links in which it differs from another in the foreground."""
    changed = as_links(np.concatenate(list(difference.links.values())))
    same = [
        layer._replace(links=layer.links[~among(layer.links, changed)])
        for layer in result_frame(base, outcome).layers
    ]
    layers = same + [Layer(style, links) for style, links in difference.links.items()]
    return replace(base, layers=[layer for layer in layers if len(layer.links)])


def groups_frame(base: GraphFrame, outcome: Outcome) -> GraphFrame:
    """Found groups against the true blocks. Only the links that they get wrong are drawn."""
    if outcome.run.reported_groups is None:  # a threshold has taken their place
        return result_frame(base, outcome)
    groups = Outlines([group for group in outcome.run.groups if len(group) > 1], are_groups=True)
    result = result_frame(base, outcome)
    return replace(result, outlines=[*base.outlines, groups], layers=result.layers[1:])


def threshold_frame(
    base: GraphFrame, profile: Profile, stop: int, score: Score | None
) -> GraphFrame:
    """The result at one of a slider's stops, with no work beyond slicing."""
    true, false = int(profile.true_counts[stop]), int(profile.false_counts[stop])
    if not score:
        return replace(base, layers=[Layer("found", profile.heaviest[:false])])
    layers = [
        Layer("found", profile.true_links[:true]),
        Layer(score.spurious_word, profile.heaviest[:false]),
        Layer("missed", profile.true_links[true:]),
    ]
    return replace(base, layers=layers)


def hunt_frame(base: GraphFrame, hunt: Hunt) -> GraphFrame:
    band = np.digitize(hunt.rates, [0.1, 0.5], right=True)
    styles = "sometimes", "often", "mostly"
    return replace(
        base, layers=[Layer(style, hunt.links[band == at]) for at, style in enumerate(styles)]
    )
