"""The largest inputs that linkviz accepts. Check them before allocating anything."""

from linkviz.runtime.errors import InputError

VARIABLES = 20_000
BLOCKS = 250_000
PAIRS = 10_000_000  # pairs of variables, summed over the blocks
TABLE_ORDER = 16
TABLE_VALUES = 2_000_000  # summed over the blocks
MAGNITUDE = 1e100  # of a weight or a value, so that sums stay finite
POPULATION = 1_000_000
POPULATION_BITS = 500_000_000  # strings times variables
DENSE_VARIABLES = 8_000  # where every pair has a weight
STEPS = 1_000_000  # that a user's detector yields
FILE_BYTES = 32_000_000  # after decompression
FILE_LINES = 1_000_000


def require(amount: int, limit: int, what: str) -> None:
    """Refuse an `amount` of `what` (a plural noun) that is past its limit."""
    if amount > limit:
        shown = f"{amount:,}" if amount < 10**18 else "That many"
        raise InputError(f"{shown} {what} are past the limit of {limit:,}.")
