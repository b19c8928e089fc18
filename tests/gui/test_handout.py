"""Handouts as files, and as a student finds them in a real browser."""

import io
import os
import re
import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from scipy.ndimage import binary_dilation

import linkviz
from linkviz.document.experiment import Experiment
from linkviz.document.model import Document, Scene
from linkviz.formats.document_file import save_document
from linkviz.formats.sources import open_source
from linkviz.gui.handout.writing import write_handout
from linkviz.methods.settings import Settings
from linkviz.runtime.progress import silent
from tests.support.browser import CHROMIUM, Browser
from tests.support.driver import naming_file, wait_until
from tests.support.published import ROOT
from tests.support.warm_workers import reuse_workers

HOSTILE = '</script><img src=x onerror="alert(1)"> & co'
NAMES = "</svg>", "<img>", "a&b", '"q"', "s5", "s6"
SECRET = "Only for the speaker"
DESKTOP, PHONE = (1280, 800), (390, 780, True)


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    if not CHROMIUM:
        pytest.skip("chromium is not on PATH")
    browser = Browser(tmp_path_factory.mktemp("profile"))
    yield browser
    browser.close()


@pytest.fixture(autouse=True)
def warm(qapp, monkeypatch):
    reuse_workers(monkeypatch)


def lecture():
    five = open_source("figure-5").document.content
    named = replace(five, problem=replace(five.problem, names=NAMES))
    sweep = ROOT / "tests/fixtures/released/version-1/sweep.csv"
    scenes = (
        Scene(five, "Six steps", "Watch the links.", SECRET, view="tree", advance="step"),
        Scene(named, HOSTILE, HOSTILE, workspace="design", shows="canvas"),
        Scene(five, "The matrix", "All is found.", view="matrix", step=6, shows="panel"),
        Scene(five, "Guess", answer="hidden", shows="canvas", step=5, advance="play"),
        Scene(five, "Sums", "- *Blocks* add\n$$f = \\sum_b f_b$$", workspace="words", view="text"),
        Scene(five, "Growth", workspace="experiments", experiment=Experiment(sweep.read_text())),
    )
    return replace(five, title=HOSTILE, notes=SECRET, scenes=scenes)


@pytest.fixture(scope="module")
def page(qapp, tmp_path_factory):
    path = tmp_path_factory.mktemp("handout") / "lecture.html"
    with pytest.MonkeyPatch.context() as patch:
        reuse_workers(patch)
        write_handout(silent, path, lecture(), False)
    return path


def picture(browser):
    return browser.value("document.getElementById('picture').innerHTML")


def written(browser):
    return browser.value("[...document.querySelectorAll('#picture text')].map(t => t.textContent)")


def inked(png):
    """Above the stage's line of text."""
    return np.asarray(Image.open(io.BytesIO(png)).convert("L"))[:630] < 180


def pages_of(path):
    return len(re.findall(rb"/Type /Page\b", Path(path).read_bytes()))


def test_a_student_steps_plays_and_pages_by_keys(browser, page):
    browser.open(page, *DESKTOP)
    assert (browser.text("#title"), browser.text("#caption")) == ("Six steps", "Watch the links.")
    left, right = browser.boxes("#picture > svg")
    assert left["right"] <= right["left"] + 1 and right["bottom"] <= browser.boxes("#words")[0]["y"]
    start = picture(browser)
    browser.value("""seen = new Set(); view = document.querySelector('#picture > svg');
        new MutationObserver(() => seen.add(view.innerHTML)).observe(view, {childList: true})""")
    browser.press("ArrowRight")
    assert browser.text("#label") == "1 / 6"
    assert "s1" in browser.text("#sentence") and "3 new links" in browser.text("#sentence")
    browser.wait_until(lambda: browser.value("seen.size") > 1)  # the links grow
    browser.press("ArrowLeft")
    browser.wait_until(lambda: picture(browser) == start)
    assert browser.text("#sentence") == ""

    browser.press("End", "ArrowLeft", "ArrowLeft", " ")
    browser.wait_until(lambda: browser.text("#label") == "Result")
    assert browser.value("document.getElementById('play').ariaPressed") == "false"
    browser.press("ArrowRight", "PageDown")
    assert (browser.text("#title"), browser.text("#label")) == ("The matrix", "6 / 6")
    assert browser.value("location.hash") == "#3"
    assert browser.complaints == [] and browser.requests == [page.as_uri()]


