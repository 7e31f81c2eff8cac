"""A solid goes through every way of running, storing and checking an episode."""

import json
from pathlib import Path

import gymnasium
import numpy as np
import pytest
import trimesh

import impasto
from impasto import Episode, InputError, Task, training
from impasto.adapters.exposure import EXPOSED
from impasto.core.action import Call
from impasto.core.medium import scorer_for
from impasto.core.replay import restore_picture
from impasto.imaging.read import read_image
from impasto.media.solid.tasks import target_of
from impasto.runs.results import read_results
from impasto.runs.verify import verify_episode
from tests.adapters.test_mcp import visit
from tests.helpers import invoke
from tests.media.solid.objects import LEGS, TABLE, TOP, easel_after, table
from tests.models.support import ROUTES, isolate
from tests.rubrics import writer_and_judge
from tests.servers import ModelServer, Say, Usage
from tests.training.drawings import as_text

BUILD = [*TABLE, ("look", {"azimuth": 90, "elevation": 0}), ("stop", {})]
SMALL = {"size": 64}


@pytest.fixture
def mesh(tmp_path):
    """The table as a file in metres, far from the origin."""
    made = target_of(table())
    trimesh.Trimesh(made.vertices * 0.012 + [5, 0, 0.36], made.faces).export(tmp_path / "table.stl")
    return tmp_path / "table.stl"


def script(path, calls):
    path.write_text("".join(json.dumps({"tool": t, "args": a}) + "\n" for t, a in calls))
    return f"script:{path}"


@pytest.fixture
def built(mesh, tmp_path):
    agent = script(tmp_path / "table.jsonl", BUILD)
    [row] = impasto.run(targets=[mesh], agents=[agent], out=tmp_path / "run", **SMALL)
    return row


@pytest.mark.slow
def test_a_mesh_is_built_scored_and_scored_again_from_its_files(mesh, built, tmp_path):
    folder = Path(built["episode"])
    assert (built["medium"], built["status"]) == ("solid", "finished")
    assert built["scores"]["likeness"] > 0.98
    assert built["scores"]["peak_likeness"] == built["scores"]["likeness"]
    assert built["scores"].get("stroke_f") is None
    for target in mesh, folder / "target.glb":
        again = impasto.score(target, folder / "final.glb")
        assert again["likeness"] == pytest.approx(built["scores"]["likeness"], abs=0.005)

    moved = trimesh.load(mesh).apply_translation([0, 0, 0.024])
    moved.export(tmp_path / "moved.PLY", "ply")
    lines = invoke("score", mesh, mesh, tmp_path / "moved.PLY").stdout.splitlines()
    assert lines[0].split()[:2] == ["likeness", "iou"]
    same, shifted = (float(line.split()[0]) for line in lines[1:])
    assert same > 0.98 > shifted > 0.6


@pytest.mark.parametrize("name", ["final.glb", "target.glb"])
def test_verify_notices_a_changed_mesh(built, name):
    folder = Path(built["episode"])
    assert verify_episode(folder, ["pixels"]).problems == []
    (folder / name).write_bytes(easel_after(TOP).drawing.files()["final.glb"])
    assert name in verify_episode(folder, ["pixels"]).problems[0]


def test_a_lost_model_is_built_again_from_the_journal(built):
    path = Path(built["episode"], "final.glb")
    whole = path.read_bytes()
    path.unlink()
    restore_picture(Episode(path.parent))
    assert path.read_bytes() == whole


def test_the_axis_that_is_up_is_part_of_the_task(mesh):
    upright, lying = (Task.from_image(mesh, "solid", **o, **SMALL) for o in ({}, {"up": "y"}))
    assert upright.id != lying.id
    assert target_of(upright).bounds[1] == pytest.approx([50, 25, 30])
    assert target_of(lying).bounds[1] == pytest.approx([50, 30, 25])


