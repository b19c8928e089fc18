"""What is seen, as plain data. It may be typed by hand, so what does not fit is left out."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from linkviz.runtime import limits

ViewState = Mapping[str, Any]  # a scene saves it as it is

_FARTHEST = 1e9
_Count = Annotated[int, Meta(ge=0, le=limits.POPULATION)]
_Number = Annotated[int, Meta(ge=1, le=limits.POPULATION)]
_Share = Annotated[float, Meta(ge=0, le=1)]
_Place = Annotated[float, Meta(ge=-_FARTHEST, le=_FARTHEST)]
_Length = Annotated[float, Meta(ge=1 / _FARTHEST, le=_FARTHEST)]
_Window = tuple[_Place, _Place, _Length, _Length]  # left, top, width and height
_Form = dict[str, str | int | bool]

# Any other key holds what its default does: text, a switch or a whole number.
_SHAPES: dict[str, Any] = {
    **dict.fromkeys(["camera", "zoom", "matrix_zoom"], _Window),
    **dict.fromkeys(["divider", "split"], _Share),
    **dict.fromkeys(["blocks", "optima", "nodes", "group"], list[_Number]),
    **dict.fromkeys(["climber", "entrant", "example", "bisection", "node", "row"], _Number),
    **dict.fromkeys(["variable", "seeds"], _Number),
    **dict.fromkeys(["close_up", "speed", "scroll", "value_scroll"], _Count),
    **dict.fromkeys(["form", "family"], _Form),
    "hidden": list[str],
    "bar": tuple[_Number, _Number],
    "hunt": dict[Literal["seeds", "seed", "population"], Annotated[int, Meta(ge=0, le=2**63 - 1)]],
    "runs": Annotated[list[dict[str, Any]], Meta(max_length=100)],
}
_SHAPE_OF_TYPE: dict[type, Any] = {int: _Count}


def changes(defaults: ViewState, state: ViewState) -> ViewState:
    """Just as a file would give them back."""
    plain = msgspec.json.decode(msgspec.json.encode(state, enc_hook=lambda number: number.item()))
    return {name: value for name, value in plain.items() if value != defaults[name]}


def completed(defaults: ViewState, given: ViewState) -> ViewState:
    return {name: _fitting(name, given.get(name), default) for name, default in defaults.items()}


def _fitting(name: str, value: object, default: object) -> object:
    shape = _SHAPES.get(name) or _SHAPE_OF_TYPE.get(type(default), type(default))
    try:
        return default if value is None else msgspec.convert(value, shape)
    except msgspec.ValidationError:
        return default
