"""The decorator for kernels.

numba's disk cache notices changes only in a kernel's own file, so a kernel never calls one from
another file: Python passes arrays between them. numba is slow to import, so only modules that
compute import this one, and the window's own process imports none of those.
"""

import os
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
from numba.core import cgutils, event
from numba.extending import intrinsic

from linkviz.runtime.progress import on_compiling

Kernel = TypeVar("Kernel", bound=Callable[..., Any])


class _Announcer(event.Listener):  # type: ignore[misc]
    def on_start(self, compilation: Any) -> None:
        for announce in on_compiling:
            announce()

    def on_end(self, compilation: Any) -> None:
        pass


event.register("numba:compile", _Announcer())


def compiled(function: Kernel, **options: bool) -> Kernel:
    """Compile on first use, keep the result on disk, and run without the interpreter lock."""
    kernel = numba.njit(nogil=True, error_model="numpy", **options)(function)
    with suppress(RuntimeError):  # neither the installation nor the home folder can be written
        kernel.enable_caching()
    return cast(Kernel, kernel)


def compiled_in_place(function: Kernel) -> Kernel:
    """For a kernel that neither makes nor returns an array, and so need not count references."""
    return compiled(function, _nrt=False)


@intrinsic  # type: ignore[untyped-decorator]
def popcount(context: Any, word: Any = None) -> Any:
    return word(word), lambda _context, builder, _signature, values: builder.ctpop(values[0])


@intrinsic  # type: ignore[untyped-decorator]
def lowest_bit(context: Any, word: Any = None) -> Any:
    """The place of the lowest one in a word that is not zero."""

    def build(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.zext(builder.cttz(values[0], cgutils.true_bit), cgutils.intp_t)

    return numba.intp(word), build


def usable_cores() -> int:
    """How many threads a large run may use. NUMBA_NUM_THREADS lowers it."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return int(min(allowed or 1, numba.config.NUMBA_NUM_THREADS))