def test_a_folder_of_meshes_is_a_suite_and_its_pictures_are_not_tasks(mesh, target, caplog):
    mesh.with_name("table.blend").write_bytes(b"BLENDER")
    assert mesh.parent == target.parent
    flags = {"agents": ["blank"], "out": mesh.parent / "run", **SMALL}
    [row] = impasto.run(mesh.parent, **flags)
    assert (row["title"], row["scores"]["likeness"]) == ("table", 0)
    assert "skipped: table.blend" in caplog.text
    [flat] = impasto.run(mesh.parent, media=["ink"], **flags)
    assert flat["title"] == target.stem


def test_the_wrong_kind_of_target_is_refused_before_anything_runs(mesh, target, tmp_path):
    mesh.with_name("cut.stl").write_bytes(mesh.read_bytes()[:500])
    mesh.with_name("table.fbx").write_bytes(b"Kaydara FBX Binary")
    for flags, cause in [
        ({"targets": [target], "media": ["solid"]}, "is not a mesh"),
        ({"suites": ["figures"], "media": ["solid"], "limit": 1}, "solid"),
        ({"targets": [mesh], "media": ["ink"]}, "table.stl"),
        ({"targets": [mesh.with_name("cut.stl")]}, "cut.stl"),
        ({"targets": [mesh.with_name("table.fbx")]}, "GLB, STL, OBJ or PLY"),
        ({"suites": ["solids:smoke"], "agents": ["oracle:noisy"]}, "noisy cannot build"),
        ({"targets": [mesh], "mask": target}, "mask"),
    ]:
        with pytest.raises(InputError, match=cause):
            impasto.run(out=tmp_path / "run", **{"agents": ["blank"]} | flags)
    assert not list(tmp_path.glob("run/episodes/*"))


@pytest.mark.slow
@pytest.mark.parametrize("route", ROUTES)
def test_every_provider_takes_the_tools_and_a_paused_build_goes_on(route, mesh, monkeypatch):
    isolate(monkeypatch)
    replies = [Say(calls=[call], usage=Usage(input=100_000, output=0)) for call in BUILD]
    with ModelServer(replies) as server:
        agent = f"{route} base_url={server.url} price=10,0"
        flags = {"targets": [mesh], "agents": [agent], "out": mesh.parent / "run", **SMALL}
        [paused] = impasto.run(max_cost=2, **flags)
        [done] = impasto.run(**flags)
    assert (paused["status"], done["status"]) == ("paused", "finished")
    assert done["scores"]["likeness"] > 0.98
    assert [len(server.requests[turn].images) for turn in (0, -1)] == [3, 5]
    assert "pixels" not in server.requests[0].instructions


def test_play_keeps_the_mesh_out_of_reach_until_the_end(mesh, tmp_path, monkeypatch):
    monkeypatch.setenv("IMPASTO_PLAY_IDLE_SECONDS", "0")
    flags = ("--target", mesh, "--size", 64, "--out", tmp_path / "run", "--json")
    state = json.loads(invoke("play", "start", *flags).stdout)
    folder = Path(state["episode"])
    assert len(state["other_views"]) == 2
    calls = [{"tool": tool, "args": args} for tool, args in BUILD]
    state = json.loads(invoke("play", "call", folder, json.dumps(calls[:-1]), "--json").stdout)
    assert len(state["images"]) == 2
    assert [path.name for path in tmp_path.glob("run/**/*.glb")] == ["final.glb"]
    assert verify_episode(folder, []).ok
    assert invoke("report", tmp_path / "run").stderr == ""
    assert not list(tmp_path.glob("run/**/target*.glb"))
    invoke("play", "call", folder, "stop")
    assert read_results(tmp_path / "run")[0][0].scores["likeness"] > 0.98
    assert verify_episode(folder, ["pixels"]).ok


def test_a_mesh_that_an_earlier_episode_shows_is_named_in_the_results(mesh, tmp_path, monkeypatch):
    monkeypatch.setenv("IMPASTO_PLAY_IDLE_SECONDS", "0")
    flags = ("--target", mesh, "--size", 64, "--out", tmp_path / "run", "--json")
    for _ in range(2):
        invoke(
            "play", "call", json.loads(invoke("play", "start", *flags).stdout)["episode"], "stop"
        )
    assert sorted(row.hints for row in read_results(tmp_path / "run")[0]) == [[], [EXPOSED]]


