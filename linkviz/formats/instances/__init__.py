"""Other programs' problem files, one module a family of formats."""

from linkviz.errors import InputError
from linkviz.formats.instances import adf, block_list, dimacs, graphml, nk, quadratic
from linkviz.formats.instances.format import Format, Source
from linkviz.words import listing

# In the order in which they are asked whether a file is theirs.
FORMATS: dict[str, Format] = {
    "graphml": graphml.GRAPHML,
    "cnf": dimacs.CNF,
    "qubo": quadratic.QUBO,
    "adf": adf.ADF,
    "ising-p3": quadratic.ISING_P3,
    "ising-dsmga2": quadratic.ISING_DSMGA2,
    "wcnf": dimacs.WCNF,
    "biqmac": quadratic.BIQMAC,
    "maxcut": quadratic.MAXCUT,
    "nk": nk.NK,
    "blocks": block_list.BLOCKS,
}
_WITHOUT_NUMBERS = ("graphml", "blocks")


def format_named(name: str) -> Format:
    if name not in FORMATS:
        raise InputError(f"There is no format “{name}”. There are {listing(list(FORMATS), 99)}.")
    return FORMATS[name]


def recognise(source: Source) -> str:
    if not source.text.strip():
        raise InputError("The file is empty.")
    for name, candidate in FORMATS.items():
        if (name in _WITHOUT_NUMBERS or source.opening) and candidate.recognises(source):
            return name
    raise InputError(f"Its format is not one of {listing(list(FORMATS), 99)}.")
