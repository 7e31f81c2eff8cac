"""One client for each museum. A module here is named as references name its museum."""

import importlib
import math
import os
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, ClassVar
from urllib.parse import urlsplit

from impasto.errors import InputError
from impasto.suites.museums.web import MuseumHttp
from impasto.suites.museums.work import MuseumRecord, UnavailableError

MAX_SEARCH_RESULTS = 1000


class MuseumClient(ABC):
    name: ClassVar[str]
    address: ClassVar[str]
    image_hosts: ClassVar[tuple[str, ...]]
    gap: ClassVar[float]
    """Seconds between requests to one host."""
    commons_copies: ClassVar[Mapping[str, str]] = {}
    """By a work's id, the file on Commons to use if the museum turns scripts away."""

    def __init__(self) -> None:
        self._mirror = _address_setting(f"IMPASTO_{self.name.upper()}_URL")
        self._images = _address_setting(f"IMPASTO_{self.name.upper()}_IMAGE_URL") or self._mirror
        gap, clock = self.pace()
        self._web = MuseumHttp(_mirror_gap(gap) if self._mirror else gap, self.headers(), clock)

    def close(self) -> None:
        self._web.close()

    def look_up(self, object_id: str) -> MuseumRecord:
        """Raises `UnavailableError` unless the work is plainly public domain and has an image."""
        with _understood():
            return self.read(self.raw_record(object_id))

    def search(self, words: str) -> Iterator[MuseumRecord]:
        """Open paintings, each once, from the first `MAX_SEARCH_RESULTS` results."""
        seen = set()
        with _understood():
            for _, raw in zip(range(MAX_SEARCH_RESULTS), self.raw_results(words), strict=False):
                with suppress(UnavailableError), _understood():
                    record = self.read(raw)
                    if record.is_painting and record.work.id not in seen:
                        seen.add(record.work.id)
                        yield record

    def download(self, record: MuseumRecord, path: Path) -> None:
        self._web.download(self.image_address(record), path)

    def image_address(self, record: MuseumRecord) -> str:
        """A mirror stands in for the museum's image hosts too."""
        with _understood():
            url = urlsplit(record.image_url)
        if self._images and url.hostname in self.image_hosts:
            return self._images + url._replace(scheme="", netloc="").geturl()
        return record.image_url

    def get(self, path: str, query: Mapping[str, Any] | None = None) -> Any:
        return self._web.json((self._mirror or self.address) + path, query or {}, self.key())

    def pace(self) -> tuple[float, Path | None]:
        """The gap between requests, and a clock file if all of the service's hosts share it."""
        return self.gap, None

    def headers(self) -> dict[str, str]:
        """Sent with every request."""
        return {}

    def key(self) -> dict[str, str]:
        """Headers for the API alone."""
        return {}

    @abstractmethod
    def raw_record(self, object_id: str) -> Any: ...

    @abstractmethod
    def raw_results(self, words: str) -> Iterator[Any]:
        """Raw records, asking for each page only when it is needed."""

    @abstractmethod
    def read(self, raw: Any) -> MuseumRecord:
        """Check a raw record's rights, and take its facts."""


@contextmanager
def connect(museum: str) -> Iterator[MuseumClient]:
    client: MuseumClient = importlib.import_module(f"{__name__}.{museum}").CLIENT()
    try:
        yield client
    finally:
        client.close()


def require_open(is_open: bool, field: str, value: Any) -> str:
    """Word the evidence of a work's rights, and refuse the work if it is not open."""
    evidence = f"{field} is {str(value).lower() if isinstance(value, bool) else repr(value)}"
    if not is_open:
        raise UnavailableError(f"it is not marked as public domain ({evidence:.100})")
    return evidence


def require_image(image: Any) -> Any:
    if not image:
        raise UnavailableError("its record offers no open image")
    return image


@contextmanager
def _understood() -> Iterator[None]:
    try:
        yield
    except (LookupError, TypeError, AttributeError, ValueError):
        raise UnavailableError("the museum's reply is not in the expected form") from None


def _address_setting(variable: str) -> str:
    address = os.environ.get(variable, "").strip().rstrip("/")
    if address and not address.startswith(("http://", "https://")):
        raise InputError(f"{variable} must begin with http:// or https://, not {address!r}.")
    return address


def _mirror_gap(default: float) -> float:
    text = os.environ.get("IMPASTO_MIRROR_GAP") or str(default)
    with suppress(ValueError):
        if 0 <= float(text) < math.inf:
            return float(text)
    raise InputError(f"IMPASTO_MIRROR_GAP must be a number of seconds, not {text!r}.")
