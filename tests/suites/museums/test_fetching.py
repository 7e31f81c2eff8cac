import hashlib
import io
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from PIL import Image

from impasto.core.suite import Selection
from impasto.errors import InputError
from impasto.suites.museums import web, work_task
from impasto.suites.museums.bundle import works_folder
from impasto.suites.museums.clients.aic import COMMONS_COPIES
from impasto.suites.museums.fetching import MAX_OUTAGES, fetch
from impasto.suites.museums.manifest import shipped_manifest
from impasto.suites.museums.work import Work
from tests.helpers import need
from tests.suites.museums.loopback import CHALLENGE, Reply, as_json, page, picture, tag

JPEG = picture(1, (300, 200))
FAULTS = {
    "bot challenge": ("/images/2", page(403)),
    "403 with a bot": ("/objects/2", page(403)),
    "web page in place of the image": ("/images/2", page()),
    "web page in place of a record": ("/objects/2", page()),
    "not a PNG, JPEG": ("/images/2", Reply(CHALLENGE, headers={"Content-Type": "image/jpeg"})),
    "image does not exist": ("/images/2", Reply(status=404)),
    "record does not exist": ("/objects/2", Reply(status=404)),
    "not marked as public domain": ("/objects/2", as_json({"isPublicDomain": False})),
    "cut short": ("/images/2", Reply(JPEG, cut_at=900)),
    "truncated": ("/images/2", Reply(JPEG[:-300])),
    "empty": ("/images/2", Reply()),
    "only 1x1": ("/images/2", Reply(picture(size=(1, 1)))),
    "limit of 200 MB": ("/images/2", Reply(JPEG, headers={"Content-Length": 2**30})),
}


def works(museum, numbers):
    for number in numbers:
        museum.add(number)
    return [Work(museum=museum.name, object_id=number) for number in numbers]


@pytest.mark.parametrize("reason", FAULTS)
def test_a_fault_costs_one_work_and_the_next_fetch_tries_only_that(museums, reason):
    met = museums["met"]
    wanted = works(met, [1, 2, 3])
    met.faults[FAULTS[reason][0]] = [FAULTS[reason][1]]
    fetched = fetch(wanted)
    (problem,) = fetched.problems(wanted)
    assert problem.startswith("met:2 is missing: ")
    assert reason in problem
    assert sorted(path.name for path in works_folder().glob("met-*")) == ["met-1", "met-3"]

    met.requests.clear()
    assert fetch(wanted).missing == {}
    assert met.paths() == ["/v1/objects/2", "/images/2"]
    assert len(fetch(wanted).bundles) == 3
    assert len(met.requests) == 2


def test_a_download_of_unstated_length_is_bounded(museums, monkeypatch):
    monkeypatch.setattr(web, "MAX_IMAGE_BYTES", 500)
    museums["met"].faults["/images"] = [Reply(JPEG, headers={"Content-Length": None})]
    assert "larger than the limit" in fetch(works(museums["met"], [1])).missing["met-1"]


def test_a_museum_that_is_down_is_soon_left_alone(museums, monkeypatch, closed_port):
    monkeypatch.setenv("IMPASTO_AIC_URL", closed_port)
    museums["met"].faults["/"] = [Reply(status=503)] * 100
    wanted = [w for name in ("met", "aic", "cleveland") for w in works(museums[name], range(1, 9))]
    fetched = fetch(wanted)
    assert sorted(fetched.bundles) == [f"cleveland-{number}" for number in range(1, 9)]
    assert len(museums["met"].requests) == MAX_OUTAGES * web.ATTEMPTS
    assert "503" in fetched.missing["met-8"]
    assert "cannot be reached" in fetched.missing["aic-8"]


def test_works_that_always_fail_do_not_block_the_rest_for_ever(museums):
    wanted = works(museums["met"], range(1, MAX_OUTAGES + 2))
    for number in range(1, MAX_OUTAGES + 1):
        museums["met"].faults[f"/images/{number}"] = [page(403)] * 2
    assert fetch(wanted).bundles == {}
    assert list(fetch(wanted).bundles) == [wanted[-1].id]


def test_museums_are_fetched_side_by_side(museums):
    together = threading.Barrier(3, timeout=20)
    wanted = []
    for name in ("met", "cleveland", "aic"):
        museums[name].on_request = lambda request: together.wait()
        wanted += works(museums[name], [1])
    assert fetch(wanted).missing == {}


def test_two_fetches_at_once_download_each_work_once(museums):
    wanted = works(museums["met"], [1, 2, 3])
    with ThreadPoolExecutor() as pool:
        assert [len(fetched.bundles) for fetched in pool.map(fetch, [wanted] * 2)] == [3, 3]
    assert len(museums["met"].requests) == 6


@pytest.mark.parametrize("then", ["same", "replaced", "refused"])
def test_a_cut_download_goes_on_unless_the_image_has_changed(museums, then):
    met = museums["met"]
    wanted = works(met, [1])
    met.images["1"] = final = picture(5) if then == "replaced" else JPEG
    met.faults["/images"] = [Reply(JPEG, headers={"ETag": tag(JPEG)}, cut_at=900)]
    met.faults["/images"] += [Reply(status=416)] * (then == "refused")
    assert fetch(wanted).bundles == {}
    assert fetch(wanted).bundles["met-1"].image.sha256 == hashlib.sha256(final).hexdigest()
    assert met.requests[3].headers["range"] == "bytes=900-"
    assert not list(works_folder().glob(".drafts/met-1*"))