def test_a_student_taps_and_swipes_on_a_phone(browser, page):
    browser.open(page, *PHONE)
    upper, lower = browser.boxes("#picture > svg")
    assert upper["bottom"] <= lower["top"] + 1 and lower["height"] > 250
    for box in browser.boxes("#picture > svg, #words, button"):
        assert box["left"] >= 0 and box["right"] <= 390 and box["bottom"] <= 780
    browser.touch("#forward")
    browser.wait_until(lambda: browser.text("#label") == "1 / 6")
    browser.touch("#picture > svg:last-child")
    browser.wait_until(lambda: browser.boxes("#picture > svg")[1]["height"] > 500)
    browser.touch("#words", across=-120)
    browser.wait_until(lambda: browser.text("#title") == HOSTILE)
    browser.touch("#picture", across=120)
    browser.wait_until(lambda: browser.text("#title") == "Six steps")
    assert browser.complaints == [] and browser.requests == [page.as_uri()]


def test_a_hidden_answer_is_one_more_step(browser, page):
    browser.open(page, *DESKTOP)
    browser.press("PageDown", "PageDown", "PageDown", "End", "ArrowLeft")
    browser.wait_until(lambda: "trap4" not in written(browser))
    browser.press("ArrowRight")
    browser.wait_until(lambda: "trap4" in written(browser))
    assert browser.text("#label") == "Answer"


def test_a_phone_sets_a_text_scene_as_text_with_its_mathematics(browser, page):
    browser.open(page, *PHONE)
    browser.press(*["PageDown"] * 4)
    assert browser.text(".bullet em") == "Blocks" and not browser.boxes("#picture")[0]["height"]
    browser.wait_until(lambda: browser.boxes(".formula img")[0]["height"] > 30)
    assert browser.complaints == []


def test_users_text_stays_text_and_notes_stay_at_home(browser, page):
    browser.open(page, *DESKTOP)
    browser.press("PageDown")
    assert browser.value("document.title") == HOSTILE
    assert browser.text("#title") == browser.text("#caption") == HOSTILE
    assert set(NAMES[:4]) <= set(written(browser))
    assert browser.boxes("img") == [] and browser.complaints == []
    content = browser.value("unpack().then(JSON.stringify)")
    assert "Watch the links" in content and SECRET not in content + page.read_text("utf-8")
    browser.value("document.body.insertAdjacentHTML('beforeend', '<img src=x onerror=ran=1>')")
    browser.wait_until(lambda: "Content Security Policy" in str(browser.complaints))
    assert browser.value("window.ran") is None


@pytest.mark.parametrize("scene", [3, 6], ids=["matrix", "chart"])
def test_the_page_shows_what_the_stage_does(browser, page, cli, scene):
    save_document(lecture(), Path("talk.linkviz"))
    arguments = "--scene", scene, "--size", "1280x720", "-o", "stage.png"
    assert cli("render", "talk.linkviz", *arguments).status == 0
    browser.open(page, *DESKTOP)
    browser.press(*["PageDown"] * (scene - 1))
    browser.value("""view = document.querySelector('#picture > svg');
        view.style = `position: fixed; inset: 0; height: ${view.viewBox.baseVal.height}px`;
        document.querySelector('header').remove()""")
    stage, shown = inked(Path("stage.png").read_bytes()), inked(browser.screenshot())
    assert stage.sum() > 5000
    for one, other in (stage, shown), (shown, stage):
        assert (one & ~binary_dilation(other, iterations=3)).sum() < 100


def test_a_long_run_is_thinned_to_the_room_that_there_is(browser, cli, monkeypatch):
    monkeypatch.setattr("linkviz.gui.handout.writing._ROOM", 75_000)
    assert cli("handout", "C4_30", "-o", "long.html").status == 0
    assert Path("long.html").stat().st_size < 125_000  # as 5 MB is to the usual room
    browser.open(Path("long.html"), *DESKTOP)
    assert browser.text("#label") == "0 / 60" and browser.value("stops().length") < 30
    browser.press("End")
    assert browser.text("#sentence") == "Found 150 links: exactly the true structure."


