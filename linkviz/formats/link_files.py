"""Links and matrices as files. They come in pieces, since ten million links fill a gigabyte."""

import io
import re
from collections.abc import Iterator, Sequence
from html import escape

import numpy as np

from linkviz.formats.table import format_csv
from linkviz.runtime.arrays import Bits, Floats, Links

_LINKS_AT_ONCE = 1 << 16

_XML = '<?xml version="1.0" encoding="utf-8"?>\n'
_GRAPHML = """<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
  <key id="d0" for="node" attr.name="label" attr.type="string"/>
  <graph edgedefault="undirected">
"""
_GEXF = """<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">
  <graph defaultedgetype="undirected" mode="static">
    <nodes>
"""


def graphml(names: list[str], links: Links) -> Iterator[str]:
    yield _XML + _GRAPHML
    for node, label in _labels(names):
        yield f'    <node id="{node}"><data key="d0">{label}</data></node>\n'
    nodes = _numbers(names)
    for batch in _batches(links):
        yield "".join([f'    <edge source="{nodes[i]}" target="{nodes[j]}"/>\n' for i, j in batch])
    yield "  </graph>\n</graphml>\n"


def gexf(names: list[str], links: Links) -> Iterator[str]:
    yield _XML + _GEXF
    for node, label in _labels(names):
        yield f'      <node id="{node}" label="{label}"/>\n'
    yield "    </nodes>\n    <edges>\n"
    nodes = _numbers(names)
    for done, batch in enumerate(_batches(links)):
        yield "".join(
            [
                f'      <edge id="{edge}" source="{nodes[i]}" target="{nodes[j]}"/>\n'
                for edge, (i, j) in enumerate(batch, done * _LINKS_AT_ONCE)
            ]
        )
    yield "    </edges>\n  </graph>\n</gexf>\n"


def links_csv(names: list[str], links: Links) -> Iterator[str]:
    yield "source,target,source_name,target_name\n"
    nodes, cells = _numbers(names), _cells(names)
    for batch in _batches(links):
        yield "".join([f"{nodes[i]},{nodes[j]},{cells[i]},{cells[j]}\n" for i, j in batch])


def matrix_csv(names: list[str], matrix: Bits | Floats) -> Iterator[str]:
    yield format_csv([["", *names]])
    for name, row in zip(_cells(names), matrix, strict=True):
        yield f"{name}{_after_commas(row)}\n"


def npy(matrix: Bits | Floats) -> Iterator[bytes]:
    header = {"descr": matrix.dtype.str, "fortran_order": False, "shape": matrix.shape}
    np.lib.format.write_array_header_1_0(opening := io.BytesIO(), header)
    yield opening.getvalue()
    yield from (row.tobytes() for row in matrix)


def groups_file(groups: Sequence[Sequence[int]]) -> Iterator[str]:
    """GOMEA's linkage file: a group a line, counted from 0."""
    return (" ".join(map(str, group)) + "\n" for group in groups)


def _after_commas(row: Bits | Floats) -> str:
    if row.dtype == np.uint8:
        characters = np.full(2 * len(row), ord(","), np.uint8)
        characters[1::2] = row + ord("0")
        return characters.tobytes().decode()
    distinct, which = np.unique(row, return_inverse=True)  # few, and slow to spell out
    return "".join(np.array([f",{value}" for value in distinct.tolist()], object)[which].tolist())


def _batches(links: Links) -> Iterator[Iterator[tuple[int, int]]]:
    for start in range(0, len(links), _LINKS_AT_ONCE):
        first, second = links[start : start + _LINKS_AT_ONCE].T.tolist()
        yield zip(first, second, strict=True)


def _numbers(names: list[str]) -> list[str]:
    return [str(variable + 1) for variable in range(len(names))]


def _cells(names: list[str]) -> list[str]:
    return [format_csv([[name]]).removesuffix("\n") for name in names]


def _labels(names: list[str]) -> Iterator[tuple[int, str]]:
    for node, name in enumerate(names, start=1):
        yield node, escape(re.sub(r"[\x00-\x1f\ufffe\uffff]", " ", name))  # XML cannot hold these
