"""format-1 is a run as the first release stored it. Never record it again."""

import json
import shlex
import shutil
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from impasto import Episode, load_results
from impasto.core.episode import episode_folders
from impasto.core.events import Remark
from impasto.core.replay import replayed
from impasto.report.site import Site
from tests.adapters.coding_clis.rig import BIN
from tests.compatibility import sweeps
from tests.helpers import invoke, need
from tests.servers import KEYS, ModelServer

STORED = Path(__file__).with_name("format-1")
RECORDED = json.loads((STORED / "results.json").read_text())


@pytest.fixture
def run(tmp_path, monkeypatch):
    """A copy of the run, beside its inputs, in the current folder."""
    shutil.copytree(STORED / "inputs", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    for name, key in KEYS.items():
        monkeypatch.setenv(name, key)
    return shutil.copytree(STORED / "run", tmp_path / "run")


def run_again(flags, server):
    done = invoke("run", *shlex.split(flags), "--base-url", server.url, "--out", "run", "--json")
    assert done.exit_code == 0, done.stderr
    return json.loads(done.stdout), done.stderr


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("[!.]*") if path.is_file()}


def contains(now, then):
    if isinstance(then, dict):
        return all(key in now and contains(now[key], value) for key, value in then.items())
    return now == then


def test_its_results_read_as_they_did():
    rows = {Path(row["episode"]).name: row for row in load_results(STORED / "run")}
    assert len(rows) == len(RECORDED)
    for then in RECORDED:
        # These harnesses cannot see a cost, which the release showed as 0.
        cost = None if then["harness"] in ("shell", "python") else then["cost"]
        then = {name: then[name] for name in then.keys() - {"agent_id"}} | {"cost": cost}
        assert contains(rows[then.pop("episode")], then | {"harness_version": "0.1.0"})


@pytest.mark.parametrize("folder", episode_folders(STORED / "run"), ids=lambda folder: folder.name)
def test_each_episode_opens_whole_and_replays(folder):
    episode = Episode(folder)
    assert len(list(episode.events())) == len((folder / "journal.jsonl").read_bytes().splitlines())
    assert len(episode.grades()) == len(list(folder.glob("grades/*/grade.json")))
    assert episode.damage(thorough=True) is None
    if episode.replays_exactly:
        assert np.array_equal(replayed(episode).pixels(), episode.final)


@pytest.mark.slow
def test_finished_work_is_not_drawn_again_and_keeps_its_grades(run):
    before = files_in(run)
    with ModelServer(sweeps.painter) as server:
        for flags in sweeps.FINISHED:
            rows, told = run_again(flags, server)
            assert f"{len(rows)} episode" in told
            assert "earlier harness" in told
    assert server.requests == []
    assert len(episode_folders(run)) == len(RECORDED)
    now = files_in(run)
    assert {path.name for path in before if now[path] != before[path]} <= {"best.png"}
    versions = {row["grades"]["pixels"]["version"] for row in load_results(run) if row["grades"]}
    assert versions == {1, 2}, "Free grades are brought up to date, apart from the coding CLI's."


@pytest.mark.slow
def test_paused_work_goes_on_with_its_stored_briefing(run):
    briefings = {Episode(folder).spec.instructions for folder in episode_folders(run)}
    with ModelServer(sweeps.painter) as server:
        rows = [row for flags in sweeps.PAUSED for row in run_again(flags, server)[0]]
    assert [(row["status"], row["turns"]) for row in rows] == [("finished", 4)] * 4
    assert (len(server.requests), server.rejections) == (2 * 4, [])
    assert all(seen.instructions.startswith(tuple(briefings)) for seen in server.requests)
    assert len(episode_folders(run)) == len(RECORDED)
    for row in rows:
        events = Episode(row["episode"]).events()
        (upgrade,) = (e.data for e in events if isinstance(e, Remark) and e.topic == "upgrade")
        assert "tools" in upgrade["changed"]
        assert row["resumed_under"] == upgrade["harness_version"] != row["harness_version"]


@pytest.mark.slow
def test_a_coding_cli_goes_on_and_is_not_paid_twice(run, monkeypatch):
    need(
        (BIN / "claude").exists() and shutil.which("bwrap"), "Claude Code or bubblewrap is missing"
    )
    monkeypatch.setenv("PATH", str(BIN), prepend=":")
    with ModelServer(sweeps.painter) as server:
        run_again(sweeps.CODING_CLI, server)
        assert server.requests == []
        ([row], _) = run_again(f"{sweeps.CODING_CLI} --label paused-cli", server)
    assert (row["status"], row["actions"]) == ("finished", 4)
    assert len(episode_folders(run)) == len(RECORDED)


@pytest.mark.slow
def test_an_episode_of_the_shell_goes_on(run):
    started = invoke("play", "start", *sweeps.HILL.split(), "--out", "run", "--json")
    assert invoke("play", "call", json.loads(started.stdout)["episode"], "stop").exit_code == 0
    assert [row["status"] for row in load_results(run) if row["agent"] == "player"] == ["finished"]


@pytest.mark.slow
def test_outdated_work_is_drawn_again_on_request_and_never_pooled(run):
    flags = f"{sweeps.HILL} {sweeps.MODEL}"
    with ModelServer(sweeps.painter) as server:
        for more in ("--redo-outdated", "--redo-outdated", ""):
            ([row], told) = run_again(f"{flags} {more}", server)
            assert "earlier harness" not in told
    assert len(server.requests) == 4
    invoke("grade", run)
    lines = load_results(run, summary=True)
    own = [line for line in lines if line["agent"].startswith("openai-chat:painter (harness v")]
    assert {line["harness_version"] for line in own} == {"0.1.0", row["harness_version"]}


@pytest.mark.slow
def test_it_is_graded_and_published_with_its_verdicts_and_votes(run, tmp_path):
    def visual():
        return Counter(row["scores"]["visual"] for row in load_results(run))

    before = visual()
    assert invoke("grade", run).exit_code == 0
    assert visual() == before
    site = Site(run, tmp_path / "site")
    assert "openai-chat:painter" in site.build().read_text()
    assert not site.problems
    votes = (site.out / "votes.html").read_text()
    assert "3 votes so far" in votes
    assert "leaves out 1 vote" in votes  # Its two agents are in separate tables.


@pytest.mark.slow
def test_a_program_that_the_new_canvas_leaves_blank_is_not_forfeited(run):
    (folder,) = run.glob("episodes/*program-hill-js*")
    # The first release painted a dot for a line of no length. The journal keeps its length.
    old = b"ctx.fillStyle = 'darkgreen';\\nctx.fillRect(0, 24, 50, 24);"
    new = b"ctx.lineCap = 'round'; ctx.lineTo(9, 9); ctx.stroke();".ljust(len(old))
    journal = folder / "journal.jsonl"
    journal.write_bytes(journal.read_bytes().replace(old, new))
    assert replayed(Episode(folder)).verdict().disqualified
    assert invoke("grade", folder).exit_code == 0
    assert Episode(folder).result.verdict.version > 1
    assert Episode(folder).result.status == "finished"
