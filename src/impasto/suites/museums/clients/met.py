"""The Metropolitan Museum of Art."""

from collections.abc import Iterator
from typing import Any

from impasto.suites.museums.clients import (
    MAX_SEARCH_RESULTS,
    MuseumClient,
    require_image,
    require_open,
)
from impasto.suites.museums.web import OutageError
from impasto.suites.museums.work import MuseumRecord, UnavailableError, Work

PAGE = 100


class Met(MuseumClient):
    name = "met"
    address = "https://collectionapi.metmuseum.org/public/collection"
    image_hosts = ("images.metmuseum.org",)
    # The documented limit is 80 a second, but the firewall blocks a burst of about 25.
    gap = 1.0

    def raw_record(self, object_id: str) -> Any:
        return self.get(f"/v1/objects/{object_id}")

    def raw_results(self, words: str) -> Iterator[Any]:
        for offset in range(0, MAX_SEARCH_RESULTS, PAGE):
            filters = {"hasImages": "true", "medium": "Paintings", "offset": offset, "limit": PAGE}
            # Results have depended on the order of parameters, with `q` last finding the most.
            page = self.get("/v1.1/search", {**filters, "q": words})
            for object_id in page["objectIDs"] or []:
                try:
                    yield self.raw_record(str(int(object_id)))
                except OutageError:
                    raise
                except UnavailableError:
                    continue  # The index lists objects that no longer exist.
            if not page["objectIDs"] or offset + PAGE >= page["total"]:
                return

    def read(self, raw: Any) -> MuseumRecord:
        is_open = raw["isPublicDomain"]
        return MuseumRecord(
            rights=require_open(is_open is True, "isPublicDomain", is_open),
            image_url=require_image(raw.get("primaryImage")),
            work=Work(
                museum=self.name,
                object_id=raw["objectID"],
                # Asian works are titled `original|English`.
                title=(raw.get("title") or "").rpartition("|")[2],
                artist=raw.get("artistDisplayName"),
                date=raw.get("objectDate"),
                medium=raw.get("medium"),
            ),
            url=f"https://www.metmuseum.org/art/collection/search/{raw['objectID']}",
            credit_line=raw.get("creditLine"),
            is_painting="painting" in f"{raw.get('classification')}{raw.get('objectName')}".lower(),
        )


CLIENT = Met
