"""Structures and results as files for other programs."""

import io
import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Literal

import numpy as np

from linkviz.formats.files import write_bytes
from linkviz.formats.instances.adf import format_adf
from linkviz.formats.python_module import format_module
from linkviz.formats.table import format_csv
from linkviz.methods.registry import shows_optima
from linkviz.methods.run import Run
from linkviz.problem.graphs import link_graph, link_matrix, maximal_cliques
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import Bits, Floats, Links
from linkviz.runtime.errors import InputError
from linkviz.runtime.words import listing


@dataclass(frozen=True)
class Material:
    """What is exported: the links of a run or, without one, the problem's true links."""

    problem: Problem
    run: Run | None = None

    @property
    def links(self) -> Links:
        return self.run.links if self.run else self.problem.truth.links

    @property
    def names(self) -> list[str]:
        return [self.problem.name(v) for v in range(self.problem.variables)]

    @property
    def matrix(self) -> Bits:
        return link_matrix(self.problem.variables, self.links)

    @property
    def consensus(self) -> Floats:
        assert self.run and self.run.optima
        return self.run.optima.coassociation.consensus()


@dataclass(frozen=True)
class Export:
    title: str
    suffixes: tuple[str, ...]
    content: Callable[[Material], str | bytes]
    made_from: Literal["links", "consensus", "blocks"] = "links"

    def check(self, problem: Problem, method: str) -> None:
        """Refuse what a run of this method could not give. With no run, `method` is empty."""
        if self.made_from == "consensus" and not shows_optima(method):
            raise InputError(
                "Only a run with local optima, such as LLLC's, has a consensus matrix."
            )
        if problem.box and (self.made_from == "blocks" or not method):
            raise InputError("A black box has no known blocks to write. Export a run's links.")


def _graph_xml(material: Material, writer: str) -> bytes:
    import networkx as nx

    graph = nx.relabel_nodes(
        link_graph(material.problem.variables, material.links), lambda v: v + 1
    )
    for node, name in enumerate(material.names, start=1):
        graph.nodes[node]["label"] = re.sub(r"[\x00-\x1f]", " ", name)  # XML cannot hold these
    getattr(nx, writer)(graph, xml := io.BytesIO())
    return xml.getvalue()


def _links_csv(material: Material) -> str:
    names = material.names
    rows = ((i + 1, j + 1, names[i], names[j]) for i, j in material.links.tolist())
    return format_csv([("source", "target", "source_name", "target_name"), *rows])


def _matrix_csv(names: list[str], matrix: Bits | Floats) -> str:
    rows = ([name, *row.tolist()] for name, row in zip(names, matrix, strict=True))
    return format_csv(chain([["", *names]], rows))


def _npy(matrix: Bits | Floats) -> bytes:
    np.save(data := io.BytesIO(), matrix)
    return data.getvalue()


def _linkage(material: Material) -> str:
    """GOMEA's linkage file: a group a line, counted from 0, with every variable in some group."""
    run, variables = material.run, material.problem.variables
    groups = run.groups if run else maximal_cliques(link_graph(variables, material.links))
    return "".join(" ".join(map(str, group)) + "\n" for group in groups)


EXPORTS = {
    "graphml": Export("Links as GraphML", (".graphml",), lambda m: _graph_xml(m, "write_graphml")),
    "gexf": Export("Links as GEXF", (".gexf",), lambda m: _graph_xml(m, "write_gexf")),
    "links": Export("Links as CSV", (".csv",), _links_csv),
    "matrix": Export(
        "Structure matrix as CSV", (".matrix.csv",), lambda m: _matrix_csv(m.names, m.matrix)
    ),
    "npy": Export("Structure matrix for NumPy", (".npy",), lambda m: _npy(m.matrix)),
    "consensus": Export(
        "Consensus matrix as CSV",
        (".consensus.csv",),
        lambda m: _matrix_csv(m.names, m.consensus),
        "consensus",
    ),
    "consensus-npy": Export(
        "Consensus matrix for NumPy",
        (".consensus.npy",),
        lambda m: _npy(m.consensus),
        "consensus",
    ),
    "gomea": Export("Groups as a GOMEA linkage file", (".fos", ".linkage", ".txt"), _linkage),
    "adf": Export(
        "Problem in GOMEA's adf format", (".adf",), lambda m: format_adf(m.problem), "blocks"
    ),
    "python": Export(
        "Problem as a Python module", (".py",), lambda m: format_module(m.problem), "blocks"
    ),
}


def export_for(path: Path, kind: str = "") -> Export:
    """The export of that name or, without one, the export that the file's name asks for."""
    if kind:
        if kind not in EXPORTS:
            raise InputError(
                f"There is no export “{kind}”. There are {listing(list(EXPORTS), 99)}."
            )
        return EXPORTS[kind]
    by_suffix = {suffix: export for export in EXPORTS.values() for suffix in export.suffixes}
    for suffix in sorted(by_suffix, key=len, reverse=True):
        if path.name.lower().endswith(suffix):
            return by_suffix[suffix]
    endings = listing([".linkviz", ".json", *by_suffix], 99)
    raise InputError(f"Cannot tell what to write to {path.name}. The known endings are {endings}.")


def check_export(problem: Problem, method: str, path: Path, kind: str = "") -> None:
    """Refuse, before the run, what `write_export` would refuse after it."""
    export = export_for(path, kind)
    export.check(problem, method)
    if method and export.made_from == "blocks":
        export.content(Material(problem))  # it needs no run, and its format has limits


def write_export(material: Material, path: Path, kind: str = "") -> None:
    export = export_for(path, kind)
    export.check(material.problem, material.run.method if material.run else "")
    content = export.content(material)
    write_bytes(path, content.encode() if isinstance(content, str) else content)
