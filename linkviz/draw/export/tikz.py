"""Graphs and trees as TikZ."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor

from linkviz.draw.figures.framing import framed_picture
from linkviz.draw.figures.graph_frame import GraphFrame
from linkviz.draw.figures.tree import TreeDrawing
from linkviz.draw.primitives.theme import LIGHT, LINK_LOOKS, Theme, ink_on, rgb
from linkviz.formats.tex_text import escaped
from linkviz.runtime import limits

_PAGE = QRectF(0, 0, 800, 600)
_POINT = 0.5  # TeX points to a pixel
_LABEL_SIZE = 14  # pixels, which is \scriptsize
_MOST_LINES = 10_000  # TeX's memory ends not far above
_MARKS = {"cross": r"$\times$", "ring": r"$\circ$"}

_DOCUMENT = r"""\documentclass{article}
\usepackage{tikz}
\begin{document}
\setbox0=\hbox{%%
%s}
%% The page is cut to the picture.
\pdfpagewidth=\dimexpr\wd0+8pt \pdfpageheight=\dimexpr\ht0+\dp0+8pt
\hoffset=\dimexpr4pt-1in \voffset=\dimexpr4pt-1in
\shipout\box0
\end{document}
"""


def as_document(picture: str) -> str:
    return _DOCUMENT % picture


def graph_tikz(frame: GraphFrame, theme: Theme = LIGHT) -> str:
    theme = _on_white(theme)
    picture = framed_picture(frame, _PAGE)
    frame = picture.frame
    shown = np.arange(len(picture.points)) if frame.shown is None else frame.shown
    limits.require(sum(len(layer.links) for layer in frame.layers), _MOST_LINES, "links in TikZ")
    lines = []
    for index, (outlines, hulls) in enumerate(zip(frame.outlines, picture.hulls, strict=True)):
        places = picture.label_places(index, _LABEL_SIZE) if theme.with_labels else {}
        for hull in hulls:
            colour = _colour(
                theme.accent if outlines.are_groups else theme.block_colour(hull.colour)
            )
            rings = (
                " -- ".join(_at(p.x(), p.y()) for p in ring.toList())
                for ring in hull.path.toSubpathPolygons()
            )
            dashes = _dashes([] if outlines.are_groups else theme.block_dashes(hull.colour))
            style = f"draw={colour}, fill={colour}, fill opacity=0.1, even odd rule{dashes}"
            lines.append(rf"\path[{style}] {' '.join(f'{ring} -- cycle' for ring in rings)};")
            if place := places.get(hull.number):
                label = _text(outlines.labels[hull.number])
                lines.append(
                    rf"\node[font=\scriptsize] at {_at(*place.center().toTuple())} {{{label}}};"
                )
    layers = [layer for layer in frame.layers if layer.opacity == 1]
    for layer in layers:
        for (start, end), middle in zip(
            picture.points[layer.links], picture.links.middles(layer.links, layer.bows), strict=True
        ):
            handles = (4 * middle - (start + end)) / 3 + np.array([start, end]) / 3
            bowed = np.abs(2 * middle - start - end).max() > 1
            route = f".. controls {_at(*handles[0])} and {_at(*handles[1])} .." if bowed else "--"
            lines.append(_link(layer.style, _at(*start), route, _at(*end), theme))
    for variable, point in zip(shown.tolist(), picture.points[shown], strict=True):
        done = frame.done is not None and frame.done[variable]
        fill = _colour(
            theme.halo if variable == frame.active else theme.done if done else theme.paper
        )
        name, number = frame.problem.name(variable), f"s{variable + 1}"
        below = (
            ""
            if name == number
            else (
                r", "
                rf"label={{[font=\scriptsize, fill=white, inner sep=1pt]below:{{{_text(name)}}}}}"
            )
        )
        size = f"minimum size={2 * picture.radius * _POINT:.1f}pt"
        label = (
            rf"\scalebox{{{min(picture.radius / 20, 1.2):.2f}}}{{{_text(number)}}}"
            if picture.radius > 7
            else ""
        )
        lines.append(
            rf"\node[circle, draw, inner sep=0, fill={fill}, "
            rf"{size}{below}] at {_at(*point)} {{{label}}};"
        )
    left = picture.points[shown].min(axis=0, initial=800)[0]
    bottom = picture.points[shown].max(axis=0, initial=0)[1] + 4 * picture.radius + 16
    for index, layer in enumerate(layer for layer in layers if layer.keyed and theme.with_legend):
        x = left + 170 * index
        lines.append(_link(layer.style, _at(x, bottom), "--", _at(x + 40, bottom), theme))
        lines.append(
            rf"\node[right, font=\scriptsize] at {_at(x + 40, bottom)} "
            rf"{{{LINK_LOOKS[layer.style].legend}}};"
        )
    return _picture(lines)


def tree_tikz(drawing: TreeDrawing, theme: Theme = LIGHT) -> str:
    theme = _on_white(theme)
    limits.require(len(drawing.nodes), _MOST_LINES // 10, "nodes in TikZ")
    lines = []
    for index, (node, point) in enumerate(
        zip(drawing.nodes, drawing.positions * 1.35, strict=True)
    ):
        if node.kind == "leaf":
            fill = theme.class_colour(node.colour) if node.colour >= 0 else QColor(theme.rule)
            style = (
                rf"fill={_colour(fill)}, text={_colour(ink_on(fill))}, inner sep=2.5pt, "
                rf"label={{[font=\tiny]below:{node.strings}}}"
            )
        else:
            ink = _colour(theme.wrong if node.kind == "wrong" else theme.ink)
            extra = {"wrong": ", very thick", "folded": ", double"}.get(node.kind, "")
            if node.hidden_wrong:
                extra += rf", label={{[text={_colour(theme.wrong)}]below:{_MARKS['cross']}}}"
            style = f"draw={ink}, rounded corners=7pt, minimum size=15pt, inner sep=2pt{extra}"
        lines.append(
            r"\node[font=\footnotesize, "
            rf"{style}] (n{index}) at {_at(*point)} {{{_text(node.label)}}};"
        )
        if index:
            tag = rf"node[fill=white, inner sep=1pt, font=\tiny] {{{_text(node.branch)}}}"
            lines.append(rf"\draw (n{node.parent}) -- {tag} (n{index});")
    return _picture(lines)


def _on_white(theme: Theme) -> Theme:
    """TeX's page is never dark."""
    light = replace(LIGHT, with_legend=theme.with_legend, with_labels=theme.with_labels)
    return light.in_greyscale() if theme.is_grey else light


