import csv
import json
from collections import Counter
from pathlib import Path

import pytest

from impasto.core.suite import Selection
from impasto.errors import InputError
from impasto.judge.rubric_library import shipped_rubrics
from impasto.suites import arena, core, masterpieces
from impasto.suites.museums import is_work_reference, suite_at, work_task
from impasto.suites.museums.manifest import shipped_manifest
from tests.helpers import impasto
from tests.suites.museums.loopback import page

WORKS = shipped_manifest("masterpieces").works
LABELS = ("genre", "material", "tradition", "epoch")


@pytest.mark.slow
def test_the_listing_has_200_distinct_labelled_works(museums):
    rows = json.loads(impasto("tasks", "masterpieces", "--json").stdout)
    assert len({(row["museum"], row["object_id"]) for row in rows}) == len(rows) == 200
    assert all(row[name] for row in rows for name in ("title", "technique", *LABELS))
    assert not any(museum.requests for museum in museums.values())


@pytest.mark.parametrize("label", LABELS)
def test_no_value_of_a_label_dominates_and_the_docs_have_the_counts(label):
    counts = Counter(work.labels[label] for work in WORKS)
    assert max(counts.values()) <= 0.35 * len(WORKS)
    assert {work.labels[label] for work in WORKS[:50]} == set(counts)
    docs = (Path(__file__).parents[3] / "docs/masterpieces.md").read_text()
    assert all(f"`{value}` {count}" in docs for value, count in counts.items())


def test_every_id_comes_from_a_real_record(shared):
    with (shared / "museums/candidates_pool.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    titles = {
        f"{r['museum'].replace('cma', 'cleveland')}:{r['object_id']}": r["title"] for r in rows
    }
    with_rubrics = {rubric.work for rubric in shipped_rubrics()}
    for work in WORKS:
        if work.reference not in with_rubrics:
            assert work.title in " ".join(titles[work.reference].split())


def test_core_is_the_works_with_rubrics_under_either_name(stocked):
    rows = list(core.SUITE.listing(Selection()))
    assert rows == list(masterpieces.SUITE.listing(Selection(subset="core")))
    references = {f"{row['museum']}:{row['object_id']}" for row in rows}
    assert references == {rubric.work for rubric in shipped_rubrics()} - {None}
    first = Selection(subset="core", limit=1)
    assert list(core.SUITE.tasks(Selection(limit=1))) == list(masterpieces.SUITE.tasks(first))


def test_only_the_selected_works_are_fetched(stocked):
    where = {"museum": "aic", "genre": "Portrait"}
    selection = Selection(medium="pencil", where=where, limit=1, size=96)
    (task,) = masterpieces.SUITE.tasks(selection)
    assert sum(len(museum.requests) for museum in stocked.values()) == 2
    assert (task.medium, task.size, task.suite) == ("pencil", (96, 64), "masterpieces-v1")
    assert selection.matches(task.labels)
    assert task.provenance["credit"].endswith(". The Art Institute of Chicago")
    assert task.provenance["rights"] == "is_public_domain is true"
    assert task.provenance["image_sha256"] == task.target.digest


@pytest.mark.parametrize(
    ("where", "hint"), [({"genra": "marine"}, "'genre'"), ({"genre": "portraits"}, "'portrait'")]
)
def test_a_mistyped_filter_gets_a_hint(where, hint):
    with pytest.raises(InputError, match=f"did you mean {hint}"):
        list(masterpieces.SUITE.listing(Selection(where=where)))


def test_offline_asks_nobody_and_the_briefs_still_work(stocked):
    problems = []
    tasks = list(arena.SUITE.tasks(Selection(offline=True, on_missing=problems.append)))
    assert [task.target for task in tasks] == [None] * 5
    assert ["Mona Lisa" in problems[0], "Starry Night" in problems[1]] == [True, True]
    with pytest.raises(InputError, match="met:1 is missing"):
        work_task("met:1", Selection(offline=True))
    assert not any(museum.requests for museum in stocked.values())


def test_any_open_work_is_a_target_with_its_credit(museums):
    museums["tepapa"].add(5)
    museums["commons"].add("Night Watch.jpg")
    caption = work_task("tepapa:5", Selection()).provenance["credit"]
    assert caption == museums["tepapa"].records["5"]["caption"]
    credit = work_task("commons:Night_Watch.jpg", Selection()).provenance["credit"]
    assert credit == "A Harbour, A Painter, 1850. Wikimedia Commons"
    assert not any(map(is_work_reference, ["met", "met.jpg", "C:\\art\\met.jpg"]))


