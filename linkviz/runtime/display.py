"""Whether Qt can start. On Linux it aborts the process when it cannot, so this is asked first."""

import ctypes
import os
import sys

from linkviz.runtime.errors import InputError

# Each library with its Debian package. Figures need the first few even with no display.
_FOR_FIGURES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1 fonts-dejavu-core",
    "libxkbcommon.so.0": "libxkbcommon0",
}
_FOR_X11 = {
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
}
_NO_DISPLAY = (
    "There is no display to open a window on. These commands need none: "
    "info, eval, detect, explain, sweep, render, handout and convert. See linkviz --help."
)


def missing_packages(for_window: bool = True) -> list[str]:
    wanted = (
        (_FOR_FIGURES | _FOR_X11 if for_window else _FOR_FIGURES) if sys.platform == "linux" else {}
    )
    missing = []
    for library, packages in wanted.items():
        try:
            ctypes.CDLL(library)
        except OSError:
            missing += packages.split()
    return missing


def require_libraries(for_window: bool) -> None:
    if missing := missing_packages(for_window):
        raise InputError(
            "Qt needs system libraries that are missing. On Debian or Ubuntu, install them with:\n"
            f"  sudo apt-get install {' '.join(missing)}"
        )


def require_display() -> None:
    platform = os.environ.get("QT_QPA_PLATFORM") or (
        "wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb"
    )
    uses_x11 = sys.platform == "linux" and platform == "xcb"
    if uses_x11 and not os.environ.get("DISPLAY"):
        raise InputError(_NO_DISPLAY)
    require_libraries(for_window=uses_x11)
    if uses_x11 and not _x11_answers():
        raise InputError(f"{os.environ['DISPLAY']} does not answer. {_NO_DISPLAY}")


def has_display() -> bool:
    try:
        require_display()
    except InputError:
        return False
    return True


def _x11_answers() -> bool:
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    # The connection stays open: an X server may reset itself when its only client leaves.
    return not xcb.xcb_connection_has_error(ctypes.c_void_p(xcb.xcb_connect(None, None)))
