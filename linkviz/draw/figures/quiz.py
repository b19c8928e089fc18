"""A graph whose answer is hidden or revealed: the class's guesses, and the score above it."""

from collections.abc import Sequence
from dataclasses import replace

from linkviz.analysis.outcome import Outcome
from linkviz.analysis.score import Score
from linkviz.draw.figures.graph_frame import GraphFrame
from linkviz.draw.figures.headlines import Headline
from linkviz.draw.primitives.links import Layer
from linkviz.runtime.arrays import Link, Links, as_links
from linkviz.runtime.words import count

_GUESS_OPACITY = 0.5
_MOST_SHOWN_WHOLE = 300  # variables
_WRONG = "spurious", "unexpected"


def hidden_frame(frame: GraphFrame, guesses: Sequence[Link] = ()) -> GraphFrame:
    """`frame` is of a problem without blocks and a run without a score."""
    guessed = [Layer("guess", as_links(guesses), opacity=_GUESS_OPACITY)] if guesses else []
    headline = [Headline(count(len(guesses), "guess", "guesses"), "odd")] if guesses else []
    return replace(_whole(frame), layers=[*guessed, *frame.layers], headlines=headline)


def revealed_frame(
    frame: GraphFrame,
    outcome: Outcome,
    position: int,
    guesses: Sequence[Link] = (),
    shown: float = 1.0,
) -> GraphFrame:
    """The truth, faded in by `shown`, over the picture as it stood with `position` steps done."""
    if not (score := outcome.score):
        return hidden_frame(frame, guesses)
    layers = []
    for layer in frame.layers:
        if layer.style in _WRONG and shown < 1:
            layers.append(Layer("found", layer.links, opacity=1 - shown, keyed=False))
        is_news = layer.style in (*_WRONG, "missed")
        layers.append(layer._replace(opacity=layer.opacity * shown) if is_news else layer)
    headlines = [_scored(outcome.method.title, outcome.run.state(position).links, score, "accent")]
    if guesses:
        guessed = as_links(guesses)
        is_wrong = score.are_spurious(guessed)
        headlines.append(_scored("The class", guessed, score, "odd"))
        layers.append(Layer("guess", guessed, opacity=_GUESS_OPACITY * (1 - shown), keyed=False))
        layers += [
            Layer(style, links, opacity=_GUESS_OPACITY * shown)
            for style, links in {
                "right guess": guessed[~is_wrong],
                "wrong guess": guessed[is_wrong],
            }.items()
            if len(links)
        ]
    return replace(_whole(frame), layers=layers, headlines=headlines, truth_opacity=shown)


def _whole(frame: GraphFrame) -> GraphFrame:
    """A close-up would hide the variables' drawing together."""
    return replace(frame, closes_up=frame.closes_up and len(frame.positions) > _MOST_SHOWN_WHOLE)


def _scored(who: str, links: Links, score: Score, colour: str) -> Headline:
    wrong = int(score.are_spurious(links).sum())
    right, missed = len(links) - wrong, score.true_count - len(links) + wrong
    word = "wrong" if score.true_word == "true" else score.spurious_word
    return Headline(f"{who}: {right:,} right, {wrong:,} {word}, {missed:,} missed", colour)
