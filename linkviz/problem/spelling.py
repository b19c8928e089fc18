"""How a formula spells the names of variables and blocks."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from linkviz.problem.functions import BY_ONES, SUB_FUNCTIONS, TABLE

QUOTED = r'"(?:[^"\\]|\\.)*+"'
WORD = r"[^\W\d_]\w*"
_FUNCTION_WORDS = "|".join([*SUB_FUNCTIONS, BY_ONES, TABLE]).replace("-", "|")
_RESERVED = re.compile(rf"(?:f|as|s|x|(?:middle_?)?(?:{_FUNCTION_WORDS}))[_\d]*")


def quoted(name: str) -> str:
    """As in JSON. What cannot be seen is escaped too, since a text field would change it."""
    text = json.dumps(name, ensure_ascii=False)
    return "".join(c if c.isprintable() else json.dumps(c)[1:-1] for c in text)


def is_bare(name: str) -> bool:
    """Whether it needs no quotes: it is one word, which means nothing else in a formula.

    >>> [is_bare(name) for name in ("rain", "wet grass", "s3", "X₃", "trap")]
    [True, False, False, False, False]
    """
    folded = unicodedata.normalize("NFKC", name).lower()
    return bool(re.fullmatch(WORD, name)) and not _RESERVED.fullmatch(folded)


class Spelling:
    """The variables' names, to write and to read. One that two variables have stands for neither.

    >>> spelling = Spelling(("rain", "s1", "", "twin", "twin"))
    >>> [spelling.of(variable) for variable in range(5)]
    ['rain', '"s1"', 's3', 's4', 's5']
    """

    def __init__(self, names: Sequence[str] = ()) -> None:
        self.names, self.uses = names, Counter(names)
        self.variables = {name: v for v, name in enumerate(names) if name and self.uses[name] == 1}

    def of(self, variable: int) -> str:
        name = self.names[variable] if variable < len(self.names) else ""
        if name not in self.variables or name == f"s{variable + 1}":
            return f"s{variable + 1}"
        return name if is_bare(name) else quoted(name)


NUMBERS = Spelling()
