"""Files that a released version saved. `version-1-runs.json` has what that version made of them."""

import json
import shutil
from pathlib import Path

import pytest

from linkviz.analysis.outcome import run_and_score
from linkviz.document.markup import plain
from linkviz.formats.document_file import VERSION, save_document
from linkviz.formats.sources import Reading, open_source
from tests.support.published import FIXTURES

RELEASED = FIXTURES / "released"
RECORDED = json.loads((RELEASED / "version-1-runs.json").read_text())
DOCUMENTS = sorted(path.name for path in (RELEASED / "version-1").glob("*.linkviz"))


@pytest.fixture(autouse=True)
def copies(private_folders):
    shutil.copytree(RELEASED / "version-1", ".", dirs_exist_ok=True)


def opened(name):
    return open_source(name, Reading(run_code=True)).document


def without_empty(value):
    if isinstance(value, dict):
        return {key: without_empty(entry) for key, entry in value.items() if entry != []}
    return list(map(without_empty, value)) if isinstance(value, list) else value


@pytest.mark.parametrize("name", DOCUMENTS)
def test_a_document_gives_the_links_that_it_gave(name):
    document = opened(name)
    parts = {"run": (document, "run"), "optima": (document, "optima")}
    for number, scene in enumerate(document.scenes, start=1):
        parts[f"scene {number}"] = scene.document, scene.workspace.replace("detect", "run")
    for part, recorded in RECORDED[name].items():
        content, settings = parts[part]
        run = run_and_score(content.problem, getattr(content, settings)).run
        links = " ".join(f"{i + 1}-{j + 1}" for i, j in run.links.tolist())
        assert {"population": run.population, "links": links} == recorded, part


@pytest.mark.parametrize("name", DOCUMENTS)
def test_saving_a_document_again_loses_nothing(name):
    document = opened(name)
    old, new = json.loads(Path(name).read_bytes()), json.loads(save_document(document, Path("new")))
    assert opened("new") == document
    assert (old.pop("version"), new.pop("version")) == (1, VERSION)
    for scene in old.get("scenes", []) + new.get("scenes", []):
        scene["view"] = scene["view"].partition(":")[0]
        scene.pop("state", None)
    for scene in new.get("scenes", []):
        scene |= {key: plain(scene[key]) for key in ("title", "caption") if key in scene}
    assert without_empty(new) == without_empty(old)


def test_a_view_s_packed_state_becomes_data():
    saved = json.loads(save_document(opened("lesson-with-optima.linkviz"), Path("new")))
    assert [(scene["view"], scene.get("state", {})) for scene in saved["scenes"]] == [
        ("search", {}),
        ("search", {"optima": [1, 5]}),
        ("heatmaps", {}),
        ("heatmaps", {"show": "consensus"}),
        ("heatmaps", {"show": "consensus"}),
        ("heatmaps", {"show": "consensus", "order": "cluster"}),
        ("dendrogram", {}),
        ("heatmaps", {"show": "phi", "outlines": "found"}),
    ]
    assert opened("lecture.linkviz").scenes[5].state == {"show": "phi", "outlines": "found"}


def test_a_sweep_resumes_with_the_row_that_it_had_before(cli):
    lines = Path("sweep.csv").read_text().splitlines(keepends=True)
    Path("sweep.csv").write_text("".join(lines[:2] + lines[3:]))
    ended = cli("sweep", "C4_5", "C4_10", "--trials", 2, "--jobs", 1, "-o", "sweep.csv")
    assert "3 of 4 bisections are already done" in ended.err
    assert Path("sweep.csv").read_text() == "".join(lines)
