import pytest

from tests.helpers import browser


@pytest.fixture(scope="module")
def page(chromium):
    with browser(chromium) as running:
        yield running.new_page()