@pytest.mark.slow
def test_mcp_builds(mesh, tmp_path):
    _, replies = visit(mesh, tmp_path / "run", "solid", BUILD)
    assert [part.type for part in replies[-2].content] == ["text", "image", "image"]
    assert read_results(tmp_path / "run")[0][0].scores["likeness"] > 0.98


@pytest.mark.slow
def test_an_export_holds_the_views_that_the_agent_had(built, tmp_path):
    from pyarrow.parquet import read_table

    invoke("export", tmp_path / "run", "-o", tmp_path / "data")
    [example] = read_table(tmp_path / "data/train.parquet").to_pylist()
    easel = easel_after(*TABLE, task=table())
    assert example["images"][-1]["bytes"] == easel.view("canvas:azimuth=90,elevation=0")


def test_gymnasium_rewards_each_part(mesh):
    env = gymnasium.make("impasto.gym:Impasto/Solid-v1", targets=[mesh], **SMALL)
    first, _ = env.reset(seed=0)
    steps = [env.step({"tool": tool, "args": args}) for tool, args in TABLE]
    assert env.observation_space.contains(first)
    assert not np.array_equal(first["canvas"], steps[-1][0]["canvas"])
    assert min(step[1] for step in steps[2:]) > 0
    assert sum(step[1] for step in steps) > 0.98


@pytest.mark.slow
def test_gymnasium_draws_its_endless_tasks_from_solids():
    env = gymnasium.make("impasto.gym:Impasto/Solid-v1", **SMALL)
    assert "-solids-v1-train" in env.reset(seed=0)[1]["task"]
    *_, info = env.step({"tool": "look", "args": {"azimuth": 90}})
    assert info["images"]


@pytest.mark.slow
@pytest.mark.parametrize(("up", "is_right"), [("z", True), ("y", False)])
def test_a_folder_of_meshes_gives_training_prompts(mesh, target, up, is_right):
    [row] = training.prompts("solid", pictures=mesh.parent, up=up, **SMALL)
    reply = as_text([Call(*call) for call in TABLE])
    [reward] = training.reward(completions=[reply], task=[row["task"]], workers=1)
    assert reward > 0.98 if is_right else reward < 0.3


def test_a_prompt_needs_no_target(tmp_path):
    agent = script(tmp_path / "table.jsonl", BUILD)
    [row] = impasto.run(prompts=["a table"], media=["solid"], agents=[agent], out=tmp_path, **SMALL)
    assert (row["status"], row["scores"].get("likeness")) == ("finished", None)
    assert np.array_equal(read_image(Path(row["episode"], "final.png")), table().target.pixels)


@pytest.mark.slow
def test_the_judge_sees_renders_of_the_target_and_the_work(mesh, built, tmp_path):
    with ModelServer(writer_and_judge) as server:
        judge = ("--judge", "openai-chat:local", "--base-url", server.url)
        assert invoke("grade", tmp_path / "run", *judge).exit_code == 0
        assert invoke("score", mesh, Path(built["episode"], "final.glb"), *judge).exit_code == 0
    assert impasto.load_results(tmp_path / "run")[0]["scores"]["visual"] is not None
    shown = [image for request in server.requests for image in request.images]
    assert Path(built["episode"], "final.png").read_bytes() in shown


@pytest.mark.slow
def test_building_over_the_given_parts_earns_nothing_and_costs_nothing():
    task = table(top_is_given=True)
    easels = [easel_after(*calls, task=task) for calls in ([TOP], LEGS, TABLE)]
    retraced, legs, both = (scorer_for(task).likeness(easel.drawing) for easel in easels)
    assert retraced == 0
    assert both == pytest.approx(legs, abs=0.005)
    assert legs > 0.98