def test_a_search_makes_a_suite_from_the_museums_that_answer(museums, fetch_command, tmp_path):
    for name in ("met", "tepapa"):
        for number in (1, 2, 3):
            museums[name].add(number, is_open=number > 1)
    museums["aic"].faults["/"] = [page(403)]
    chosen = ["--museum", "met", "--museum", "aic", "--museum", "tepapa"]
    result = fetch_command("--search", "old harbour", "--limit", 1, *chosen)
    assert (result.exit_code, "The search of aic failed" in result.stderr) == (1, True)
    tasks = suite_at(tmp_path / "old-harbour.works.json").tasks(Selection(offline=True))
    assert [task.id for task in tasks] == ["met-2", "tepapa-2"]
    assert museums["met"].paths() == ["/v1.1/search", "/v1/objects/1", "/v1/objects/2", "/images/2"]
    with pytest.raises(InputError, match="exists"):
        fetch_command("--search", "old harbour")


@pytest.mark.parametrize(
    ("args", "reason"),
    [
        ([], "Give exactly one of"),
        (["core", "--search", "sea"], "Give exactly one of"),
        (["masterpiece"], "did you mean 'masterpieces'"),
        (["core", "--scan", "a.jpg"], "names no work"),
        (["core", "--offline", "--replace"], "--replace does not go with --offline"),
        (["--search", "sea", "--offline"], "--offline does not go with --search"),
        (["--search", "sea", "--museum", "clevland"], "did you mean 'cleveland'"),
        (["--search", " "], "needs some words"),
    ],
)
def test_bad_usage_is_explained(fetch_command, args, reason):
    with pytest.raises(InputError, match=reason):
        fetch_command(*args)


@pytest.mark.slow
def test_the_whole_suite_arrives_but_for_the_works_named(stocked):
    stocked["aic"].faults["/images"] = [page(403)] * 10
    done = impasto("fetch", "masterpieces")
    assert (done.returncode, done.stdout[:22]) == (1, "190 of 200 works ready")
    assert done.stderr.count("is missing") == done.stderr.count("bot challenge") == 10


@pytest.mark.slow
def test_fetch_run_and_report_then_again_from_exported_bundles(museums, shared, tmp_path):
    paintings = json.loads((shared / "paintings/index.json").read_text())
    files = {str(painting["object_id"]): painting["file"] for painting in paintings}
    for work in core.SUITE.manifest.works:
        image = (shared / "paintings" / files[work.object_id]).read_bytes()
        museums[work.museum].add(work.object_id, image)

    def run(suite, out, *flags, env=None):
        media = ["--medium", "ink", "--medium", "pencil", "--medium", "code"]
        small = ["--limit", 2, "--size", 192, "--max-actions", 30, "--json"]
        done = impasto("run", suite, *media, *small, *flags, "--out", tmp_path / out, env=env)
        assert done.returncode == 0, done.stderr
        assert impasto("report", tmp_path / out, "--out", tmp_path / out / "site").returncode == 0
        pages = "".join(p.read_text() for p in (tmp_path / out / "site").rglob("*.html"))
        assert "Frederic Edwin Church, 1860. The Cleveland Museum of Art" in pages
        rows = json.loads(done.stdout)
        assert all(row["scores"]["likeness"] > 0 for row in rows)
        episodes = [Path(row["episode"]) for row in rows]
        return {episode.name: (episode / "final.png").read_bytes() for episode in episodes}

    online = run("core", "online")
    assert len(online) == 6
    assert impasto("fetch", "core", "--export", tmp_path / "core.zip").returncode == 0
    assert all(task.key.rubric for task in core.SUITE.tasks(Selection()))
    assert sum(len(museum.requests) for museum in museums.values()) == 32

    elsewhere = {"IMPASTO_CACHE": str(tmp_path / "elsewhere")}
    assert run(tmp_path / "core.zip", "in-place", "--offline", env=elsewhere) == online
    assert impasto("fetch", "--import", tmp_path / "core.zip", env=elsewhere).returncode == 0
    assert run("masterpieces:core", "imported", "--offline", env=elsewhere) == online
    assert sum(len(museum.requests) for museum in museums.values()) == 32
