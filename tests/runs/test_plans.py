import json

import pytest

from impasto import InputError
from impasto.runs.plan_file import read_plan
from impasto.runs.sweep import Sweep, shard_of
from tests.helpers import invoke

PLAN = """
targets = ["hill.png"]
prompt = "a café at night"
media = ["ink", "pencil"]
agents = ["blank", "script:calls/stop.jsonl", { name = "openai-chat:local", effort = "low" }]
base_url = "http://127.0.0.1:1/v1"
repeats = 2
max-actions = 7
size = 64
out = "out"

[options]
fixed_style = true
"""


@pytest.fixture
def plan(target):
    (target.parent / "calls").mkdir()
    (target.parent / "calls/stop.jsonl").write_text('{"tool": "stop"}\n')
    target.with_name("plan.toml").write_text(PLAN)
    return target.with_name("plan.toml")


def listed(*args):
    return json.loads(invoke("run", *args, "--dry-run", "--json").stdout)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_plan_works_as_people_save_it_from_any_folder(plan, encoding):
    expected = listed(plan)
    plan.write_text(PLAN, encoding, newline="\r\n")
    assert listed(plan) == expected
    assert len({row["episode"] for row in expected}) == 2 * 2 * 3 * 2
    assert all(row["episode"].startswith(str(plan.with_name("out"))) for row in expected)
    assert not plan.with_name("out").exists()


def test_flags_override_a_plan_and_limit_counts_tasks(plan):
    rows = listed(plan, "--agent", "blank", "--repeats", 3, "--limit", 1)
    assert (len(rows), len({row["task"] for row in rows})) == (6, 1)


def test_options_reach_the_media_that_have_them(plan):
    options = {job.task.medium: job.task.options for job in Sweep.of([read_plan(plan)]).jobs}
    assert options == {"ink": {"fixed_style": True}, "pencil": {}}


@pytest.mark.parametrize(
    ("right", "wrong", "told"),
    [
        ("repeats", "repeets", "unknown key 'repeets'; did you mean 'repeats'"),
        ("effort", "efort", "unknown key 'efort'; did you mean 'effort'"),
        ('"blank"', '"baselin"', "no agent called 'baselin'; did you mean 'baseline'"),
        ("openai-chat:", "antropic:", "did you mean 'anthropic'"),
        ('targets = ["hill.png"]', 'suite = "figurs"', "did you mean 'figures'"),
        ('"pencil"', '"pensil"', "did you mean 'pencil'"),
        ("fixed_style", "fixed_stile", "did you mean 'fixed_style'"),
        ("repeats = 2", "repeats = 0", "`repeats` should be greater than 0, not 0"),
        ("repeats = 2", "repeats 2", "not valid TOML.*line 7"),
        ("size = 64", 'size = "big"', "size 'big'"),
        ("hill.png", "hil.png", "hil.png does not exist"),
    ],
)
def test_a_mistake_is_named(plan, right, wrong, told):
    plan.write_text(PLAN.replace(right, wrong))
    with pytest.raises(InputError, match=told):
        listed(plan)


def test_shards_divide_the_episodes(plan):
    jobs = Sweep.of([read_plan(plan)]).jobs
    for first in (0, 1):
        shards = [shard_of(jobs, f"{index + first}/3") for index in range(3)]
        assert sorted(j.spec.id for shard in shards for j in shard) == sorted(
            j.spec.id for j in jobs
        )
    for bad in ("4/3", "1/0", "half"):
        with pytest.raises(InputError, match="I/N"):
            shard_of(jobs, bad)


def test_a_dry_run_estimates_what_has_a_price(plan):
    assert "price is unknown" in invoke("run", plan, "--dry-run").stdout
    assert not plan.with_name("out").exists()
    costs = {row["agent"]: row["estimated_cost"] for row in listed(plan, "--price", "1,5")}
    assert costs["blank"] == 0 < costs["openai-chat:local"]
