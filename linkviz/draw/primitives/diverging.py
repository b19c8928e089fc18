"""The colour map for signed values."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

UNDEFINED = "#000000"  # darker than any of its colours, and unlike the grey of its zero


@cache
def diverging_table() -> NDArray[np.uint8]:
    """256 RGB rows from blue through grey to yellow. Lightness rises, so greyscale keeps signs."""
    import pyqtgraph

    table: NDArray[np.uint8] = pyqtgraph.colormap.get("CET-D7").getLookupTable(nPts=256)
    return table[:, :3]
