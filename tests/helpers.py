import os
import subprocess
import sys
from contextlib import contextmanager

import pytest

QUIET_CHROMIUM = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def need(present, reason):
    """Skip for want of something that CI supplies. In CI, fail."""
    if present:
        return
    if os.environ.get("IMPASTO_NO_SKIPS"):
        pytest.fail(reason)
    pytest.skip(reason)


def impasto(*args, env=None, **options):
    """Run the real command in a process of its own."""
    return subprocess.run(
        [sys.executable, "-m", "impasto", *map(str, args)],
        capture_output=True,
        text=True,
        env={**os.environ, **(env or {})},
        timeout=600,
        **options,
    )


@contextmanager
def browser(executable):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable, args=QUIET_CHROMIUM)


@contextmanager
def watched_page(browser, *allowed, **options):
    """Fails the test on any console error, or any request that is not for a file or `allowed`."""
    page, faults, own = browser.new_page(**options), [], ("file:", "data:", *allowed)
    page.on("console", lambda message: _is_fault(message) and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
    yield page
    assert page.title() != "run"
    page.close()
    assert not faults, faults


def _is_fault(message):
    """A test that cuts the connection on purpose does so with this error."""
    return message.type == "error" and "ERR_CONNECTION_RESET" not in message.text


def invoke(*args, stdin=None):
    """Run the command in this process, which is quicker. Bad input raises `InputError`."""
    from typer.testing import CliRunner

    from impasto.cli import build_app

    words = list(map(str, args))
    return CliRunner().invoke(build_app(args[0]), words, input=stdin, catch_exceptions=False)


def likeness_for(task):
    """The task's likeness, as a function of pixels."""
    from types import SimpleNamespace

    from impasto.core.medium import scorer_for

    return lambda pixels: scorer_for(task).likeness(SimpleNamespace(pixels=lambda: pixels))
