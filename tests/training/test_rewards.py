import json
import time
from itertools import pairwise
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from impasto import Easel, InputError, training
from impasto.core.briefing import actions_for
from impasto.core.medium import find_medium, scorer_for
from impasto.media.code.engine import EngineError
from impasto.training.parts import valid_reward
from tests.training.drawings import (
    FLAT_PROGRAM,
    MEDIA,
    as_text,
    document,
    fenced,
    line,
    oracle,
    paths,
    program,
    task_of,
)

COPYING = {"kind": "replication"}


@pytest.fixture(scope="module")
def ink():
    return training.prompts("ink", 1, where=COPYING)[0]


@pytest.fixture(scope="module")
def code():
    return training.prompts("code", 1, where=COPYING)[0]


def rewards(row, *completions):
    return training.reward(completions=completions, task=[row["task"]] * len(completions))


def parts(row, completion):
    return training.reward_parts([completion], row["task"])[0]


def ladder(row):
    """A completion that leaves no mark, one that breaks a rule, an unlike one, and a copy."""
    medium = task_of(row).medium
    if medium == "code":
        online = f"{FLAT_PROGRAM} try {{ fetch('picture.png') }} catch {{}}"
        return [*map(fenced, ["ctx.fillRect(0, 0,", online, FLAT_PROGRAM, program(row)])]
    if medium == "svg":
        flat = '<rect width="256" height="256" fill="teal"/>'
        copy = [f'<path stroke="{colour}" d="{path}"/>' for colour, path in paths(row)]
        return [document("<rect"), document(flat, "<script/>"), document(flat), document(*copy)]
    actions = actions_for(task_of(row))
    unlike = next(call for call in find_medium(medium).examples() if actions[call.tool].cost)
    refused, idle = (unlike.tool, {"no such": "argument"}), [("no such tool", {})] * 100
    return [*map(as_text, [[refused], [unlike, *idle], [unlike], oracle(row)])]


@pytest.mark.parametrize("medium", MEDIA)
def test_the_reward_rises_from_prose_to_a_copy(medium):
    [row] = training.prompts(medium, 1, where=COPYING)
    texts = ["I cannot draw this (sorry); it is too hard.", *ladder(row)]
    found = training.reward_parts(texts, row["task"])
    assert [each["stage"] for each in found] == ["unusable", "failed", "broken", "valid", "valid"]
    *invalid, unlike, copy = (each["reward"] for each in found)
    assert invalid == [0, 0.01, 0.02]
    assert 0.04 <= unlike <= 0.1 < 0.8 < copy
    assert all(each["reason"] for each in found[:3])


def test_strokes_rise_from_prose_to_a_copy(ink):
    calls = oracle(ink)
    texts = "No.", as_text([line(0, 0, 9, 9, color="white")]), as_text([line(0, 250, 9, 255)])
    values = rewards(ink, *texts, as_text(calls[:1]), as_text(calls[:-1]), as_text(calls))
    assert values[:2] == [0, 0.01]
    assert 0.04 <= values[2] < 0.05
    assert all(low < high for low, high in pairwise(values))
    assert values[-1] == 1


def test_there_is_a_slope_where_likeness_is_flat():
    """Random strokes differ in reward by far more than likeness would tell them apart."""
    row, random = training.prompts("ink", 1, seed=5, where=COPYING)[0], Random(0)
    texts = [as_text([line(*random.choices(range(256), k=4))]) for _ in range(32)]
    found = [each for each in training.reward_parts(texts, row["task"]) if each["likeness"] < 1e-3]
    values = [each["reward"] for each in found]
    assert len(set(values)) >= 10
    assert max(values) - min(values) > 0.004


@given(st.floats(0, 0.99), st.floats(0, 0.99))
@settings(derandomize=True)
def test_a_valid_reward_rises_with_likeness_and_closeness(likeness, closeness):
    value = valid_reward(likeness, closeness)
    assert 0.04 <= value - 0.9 * likeness + 1e-8 <= 0.1 + 2e-8
    assert valid_reward(likeness + 0.01, closeness) > value
    assert valid_reward(likeness, closeness + 0.01) >= value


@pytest.mark.parametrize("medium", MEDIA)
def test_every_medium_rewards_its_own_examples(medium):
    [row] = training.prompts(medium, 1, size=128)
    found = parts(row, as_text(find_medium(medium).examples()))
    assert (found["stage"], found["refused"]) == ("valid", 0)
    assert rewards(row, "", "Hello.", None, []) == [0, 0, 0, 0]


