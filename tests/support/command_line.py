import json
import subprocess
import sys
from typing import NamedTuple

LINKVIZ = [sys.executable, "-m", "linkviz"]


class Finished(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


def python(script, **options):
    """Run a script in a fresh interpreter."""
    ended = subprocess.run(
        [sys.executable, "-X", "utf8", "-c", script],
        capture_output=True,
        encoding="utf-8",
        **options,
    )
    return Finished(ended.returncode, ended.stdout, ended.stderr)
