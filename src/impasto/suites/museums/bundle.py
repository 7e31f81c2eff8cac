"""A bundle: a folder with one work's image and, in bundle.json, all else that its task needs."""

import hashlib
import io
import json
import logging
import threading
import zipfile
import zlib
from pathlib import Path
from typing import Annotated, Literal, Self

from PIL import Image
from pydantic import BaseModel, Field, ValidationError

from impasto.core.task import COPY_BRIEF, MAX_PROMPT_CHARACTERS
from impasto.errors import InputError
from impasto.files import cache_folder, digest_of, read_bytes, write_atomically, write_json
from impasto.imaging import Pixels, Size
from impasto.imaging.read import MAX_SIDE, MIN_SIDE, canvas_size, image_size, read_image
from impasto.judge.rubric import Rubric, first_problem
from impasto.judge.rubric_library import shipped_rubrics
from impasto.suites.museums.metadata import without_metadata
from impasto.suites.museums.work import Address, Line, UnavailableError, Work

INDEX = "bundle.json"
MAX_INDEX_BYTES = 4 * 2**20
MAX_KEPT_BYTES = 32 * 2**20
REDUCED_SIDE = 2048
PREVIEW_SIDE = 384
SIGNATURES = {b"\xff\xd8\xff": "jpg", b"\x89PNG": "png"}

Folder = Path | zipfile.Path
SourceKind = Literal["download", "Commons copy", "own scan"]
Digest = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
Side = Annotated[int, Field(ge=1, le=MAX_SIDE)]

logger = logging.getLogger(__name__)
# Museums are fetched side by side, but two huge images are never in memory together.
_decoding = threading.Lock()


class Source(BaseModel, frozen=True):
    kind: SourceKind
    rights: Line
    url: Address | None = None
    image_url: Address | None = None
    credit_line: Line = ""
    date: Line


class BundleImage(BaseModel, frozen=True):
    file: str = Field(pattern=r"^reference-[0-9a-f]{12}\.(jpg|png)$")
    sha256: Digest
    original_sha256: Digest
    """Of the file as it came, which differs if it was reduced."""
    original_size: Size


class Bundle(BaseModel, frozen=True):
    format: Literal[1] = 1
    work: Work
    source: Source
    image: BundleImage
    brief: str = Field(default=COPY_BRIEF, max_length=MAX_PROMPT_CHARACTERS)
    canvas: tuple[Side, Side]
    rubric: Rubric | None = None

    @classmethod
    def create(cls, folder: Path, work: Work, source: Source, original: Path, name: str) -> Self:
        """Make a bundle from an image file, or raise `InputError` that calls the file `name`."""
        with _decoding:
            size = image_size(original, name=name)
            if max(size) < MIN_SIDE:
                raise InputError(f"{name} is only {size[0]}x{size[1]} px.")
            data = _keepable(original, size, name)
            # Decoding now keeps a truncated file out of the cache.
            preview = read_image(data, canvas_size(PREVIEW_SIDE, size), name=name)
        digest = hashlib.sha256(data).hexdigest()
        with original.open("rb") as file:
            original_digest = hashlib.file_digest(file, "sha256").hexdigest()
        bundle = cls(
            work=work.model_copy(update={"labels": {}, "name": None}),
            source=source,
            image=BundleImage(
                file=_file_name(data),
                sha256=digest,
                original_sha256=original_digest,
                original_size=size,
            ),
            canvas=canvas_size(None, size),
            # A user's own rubric may yet be rewritten, so it joins the bundle only on export.
            rubric=_shipped_rubric(work, preview),
        )
        bundle, data = bundle.shareable(data)
        bundle.write(folder, data)
        return bundle

    def shareable(self, image: bytes) -> tuple[Self, bytes]:
        """A user's own scan loses its metadata. A download is public, and keeps its hash."""
        if self.source.kind != "own scan":
            return self, image
        image = without_metadata(image)
        if len(image) > MAX_KEPT_BYTES:
            image = _reduced(image, self.image.original_size, "the scan")
        digest = hashlib.sha256(image).hexdigest()
        scan = self.image.model_copy(update={"file": _file_name(image), "sha256": digest})
        return self.model_copy(update={"image": scan}), image

    @classmethod
    def read(cls, folder: Folder) -> tuple[Self, bytes]:
        """The bundle and its image. Raises `UnavailableError` unless both are as written."""
        try:
            content = json.loads(read_member(folder / INDEX, MAX_INDEX_BYTES))
            bundle = cls.model_validate(content)
        except ValidationError as error:
            raise UnavailableError(f"{INDEX} is refused at {first_problem(error)[:-1]}") from None
        except (ValueError, RecursionError):
            raise UnavailableError(f"{INDEX} is not valid JSON") from None
        if content.pop("checksum", None) != digest_of(content):
            raise UnavailableError(f"{INDEX} has been changed since it was written")
        data = read_member(folder / bundle.image.file, MAX_KEPT_BYTES)
        if hashlib.sha256(data).hexdigest() != bundle.image.sha256:
            raise UnavailableError("the image does not match its hash")
        return bundle, data

    def write(self, folder: Path, image: bytes) -> None:
        """The index goes last and names the image, so a crash leaves the old bundle or the new."""
        write_atomically(folder / self.image.file, image)
        content = self.model_dump(mode="json", exclude_none=True)
        write_json(folder / INDEX, {**content, "checksum": digest_of(content)})
        for earlier in folder.glob("reference-*"):
            if earlier.name != self.image.file:
                earlier.unlink(missing_ok=True)