def test_results_in_a_notebook_play_apart(browser):
    results = linkviz.detect("figure-5", seed=1), linkviz.detect("C4_5", "probe", seed=1)
    Path("notebook.html").write_text("".join(r._repr_html_() for r in results), "utf-8")
    browser.open(Path("notebook.html"), 1000, 1200, ready="iframe")

    def labels():
        return [browser.text("#label", **frame) for frame in browser.frames[1:]]

    browser.wait_until(lambda: labels() == ["Result", "Result"])
    browser.click(400, 200)
    browser.press("ArrowLeft", "ArrowLeft")
    browser.wait_until(lambda: sorted(labels()) == ["5 / 6", "Result"])
    assert browser.complaints == []


def test_slides_follow_the_clicker_and_leave_the_data_folder_alone(cli):
    save_document(lecture(), Path("talk.linkviz"))
    assert cli("handout", "talk.linkviz", "-o", "slides.pdf").status == 0
    pdf = Path("slides.pdf").read_bytes()
    assert pages_of("slides.pdf") == 8 + 1 + 1 + 3 + 1 + 1
    assert b"/MediaBox [0 0 960.000000 540.000000]" in pdf and b"/Subtype /Image" not in pdf
    streams = re.findall(rb"/FlateDecode\s*>>\s*stream\n(.*?)endstream", pdf, re.DOTALL)
    assert sum(b" Tj" in zlib.decompress(stream) for stream in streams) >= 9
    assert not Path("home").exists() and os.environ["LINKVIZ_HOME"] == str(Path.cwd() / "home")


@pytest.mark.parametrize("begun_on", ["figure-5", "C4_5"])
def test_a_handout_is_not_named_after_the_structure_that_its_lecture_began_on(tmp_path, begun_on):
    document = open_source(begun_on).document
    scene = Scene(document.content, "Sums", workspace="words", view="text")
    write_handout(silent, tmp_path / "week 3.html", replace(document, scenes=(scene,)), False)
    assert "<title>week 3</title>" in (tmp_path / "week 3.html").read_text("utf-8")


def test_a_scene_s_code_runs_only_with_consent(cli):
    Path("box.py").write_text("open(__file__ + '.ran', 'w')\ndef f(s):\n    return s[0] * s[1]\n")
    box = Document(linkviz.load("box.py:f", variables=3), run=Settings("probe", seed=1))
    save_document(replace(box, scenes=(Scene(box),)), Path("box.linkviz"))
    Path("box.py.ran").unlink(missing_ok=True)
    refused = cli("handout", "box.linkviz", "-o", "box.pdf")
    assert refused.status == 2 and "Scene 1" in refused.err and "--run-code" in refused.err
    assert not Path("box.py.ran").exists() and not Path("box.pdf").exists()
    assert cli("handout", "box.linkviz", "-o", "box.pdf", "--run-code").status == 0
    assert Path("box.py.ran").exists() and pages_of("box.pdf") == 1


def test_the_window_hands_out_scenes_that_are_not_saved(launch):
    driver = launch("figure-5")
    driver.press("Ctrl+Shift+A", "Right", "Ctrl+Shift+A")
    driver.answer(naming_file(Path("mine.pdf").resolve()))
    driver.press("Ctrl+Alt+E")
    wait_until(lambda: not driver.window.exports.slot.is_busy)
    assert "Saved" in driver.texts and pages_of("mine.pdf") == 2


def test_a_lesson_renders_as_its_first_scene_unless_a_view_is_asked_for(cli):
    assert cli("render", "lesson-2", "-o", "scene.svg").status == 0
    assert cli("render", "lesson-2", "--view", "graph", "-o", "graph.svg").status == 0
    assert "Outlook" in Path("scene.svg").read_text("utf-8")
    assert "Outlook" not in Path("graph.svg").read_text("utf-8")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("handout lesson-2 -o talk.svg", ".html or .pdf"),
        ("handout lesson-2 -o nowhere/talk.pdf", "no folder"),
        ("render lesson-2 --scene 0 -o a.png", "from 1 to"),
        ("render figure-5 --scene 1 -o a.png", "no scenes"),
        ("render lesson-2 --scene 1 --step 2 -o a.png", "only --size and --dark"),
    ],
)
def test_bad_requests_are_refused(cli, line, message):
    finished = cli(*line.split())
    assert finished.status == 2 and message in finished.err
