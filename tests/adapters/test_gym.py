import json

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from impasto import Episode
from impasto.runs.results import read_results
from tests.adapters.script import CALLS, SIZE, expected


def make(name, **settings):
    return gymnasium.make(f"impasto.gym:Impasto/{name}-v1", size=SIZE, **settings)


@pytest.mark.slow
@pytest.mark.parametrize(
    "name",
    [
        *("Ink", "Pencil", "InkCurves"),
        *(pytest.param(name, marks=pytest.mark.slow) for name in ("Code", "Svg", "Solid")),
    ],
)
def test_check_env(name):
    environment = make(name, render_mode="rgb_array").unwrapped
    check_env(environment)
    assert environment.render().shape == (SIZE, SIZE, 3)


@pytest.mark.parametrize("reward", ["dense", "final"])
def test_rewards_add_up_to_the_episodes_likeness(target, tmp_path, reward):
    environment = make("Ink", targets=[target], reward=reward, out=tmp_path / "out")
    environment.reset(seed=0)
    steps = [environment.step(json.dumps({"tool": t, "args": a})) for t, a in CALLS["ink"]]
    observations, rewards, ended, _, infos = zip(*steps, strict=True)
    [row], _ = read_results(tmp_path / "out")
    assert ended == (False, False, False, False, True)
    assert [info["refused"] for info in infos] == [False, True, False, False, False]
    assert sum(rewards) == pytest.approx(row.scores["likeness"])
    assert (rewards[0] > 0, rewards[-1] > 0) == (reward == "dense", reward == "final")
    assert np.array_equal(observations[-1]["canvas"], expected(target, size=(SIZE, SIZE)))
    assert np.array_equal(observations[-1]["canvas"], Episode(row.episode).final)


@pytest.mark.parametrize("mode", ["sync", pytest.param("async", marks=pytest.mark.slow)])
@pytest.mark.parametrize("name", ["Ink", "InkCurves"])
def test_vectorised_environments_draw_endless_training_tasks(name, mode):
    many = gymnasium.make_vec(f"impasto.gym:Impasto/{name}-v1", 2, mode, size=SIZE, max_actions=1)
    line = json.dumps(dict(zip(("tool", "args"), CALLS["ink"][0], strict=True)))
    tasks = list(many.reset(seed=3)[1]["task"])
    for _ in range(4):
        observation, *_, info = many.step(
            (line, line) if name == "Ink" else many.action_space.sample()
        )
        tasks += list(info.get("task", []))
    many.close()
    assert observation["canvas"].shape == (2, SIZE, SIZE, 3)
    assert len(set(tasks)) == 6
    assert all("train" in task for task in tasks)


@pytest.mark.slow
def test_a_program_that_breaks_a_rule_earns_no_dense_reward(target):
    def write(source):
        return environment.step({"tool": "write_program", "args": {"source": source}})[1]

    environment = make("Code", targets=[target]).unwrapped
    environment.reset(seed=0)
    hill = """const s = canvas.width; ctx.fillStyle = 'lightblue'; ctx.fillRect(0, 0, s, s);
        ctx.fillStyle = 'darkgreen'; ctx.moveTo(0, s); ctx.lineTo(0.34 * s, 0.42 * s);
        ctx.lineTo(0.81 * s, s); ctx.fill();"""
    cheat = f"{hill} try {{ fetch('x'); }} catch {{}}"
    assert write(cheat) == 0
    assert (earned := write(hill)) > 0.1
    assert write(cheat) == -earned


def test_a_zoom_is_in_the_info(target):
    environment = make("Ink", targets=[target])
    environment.reset(seed=0)
    zoom = {"tool": "zoom", "args": {"picture": "both", "x1": 0, "y1": 0, "x2": 60, "y2": 60}}
    of_target, of_canvas = environment.step(json.dumps(zoom))[-1]["images"]
    assert of_target.shape == of_canvas.shape
    assert of_target.shape[0] > SIZE
    assert not np.array_equal(of_target, of_canvas)
