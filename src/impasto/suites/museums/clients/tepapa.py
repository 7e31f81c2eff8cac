"""The Museum of New Zealand Te Papa Tongarewa."""

import os
from collections.abc import Iterator
from itertools import count
from typing import Any

from impasto.suites.museums.clients import MuseumClient, require_image, require_open
from impasto.suites.museums.work import MuseumRecord, UnavailableError, Work

PAGE = 100
KEY_VARIABLE = "TEPAPA_API_KEY"
# Rights belong to each image, and `allowsDownload` is true of some that are in copyright.
OPEN = "No Known Copyright Restrictions"


class TePapa(MuseumClient):
    name = "tepapa"
    address = "https://data.tepapa.govt.nz/collection"
    image_hosts = ("media.tepapa.govt.nz",)
    gap = 0.2

    def key(self) -> dict[str, str]:
        key = os.environ.get(KEY_VARIABLE, "").strip()
        if not (key and key.isascii() and key.isprintable()):
            raise UnavailableError(
                f"Te Papa needs your own key in {KEY_VARIABLE} "
                "(free from https://data.tepapa.govt.nz/docs/register.html)"
            )
        return {"x-api-key": key}

    def raw_record(self, object_id: str) -> Any:
        return self.get(f"/object/{object_id}")

    def raw_results(self, words: str) -> Iterator[Any]:
        query = f'({words}) AND paintings AND collection:"Art"'
        for start in count(0, PAGE):
            page = self.get("/search", {"q": query, "from": start, "size": PAGE})
            results = page.get("results") or []
            yield from results
            if not results or start + PAGE >= page["_metadata"]["resultset"]["count"]:
                return

    def read(self, raw: Any) -> MuseumRecord:
        parts = raw.get("hasRepresentation") or []
        images = require_image([part for part in parts if part.get("type") == "ImageObject"])
        image = next((image for image in images if _rights(image) == OPEN), images[0])
        making = (raw.get("production") or [{}])[0]
        classes = " ".join(kind.get("title") or "" for kind in raw.get("isTypeOf") or [])
        return MuseumRecord(
            rights=require_open(_rights(image) == OPEN, "rights.title", _rights(image)),
            image_url=require_image(image.get("contentUrl") or image.get("previewUrl")),
            work=Work(
                museum=self.name,
                object_id=raw["id"],
                title=raw.get("title"),
                artist=(making.get("contributor") or {}).get("title") or "",
                date=making.get("verbatimCreatedDate") or making.get("createdDate") or "",
                medium=raw.get("isMadeOfSummary"),
            ),
            url=f"https://collections.tepapa.govt.nz/object/{raw['id']}",
            credit_line=raw.get("caption") or raw.get("creditLine"),
            # Ids are unique only within a type, so no other type could be looked up again.
            is_painting=raw.get("type") == "Object" and "painting" in classes.lower(),
        )


def _rights(image: Any) -> Any:
    return (image.get("rights") or {}).get("title")


CLIENT = TePapa
