"""Which variable a number, a label such as s12, or a name stands for."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple, NoReturn

from linkviz.formats.outside.request import COUNTINGS, Request
from linkviz.formats.text import Line, checked_name, is_numeric, plain_whole
from linkviz.problem.model import Problem
from linkviz.runtime import limits
from linkviz.runtime.errors import InputError

# With the prefixes that R (V1, X1), MATLAB (Var1) and igraph (n0) give by themselves.
_LABEL = re.compile(r"(?:(s|x|v|n|var|bit|gene|node)[_ ]?)?(\d{1,18})", re.IGNORECASE)
_MISSING = ("nan", "na", "n/a", "none", "null", "inf")

Mentions = Mapping[str, int]  # each way that a variable is written, with its first line or 0


class Variables(NamedTuple):
    by_word: dict[str, int]
    size: int
    names: tuple[str, ...] = ()
    how: str = ""  # such as “counted from 0, since it has a 0”
    counting: str = ""


class Convention(NamedTuple):
    """How a kind of file is known to count."""

    first: int
    reason: str


def label_number(word: str) -> int | None:
    match = _LABEL.fullmatch(plain_whole(word))
    return int(match[2]) if match else None


def by_name(words: Collection[str], problem: Problem | None) -> dict[str, int]:
    """Those of the words that are a variable's name in the problem, or else its label."""
    if not problem:
        return {}
    uses = Counter(problem.names)
    own = {name.strip(): v for v, name in enumerate(problem.names) if name and uses[name] == 1}
    loose = {f"s{v + 1}": v for v in range(problem.variables)}
    loose |= {name.casefold(): v for name, v in own.items()}
    found = {word: own.get(word, loose.get(word.casefold())) for word in words}
    return {word: variable for word, variable in found.items() if variable is not None}


def identify(
    mentions: Mentions, request: Request, convention: Convention | None = None
) -> Variables:
    problem = request.problem
    numbers = {word: number for word in mentions if (number := label_number(word)) is not None}
    are_numbers = len(numbers) == len(mentions)
    named = by_name(mentions, problem)
    counts = are_numbers and (request.counting or convention)
    if problem and len(named) == len(mentions) and not counts:
        return Variables(named, problem.variables, how="by name" if named else "")
    if are_numbers:
        return _numbered(numbers, mentions, request, convention)
    strangers = [word for word in mentions if word not in named]
    stranger = next((word for word in strangers if word not in numbers), strangers[0])
    # Among names, NA or 1.5 may be one more. Among numbers it is a fault.
    if problem or is_numeric(stranger) or 2 * len(numbers) > len(mentions):
        what = "no variable's number" + (", nor a name in the problem" if problem else "")
        _fail(mentions[stranger], f"“{checked_name(stranger)[:30]}” is {what}.")
    if numbers and stranger.lower() in _MISSING:
        _fail(mentions[stranger], f"“{stranger}” stands in place of a variable.")
    limits.require(len(mentions), limits.VARIABLES, "variables")
    names = tuple(map(checked_name, mentions))
    return Variables({name: v for v, name in enumerate(names)}, len(names), names, "by name")


def _fail(line: int, message: str) -> NoReturn:
    if line:
        Line(line, []).fail(message)
    raise InputError(message[0].upper() + message[1:])


def _numbered(
    numbers: dict[str, int], mentions: Mentions, request: Request, convention: Convention | None
) -> Variables:
    if not numbers and request.size:
        return Variables({}, request.size)
    if not numbers:
        raise InputError("It names no variables, so it needs a problem to give it a size.")
    first, reason = _first_number(numbers, request, convention)
    low, high = min(numbers, key=numbers.__getitem__), max(numbers, key=numbers.__getitem__)
    if numbers[low] < first:
        _fail(mentions[low], "there is no variable 0, when they count from 1.")
    needed = numbers[high] - first + 1
    if request.size is not None and needed > request.size:
        _fail(
            mentions[high],
            f"“{high}”, counted from {first}, needs {needed:,} variables, "
            f"but the problem has {request.size:,}.",
        )
    limits.require(needed, limits.VARIABLES, "variables")
    index = {word: number - first for word, number in numbers.items()}
    how = f"counted from {first}, {reason}"
    return Variables(index, request.size or needed, (), how, f"from-{first}")


def _first_number(
    numbers: dict[str, int], request: Request, convention: Convention | None
) -> Convention:
    used = set(numbers.values())
    last = max(used)
    if request.counting:
        return Convention(list(COUNTINGS).index(request.counting), "as asked")
    if convention:
        return convention
    if 0 in used:
        return Convention(0, "since it has a 0")
    if all(word[0] in "sS" for word in numbers):
        return Convention(1, "as labels such as s1 are")
    if request.size is not None and last >= request.size:
        return Convention(1, f"since it has a {last}, the number of variables")
    if request.size is None and len(used) == last:
        return Convention(1, f"since it has every number from 1 to {last}")
    limits.require(last, limits.VARIABLES, "variables")
    neither = f"neither a 0 nor a {request.size}" if request.size else "no 0"
    raise request.question(
        f"It has {neither}, so its variables could count from 0 or from 1.", *COUNTINGS
    )


class Order(NamedTuple):
    variables: list[int]  # of each column
    names: tuple[str, ...] = ()  # by variable
    remark: str = ""


def column_order(titles: Sequence[str], line: int, request: Request) -> Order:
    """The variables of columns that are as many as the problem has, each with a title."""
    problem, size = request.problem, len(titles)
    as_they_come = list(range(size))
    if problem and list(titles) == [problem.name(v).strip() for v in as_they_come]:
        return Order(as_they_come, problem.names)
    named = by_name(titles, problem)
    numbers = [number for title in titles if (number := label_number(title)) is not None]
    is_numbered = sorted(numbers) in (as_they_come, list(range(1, size + 1)))
    if len(named) == size == len(set(named.values())):
        order = [named[title] for title in titles]
    elif is_numbered:
        first = min(numbers)
        order = [number - first for number in numbers]
    elif not problem:
        names = ("" if title == f"s{v + 1}" else title for v, title in enumerate(titles))
        return Order(as_they_come, tuple(map(checked_name, names)))
    elif not named and not any(problem.names):
        remark = "in the file's order, since the problem has no names"
        return Order(as_they_come, tuple(map(checked_name, titles)), remark)
    elif strangers := [title for title in titles if title not in named]:
        _fail(line, f"“{checked_name(strangers[0])[:30]}” is not a variable of the problem.")
    else:
        twice = Counter(named[title] for title in titles).most_common(1)[0][0]
        _fail(line, f"“{problem.name(twice)}” heads two columns.")
    return Order(order, remark="" if order == as_they_come else "put in order by its header")


def phrase(*parts: str) -> str:
    return ", ".join(filter(None, parts))
