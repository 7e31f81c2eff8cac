"""A user's own pictures as files that other processes can read."""

import hashlib
import logging
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from PIL import Image

from impasto.errors import InputError
from impasto.files import cache_folder, write_atomically
from impasto.imaging.picture import Picture
from impasto.imaging.read import image_size
from impasto.imaging.sources import ImageSource, path_or_bytes
from impasto.judge.rubric_library import best_fit, shipped_rubrics
from impasto.suites.museums.bundle import works_folder
from impasto.suites.museums.fetching import take_stock
from impasto.suites.museums.manifest import SHIPPED, shipped_manifest
from impasto.suites.user import pictures_in

Pictures = ImageSource | Iterable[ImageSource]

_SCAN_SIDE = 256

logger = logging.getLogger(__name__)


def picture_files(pictures: Pictures, suffixes: tuple[str, ...] = ()) -> Iterator[Path]:
    """A folder stands for the pictures in it, or for its targets with these suffixes.

    A picture that is not a file is saved in the cache.
    """
    is_one = isinstance(pictures, str | os.PathLike | bytes | Image.Image)
    is_one = is_one or getattr(pictures, "ndim", 4) < 4 or not isinstance(pictures, Iterable)
    for picture in [pictures] if is_one else pictures:  # type: ignore[union-attr]
        source = path_or_bytes(picture)  # type: ignore[arg-type]
        if isinstance(source, bytes):
            image_size(source)
            path = cache_folder() / "training" / hashlib.sha256(source).hexdigest()[:32]
            write_atomically(path, source, sync=False)
            yield path.absolute()
        elif not source.is_dir():
            yield source.absolute()
        elif not suffixes:
            yield from pictures_in(source.absolute())
        else:
            targets = pictures_in(source.absolute(), or_other_targets=True)
            if not (targets := [path for path in targets if path.suffix.lower() in suffixes]):
                raise InputError(f"{source} holds no file that ends in {', '.join(suffixes)}.")
            yield from targets


def without_evaluation_works(paths: Iterable[Path]) -> Iterator[Path]:
    """Leave out any scan of a work that has a shipped rubric, and the files of fetched works."""
    works = [work for name in SHIPPED for work in shipped_manifest(name).works]
    scans = [bundle.image for bundle in take_stock(works, works_folder()).bundles.values()]
    fetched = {digest for scan in scans for digest in (scan.sha256, scan.original_sha256)}
    kept = left_out = 0
    for path in paths:
        picture = Picture.from_file(path, _SCAN_SIDE)
        if picture.digest in fetched or best_fit(shipped_rubrics(), picture.pixels, ""):
            left_out += 1
            logger.warning(f"{path} is left out, because it is a work on an evaluation list.")
        else:
            kept += 1
            yield path
    if left_out and not kept:
        raise InputError(
            "Every picture is a work on an evaluation list; to train on them all the same, "
            "set include_evaluation (--include-evaluation)."
        )
