"""Polite HTTP: one request at a time, spaced out, identified, and bounded in size and time."""

import json
import os
import ssl
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from email.utils import parsedate_to_datetime
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import httpx2
import tenacity
from filelock import FileLock

from impasto.suites.museums.work import UnavailableError

MAX_REPLY_BYTES = 32 * 2**20
MAX_IMAGE_BYTES = 200 * 2**20
MAX_REDIRECTS = 5
MAX_WAIT_SECONDS = 120
MAX_TRANSFER_SECONDS = 900
ATTEMPTS = 3


class OutageError(UnavailableError):
    """The service, and not the work, is at fault: other works are likely to fail too."""


class BusyServiceError(OutageError):
    """Another attempt may succeed."""


class UnreachableError(BusyServiceError):
    """No connection could be made, as when there is no network."""


class ChallengeError(OutageError):
    """The service takes Impasto for an unwelcome script."""


def contact() -> str:
    return " ".join(
        os.environ.get("IMPASTO_CONTACT", "").encode("ascii", "ignore").decode().split()
    )


def user_agent() -> str:
    about = "; ".join(filter(None, ["a drawing benchmark for AI agents", contact()]))
    return f"Impasto/{version('impasto')} ({about})"


class MuseumHttp:
    def __init__(self, gap: float, headers: Mapping[str, str], clock: Path | None = None) -> None:
        """With a `clock` file, the gap holds across all hosts, and all processes that share it."""
        self._gap, self._clock = gap, clock
        self._free_at: dict[str, float] = {}
        self._client = httpx2.Client(
            headers={"User-Agent": user_agent(), **headers},
            timeout=httpx2.Timeout(30, connect=10),
            verify=_certificates(),
        )

    def close(self) -> None:
        self._client.close()

    def json(self, url: str, query: Mapping[str, Any], key: Mapping[str, str]) -> Any:
        """`key` holds headers for this address alone: no redirect is sent them."""
        address = httpx2.URL(url, params=query)
        with self._open(address, {"Accept": "application/json"}, key) as response:
            _check_status(response, "record")
            body = b"".join(_chunks(response, MAX_REPLY_BYTES))
        try:
            return json.loads(body)
        except (ValueError, RecursionError):
            raise OutageError(f"{address.host} sent {_kind(body)} in place of a record") from None

    def download(self, url: str, path: Path) -> None:
        """Stream an image to `path`, going on from what an earlier attempt left there."""
        note = path.with_suffix(".resume")
        headers = {"Accept": "image/jpeg,image/*;q=0.8", "Accept-Encoding": "identity"}
        have = 0
        with suppress(OSError, ValueError):
            earlier_url, validator = json.loads(note.read_text())
            if earlier_url == url and validator and (have := path.stat().st_size):
                headers |= {"Range": f"bytes={have}-", "If-Range": validator}
        with self._open(url, headers, {}) as response:
            continues = response.headers.get("Content-Range", "").startswith(f"bytes {have}-")
            if not (have and response.status_code in (206, 416) and not continues):
                _check_status(response, "image")
                have = have if response.status_code == 206 else 0
                with path.open("ab" if have else "wb") as file:
                    note.write_text(json.dumps([url, _validator(response)]))
                    file.writelines(_chunks(response, MAX_IMAGE_BYTES, have))
                note.unlink()
                return
        note.unlink()
        self.download(url, path)

    @contextmanager
    def _open(
        self, url: httpx2.URL | str, headers: Mapping[str, str], key: Mapping[str, str]
    ) -> Iterator[httpx2.Response]:
        try:
            for _ in range(MAX_REDIRECTS + 1):
                with closing(self._send(httpx2.URL(url), {**headers, **key})) as response:
                    if not response.has_redirect_location:
                        yield response
                        return
                url, key = response.url.join(response.headers["Location"]), {}
        except (httpx2.InvalidURL, httpx2.UnsupportedProtocol, UnicodeError):
            raise UnavailableError("the museum gave an address that is not a web address") from None
        except (httpx2.TransportError, httpx2.DecodingError) as error:
            raise UnavailableError(f"the download was cut short ({_cause(error)})") from None
        raise UnavailableError(f"the request was redirected more than {MAX_REDIRECTS} times")

    def _send(self, url: httpx2.URL, headers: Mapping[str, str]) -> httpx2.Response:
        request = self._client.build_request("GET", url, headers=headers)
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(BusyServiceError),
            stop=tenacity.stop_after_attempt(ATTEMPTS),
            reraise=True,
        )
        return retrying(lambda: self._attempt(request, retrying.statistics["attempt_number"]))

    def _attempt(self, request: httpx2.Request, number: int) -> httpx2.Response:
        """It waits for its own turn, and sets that of the next request to the host."""
        host, pause = request.url.host, self._gap
        self._wait_for(host)
        try:
            with self._turn_on_the_clock():
                response = self._client.send(request, stream=True)
            if response.status_code != 429 and response.status_code < 500:
                pause = max(pause, 0 if response.is_success else _retry_after(response))
                return response
            response.close()
            pause = max(self._gap * 2**number, _retry_after(response))
            raise BusyServiceError(
                f"{host} answered {response.status_code} {response.reason_phrase}".strip()
            )
        except httpx2.UnsupportedProtocol:
            raise
        except (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError) as error:
            pause = min(pause, 1.0)
            raise UnreachableError(f"{host} cannot be reached ({_cause(error)})") from None
        except httpx2.TransportError as error:
            raise BusyServiceError(f"{host} did not answer ({_cause(error)})") from None
        finally:
            self._free_at[host] = time.monotonic() + pause

    @contextmanager
    def _turn_on_the_clock(self) -> Iterator[None]:
        if not self._clock:
            yield
            return
        self._clock.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(self._clock.with_suffix(".turn")):
            with suppress(FileNotFoundError):
                waited = time.time() - self._clock.stat().st_mtime
                time.sleep(self._gap - min(max(waited, 0), self._gap))
            yield
            self._clock.touch()

    def _wait_for(self, host: str) -> None:
        wait = self._free_at.get(host, 0) - time.monotonic()
        if wait > max(MAX_WAIT_SECONDS, self._gap * 2**ATTEMPTS):
            raise OutageError(f"{host} asks for a pause of {wait / 60:.0f} minutes")
        time.sleep(max(wait, 0))


