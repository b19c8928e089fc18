import os
from importlib.resources import files

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if os.name == "nt":  # Offscreen, Qt finds no fonts there. ziamath's ziafont brings DejaVu Sans.
    os.environ.setdefault("QT_QPA_FONTDIR", str(files("ziafont") / "fonts"))
# Tests already fill every core, and idle BLAS threads spin.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("LINKVIZ_NO_WARM_UP", "1")

import pytest
from hypothesis import settings

from linkviz.cli.app import main
from tests.support.command_line import Finished

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.register_profile("long", deadline=None, max_examples=3000, database=None)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


@pytest.fixture(autouse=True)
def private_folders(tmp_path, monkeypatch):
    """Each test works in a folder of its own, and never sees the user's settings or recovery."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LINKVIZ_HOME", str(tmp_path / "home"))


@pytest.fixture
def cli(capsys):
    def run(*arguments):
        with pytest.raises(SystemExit) as ending:
            main([str(argument) for argument in arguments])
        return Finished(ending.value.code, *capsys.readouterr())

    return run
