"""Paintings from museums' open collections, kept as bundles in the user's cache."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from impasto.core.suite import Selection, Suite
    from impasto.core.task import Task

MUSEUM_NAMES = {
    "met": "The Metropolitan Museum of Art",
    "cleveland": "The Cleveland Museum of Art",
    "aic": "The Art Institute of Chicago",
    "tepapa": "Museum of New Zealand Te Papa Tongarewa",
    "commons": "Wikimedia Commons",
}


def is_work_reference(text: str) -> bool:
    """Whether text has the form `MUSEUM:ID`, such as `met:436532`."""
    museum, colon, _ = text.partition(":")
    return bool(colon) and museum.lower() in MUSEUM_NAMES


def work_task(reference: str, selection: "Selection") -> "Task":
    """The task to reproduce any open work. It is fetched if the cache lacks it."""
    from impasto.suites.museums.suite import single_task

    return single_task(reference, selection)


def suite_at(path: Path) -> "Suite | None":
    """The suite in a saved search or in exported bundles, or None if the path is neither."""
    from impasto.suites.museums.portable import open_suite

    return open_suite(path)
