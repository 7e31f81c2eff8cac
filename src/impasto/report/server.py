"""`impasto view`: the site on loopback, kept up to date, with a voting booth."""

import json
import logging
import re
import threading
import time
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import unquote, urlsplit

from pydantic import BaseModel, ValidationError

from impasto.core.episode import FINAL_PNG, Episode
from impasto.errors import InputError
from impasto.report.entries import Entry
from impasto.report.overview import write_votes
from impasto.report.pages import render
from impasto.report.pictures import own_picture, webp
from impasto.report.questionnaires import Questionnaires
from impasto.report.site import Site
from impasto.report.votes import Ballot, BallotBox, Choice, usable_votes
from impasto.scoring.rubric_answers import voter_name
from impasto.text import without_folders

_PAUSE_SECONDS = 1.5
_MOST_BODY_BYTES = 1000
_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?")
_SITE_FILE = re.compile(
    r"(?:(?:assets|tasks|targets|spread)/|drawings/(?P<key>[\w-]+)/)?[\w-]+\.(?P<type>html|css|js|svg|webp|glb)",
    re.ASCII,
)
_BALLOT_PICTURE = re.compile(r"ballots/(?P<token>\w+)/(?P<side>left|right|target)")
_TYPES = {
    "html": "text/html; charset=utf-8",
    "css": "text/css; charset=utf-8",
    "js": "text/javascript; charset=utf-8",
    "json": "application/json",
    "svg": "image/svg+xml",
    "webp": "image/webp",
    "glb": "model/gltf-binary",
    "txt": "text/plain; charset=utf-8",
}

logger = logging.getLogger(__name__)


class _Posted(BaseModel):
    voter: str = ""
    token: str = ""
    choice: Choice | None = None
    answers: dict[str, str] = {}


class Viewer(ThreadingHTTPServer):
    """An episode's page is written when it is asked for, so that a large run opens soon."""

    def __init__(self, site: Site, port: int) -> None:
        self.site, self.ballots = site, BallotBox(site.run)
        self.questionnaires = Questionnaires()
        self.building, self.voting = threading.Lock(), threading.Lock()
        self.version = time.time_ns()
        self._closed = threading.Event()
        site.refresh()
        super().__init__(("127.0.0.1", port), _Handler)
        threading.Thread(target=self._watch, daemon=True).start()

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.server_port}/"

    def server_close(self) -> None:
        self._closed.set()
        super().server_close()

    def _watch(self) -> None:
        pause = _PAUSE_SECONDS
        while not self._closed.wait(pause):
            began = time.monotonic()
            try:
                with self.building:
                    self.version += self.site.refresh()
            except (InputError, OSError) as error:
                logger.warning("The report could not be brought up to date: %s", error)
            # The run that is being watched needs the cores more.
            pause = max(_PAUSE_SECONDS, min(30, 3 * (time.monotonic() - began)))


