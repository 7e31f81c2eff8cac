"""The Cleveland Museum of Art."""

from collections.abc import Iterator
from itertools import count
from typing import Any
from urllib.parse import quote

from impasto.suites.museums.clients import MuseumClient, require_image, require_open
from impasto.suites.museums.work import MuseumRecord, Work

PAGE = 100


class Cleveland(MuseumClient):
    name = "cleveland"
    address = "https://openaccess-api.clevelandart.org/api"
    image_hosts = ("openaccess-cdn.clevelandart.org",)
    gap = 0.5

    def raw_record(self, object_id: str) -> Any:
        return self.get(f"/artworks/{object_id}")["data"]

    def raw_results(self, words: str) -> Iterator[Any]:
        filters = {"q": words, "cc0": 1, "has_image": 1, "type": "Painting", "limit": PAGE}
        for skip in count(0, PAGE):
            page = self.get("/artworks/", {**filters, "skip": skip})
            yield from page["data"]
            if not page["data"] or skip + PAGE >= page["info"]["total"]:
                return

    def read(self, raw: Any) -> MuseumRecord:
        licence = raw["share_license_status"]
        images = raw.get("images") or {}
        # `full` is a TIFF of up to hundreds of megabytes.
        urls = [(images.get(size) or {}).get("url") for size in ("print", "web")]
        creators = [creator.get("description") or "" for creator in raw.get("creators") or []]
        number = quote(raw.get("accession_number") or "")
        return MuseumRecord(
            rights=require_open(licence == "CC0", "share_license_status", licence),
            image_url=require_image(next(filter(None, urls), None)),
            work=Work(
                museum=self.name,
                object_id=raw["id"],
                title=raw.get("title"),
                artist=" and ".join(creator.partition(" (")[0] for creator in creators),
                date=raw.get("creation_date"),
                medium=raw.get("technique"),
            ),
            url=raw.get("url") or f"https://clevelandart.org/art/{number}",
            credit_line=raw.get("creditline"),
            is_painting=raw.get("type") == "Painting",
        )


CLIENT = Cleveland
