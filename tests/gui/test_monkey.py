import os

import pytest

from tests.support.monkey import Monkey

ACTIONS = int(os.environ.get("MONKEY_ACTIONS", "600"))


@pytest.mark.timeout(60 + ACTIONS // 5)
def test_random_use_raises_nothing(launch, windows):
    """pytest-qt fails the test on any exception that reaches the event loop."""
    app = launch()
    app.session.animates = True
    app.window.workspaces.build_ahead()
    monkey = Monkey(app, windows, seed=int(os.environ.get("MONKEY_SEED", "1")))
    megabytes = []
    for _ in range(10):
        monkey.run(ACTIONS // 10)
        megabytes.append(pytest.importorskip("psutil").Process().memory_info().rss >> 20)
    print("Memory in MB after each tenth:", megabytes)
    assert app.window.isVisible()
    assert megabytes[-1] - megabytes[4] < 150