def works_folder() -> Path:
    return cache_folder() / "works"


def stored_bundle(work: Work, store: Path) -> Bundle:
    folder = store / work.id
    if not (folder / INDEX).exists():
        raise UnavailableError(f"it has not been fetched into {store}")
    bundle, _ = Bundle.read(folder)
    if bundle.work.id != work.id:
        raise UnavailableError(f"{folder} holds another work, {bundle.work.reference}")
    return bundle


def read_member(path: Folder, limit: int) -> bytes:
    if not path.is_file():
        raise UnavailableError(f"{path.name} is missing")
    try:
        with path.open("rb") as file:
            data: bytes = file.read(limit + 1)
    except (OSError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise UnavailableError(f"{path.name} cannot be read ({error})") from None
    if len(data) > limit:
        raise UnavailableError(f"{path.name} is larger than the limit of {limit // 2**20} MB")
    return data


def _shipped_rubric(work: Work, scan: Pixels) -> Rubric | None:
    for rubric in shipped_rubrics():
        if rubric.work == work.reference or rubric.name == work.name:
            if rubric.fits(scan, COPY_BRIEF):
                return rubric
            logger.warning(f"The image for {work} does not match its rubric, which is left out.")
    return None


def _file_name(image: bytes) -> str:
    extension = next(SIGNATURES[start] for start in SIGNATURES if image.startswith(start))
    return f"reference-{hashlib.sha256(image).hexdigest()[:12]}.{extension}"


def _keepable(original: Path, size: Size, name: str) -> bytes:
    """The file itself where possible, so that everyone who has it has the same hash."""
    if max(size) <= MAX_SIDE and original.stat().st_size <= MAX_KEPT_BYTES:
        data = read_bytes(original, MAX_KEPT_BYTES)
        if data.startswith(tuple(SIGNATURES)):
            return data
    return _reduced(original, size, name)


def _reduced(original: Path | bytes, size: Size, name: str) -> bytes:
    pixels = read_image(original, canvas_size(min(max(size), REDUCED_SIDE), size), name=name)
    encoded = io.BytesIO()
    Image.fromarray(pixels).save(encoded, "JPEG", quality=95, subsampling=0)
    return encoded.getvalue()
