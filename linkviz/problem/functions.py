"""The named sub-functions. Each is a function of u, the number of ones among k variables."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class SubFunction:
    summary: str
    value: Callable[[int, int], float]  # (u, k)


SUB_FUNCTIONS = {
    "trap": SubFunction("k if u = k, else k − u − 1", lambda u, k: k if u == k else k - u - 1),
    "deceptive": SubFunction(
        "1 if u = k, else 0.9 − 0.5·u/k", lambda u, k: 1 if u == k else 0.9 - 0.5 * u / k
    ),
    "nith": SubFunction("k if u = k, else 0", lambda u, k: k if u == k else 0),
    "valley": SubFunction("|u − ⌊k/2⌋|", lambda u, k: abs(u - k // 2)),
    "middle-trap": SubFunction(
        "k if u = ⌊k/2⌋, else |u − ⌊k/2⌋| − 1",
        lambda u, k: k if u == k // 2 else abs(u - k // 2) - 1,
    ),
    "parity": SubFunction("u mod 2", lambda u, k: u % 2),
    "onemax": SubFunction("u", lambda u, k: u),
    "product": SubFunction("1 if u = k, else 0", lambda u, k: u == k),
    "clause": SubFunction("−1 if u = 0, else 0", lambda u, k: -1 if u == 0 else 0),
    "spin": SubFunction("the product of the spins 2x − 1", lambda u, k: (-1) ** (k - u)),
    "equal": SubFunction("1 if u = 0 or u = k, else 0", lambda u, k: u in (0, k)),
}

# Blocks of these two kinds carry their own values.
BY_ONES = "values"
TABLE = "table"
