"""Bundles on the move: exporting, verifying and importing them, and running from them."""

import hashlib
import json
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from impasto.errors import InputError
from impasto.files import cache_folder, read_json, slug
from impasto.imaging.read import canvas_size, read_image
from impasto.judge.rubric_library import find_rubric
from impasto.suites.museums.bundle import (
    INDEX,
    MAX_INDEX_BYTES,
    Bundle,
    Folder,
    read_member,
    stored_bundle,
)
from impasto.suites.museums.manifest import Manifest, find_work
from impasto.suites.museums.suite import MuseumSuite
from impasto.suites.museums.work import UnavailableError, Work, one_line

LIST = "works.json"


@dataclass
class BundleCheck:
    sound: list[Work] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def check_export(out: Path) -> None:
    """Refuse, before anything is downloaded, a place that holds other things than an export."""
    if out.is_dir() and ((out / LIST).exists() or not any(out.iterdir())):
        return
    if out.is_file() and zipfile.is_zipfile(out) and out.suffix.lower() == ".zip":
        with _opened(out) as root:
            if (root / LIST).is_file():
                return
    if out.exists():
        raise InputError(f"{out} exists and is not an earlier export; name a new folder or zip.")


def export_bundles(manifest: Manifest, store: Path, out: Path) -> None:
    """Write the manifest and its works' bundles to a folder, or to a file named `*.zip`."""
    if out.suffix.lower() != ".zip":
        _copy_out(manifest, store, out)
        return
    out.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=out.parent, prefix=".") as scratch:
        _copy_out(manifest, store, Path(scratch, "all"))
        Path(shutil.make_archive(f"{scratch}/all", "zip", f"{scratch}/all")).replace(out)


def verify_bundles(path: Path, into: Path | None = None, *, replace: bool = False) -> BundleCheck:
    """Check exported bundles and, given a store, copy the sound ones `into` it.

    Nothing is extracted under the name it came with: a bundle's place follows from its work.
    """
    inspection, seen = BundleCheck(), set()
    with _opened(path) as root:
        manifest = _manifest_in(root)
        for folder in _bundle_folders(root):
            seen.add(folder.name)
            try:
                bundle, image = Bundle.read(folder)
                seen.add(bundle.work.id)
                read_image(image, canvas_size(bundle.canvas), name="the image")
                if into:
                    _copy_in(bundle, image, into, replace)
                inspection.sound.append(bundle.work)
            except (UnavailableError, InputError) as error:
                problem = f"The bundle {folder.name} is refused: {str(error).removesuffix('.')}."
                inspection.problems.append(one_line(problem))
    if not (seen or manifest):
        raise InputError(f"{path} holds no bundles; `impasto fetch SUITE --export` writes them.")
    absent = [work for work in (manifest.works if manifest else ()) if work.id not in seen]
    inspection.problems += [f"{work} is missing: it is listed, with no bundle." for work in absent]
    return inspection


def open_suite(path: Path) -> MuseumSuite | None:
    if path.is_file() and path.suffix.lower() == ".json":
        content = read_json(path)
        if not (isinstance(content, dict) and "works" in content):
            return None
        exported = path.name == LIST and any(_bundle_folders(path.parent))
        return MuseumSuite(Manifest.parse(content, path), path.parent if exported else None)
    if not (path.is_dir() or (path.is_file() and path.suffix.lower() == ".zip")):
        return None
    with _opened(path) as root:
        manifest = _manifest_in(root)
        if manifest and isinstance(root, Path):
            return MuseumSuite(manifest, root)
        if not (manifest or any(_bundle_folders(root))):
            return None
    # An archive, or loose bundles under any names, cannot be used where they lie.
    store = cache_folder() / "unpacked" / hashlib.sha256(bytes(path.resolve())).hexdigest()[:16]
    inspection = verify_bundles(path, store, replace=True)
    if manifest is None:
        for problem in inspection.problems:
            raise InputError(problem)
        works = {work.id: find_work(work.reference) for work in inspection.sound}
        manifest = Manifest(name=slug(path.resolve().stem), works=tuple(works.values()))
    for earlier in {work.id for work in manifest.works} - {work.id for work in inspection.sound}:
        shutil.rmtree(store / earlier, ignore_errors=True)
    return MuseumSuite(manifest, store)


def _copy_out(manifest: Manifest, store: Path, out: Path) -> None:
    manifest.write(out / LIST)
    for work in manifest.works:
        # A work that is missing stays on the list, so that the other machine hears of it too.
        with suppress(UnavailableError):
            bundle, image = Bundle.read(store / work.id)
            bundle, image = bundle.shareable(image)
            rubric = bundle.rubric or find_rubric(read_image(image, bundle.canvas), bundle.brief)
            bundle.model_copy(update={"rubric": rubric}).write(out / work.id, image)


def _copy_in(bundle: Bundle, image: bytes, store: Path, replace: bool) -> None:
    try:
        held = stored_bundle(bundle.work, store)
    except UnavailableError:
        held = bundle
    if held.image.original_sha256 != bundle.image.original_sha256 and not replace:
        raise UnavailableError("the cache holds another scan of it; add --replace to use this one")
    bundle.write(store / bundle.work.id, image)


@contextmanager
def _opened(path: Path) -> Iterator[Folder]:
    if path.is_dir():
        yield path
        return
    if not path.exists():
        raise InputError(f"{path} does not exist.")
    try:
        archive = zipfile.ZipFile(path)
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise InputError(f"{path} is neither a folder nor a whole zip archive.") from None
    with archive:
        # A folder that is zipped by hand puts its own name in front.
        lists = [name for name in archive.namelist() if name.rpartition("/")[2] == LIST]
        yield zipfile.Path(archive, min(lists, key=len, default="").removesuffix(LIST))


def _bundle_folders(root: Folder) -> Iterator[Folder]:
    folders: list[Folder] = [root, *root.iterdir()]
    folders.sort(key=str)
    return (folder for folder in folders if (folder / INDEX).is_file())


def _manifest_in(root: Folder) -> Manifest | None:
    path = root / LIST
    if not path.is_file():
        return None
    if isinstance(path, Path):
        return Manifest.parse(read_json(path), path)
    try:
        content = json.loads(read_member(path, MAX_INDEX_BYTES))
    except (UnavailableError, ValueError, RecursionError) as error:
        raise InputError(f"{path} is damaged: {error}.") from None
    return Manifest.parse(content, path)
