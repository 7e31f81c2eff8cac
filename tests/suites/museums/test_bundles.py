import json
import shutil
import zipfile

import pytest

from impasto.core.suite import Selection
from impasto.errors import InputError
from impasto.files import digest_of
from impasto.imaging.fingerprint import Scan
from impasto.judge.rubric_library import cache_rubric, shipped_rubrics
from impasto.suites.museums import suite_at, work_task
from impasto.suites.museums.bundle import works_folder
from tests.suites.museums.loopback import Reply, picture

OFFLINE = Selection(offline=True)
FIRST, SECOND = "met-436532", "cleveland-141639"


@pytest.fixture
def move(tmp_path, monkeypatch, stocked):
    """Go to a machine with an empty cache. The museums hear nothing more."""

    def move():
        monkeypatch.setenv("IMPASTO_CACHE", str(tmp_path / "elsewhere"))
        for museum in stocked.values():
            museum.requests.clear()

    yield move
    assert not any(museum.requests for museum in stocked.values())


@pytest.fixture
def exported(fetch_command, move, tmp_path):
    assert fetch_command("core", "--limit", 2, "--export", "out").exit_code == 0
    move()
    return tmp_path / "out"


def rewrite(folder, change):
    content = json.loads((folder / "bundle.json").read_text())
    del content["checksum"]
    change(content)
    (folder / "bundle.json").write_text(json.dumps({**content, "checksum": digest_of(content)}))


@pytest.mark.slow
@pytest.mark.parametrize("name", ["out", "out.zip"])
def test_exported_bundles_give_the_same_tasks_without_a_network(
    fetch_command, move, tmp_path, name
):
    from impasto.suites.arena import SUITE

    fetch_command("arena", "--export", name)
    before = list(SUITE.tasks(Selection()))
    move()
    assert "2 of 2 bundles sound" in fetch_command(name, "--verify").stdout
    assert list(suite_at(tmp_path / name).tasks(Selection())) == before
    assert fetch_command("arena", "--verify").exit_code == 1
    assert fetch_command("--import", name).exit_code == 0
    assert list(SUITE.tasks(OFFLINE)) == before


@pytest.mark.slow
def test_a_folder_zipped_by_hand_and_a_lone_bundle_are_understood(exported, fetch_command):
    archive = shutil.make_archive("by-hand", "zip", ".", "out")
    assert "2 of 2" in fetch_command("--import", archive).stdout
    lone = (exported / FIRST).rename(exported.parent / "Van Gogh")
    assert [task.id for task in suite_at(lone).tasks(Selection())] == [FIRST]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        (lambda folder: next(folder.glob("*.jpg")).write_bytes(picture(3)), "match its hash"),
        (lambda folder: next(folder.glob("*.jpg")).unlink(), ".jpg is missing"),
        (lambda folder: (folder / "bundle.json").write_text("{"), "not valid JSON"),
        (lambda folder: (folder / "bundle.json").write_text("[]"), "refused at its root"),
        (lambda folder: rewrite(folder, lambda c: c.update(format=2)), "refused at format"),
        (
            lambda folder: rewrite(folder, lambda c: c["image"].update(file="../a.jpg")),
            "image.file",
        ),
        (lambda folder: rewrite(folder, lambda c: c["work"].update(object_id="../1")), "a number"),
        (lambda folder: rewrite(folder, lambda c: c["source"].update(url="javascript:1")), "url"),
        (shutil.rmtree, "listed, with no bundle"),
    ],
)
def test_a_bad_bundle_is_named_and_the_rest_are_used(exported, fetch_command, damage, reason):
    damage(exported / FIRST)
    for result in (fetch_command("out", "--verify"), fetch_command("--import", "out")):
        assert (result.exit_code, result.stdout[:6]) == (1, "1 of 2")
        assert reason in result.stderr
    assert [path.name for path in works_folder().iterdir()] == [SECOND]
    problems = []
    tasks = suite_at(exported).tasks(Selection(on_missing=problems.append))
    assert ([task.id for task in tasks], len(problems)) == ([SECOND], 1)