@pytest.mark.parametrize("medium", ["ink", "pencil"])
def test_the_likeness_is_that_of_an_easel(medium):
    """Also past the budget, after `stop`, and with refused calls among the others."""
    random = Random(1)
    for row in training.prompts(medium, 6, size=128, seed=2, max_actions=7):
        calls = [*oracle(row, noisy=True), ("undo", {}), ("stop", {}), ("draw", "{"), ("zoom", {})]
        random.shuffle(calls)
        easel = Easel(task := task_of(row))
        for call in calls:
            easel.call(*call)
        found = parts(row, as_text(calls))
        assert found["likeness"] == scorer_for(task).likeness(easel.drawing)
        assert found["actions"] == easel.result.actions
        assert found["refused"] == sum(step.refused for step in easel.steps)


def test_every_form_of_a_completion_gets_the_same_reward(ink):
    calls = oracle(ink)
    openai = [{"function": {"name": name, "arguments": json.dumps(args)}} for name, args in calls]
    trl = [{"type": "function", "function": {"name": n, "arguments": a}} for n, a in calls]
    tagged = "".join(f"<tool_call>{json.dumps(call['function'])}</tool_call>" for call in trl)
    spoiler = as_text([line(0, 0, 256, 256, width=30)])
    forms = [
        f"<think>{spoiler}</think>{tagged}",
        [{"role": "assistant", "content": as_text(calls)}],
        [{"role": "assistant", "content": [{"type": "text", "text": tagged}, {"type": "image"}]}],
        [{"role": "assistant", "content": None, "tool_calls": openai}],
        [
            {"role": "assistant", "content": "", "tool_calls": trl[:1]},
            {"role": "tool", "content": spoiler},
            {"role": "assistant", "content": as_text(calls[1:]), "tool_calls": None},
        ],
    ]
    assert rewards(ink, *forms) == [1] * len(forms)


def test_every_form_of_a_program_gets_the_same_reward(code):
    source = program(code)
    thick = ("write_program", {"source": source.replace("= 1.5;", "= 9;")})
    forms = [
        source,
        fenced(source),
        as_text([thick, ("edit_program", {"old": "= 9;", "new": "= 1.5;"})]),
        [
            {"role": "assistant", "content": fenced(FLAT_PROGRAM)},
            {"role": "assistant", "content": fenced(source)},
            {"role": "assistant", "content": "I used stroke() for each line."},
        ],
    ]
    [value] = set(rewards(code, *forms))
    assert value > 0.8


@pytest.mark.slow
def test_drawing_without_looking_earns_about_nothing():
    random = Random(0)
    farms = {
        "flat": [line(0, y, 256, y, width=32, color="teal") for y in range(0, 280, 28)],
        "grid": [line(*p) for k in range(20, 256, 24) for p in [(k, 0, k, 256), (0, k, 256, k)]],
        "scribble": [
            ("draw_polyline", {"points": [random.choices(range(256), k=2) for _ in range(64)]})
        ],
        "noise": [line(*random.choices(range(256), k=4), width=0.3) for _ in range(200)],
    }
    names = [row["task"] for row in training.prompts("ink", 15, seed=11)]
    for name, calls in farms.items():
        values = training.reward(completions=[as_text(calls)] * len(names), task=names)
        assert sum(values) / len(values) < 0.1, name


def test_calls_that_draw_nothing_earn_less_than_any_drawing(ink):
    stroke, look = as_text(oracle(ink)[:1]), '{"tool": "view_canvas"}'
    assert rewards(ink, '{"tool": "stop"}', look * 5, '{"tool": "stop"}' + stroke) == [0, 0, 0]
    assert rewards(ink, as_text([line(-9, -9, -5, -5)]), '{"tool": "undo"}') == [0.01, 0.01]
    assert parts(ink, stroke + look * 100)["stage"] == "broken"


BOX = "add_box", {"center": [0, 0, 0], "size": [90, 60, 70], "name": "box"}
TAKEN_BACK = {
    "undone": ("ink", [line(0, 0, 99, 99), ("undo", {})]),
    "cleared": ("pencil", [("draw", {"marks": [[[0, 0], [99, 99]]]}), ("clear_canvas", {})]),
    "removed": ("solid", [BOX, ("remove_part", {"name": "box"})]),
}


