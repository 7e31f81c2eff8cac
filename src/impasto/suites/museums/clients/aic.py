"""The Art Institute of Chicago."""

import json
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from impasto.suites.museums.clients import MuseumClient, require_image, require_open
from impasto.suites.museums.web import user_agent
from impasto.suites.museums.work import MuseumRecord, Work

PAGE = 100
# The server refuses anonymous callers beyond 1,000 results.
LAST_PAGE = 10
FIELDS = (
    "id,title,artist_title,date_display,medium_display,artwork_type_title,"
    "is_public_domain,image_id,thumbnail,credit_line"
)
SEARCHED = ("title", "artist_title", "term_titles", "place_of_origin")
IIIF = "https://www.artic.edu/iiif/2"
WIDTHS = (1686, 843)
COMMONS_COPIES = {
    "20684": "Gustave Caillebotte - Paris Street; Rainy Day - Google Art Project.jpg",
    "111436": "Paul Cézanne - The Basket of Apples - 1926.252 - Art Institute of Chicago.jpg",
    "27992": "A Sunday on La Grande Jatte, Georges Seurat, 1884.jpg",
    "11723": "Berthe Morisot - Woman at Her Toilette - 1924.127 - Art Institute of Chicago.jpg",
}


class Chicago(MuseumClient):
    name = "aic"
    address = "https://api.artic.edu/api/v1"
    image_hosts = ("www.artic.edu",)
    gap = 1.0
    commons_copies = COMMONS_COPIES

    def headers(self) -> dict[str, str]:
        return {"AIC-User-Agent": user_agent()}

    def raw_record(self, object_id: str) -> Any:
        reply = self.get(f"/artworks/{object_id}", {"fields": FIELDS})
        return {**reply["data"], "config": reply.get("config")}

    def raw_results(self, words: str) -> Iterator[Any]:
        # `q` only ranks, so that nonsense would find the whole collection. A match filters.
        match = {"query": words, "fields": SEARCHED, "type": "cross_fields", "operator": "and"}
        terms = [{"is_public_domain": True}, {"artwork_type_title.keyword": "Painting"}]
        query = {"bool": {"must": [{"multi_match": match}, *({"term": term} for term in terms)]}}
        for number in range(1, LAST_PAGE + 1):
            request = {"query": query, "fields": FIELDS, "limit": PAGE, "page": number}
            page = self.get("/artworks/search", {"params": json.dumps(request)})
            yield from ({**raw, "config": page.get("config")} for raw in page["data"])
            if not page["data"] or number >= page["pagination"]["total_pages"]:
                return

    def read(self, raw: Any) -> MuseumRecord:
        is_open = raw["is_public_domain"]
        rights = require_open(is_open is True, "is_public_domain", is_open)
        image = quote(require_image(raw.get("image_id")), safe="")
        iiif = (raw.get("config") or {}).get("iiif_url") or IIIF
        master = int((raw.get("thumbnail") or {}).get("width") or WIDTHS[-1])
        width = next((width for width in WIDTHS if width <= master), master)
        return MuseumRecord(
            rights=rights,
            image_url=f"{iiif}/{image}/full/{width},/0/default.jpg",
            work=Work(
                museum=self.name,
                object_id=raw["id"],
                title=raw.get("title"),
                artist=raw.get("artist_title"),
                date=raw.get("date_display"),
                medium=raw.get("medium_display"),
            ),
            url=f"https://www.artic.edu/artworks/{raw['id']}",
            credit_line=raw.get("credit_line"),
            is_painting=raw.get("artwork_type_title") == "Painting",
        )


CLIENT = Chicago
