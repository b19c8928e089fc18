"""Line and point charts, as plain descriptions."""

from collections.abc import Sequence
from dataclasses import dataclass

from linkviz.runtime.arrays import Floats


@dataclass(frozen=True, eq=False)
class Curve:
    x: Floats
    y: Floats
    label: str = ""  # for the legend
    series: int = 0  # decides colour, symbol and dashes, so that grey print tells them apart too
    line: bool = True
    points: bool = False
    error: Floats | None = None
    band: tuple[Floats, Floats] | None = None
    is_off_scale: bool = False  # its points have no y, and are drawn in a strip above the others


@dataclass(frozen=True, eq=False)
class Chart:
    curves: Sequence[Curve] = ()
    x_label: str = ""
    y_label: str = ""
    title: str = ""
    log_x: bool = False
    log_y: bool = False
    from_zero: bool = True
    has_x_scale: bool = True  # without one, x only sets the series side by side
    off_scale_label: str = ""
    has_free_corner: bool = True  # for a short legend
