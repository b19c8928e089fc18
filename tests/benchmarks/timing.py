import os
import subprocess
import sys
import time
from contextlib import contextmanager

from threadpoolctl import threadpool_limits


def seconds(work, repeats=1):
    """The best of some repeats."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


@contextmanager
def one_core():
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(allowed)})
    try:
        with threadpool_limits(1):
            yield
    finally:
        os.sched_setaffinity(0, allowed)


# A process inherits its parent's peak memory, so a small one stands in between.
_LAUNCHER = """
import os, subprocess, sys
process = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL)
_, status, usage = os.wait4(process.pid, 0)
print(usage.ru_maxrss >> 10, os.waitstatus_to_exitcode(status))"""


def run_process(command):
    """Its seconds, its peak memory in MB, its exit status and its standard error."""
    start = time.perf_counter()
    ended = subprocess.run(
        [sys.executable, "-c", _LAUNCHER, *command], capture_output=True, text=True
    )
    return time.perf_counter() - start, *map(int, ended.stdout.split()), ended.stderr


def show(duration):
    return (
        f"{duration:.1f} s" if duration >= 1 else f"{duration * 1000:.{int(duration < 0.01)}f} ms"
    )


def compare(title, ours, peer):
    print(f"{title}: {show(ours)} against {show(peer)}, {peer / ours:.2f}×", flush=True)