def _dashes(lengths: Sequence[float]) -> str:
    pairs = zip(lengths[::2], lengths[1::2], strict=True)
    pattern = " ".join(f"on {on * _POINT}pt off {off * _POINT}pt" for on, off in pairs)
    return f", dash pattern={pattern}" if pattern else ""


def _link(style: str, start: str, route: str, end: str, theme: Theme) -> str:
    look = LINK_LOOKS[style]
    colour = _colour(getattr(theme, look.colour))
    dashes = _dashes(look.dashes)
    mark = f" node[text={colour}] {{{_MARKS[look.mark]}}}" if look.mark else ""
    return (
        rf"\draw[draw={colour}, "
        rf"line width={look.width * _POINT}pt{dashes}] {start} {route}{mark} {end};"
    )


def _picture(lines: list[str]) -> str:
    return "\n".join(
        [
            rf"\begin{{tikzpicture}}[x={_POINT}pt, y=-{_POINT}pt, line cap=round]",
            *lines,
            "\\end{tikzpicture}%\n",
        ]
    )


def _at(x: float, y: float) -> str:
    return f"({x:.1f},{y:.1f})"


def _colour(colour: QColor | str) -> str:
    red, green, blue = rgb(colour)
    return f"{{rgb,255:red,{red};green,{green};blue,{blue}}}"


def _text(text: str) -> str:
    if numbered := re.fullmatch(r"s(\d+)", text):
        return f"$s_{{{numbered[1]}}}$"
    return escaped(text)