class _Handler(BaseHTTPRequestHandler):
    server: Viewer
    timeout = 30

    def do_GET(self) -> None:
        if not self._is_own():
            return self._refuse(HTTPStatus.FORBIDDEN)
        path, viewer = unquote(urlsplit(self.path).path)[1:] or "index.html", self.server
        if path == "version":
            return self._send_json(str(viewer.version))
        if path in ("vote.html", "answer.html"):
            return self._send("html", render(path, viewer.site.runs).encode(errors="replace"))
        if picture := _BALLOT_PICTURE.fullmatch(path):
            return self._send_picture(picture["token"], picture["side"])
        return self._send_file(path)

    def do_POST(self) -> None:
        length = self.headers.get("Content-Length", "0")
        if not length.isdecimal() or len(length) > 9 or int(length) > _MOST_BODY_BYTES:
            return self._refuse(HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
        body = self.rfile.read(int(length))
        if not self._is_own() or "Origin" not in self.headers:
            return self._refuse(HTTPStatus.FORBIDDEN)
        try:
            posted = _Posted.model_validate_json(body)
            posted.voter = posted.voter.strip() and voter_name(posted.voter)
            with self.server.voting:
                return self._answer(posted)
        except ValidationError:
            return self._refuse(HTTPStatus.BAD_REQUEST)
        except InputError as error:
            told = without_folders(str(error)).encode(errors="replace")
            return self._send("txt", told, HTTPStatus.BAD_REQUEST)
        except OSError as error:
            logger.warning("A vote or an answer could not be saved: %s", error)
            return self._refuse(HTTPStatus.INSUFFICIENT_STORAGE)

    def log_message(self, format: str, *args: Any) -> None:
        logger.debug(format, *args)

    def _is_own(self) -> bool:
        """Another site's name can be pointed at loopback, so the Host is checked as well."""
        host = self.headers.get("Host", "")
        own = f"http://{host}"
        return bool(_LOOPBACK.fullmatch(host)) and self.headers.get("Origin", own) == own

    def _answer(self, posted: _Posted) -> None:
        box, sheets = self.server.ballots, self.server.questionnaires
        match self.path:
            case "/ballots":
                return self._send_ballot(box.offer(self.server.site.boards, posted.voter))
            case "/votes" if posted.choice:
                if box.cast(posted.token, posted.choice, posted.voter):
                    return self._send_json(True)
            case "/withdrawals":
                if ballot := box.withdraw(posted.token):
                    return self._send_ballot(ballot)
            case "/questions":
                boards = self.server.site.boards
                return self._send_json(sheets.offer(boards, voter_name(posted.voter)))
            case "/answers":
                if sheets.answer(posted.token, posted.voter, posted.answers):
                    return self._send_json(True)
            case _:
                return self._refuse(HTTPStatus.NOT_FOUND)
        return self._refuse(HTTPStatus.CONFLICT)

    def _send_ballot(self, ballot: Ballot | None) -> None:
        cast = len(usable_votes(self.server.ballots.votes, self.server.site.boards))
        if ballot is None:
            return self._send_json({"cast": cast})
        entry = ballot.left
        try:
            brief = Episode(entry.folder).spec.brief
        except InputError:
            brief = ""
        facts = {"title": entry.row.title, "brief": brief, "credit": entry.credit}
        empty = {"left": _is_empty(ballot.left), "right": _is_empty(ballot.right)}
        return self._send_json(
            {"cast": cast, "token": ballot.token, "target": entry.has_target}
            | {"repeat": ballot.is_repeat, "empty": empty, **facts}
        )

    def _send_picture(self, token: str, side: str) -> None:
        entry = self.server.questionnaires.open.get(token)
        if ballot := self.server.ballots.open.get(token):
            entry = ballot.right if side == "right" else ballot.left
        name = "target.png" if side == "target" else FINAL_PNG
        pixels = own_picture(entry.folder, name) if entry else None
        return (
            self._refuse(HTTPStatus.NOT_FOUND)
            if pixels is None
            else self._send("webp", webp(pixels))
        )

    def _send_file(self, path: str) -> None:
        site = self.server.site
        if (named := _SITE_FILE.fullmatch(path)) is None:
            return self._refuse(HTTPStatus.NOT_FOUND)
        if named["key"] and path.endswith((".html", "/final.webp")):
            with self.server.building:
                site.open_episode(named["key"])
        elif path == "votes.html":
            write_votes(site.runs, site.out, site.boards)
        file = site.out / ("assets/live.js" if path == "assets/static.js" else path)
        try:
            content = file.read_bytes() if file.resolve() == file else None
        except OSError:
            content = None
        return (
            self._refuse(HTTPStatus.NOT_FOUND)
            if content is None
            else self._send(named["type"], content)
        )

    def _send_json(self, value: Any) -> None:
        self._send("json", json.dumps(value).encode())

    def _refuse(self, status: HTTPStatus) -> None:
        self._send("txt", status.phrase.encode(), status)

    def _send(self, kind: str, content: bytes, status: HTTPStatus = HTTPStatus.OK) -> None:
        self.send_response(status)
        self.send_header("Content-Type", _TYPES[kind])
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Cache-Control", "no-cache")
        self.send_header("X-Content-Type-Options", "nosniff")
        self.send_header("Cross-Origin-Resource-Policy", "same-origin")
        self.send_header("Content-Security-Policy", "frame-ancestors 'none'")
        try:
            self.end_headers()
            self.wfile.write(content)
        except ConnectionError:
            logger.debug("The browser left before %s was sent.", self.path)


def _is_empty(entry: Entry) -> bool:
    pixels = own_picture(entry.folder, FINAL_PNG)
    return not entry.row.actions or (pixels is not None and bool(pixels.min() == 255))
