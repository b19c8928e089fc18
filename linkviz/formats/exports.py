"""Structures and results as files for other programs."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from linkviz.formats import link_files
from linkviz.formats.cpp_header import format_header
from linkviz.formats.files import replacing
from linkviz.formats.instances.adf import format_adf
from linkviz.formats.latex import format_latex
from linkviz.formats.python_module import format_module
from linkviz.methods.registry import shows_optima
from linkviz.methods.run import Run
from linkviz.problem.cliques import maximal_cliques
from linkviz.problem.graphs import link_matrix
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
    def groups(self) -> list[list[int]]:
        return self.run.groups if self.run else maximal_cliques(self.problem.variables, self.links)

    @property
    def consensus(self) -> Floats:
        assert self.run and self.run.optima
        return self.run.optima.coassociation.consensus()


@dataclass(frozen=True)
class Export:
    title: str
    suffixes: tuple[str, ...]
    content: Callable[[Material], Iterable[str | bytes]]  # in pieces
    made_from: Literal["links", "consensus", "blocks"] = "links"

    def check(self, problem: Problem, method: str) -> None:
        """Refuse what a run of this method could not give. With no run, `method` is empty."""
        if self.made_from == "consensus" and not shows_optima(method):
            raise InputError(
                "Only a run with local optima, such as LLLC's, has a consensus matrix."
            )
        if problem.box and (self.made_from == "blocks" or not method):
            raise InputError("A black box has no known blocks to write. Export a run's links.")


def _of_links(
    title: str, suffix: str, write: Callable[[list[str], Links], Iterable[str]]
) -> Export:
    return Export(f"Links as {title}", (suffix,), lambda m: write(m.names, m.links))


def _of_blocks(title: str, suffixes: tuple[str, ...], write: Callable[[Problem], str]) -> Export:
    return Export(f"Problem {title}", suffixes, lambda m: [write(m.problem)], "blocks")


EXPORTS = {
    "graphml": _of_links("GraphML", ".graphml", link_files.graphml),
    "gexf": _of_links("GEXF", ".gexf", link_files.gexf),
    "links": _of_links("CSV", ".csv", link_files.links_csv),
    "matrix": Export(
        "Structure matrix as CSV",
        (".matrix.csv",),
        lambda m: link_files.matrix_csv(m.names, m.matrix),
    ),
    "npy": Export("Structure matrix for NumPy", (".npy",), lambda m: link_files.npy(m.matrix)),
    "consensus": Export(
        "Consensus matrix as CSV",
        (".consensus.csv",),
        lambda m: link_files.matrix_csv(m.names, m.consensus),
        "consensus",
    ),
    "consensus-npy": Export(
        "Consensus matrix for NumPy",
        (".consensus.npy",),
        lambda m: link_files.npy(m.consensus),
        "consensus",
    ),
    "gomea": Export(
        "Groups as a GOMEA linkage file",
        (".fos", ".linkage", ".txt"),
        lambda m: link_files.groups_file(m.groups),
    ),
    "adf": _of_blocks("in GOMEA's adf format", (".adf",), format_adf),
    "python": _of_blocks("as a Python module", (".py",), format_module),
    "cpp": _of_blocks("as a C++ header", (".hpp", ".h"), format_header),
    "latex": _of_blocks("as a LaTeX formula", (".tex",), format_latex),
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
    pieces = export.content(material)
    with replacing(path) as scratch, scratch.open("wb") as file:
        file.writelines(p.encode(errors="replace") if isinstance(p, str) else p for p in pieces)
