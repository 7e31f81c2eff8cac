"""Wikimedia Commons."""

import html
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from impasto.files import cache_folder
from impasto.suites.museums.clients import (
    MAX_SEARCH_RESULTS,
    MuseumClient,
    require_image,
    require_open,
)
from impasto.suites.museums.web import contact
from impasto.suites.museums.work import MuseumRecord, UnavailableError, Work

GAP_WITHOUT_CONTACT = 6.1
"""Wikimedia allows ten requests a minute to a User-Agent with no contact."""
PAGE = 50
QUERY = {
    "action": "query",
    "format": "json",
    "prop": "imageinfo",
    "iiprop": "url|size|extmetadata",
    # Only a fixed list of widths is served.
    "iiurlwidth": 1920,
}
OPEN = {"LicenseShortName": "Public domain", "License": "pd", "Copyrighted": "False"}


class Commons(MuseumClient):
    name = "commons"
    address = "https://commons.wikimedia.org"
    image_hosts = ("upload.wikimedia.org", "thumb.wikimedia.org")
    gap = 1.0

    def pace(self) -> tuple[float, Path | None]:
        return self.gap if contact() else GAP_WITHOUT_CONTACT, cache_folder() / "commons.clock"

    def raw_record(self, object_id: str) -> Any:
        reply = self.get("/w/api.php", {**QUERY, "redirects": 1, "titles": f"File:{object_id}"})
        return next(iter(reply["query"]["pages"].values()), {})

    def raw_results(self, words: str) -> Iterator[Any]:
        terms = f"{words} painting filetype:bitmap"
        search = {"generator": "search", "gsrnamespace": 6, "gsrlimit": PAGE, "gsrsearch": terms}
        position: dict[str, str] = {}
        for _ in range(0, MAX_SEARCH_RESULTS, PAGE):
            reply = self.get("/w/api.php", {**QUERY, **search, **position})
            if "error" in reply:
                raise UnavailableError(f"the search was refused ({reply['error']['code']!r:.60})")
            pages = reply.get("query", {}).get("pages", {}).values()
            yield from sorted(pages, key=lambda page: page.get("index", 0))
            if not (position := reply.get("continue")):
                return

    def read(self, raw: Any) -> MuseumRecord:
        if not raw.get("imageinfo"):
            raise UnavailableError("the file does not exist or has been withdrawn")
        info = raw["imageinfo"][0]
        facts = {name: _plain(entry["value"]) for name, entry in info["extmetadata"].items()}
        evidence = [
            require_open(facts.get(name) == value, name, facts.get(name))
            for name, value in OPEN.items()
        ]
        file_name = raw["title"].removeprefix("File:")
        return MuseumRecord(
            rights=", ".join(evidence),
            image_url=require_image(info.get("thumburl") or info.get("url")),
            work=Work(
                museum=self.name,
                object_id=file_name,
                title=facts.get("ObjectName") or file_name.rpartition(".")[0],
                artist=facts.get("Artist", ""),
                date=facts.get("DateTimeOriginal", ""),
            ),
            url=info["descriptionurl"],
            # Commons does not class its files; the search asks for the word instead.
            is_painting=True,
        )


def _plain(markup: Any) -> str:
    """Commons' values are HTML, with statements for Wikidata in hidden elements."""
    shown = re.sub(r"(?s)<(\w+) [^<>]*display: ?none[^<>]*>.*?</\1>", "", str(markup)[:20_000])
    return html.unescape(re.sub(r"<[^<>]*>", "", shown)).strip()


CLIENT = Commons
