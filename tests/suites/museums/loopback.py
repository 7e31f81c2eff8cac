"""Five museums on loopback. Every record made here is synthetic, shaped like the real replies.

Te Papa's follow its documented fields alone, since no reply of its own has been recorded.
"""

import io
import json
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, quote, unquote, urlsplit

from PIL import Image, ImageDraw

TEPAPA_KEY = "a-synthetic-key"
CHALLENGE = b"<!DOCTYPE html><title>Just a moment...</title>"


class Request(NamedTuple):
    path: str
    query: dict
    headers: dict
    time: float


@dataclass
class Reply:
    body: bytes = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    cut_at: int | None = None


def as_json(value, status=200):
    return Reply(json.dumps(value).encode(), status, {"Content-Type": "application/json"})


def page(status=200):
    return Reply(CHALLENGE, status, {"Content-Type": "text/html"})


def picture(seed=0, size=(96, 64), kind="JPEG"):
    image = Image.new("RGB", size, (seed * 37 % 256, 150, 200))
    ImageDraw.Draw(image).ellipse((5 + seed % 30, 8, 45 + seed % 30, 48), "gold", "black", 3)
    encoded = io.BytesIO()
    image.save(encoded, kind)
    return encoded.getvalue()


class Museum:
    def __init__(self, name):
        self.name = name
        self.records, self.images, self.requests = {}, {}, []
        self.faults = {}
        """Replies to give first, one a request, by a part of the path."""
        self.on_request = lambda request: None
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.museum = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.005], daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def add(self, object_id, image=None, *, is_open=True, title="A Harbour", painting=True):
        object_id = str(object_id)
        self.images[object_id] = image or picture(len(self.images))
        url = f"{self.url}/images/{quote(object_id)}"
        make = RECORDS[self.name]
        self.records[object_id] = make(object_id, title, url, is_open, painting)
        return self.records[object_id]

    def paths(self):
        return [request.path for request in self.requests]

    def answer(self, request):
        self.requests.append(request)
        self.on_request(request)
        for part, replies in self.faults.items():
            if part in request.path and replies:
                return replies.pop(0)
        if "Impasto/" not in request.headers.get("user-agent", ""):
            return page(403)
        if self.name == "aic" and "aic-user-agent" not in request.headers:
            return page(403)
        if request.path.startswith("/images/"):
            return self._image(request)
        return getattr(self, f"_{self.name}")(request.path, request.query, request.headers)

    def _image(self, request):
        image = self.images.get(request.path.split("/")[2])
        if image is None or request.headers["accept"] == "application/json":
            return Reply(status=406 if image else 404)
        headers = {"Content-Type": "image/jpeg", "ETag": tag(image)}
        if request.headers.get("if-range") != tag(image):
            return Reply(image, 200, headers)
        start = int(request.headers["range"].removeprefix("bytes=").removesuffix("-"))
        span = {"Content-Range": f"bytes {start}-{len(image) - 1}/{len(image)}"}
        return Reply(image[start:], 206, headers | span)

    def _one(self, path, wrap=lambda record: record):
        record = self.records.get(path.rpartition("/")[2])
        return as_json(wrap(record)) if record else as_json({"message": "not found"}, 404)

    def _slice(self, start, count):
        return list(self.records.values())[int(start) : int(start) + int(count)]

    def _met(self, path, query, headers):
        if path.startswith("/v1/objects/"):
            return self._one(path)
        if path != "/v1.1/search" or list(query)[-1] != "q" or int(query["limit"]) > 500:
            return Reply(status=410)
        ids = list(map(int, self.records))[int(query["offset"]) :][: int(query["limit"])]
        return as_json({"total": len(self.records), "objectIDs": ids or None})

    def _cleveland(self, path, query, headers):
        if path != "/artworks/":
            return self._one(path, lambda record: {"data": record})
        data = self._slice(query["skip"], query["limit"])
        return as_json({"info": {"total": len(self.records)}, "data": data})

    def _aic(self, path, query, headers):
        config = {"config": {"iiif_url": f"{self.url}/images"}}
        if path != "/artworks/search":
            return self._one(path, lambda record: {"data": record, **config})
        request = json.loads(query["params"])
        limit, number = request["limit"], request["page"]
        if limit > 100 or limit * number > 1000:
            return as_json({"error": "Invalid number of results"}, 403)
        pages = {"total_pages": -(-len(self.records) // limit)}
        data = self._slice((number - 1) * limit, limit)
        return as_json({"pagination": pages, "data": data, **config})

    def _tepapa(self, path, query, headers):
        if headers.get("x-api-key") != TEPAPA_KEY:
            return as_json({"guestToken": "synthetic"}, 401)
        if path != "/search":
            return self._one(path)
        results = self._slice(query["from"], query["size"])
        counts = {"resultset": {"count": len(self.records)}}
        return as_json({"results": results, "_metadata": counts})

    def _commons(self, path, query, headers):
        if "titles" in query:
            record = self.records.get(query["titles"].removeprefix("File:"), {"missing": ""})
            return as_json({"query": {"pages": {"1": record}}})
        start, count = int(query.get("gsroffset", 0)), int(query["gsrlimit"])
        more = {"continue": {"gsroffset": start + count}} if self._slice(start + count, 1) else {}
        return as_json({"query": {"pages": dict(enumerate(self._slice(start, count)))}, **more})


def tag(image):
    return f'"{hash(image)}"'


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(unquote(url.path), dict(parse_qsl(url.query)), headers, time.monotonic())
        reply = self.server.museum.answer(request)
        self.send_response(reply.status)
        for name, value in {"Content-Length": len(reply.body), **reply.headers}.items():
            if value is not None:
                self.send_header(name, value)
        self.end_headers()
        with suppress(ConnectionError):
            self.wfile.write(reply.body[: reply.cut_at])

    def log_message(self, *_):
        pass


def _met(object_id, title, url, is_open, painting):
    return {
        "objectID": int(object_id),
        "title": title,
        "artistDisplayName": "A Painter",
        "objectDate": "1850",
        "medium": "Oil on canvas",
        "classification": "",
        "objectName": "Painting" if painting else "Vase",
        "isPublicDomain": is_open,
        "primaryImage": url,
    }


def _cleveland(object_id, title, url, is_open, painting):
    return {
        "id": int(object_id),
        "accession_number": "1900.1",
        "title": title,
        "creators": [{"description": "A Painter (Dutch, 1800-1870)"}],
        "creation_date": "1850",
        "technique": "Oil on canvas",
        "type": "Painting" if painting else "Ceramic",
        "share_license_status": "CC0" if is_open else "Copyrighted",
        "images": {"web": {"url": url, "width": "96"}, "print": None},
    }


def _aic(object_id, title, url, is_open, painting):
    return {
        "id": int(object_id),
        "title": title,
        "artist_title": "A Painter",
        "date_display": "1850",
        "medium_display": "Oil on canvas",
        "artwork_type_title": "Painting" if painting else "Vessel",
        "is_public_domain": is_open,
        "image_id": object_id,
        "thumbnail": None,
    }


def _tepapa(object_id, title, url, is_open, painting):
    rights = "No Known Copyright Restrictions" if is_open else "CC BY-NC-ND 4.0"
    image = {"type": "ImageObject", "rights": {"title": rights, "allowsDownload": True}}
    return {
        "id": int(object_id),
        "type": "Object",
        "title": title,
        "caption": f"{title}, 1850, by A Painter. Te Papa (synthetic)",
        "production": [{"contributor": {"title": "A Painter"}, "verbatimCreatedDate": "1850"}],
        "isMadeOfSummary": "Oil on canvas",
        "isTypeOf": [{"title": "oil paintings" if painting else "vases"}],
        "hasRepresentation": [{**image, "contentUrl": url}],
    }


def _commons(object_id, title, url, is_open, painting):
    facts = {
        "ObjectName": f'<i>{title}</i><div style="display: none;">label QS:Len,"{title}"</div>',
        "Artist": '<a href="/wiki/Painter">A Painter</a>',
        "DateTimeOriginal": "1850",
        "LicenseShortName": "Public domain" if is_open else "CC BY-SA 4.0",
        "License": "pd" if is_open else "cc-by-sa-4.0",
        "Copyrighted": str(not is_open),
    }
    metadata = {name: {"value": value} for name, value in facts.items()}
    info = {"thumburl": url, "descriptionurl": f"{url}/about", "extmetadata": metadata}
    return {"title": f"File:{object_id}", "imageinfo": [info]}


RECORDS = {
    "met": _met,
    "cleveland": _cleveland,
    "aic": _aic,
    "tepapa": _tepapa,
    "commons": _commons,
}
