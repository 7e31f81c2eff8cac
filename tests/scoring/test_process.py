import json
import shutil

import numpy as np
import pytest

from impasto import Easel, Task, load_results
from impasto.core.episode import Episode
from impasto.core.events import Turn
from impasto.core.scorer import Scorer
from impasto.imaging.picture import Picture
from impasto.imaging.read import read_image
from impasto.scoring.grading import grade_episode
from tests.helpers import likeness_for


def line(x1, y1, x2, y2, width=2):
    return "draw_line", {"x1": x1, "y1": y1, "x2": x2, "y2": y2, "width": width}


HOUSE = [line(30, 60, 30, 110), line(30, 110, 98, 110), line(98, 110, 98, 60)]
HOUSE += [line(98, 60, 64, 20), line(64, 20, 30, 60)]
RUIN, SMALL_SLIP = line(0, 64, 128, 90, width=30), line(110, 15, 118, 25)
NOTE = "update_notes", {"notes": "Going well."}
VIEW = "view_canvas", {}


def task_drawn_by(calls, medium="ink", **fields):
    easel = Easel(Task.from_prompt("a house", medium, size=128))
    for call in calls:
        assert easel.call(*call).error is None
    target = Picture.from_pixels(easel.pixels())
    return Task(id="house", medium=medium, size=(128, 128), target=target, **fields)


def record(folder, task, events):
    with Easel(task, folder) as easel:
        for event in events:
            easel.record(event) if isinstance(event, Turn) else easel.call(*event)
        easel.end("finished")
    return graded(folder)


def graded(folder):
    grades = grade_episode(folder, ["pixels", "process"])
    assert [grade.error for grade in grades] == [None, None]
    details = json.loads((folder / "grades/process/details.json").read_text())
    return grades[0].scores | grades[1].scores, details


def test_a_ruined_drawing_shows_its_peak_and_its_culprit(tmp_path):
    task = task_drawn_by(HOUSE)
    refused = "draw_line", {}
    scores, details = record(tmp_path, task, [NOTE, refused, *HOUSE, SMALL_SLIP, RUIN, NOTE])
    assert (scores["peak_likeness"], scores["peak_step"], scores["plateau_step"]) == (1, 7, 7)
    assert scores["below_peak"] == pytest.approx(1 - scores["likeness"])
    assert scores["below_peak"] > 0.3
    assert scores["worst_step"] == 9
    assert [(harm["step"], harm["tool"]) for harm in details["harms"]] == [
        (9, "draw_line"),
        (8, "draw_line"),
    ]
    assert [step for step, _ in details["curve"]] == [0, 3, 4, 5, 6, 7, 8, 9]
    assert details["tools"] == {"draw_line": 8, "update_notes": 2}
    assert scores["steps"] == 10
    assert scores["seconds"] == Episode(tmp_path).result.seconds
    assert np.array_equal(read_image(tmp_path / "best.png"), task.target.pixels)


def test_a_drawing_that_only_improves_has_no_culprit(tmp_path):
    scores, details = record(tmp_path, task_drawn_by(HOUSE), HOUSE)
    assert (scores["below_peak"], scores["worst_step"], details["harms"]) == (0, None, [])
    assert np.array_equal(read_image(tmp_path / "best.png"), Episode(tmp_path).final)


def test_the_plateau_comes_before_the_last_touches(tmp_path):
    speck = line(64, 80, 65, 80, width=1)
    scores, _ = record(tmp_path, task_drawn_by([*HOUSE, speck]), [*HOUSE, speck])
    assert (scores["plateau_step"], scores["peak_step"]) == (5, 6)


def test_doing_nothing_peaks_at_the_start(tmp_path):
    scores, details = record(tmp_path, task_drawn_by(HOUSE), [])
    assert (scores["likeness"], scores["peak_likeness"], scores["peak_step"]) == (0, 0, 0)
    assert details["curve"] == [[0, 0]]
    assert scores["ssim"] > 0.5
    assert scores["flat_rmse"] < scores["rmse"]
    assert scores["mse"] == pytest.approx((scores["rmse"] / 255) ** 2)


