import linkviz
from linkviz.document.model import Document
from linkviz.draw.figures.block_bits import BROKEN, SOLVED, bit_colour
from linkviz.draw.figures.race import lane_areas
from linkviz.draw.primitives.theme import LIGHT
from linkviz.formats.document_file import format_document, parse_document
from linkviz.optimisers.settings import BUDGET, SEEDS
from tests.support.pixels import Shot, texts_of

TRAPS = "separate(trap5, blocks=10)"


def click_optimise(app):
    tabs = app.window.tabs
    app.click(tabs, tabs.tabRect(4).center())


def lanes_of(app):
    return lane_areas(app.problem, app.workspace.racer.standings, app.workspace.race.board.area)


def test_one_click_races_no_linkage_against_the_true_one(launch):
    app = launch(TRAPS, "probe")
    click_optimise(app)
    assert "GA, no linkage: 0 of 10 runs solved within 100,000 evaluations" in app.sentence
    assert "GA, true linkage: 10 of 10 runs solved" in app.sentence
    shot, (blind, informed) = Shot.of_widget(app.workspace.race.board), lanes_of(app)
    solved, broken = (bit_colour(kind, 1, LIGHT) for kind in (SOLVED, BROKEN))
    assert shot.mask(solved, informed).sum() > 20 * shot.mask(solved, blind).sum()
    assert shot.has(broken, blind)
    assert not shot.mask(broken, informed, tolerance=5).any()

    app.press("Home")
    assert "0 of 10 solved so far" in texts_of(app.workspace.figures()["Race"])
    app.press("Right")
    app.click(app.workspace.race.board, blind.center().toPoint())
    assert app.sentence.startswith("Generation 1. The cut went through s")
    assert "broke a solved block" in app.sentence
    assert Shot.of_widget(app.workspace.crossing.board).has(broken)
    assert "from the donor" in texts_of(app.workspace.figures()["Graph"])
    first = app.sentence
    app.push("Another")
    assert app.sentence != first


def test_a_tiny_problem_says_so_and_offers_a_harder_one(launch):
    app = launch("figure-5")
    app.press("Ctrl+5")
    assert "only 64 strings" in app.sentence
    app.push("Race on ten")
    assert "0 of 10 runs solved" in app.sentence
    app.press("Ctrl+Z")
    assert "only 64 strings" in app.sentence


def test_gomea_s_tree_grows_along_the_timeline_and_the_race_is_saved(launch, tmp_path):
    app = launch(TRAPS, "probe")
    app.press("Ctrl+5")
    settings = app.workspace.settings
    app.enter(settings.fields[SEEDS], "2")
    app.choose(settings.optimisers[0], "gomea")
    app.open_tab("Linkage tree")
    assert "10 of the 10 blocks" in app.sentence
    board = app.workspace.tree.board
    assert [len(rectangles) for _, rectangles in board.maps.outlines] == [10]
    app.press("Home")
    assert "the tree of the 1 string" in app.sentence
    outlined = sum(len(rectangles) for _, rectangles in board.maps.outlines)
    assert outlined < 10
    assert f" {outlined} of the 10 blocks" in app.sentence
    app.enter(settings.fields[BUDGET], "many")
    assert "budget must be a whole number" in app.texts
    document = app.session.document
    assert [entrant.name for entrant in document.race.entrants] == ["gomea:tree", "ga:true"]
    assert parse_document(format_document(document, tmp_path), tmp_path).race == document.race


def test_does_it_matter_races_the_links_of_the_run_in_view(launch):
    app = launch(TRAPS, population=60)
    app.press("W")
    app.push("Does it matter?")
    assert app.sentence.startswith("GA, links from ILI: 0 of 10 runs solved")
    assert "GA, true linkage: 10 of 10 runs solved" in app.sentence


def test_a_race_on_a_user_s_function_waits_to_be_asked_for(launch):
    app = launch(Document(linkviz.Problem.from_callable(lambda s: s.sum(1), 12, batched=True)))
    click_optimise(app)
    racer = app.workspace.racer
    assert "up to 600,000 times: 6 runs" in app.sentence
    for budget in 500, 200:
        app.enter(app.workspace.settings.fields[BUDGET], str(budget))
        assert f"up to {6 * budget:,} times" in app.sentence
        assert not racer.standings
        assert not racer.slot.is_busy
        app.push("Start the race")
        assert racer.standings.budget == budget
