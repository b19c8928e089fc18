"""A list of optima, opened in place of a problem."""

import re
from contextlib import suppress
from itertools import islice

from linkviz.formats.instances.format import Evidence, Format, Source
from linkviz.formats.optima import parse_strings, strings_in
from linkviz.formats.printed_arrays import as_bits
from linkviz.formats.text import is_numeric
from linkviz.runtime.errors import InputError

_MOSTLY_BITS = 0.75  # the share of its numbers that are bits, in a list of strings with a fault


def _evidence(source: Source) -> Evidence:
    with suppress(InputError):  # the head may end within a string
        if not any(strings_in(source.head)):  # spares a pass over a long text of other things
            return Evidence.NONE
    try:
        first = list(islice(strings_in(source.text), 20))
    except InputError:
        return Evidence.TRACE if _is_mostly_bits(source) else Evidence.NONE
    return Evidence.LAYOUT if len(first) > 1 and len(first[0].bits) > 1 else Evidence.NONE


def _is_mostly_bits(source: Source) -> bool:
    fields = re.split(r"[\s,;\"'()\[\]]+", source.head[:10_000])
    numbers = [field for field in fields if is_numeric(field)]
    return sum(not as_bits(number).strip("01") for number in numbers) > _MOSTLY_BITS * len(numbers)


OPTIMA = Format(
    "List of optima",
    "a list of optima",
    _evidence,
    lambda source: parse_strings(source.text),
    "nothing, for LLLC only",
)
