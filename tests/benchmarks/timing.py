import os
import subprocess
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


def run_process(command):
    """Its seconds, its peak memory in MB, and its exit status."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    return time.perf_counter() - start, usage.ru_maxrss >> 10, process.returncode


def show(duration):
    return (
        f"{duration:.1f} s" if duration >= 1 else f"{duration * 1000:.{int(duration < 0.01)}f} ms"
    )


def compare(title, ours, peer):
    print(f"{title}: {show(ours)} against {show(peer)}, {peer / ours:.2f}×", flush=True)
