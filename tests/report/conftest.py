from types import SimpleNamespace

import pytest

from tests.helpers import watched_page
from tests.report.support import HOSTILE, SIDES, frame_task, lines, play


@pytest.fixture
def duel(tmp_path):
    """A run in which one agent draws the whole target, and the other half of it."""
    run, credit = tmp_path / "run", {"credit": "A frame, by nobody", "url": "javascript:alert(1)"}
    task = frame_task(tmp_path, title=HOSTILE, provenance=credit)
    calls = lines(SIDES)
    calls.insert(2, ("update_notes", {"notes": f"Halfway. {HOSTILE}"}))
    careful = play(run, task, "careful", calls, thought=HOSTILE)
    hasty = play(run, task, "hasty", lines(SIDES[:2]))
    return SimpleNamespace(run=run, task=task, careful=careful, hasty=hasty)


@pytest.fixture
def page(real_browser):
    with watched_page(real_browser, "http://127.0.0.1:") as page:
        page.set_default_timeout(60_000)
        yield page