@pytest.mark.slow
def test_an_edited_brief_fails_verification(exported, fetch_command):
    index = exported / FIRST / "bundle.json"
    index.write_text(index.read_text().replace("Reproduce", "Ignore"))
    assert "has been changed" in fetch_command("out", "--verify").stderr


@pytest.mark.slow
def test_names_in_an_archive_never_become_paths(exported, fetch_command, tmp_path):
    with zipfile.ZipFile(tmp_path / "odd.zip", "w") as archive:
        archive.writestr("../escaped.txt", "text")
        archive.writestr(str(tmp_path / "absolute.txt"), "text")
        for file in (exported / FIRST).iterdir():
            archive.write(file, f"renamed/{file.name}")
            archive.writestr(f"../{file.name}", file.read_bytes())
    before = set(tmp_path.rglob("*"))
    fetch_command("--import", "odd.zip")
    written = {path.parent for path in set(tmp_path.rglob("*")) - before if path.is_file()}
    assert written == {works_folder() / FIRST}


def test_what_holds_no_bundles_is_told_apart(fetch_command, tmp_path):
    (tmp_path / "cut.zip").write_bytes(b"PK\x03\x04")
    (tmp_path / "other.json").write_text("[]")
    assert suite_at(tmp_path) is suite_at(tmp_path / "other.json") is None
    for name, reason in [(".", "holds no bundles"), ("cut.zip", "whole zip"), ("no", "not exist")]:
        with pytest.raises(InputError, match=reason):
            fetch_command("--import", name)


def test_an_export_does_not_overwrite_other_things(museums, fetch_command, tmp_path):
    with zipfile.ZipFile(tmp_path / "thesis.zip", "w") as archive:
        archive.writestr("thesis.txt", "text")
    with pytest.raises(InputError, match="not an earlier export"):
        fetch_command("core", "--export", "thesis.zip")
    assert museums["met"].requests == []


@pytest.mark.slow
def test_an_own_scan_stands_in_and_changes_the_hash(exported, fetch_command, target):
    fetch_command("met:436532", "--scan", target)
    own = work_task("met:436532", Selection())
    assert (own.id, own.labels["genre"]) == (FIRST, "portrait")
    assert own.provenance["credit"].endswith("Museum of Art (own scan)")

    assert "add --replace" in fetch_command("--import", "out").stderr
    assert work_task("met:436532", OFFLINE) == own
    assert fetch_command("--import", "out", "--replace").exit_code == 0
    assert work_task("met:436532", OFFLINE).target.digest != own.target.digest
    assert len(list((works_folder() / FIRST).iterdir())) == 2


def test_a_failed_replacement_keeps_the_bundle(stocked, fetch_command, target, tmp_path):
    fetch_command("mona-lisa", "--scan", target)
    (tmp_path / "cut.jpg").write_bytes(picture()[:-200])
    with pytest.raises(InputError, match=r"cut\.jpg is a truncated"):
        fetch_command("mona-lisa", "--scan", "cut.jpg")
    stocked["commons"].faults["/"] = [Reply(status=404)]
    assert fetch_command("arena", "--limit", 1, "--replace").exit_code == 1
    assert fetch_command("arena", "--limit", 1, "--verify").exit_code == 0


def test_a_users_rubric_travels_with_the_export(stocked, fetch_command, move, tmp_path):
    task = work_task("met:436532", Selection())
    assert task.key.rubric is None
    fingerprint = Scan(task.target.pixels).fingerprint()
    cache_rubric(
        shipped_rubrics()[0].model_copy(update={"name": "own", "fingerprint": fingerprint})
    )
    fetch_command("met:436532", "--export", "out")
    move()
    (moved,) = suite_at(tmp_path / "out").tasks(Selection())
    assert moved.key.rubric["name"] == "own"
