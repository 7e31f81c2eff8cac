import json
import random
import shutil

import numpy as np
import pytest

from impasto import Easel, Episode, InputError, Task
from impasto.core.events import Turn
from impasto.core.replay import replay
from impasto.core.spec import Identity, Spec


def strokes(count, side):
    chance = random.Random(count)
    for _ in range(count):
        points = [[chance.uniform(0, side), chance.uniform(0, side)] for _ in range(8)]
        yield "draw_spline", {"points": points, "color": f"#{chance.randrange(0xAAAAAA):06x}"}


def test_a_long_episode_is_small_and_replays_exactly(target, tmp_path):
    with Easel(Task.from_image(target), tmp_path / "one") as easel:
        for tool, args in strokes(200, 500):
            easel.call(tool, args)
    episode = Episode(tmp_path / "one")
    assert episode.result.status == "finished"
    assert sum(f.stat().st_size for f in episode.folder.iterdir() if f.stem != "target") < 1e6
    *_, (_, again) = replay(episode)
    assert np.array_equal(again.pixels(), episode.final)


@pytest.mark.slow
def test_a_journal_cut_at_any_byte_resumes_to_the_same_picture(tmp_path):
    task, whole = Task.from_prompt("a knot", size=32), tmp_path / "whole"
    calls = [*strokes(2, 32), ("update_notes", {"notes": "é\u2028"}), ("undo", {}), ("stop", {})]
    with Easel(task, whole) as easel:
        for call in calls:
            easel.call(*call)
    journal, expected = (whole / "journal.jsonl").read_bytes(), easel.png()
    folder = shutil.copytree(whole, tmp_path / "cut")
    for length in range(len(journal)):
        (folder / "journal.jsonl").write_bytes(journal[:length])
        (folder / "result.json").unlink()
        with Easel(task, folder) as easel:
            assert len(easel.steps) == journal[:length].count(b"\n")
            for call in calls[len(easel.steps) :]:
                easel.call(*call)
        assert (folder / "final.png").read_bytes() == expected
        assert [step.tool for step in Episode(folder).steps()] == [tool for tool, _ in calls]


def test_a_rewound_agent_writes_no_step_twice(tmp_path):
    task, calls = Task.from_prompt("a knot", size=32), list(strokes(4, 32))
    for count in (2, 1, 4):
        with Easel(task, tmp_path, rewind=True) as easel:
            for call in calls[:count]:
                easel.call(*call)
    assert [step.args for step in Episode(tmp_path).steps()] == [args for _, args in calls]
    assert Episode(tmp_path).result.actions == 4


def test_a_deterministic_agent_must_repeat_its_calls(tmp_path):
    task, calls = Task.from_prompt("a knot", size=32), list(strokes(2, 32))
    with Easel(task, tmp_path) as easel:
        easel.call(*calls[0])
    with Easel(task, tmp_path, rewind=True, deterministic=True) as easel:
        for departure in (lambda: easel.call(*calls[1]), lambda: easel.end("finished")):
            with pytest.raises(InputError, match="did not repeat"):
                departure()
    assert Episode(tmp_path).result.actions == 1


def test_a_folder_has_one_writer_and_one_episode(tmp_path):
    task = Task.from_prompt("a knot", size=32)
    with Easel(task, tmp_path), pytest.raises(InputError, match="in use"):
        Easel(task, tmp_path)
    assert Episode(tmp_path).result.status == "paused"
    with pytest.raises(InputError, match="different episode"):
        Easel(Task.from_prompt("a bow", size=32), tmp_path)


def test_one_unknown_price_makes_the_total_unknown():
    easel = Easel(Task.from_prompt("a knot", size=32))
    easel.record(Turn(cost=0.25))
    easel.record(Turn(cost=0.5))
    assert easel.result.cost == 0.75
    easel.record(Turn(cost=None))
    assert easel.result.cost is None


def test_the_id_follows_what_shapes_the_drawing(target):
    def id_of(agent="a", repeat=1, **settings):
        return Spec.of(Task.from_image(target, **settings), Identity(name=agent), repeat).id

    changed = [id_of("b"), id_of(repeat=2), id_of(size=64), id_of(max_actions=9), id_of(grid=True)]
    assert len({id_of(), *changed}) == 6
    assert id_of() == id_of(max_actions=200, size=1024, grid=False)


def test_damage_and_newer_formats_are_named(tmp_path):
    with Easel(Task.from_prompt("a knot", size=32), tmp_path) as easel:
        easel.call("stop")
    journal, spec = tmp_path / "journal.jsonl", tmp_path / "spec.json"
    journal.write_bytes(b"{oops\n" + journal.read_bytes())
    with pytest.raises(InputError, match="damaged at line 1"):
        list(Episode(tmp_path).events())
    spec.write_text(json.dumps(json.loads(spec.read_text()) | {"format": 99}))
    with pytest.raises(InputError, match="newer Impasto"):
        Episode(tmp_path)