@pytest.mark.parametrize("name", TAKEN_BACK)
def test_a_drawing_that_is_taken_back_leaves_no_mark(name):
    medium, calls = TAKEN_BACK[name]
    [row] = training.prompts(medium, 1, size=128)
    kept, taken_back = training.reward_parts([as_text(calls[:1]), as_text(calls)], row["task"])
    assert kept["stage"] == "valid"
    assert (taken_back["reward"], taken_back["reason"]) == (0.01, "It left no mark.")


def test_repeating_a_drawing_earns_no_more(ink):
    half = as_text(oracle(ink)[:2]) + "\n"
    once, often = training.reward_parts([half, half * 500], ink["task"])
    assert often["actions"] == task_of(ink).budget
    assert often["reward"] <= once["reward"] + 0.02


def test_a_replayed_target_is_a_broken_rule():
    [row] = training.prompts("code", 1, size=128, pictures=_photograph())
    cells = task_of(row).target.pixels[2::4, 2::4].reshape(-1, 3)
    source = f"""{json.dumps([bytes(cell).hex() for cell in cells])}.forEach((colour, i) => {{
        ctx.fillStyle = '#' + colour; ctx.fillRect(i % 32 * 4, (i >> 5) * 4, 4, 4); }});"""
    found = parts(row, fenced(source))
    assert (found["reward"], found["stage"]) == (0.02, "broken")
    assert "no-replay" in found["reason"]


def _photograph():
    from skimage import data

    return data.astronaut()


@pytest.mark.slow
def test_an_endless_loop_ends_at_the_limit_that_the_prompt_states(code):
    assert "2 seconds of CPU time" in code["prompt"][0]["content"][0]["text"]
    looks = [("write_program", {"source": "while (true) {}"}), ("render", {})] * 10
    found = parts(code, as_text(looks))
    assert found["stage"] == "failed"
    assert "2 seconds of CPU time" in found["reason"]


def test_programs_are_isolated_from_each_other(code):
    spoiler = "globalThis.left = 1; Object.getPrototypeOf(ctx).stroke = () => {};" + FLAT_PROGRAM
    honest = f"if (globalThis.left) throw 1;\n{program(code)}"
    before, _, after = training.reward(
        completions=[honest, spoiler, honest], task=code["task"], workers=1
    )
    assert before == after > 0.8


def test_a_fault_of_the_engine_raises(code, monkeypatch):
    def fail(*_, **__):
        raise EngineError("The canvas worker died.")

    monkeypatch.setattr("impasto.media.code.invariants.render", fail)
    with pytest.raises(EngineError):
        rewards(code, FLAT_PROGRAM)


HOSTILE = {
    "a million calls": '{"tool": "undo"}' * 1_000_000,
    "calls up to the limit": '{"tool": "undo"}' * 60_000,
    "huge text": "x" * 20_000_000,
    "open braces": '{"' * 400_000,
    "open calls": '{"tool": "undo", "args": ' * 30_000,
    "deep lists": '{"tool": "draw_polyline", "args": {"points": ' + "[" * 900 + "]" * 900 + "}}",
    "deeper lists": '{"a": ' + "[" * 100_000 + "]" * 100_000 + "}",
    "deep Python": "[draw(marks=" + "[" * 190 + "]" * 190 + ")]",
    "long Python": "[draw(marks=1" + "+1" * 100_000 + ")]",
    "deep quotes": ">" * 100_000 + "```js\nx",
    "many fences": "```\nx\n```\n" * 20_000,
    "open thoughts": "<think><thinking></think>" * 30_000,
    "open tags": "<function=draw><parameter=a>" * 30_000,
    "surrogates": '\ud800{"tool": "\\ud800", "args": {"\\udfff": "\udc00"}}',
    "escaped surrogates": '{"tool": "write_program", "args": {"source": "\\ud800"}}',
    "not a number": as_text([line(float("nan"), 0, float("inf"), 1e308)]),
    "long number": '{"tool": "draw_line", "args": {"x1": ' + "9" * 5000 + "}}",
    "deep elements": document("<g>" * 30_000, "</g>" * 30_000),
    "null": "ctx\0.fill()",
}


