"""How good a run's weights are: at every threshold, and generation by generation."""

from typing import NamedTuple

import numpy as np

from linkviz.analysis.outcome import Outcome
from linkviz.methods.evidence.ranking import Ranking
from linkviz.runtime.arrays import NO_LINKS, Floats, Ints, Links
from linkviz.runtime.progress import Progress, silent

_BINS = 40
_STOPS = 400  # of a slider
_MOST_PREVIEWED = 30_000  # links; a drawing of more is only a sample anyway


class Profile(NamedTuple):
    """All that a slider needs to answer at once. With no truth, no pair counts as true."""

    thresholds: Floats  # the stops, evenly spaced and rising
    true_counts: Ints  # by stop: the true links that weigh at least as much
    false_counts: Ints  # and the other pairs
    heaviest: Links  # of those other pairs, falling by weight, as far as they are worth drawing
    true_links: Links  # falling by weight
    edges: Floats  # of a histogram
    true_bars: Ints
    false_bars: Ints
    precision: Floats  # the curve
    recall: Floats
    average_precision: float | None
    fill: float | None

    def stop_at(self, threshold: float) -> int:
        return int(np.abs(self.thresholds - threshold).argmin())


class Quality(NamedTuple):
    """Of one generation. Measures that need weights or the truth may be None."""

    label: str
    links: int
    converged: int | None
    precision: float | None
    recall: float | None
    average_precision: float | None
    fill: float | None


def profile(outcome: Outcome) -> Profile:
    weights, score = outcome.run.weights, outcome.score
    assert weights
    true_links = score.true_links if score else NO_LINKS
    ranking = Ranking(weights, true_links)
    listed = ranking.listed
    low = min(listed.min(initial=np.inf), 0 if ranking.zeros else np.inf) if len(listed) else 0.0
    high = max(listed.max(initial=low), low + 1e-9 * max(abs(low), 1))
    step = (high - low) / _STOPS
    # Round numbers, so that a threshold reads well in a field and in a sentence.
    digits = 1 - int(np.floor(np.log10(step)))
    thresholds = np.round(low + step * np.arange(1, _STOPS + 2), digits)
    least = listed[-_MOST_PREVIEWED - len(true_links) :][:1].max(initial=thresholds[0])
    heaviest = (
        weights.links_from(least) if (listed >= least).sum() <= 10 * _MOST_PREVIEWED else NO_LINKS
    )
    heaviest = heaviest[np.argsort(-weights.of(heaviest), kind="stable")]
    edges = np.linspace(low, high, _BINS + 1)
    true_bars, bars = (np.histogram(part, edges)[0] for part in (ranking.true_weights, listed))
    bars[np.histogram(0, edges)[0] > 0] += ranking.zeros
    return Profile(
        thresholds,
        *ranking.counts_from(thresholds),
        heaviest[score.are_spurious(heaviest)] if score else heaviest,
        true_links[np.argsort(-weights.of(true_links), kind="stable")],
        edges,
        true_bars,
        bars - true_bars,
        *ranking.curve[1:],
        ranking.average_precision if len(true_links) else None,
        ranking.fill if len(true_links) else None,
    )


def quality_by_generation(outcome: Outcome, progress: Progress = silent) -> list[Quality]:
    run, score, rows = outcome.run, outcome.score, []
    for step, (generation, links) in enumerate(
        zip(run.generations, run.timeline.standing().tolist(), strict=False)
    ):
        progress(step / len(run.generations), "Scoring the generations")
        weights, converged = generation.weights, generation.converged
        ranking = Ranking(weights, score.true_links) if score and weights else None
        rows.append(
            Quality(
                generation.label,
                links,
                None if converged is None else int(converged.sum()),
                float(score.precision_by_step[step]) if score else None,
                float(score.recall_by_step[step]) if score else None,
                ranking.average_precision if ranking else None,
                ranking.fill if ranking else None,
            )
        )
    return rows
