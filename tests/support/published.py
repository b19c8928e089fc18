"""Published instance files, which are not part of the project. Tests skip without them."""

import json
import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
FIXTURES = ROOT / "tests" / "fixtures"
INSTANCES = Path(os.environ.get("LINKVIZ_INSTANCES", ROOT.parent / "shared" / "instances"))
_INDEX = INSTANCES / "expected.json"
EXPECTED = json.loads(_INDEX.read_text()) if _INDEX.exists() else {}


def instance(name):
    if not _INDEX.exists():
        pytest.skip(f"the published instances are not in {INSTANCES}; set LINKVIZ_INSTANCES")
    return INSTANCES / name
