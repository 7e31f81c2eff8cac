from types import SimpleNamespace

import pytest

from tests.helpers import browser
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


@pytest.fixture(scope="module")
def real_browser(chromium):
    with browser(chromium) as launched:
        yield launched


@pytest.fixture
def page(real_browser):
    """Fails the test on any console error, or any request that leaves the site."""
    page, faults = real_browser.new_page(), []
    page.set_default_timeout(60_000)
    page.on("console", lambda message: _is_fault(message) and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(str(error)))
    own = ("file:", "data:", "http://127.0.0.1:")
    page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
    yield page
    assert page.title() != "run"
    page.close()
    assert not faults


def _is_fault(message):
    """A test that cuts the connection on purpose does so with this error."""
    return message.type == "error" and "ERR_CONNECTION_RESET" not in message.text