def test_a_damaged_bundle_is_fetched_again(museums):
    wanted = works(museums["met"], [1])
    image = works_folder() / "met-1" / fetch(wanted).bundles["met-1"].image.file
    image.write_bytes(picture(9))
    with pytest.raises(InputError, match="does not match its hash"):
        work_task("met:1", Selection(offline=True))
    assert fetch(wanted).downloaded == 1
    assert image.read_bytes() == museums["met"].images["1"]


def test_remote_text_is_neither_a_path_nor_a_terminal_command(museums):
    museums["met"].add(1, title="../../x\x1b[2J\ud800\n[bold]")["objectID"] = 99
    task = work_task("met:1", Selection())
    assert (task.id, task.title) == ("met-1", "../../x[2J [bold]")
    assert [path.name for path in works_folder().glob("[!.]*")] == ["met-1"]


@pytest.mark.parametrize(("size", "kind"), [((4200, 420), "JPEG"), ((300, 30), "TIFF")])
def test_a_large_or_unusual_original_is_kept_as_a_jpeg(museums, size, kind):
    original = picture(size=size, kind=kind)
    museums["met"].add(1, original)
    bundle = fetch([Work.from_reference("met:1")]).bundles["met-1"]
    with Image.open(works_folder() / "met-1" / bundle.image.file) as kept:
        assert (kept.format, kept.width) == ("JPEG", min(size[0], 2048))
    assert bundle.image.original_sha256 == hashlib.sha256(original).hexdigest()
    assert (bundle.image.original_size, bundle.canvas) == (size, (1024, 102))


PEAK_OF_FETCH = """
import atexit, sys
from impasto.cli import main
atexit.register(lambda: print(*[line for line in open("/proc/self/status") if "VmHWM" in line]))
sys.argv[1:] = ["fetch", "met:1"]
main()
"""


@pytest.mark.slow
@pytest.mark.parametrize("size", [(10_000, 10_000), (14_200, 7_100), (3_500, 28_600)])
def test_a_100_megapixel_original_needs_under_500_mb(museums, size):
    need(Path("/proc/self/status").exists(), "peak memory is read from /proc")
    encoded = io.BytesIO()
    tile = Image.effect_noise((2000, 2000), 60).convert("RGB")
    tile.resize(size).save(encoded, "JPEG", quality=92, subsampling=0)
    museums["met"].add(1, encoded.getvalue())
    done = subprocess.run([sys.executable, "-c", PEAK_OF_FETCH], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    kilobytes = int(done.stdout.split()[-2])
    print(f"{size}: {len(encoded.getvalue()) / 1e6:.0f} MB file, peak {kilobytes / 1e3:.0f} MB")
    assert kilobytes * 1024 < 500e6


def test_chicagos_core_works_come_from_commons_when_it_challenges(stocked):
    core = [w for w in shipped_manifest("masterpieces").works[:16] if w.museum == "aic"]
    assert {work.object_id for work in core} == set(COMMONS_COPIES)
    for name in COMMONS_COPIES.values():
        stocked["commons"].add(name, JPEG)
    stocked["aic"].faults["/images"] = [page(403)] * 4
    fetched = fetch([*core[1:], Work.from_reference("aic:9"), core[0]])
    assert "bot challenge" in fetched.missing.pop("aic-9")
    assert fetched.missing == {}
    copy, own = (work_task(work.reference, Selection(offline=True)) for work in core[1::-1])
    assert (copy.provenance["source"], own.provenance["source"]) == ("Commons copy", "download")
    assert copy.provenance["image_sha256"] == hashlib.sha256(JPEG).hexdigest()
    assert copy.provenance["url"].startswith(stocked["commons"].url)
    assert (copy.id, copy.title) == (core[1].id, core[1].title)


@pytest.mark.parametrize(("contact", "most"), [("", 10), ("me@example.org", 200)])
def test_wikimedias_limit_holds_across_clients_and_hosts(museums, monkeypatch, contact, most):
    monkeypatch.setenv("IMPASTO_CONTACT", contact)
    monkeypatch.delenv("IMPASTO_MIRROR_GAP")
    monkeypatch.setenv(
        "IMPASTO_COMMONS_URL", museums["commons"].url.replace("127.0.0.1", "localhost")
    )
    waits = []
    monkeypatch.setattr(web.time, "sleep", waits.append)
    for work in works(museums["commons"], ["a.jpg", "b.jpg"]):
        assert fetch([work]).missing == {}
    gaps = [wait for wait in waits if wait]
    assert len(gaps) == len(museums["commons"].requests) - 1 == 3
    assert 60 / most - 1 < min(gaps) <= max(gaps) < 60 / most + 1


def test_having_no_network_is_said_once(fetch_command, museums, monkeypatch, closed_port):
    for name in museums:
        monkeypatch.setenv(f"IMPASTO_{name.upper()}_URL", closed_port)
    result = fetch_command("masterpieces")
    [problem] = [line for line in result.output.splitlines() if "missing" in line]
    assert (result.exit_code, problem[:18]) == (1, "impasto: 200 works")
    assert "Check the network" in problem