@cache
def _certificates() -> ssl.SSLContext:
    return httpx2.create_ssl_context()


def _check_status(response: httpx2.Response, what: str) -> None:
    status, host = response.status_code, response.url.host
    if status in (404, 410):
        raise UnavailableError(f"the {what} does not exist or has been withdrawn ({status})")
    if status == 403 and "html" in response.headers.get("Content-Type", ""):
        raise ChallengeError(
            f"{host} answered 403 with a bot challenge; try later or from elsewhere"
        )
    if status in (401, 403):
        raise ChallengeError(f"{host} refused access to the {what} ({status})")
    if not response.is_success:
        raise UnavailableError(f"{host} answered {status} for the {what}")
    if what == "image" and "html" in response.headers.get("Content-Type", ""):
        raise ChallengeError(f"{host} sent a web page in place of the image")


def _chunks(response: httpx2.Response, limit: int, received: int = 0) -> Iterator[bytes]:
    too_large = UnavailableError(f"the download is larger than the limit of {limit / 2**20:.0f} MB")
    if received + int(response.headers.get("Content-Length", 0)) > limit:
        raise too_large
    deadline = time.monotonic() + MAX_TRANSFER_SECONDS
    for chunk in response.iter_bytes():
        if (received := received + len(chunk)) > limit:
            raise too_large
        yield chunk
        if time.monotonic() > deadline:
            raise OutageError(f"the download took over {MAX_TRANSFER_SECONDS // 60} minutes")


def _retry_after(response: httpx2.Response) -> float:
    value = response.headers.get("Retry-After", "")
    if value.isdecimal():
        return float(value)
    with suppress(ValueError, OverflowError):
        return parsedate_to_datetime(value).timestamp() - time.time()
    return 0


def _validator(response: httpx2.Response) -> str:
    """What lets a server tell whether the rest of a file still belongs with its beginning."""
    tag: str = response.headers.get("ETag", "")
    return tag if tag.startswith('"') else response.headers.get("Last-Modified", "")


def _kind(body: bytes) -> str:
    return "a web page" if body.lstrip().startswith(b"<") else "something that is not JSON"


def _cause(error: Exception) -> str:
    return str(error).rstrip(".") or type(error).__name__
