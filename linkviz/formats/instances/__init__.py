"""Other programs' problem files, one module a family of formats."""

from linkviz.formats.instances import (
    adf,
    block_list,
    coo,
    dimacs,
    edge_list,
    graphml,
    hmetis,
    nk,
    opb,
    optima_list,
    quadratic,
    results,
    symmetric,
    tdmk,
    unread,
)
from linkviz.formats.instances.format import Format
from linkviz.runtime.errors import InputError
from linkviz.runtime.words import listing

# The first format to find its mark in a file has it. Otherwise the order only words messages.
KNOWN_FORMATS: dict[str, Format] = {
    "graphml": graphml.GRAPHML,
    "cnf": dimacs.CNF,
    "qubo": quadratic.QUBO,
    "wcnf": dimacs.WCNF,
    "adf": adf.ADF,
    "qs": symmetric.QS,
    "coo": coo.COO,
    "opb": opb.OPB,
    "run": results.RUN_REPORT,
    "sweep": results.SWEEP,
    "gexf": results.GEXF,
    "dimacs-graph": unread.DIMACS_GRAPH,
    "matrix-market": unread.MATRIX_MARKET,
    "gml": unread.GML,
    "pajek": unread.PAJEK,
    "dot": unread.DOT,
    "matrix": results.MATRIX,
    "gomea": results.GOMEA,
    "hmetis": hmetis.HMETIS,
    "metis": unread.METIS,
    "adjacency-list": unread.ADJACENCY_LIST,
    "counted-edges": unread.COUNTED_EDGES,
    "orlib": symmetric.ORLIB,
    "tdmk": tdmk.TDMK,
    "ising-p3": quadratic.ISING_P3,
    "ising-dsmga2": quadratic.ISING_DSMGA2,
    "biqmac": quadratic.BIQMAC,
    "maxcut": quadratic.MAXCUT,
    "nk": nk.NK,
    "edges": edge_list.EDGES,
    "blocks": block_list.BLOCKS,
    "optima": optima_list.OPTIMA,
}
FORMATS = {name: known for name, known in KNOWN_FORMATS.items() if known.reader}


def format_named(name: str) -> Format:
    if name not in KNOWN_FORMATS:
        raise InputError(f"There is no format “{name}”. There are {listing(list(FORMATS), 99)}.")
    return KNOWN_FORMATS[name]
