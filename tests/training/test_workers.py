"""The same rewards in every kind of process."""

from importlib.util import find_spec

import pytest

from impasto import training
from tests.helpers import need
from tests.training.drawings import answer_of, batch_of_every_medium

pytestmark = pytest.mark.slow


def test_forked_spawned_and_own_workers_agree():
    work = batch_of_every_medium()
    expected = training.reward(**work)
    assert min(expected) >= 0.04
    found = answer_of("in_workers.py", work)
    assert found.pop("children") >= 2
    assert found == dict.fromkeys(["own", "here", "fork", "spawn", "here again"], expected)


def test_a_ray_actor_gives_the_same_rewards(only_loopback, tmp_path, monkeypatch):
    need(find_spec("ray"), "Ray is not installed")
    monkeypatch.setenv("HOME", str(tmp_path))  # Ray leaves a file there.
    work = batch_of_every_medium()
    assert answer_of("under_ray.py", work) == [training.reward(**work)] * 2