@pytest.mark.slow
@pytest.mark.parametrize("medium", MEDIA)
@pytest.mark.parametrize("name", HOSTILE)
def test_hostile_text_gets_a_low_number(medium, name):
    [row], began = training.prompts(medium, 1), time.process_time()
    [value] = rewards(row, HOSTILE[name])
    assert 0 <= value <= 0.02
    assert time.process_time() - began < 30, "Reading takes more than linear time."


NUMBERS = st.floats() | st.integers(-300, 300) | st.sampled_from([0, 1e12, -1e12, 1e-300, 10**400])
TEXT = st.text(st.characters(exclude_categories=()), max_size=12)
JUNK = st.recursive(
    NUMBERS | TEXT | st.none() | st.booleans(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=2),
    max_leaves=4,
)


@st.composite
def spoiled(draw, value):
    """A valid call with some of its values replaced, so that it gets past the first checks."""
    if draw(st.integers(0, 11)) == 11:
        return draw(NUMBERS if isinstance(value, int | float) else JUNK)
    if isinstance(value, dict):
        return {key: draw(spoiled(item)) for key, item in value.items()}
    return [draw(spoiled(item)) for item in value] if isinstance(value, list) else value


@pytest.mark.slow
@pytest.mark.parametrize("medium", MEDIA)
def test_any_text_gets_a_finite_number(medium):
    [row] = training.prompts(medium, 1, size=64)
    examples = [{"tool": tool, "args": args} for tool, args in find_medium(medium).examples()]
    marks = ["```", "<think>", "</think>", "<tool_call>", "<function=", "[TOOL_CALLS]", "<svg>"]
    calls = st.sampled_from(examples).flatmap(spoiled).map(json.dumps)

    @given(st.lists(calls | calls | TEXT | st.sampled_from(marks), max_size=4).map("\n".join))
    @settings(derandomize=True, deadline=None, max_examples=40, database=None)
    def check(text):
        assert 0 <= training.compute_score("impasto", text, row["task"]) <= 1

    check()


@given(JUNK, JUNK)
@settings(derandomize=True, deadline=None, max_examples=30, database=None)
def test_tool_calls_of_any_shape_get_a_number(ink, name, arguments):
    calls = [name, {"function": name}, {"name": name}, {"name": "undo", "arguments": arguments}]
    assert rewards(ink, [{"role": "assistant", "tool_calls": calls}])[0] <= 0.01


@pytest.mark.slow
def test_rewards_keep_the_order_of_their_completions():
    rows = training.prompts("ink", 3, size=128, where=COPYING)
    pairs = [(drawn, asked) for drawn in range(3) for asked in range(3)] * 7
    values = training.reward(
        completions=[as_text(oracle(rows[drawn])) for drawn, _ in pairs],
        task=[rows[asked]["task"] for _, asked in pairs],
    )
    assert [value == 1 for value in values] == [drawn == asked for drawn, asked in pairs]


def test_the_parts_are_logged(ink):
    metrics, columns = {}, {}
    values = training.reward(
        prompts=[ink["prompt"]] * 2,
        completions=[as_text(oracle(ink)), "No."],
        completion_ids=[[1], [2]],
        task=[ink["task"]] * 2,
        images=[ink["images"]] * 2,
        trainer_state=None,
        log_metric=metrics.__setitem__,
        log_extra=columns.__setitem__,
    )
    assert values == [1, 0]
    assert metrics["impasto/likeness"] == metrics["impasto/valid"] == 0.5
    assert columns["stage"] == ["valid", "unusable"]


def test_verl_gets_the_same_reward(ink):
    text = as_text(oracle(ink, noisy=True))
    named = {"data_source": "impasto/ink", "solution_str": text, "ground_truth": ink["task"]}
    [expected] = rewards(ink, text)
    assert training.compute_score(**named, extra_info={"index": 0}) == expected
    logged = training.compute_score(**named, parts=True)
    assert (logged["score"], logged["valid"]) == (expected, 1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"completions": ["a"]}, "the rows' `task=`"),
        ({"completions": "a", "task": "b"}, "must be a list"),
        ({"completions": ["a"], "task": []}, "1 completions but 0 tasks"),
        ({"completions": ["a"], "task": ["mazes-v1-000-replication"]}, "not the `task` of a row"),
        ({"completions": ["a"], "task": [None]}, "not the `task` of a row"),
    ],
)
def test_a_mistake_of_the_caller_is_named(arguments, message):
    with pytest.raises(InputError, match=message):
        training.reward(**arguments)