def test_a_long_episode_is_sampled_but_names_the_same_steps(tmp_path, monkeypatch):
    monkeypatch.setattr(Scorer, "curve_samples", 16)
    task = task_drawn_by(HOUSE, max_actions=200)
    padding = [line(30, 70, 30, 71, width=1)] * 29
    scores, details = record(tmp_path, task, [*HOUSE[:4], *padding, HOUSE[4], RUIN, *padding])
    assert (scores["peak_step"], scores["worst_step"]) == (34, 35)
    assert details["harms"][0]["changes"] == 1
    assert len(details["curve"]) <= 1 + 2 * 16


def test_every_view_is_scored_however_long_the_episode(tmp_path, monkeypatch):
    monkeypatch.setattr(Scorer, "curve_samples", 1)
    look = Turn(shown=("target", "canvas"))
    events = [look, *HOUSE[:2], look, Turn(), NOTE, look, *HOUSE[2:]]
    task = task_drawn_by(HOUSE)
    scores, details = record(tmp_path, task, events)
    seen = round(likeness_for(task)(task_drawn_by(HOUSE[:2]).target.pixels), 6)
    assert details["views"] == [[0, 0], [2, seen], [3, seen]]
    assert scores["views"] == 3


def test_inpainting_starts_from_zero(tmp_path):
    task = task_drawn_by(HOUSE, start=task_drawn_by(HOUSE[:3]).target)
    _, details = record(tmp_path, task, HOUSE[3:])
    none, half, whole = (score for _, score in details["curve"])
    assert (none, whole) == (0, 1)
    assert 0.3 < half < 0.7


def test_clearing_a_pencil_drawing_is_the_culprit(tmp_path):
    draw = "draw", {"marks": [{"points": [[20, 20], [100, 40], [50, 110]]}], "width": 5}
    events = [draw, VIEW, ("clear_canvas", {}), VIEW]
    scores, details = record(tmp_path, task_drawn_by([draw], "pencil"), events)
    assert details["views"] == [[2, 1], [4, 0]]
    assert (scores["below_peak"], details["harms"][0]["tool"]) == (1, "clear_canvas")


@pytest.mark.slow
def test_a_bad_edit_to_a_program_is_the_culprit(tmp_path):
    write = "write_program", {"source": "ctx.fillStyle = 'teal'; ctx.fillRect(20, 30, 60, 40);"}
    events = [write, ("edit_program", {"old": "20, 30", "new": "60, 80"})]
    scores, _ = record(tmp_path, task_drawn_by([write], "code"), events)
    assert (scores["peak_likeness"], scores["peak_step"], scores["worst_step"]) == (1, 1, 2)


def test_without_a_target_scores_are_null_but_work_is_counted(tmp_path):
    scores, details = record(tmp_path, Task.from_prompt("a house", size=128), HOUSE)
    assert {name for name, value in scores.items() if value is not None} == {
        "views",
        "steps",
        "seconds",
    }
    assert details == {"tools": {"draw_line": 5}}
    assert not (tmp_path / "best.png").exists()


def test_another_version_of_the_medium_keeps_its_curve_but_gets_no_new_one(tmp_path):
    before = record(tmp_path, task_drawn_by(HOUSE), HOUSE)
    spec = json.loads((tmp_path / "spec.json").read_text())
    (tmp_path / "spec.json").write_text(json.dumps(spec | {"medium_version": 0}))
    grade_episode(tmp_path, ["process"], again=True)
    assert before[0].items() <= load_results(tmp_path)[0]["scores"].items()
    assert json.loads((tmp_path / "grades/process/details.json").read_text()) == before[1]

    shutil.rmtree(tmp_path / "grades")
    scores, details = graded(tmp_path)
    assert (scores["likeness"], scores["steps"], scores["peak_likeness"]) == (1, 5, None)
    assert details["note"] == "A curve needs version 0 of ink."
