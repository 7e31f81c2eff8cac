import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from impasto import Easel, Task
from impasto.core.reply_parser import calls_in

LINE = {"x1": 0, "y1": 1, "x2": 2, "y2": 3}
OURS = json.dumps({"tool": "draw_line", "args": LINE})
THEIRS = json.dumps({"name": "draw_line", "arguments": LINE})


@pytest.mark.parametrize(
    "text",
    [
        OURS,
        f"First the roof:\n```json\n{OURS}\n```\nThat is {{all}}.",
        f"<tool_call>\n{THEIRS}\n</tool_call>",
        f"[{THEIRS}]",
        json.dumps({"args": LINE, "tool": "draw_line"}, indent=2),
        json.dumps({"arguments": LINE, "name": "draw_line"}),
        json.dumps({"name": "draw_line", "parameters": LINE}),
        json.dumps({"tool": "draw_line", **LINE}),
        f'{{"calls": [{{"type": "function", "function": {THEIRS}}}]}}',
        f'<think>Perhaps {{"tool": "stop"}}?</think>{OURS}',
        f'Perhaps {{"tool": "stop"}}?</think>{OURS}',
        f'{OURS}<think>Perhaps {{"tool": "stop"}}, and I am cut off',
        f'The parts are {{"name": "roof", "size": 3}}. {OURS}',
    ],
)
def test_a_call_is_read_in_any_common_form(text):
    assert calls_in(text) == [("draw_line", LINE)]


def test_calls_keep_their_order_and_a_malformed_one_is_kept_to_be_refused():
    text = """{"tool": "update_notes", "args": {"notes": "not {\\"tool\\": \\"stop\\"}"}}
    and then {"tool": "draw_line", "args": {"x1": 1,
    <tool_call>{ "name": "stop" }</tool_call>"""
    notes, broken, stop = calls_in(text)
    assert (notes.tool, broken.tool, stop.tool) == ("update_notes", "draw_line", "stop")
    assert (type(notes.args), type(broken.args), stop.args) == (dict, str, None)


def test_a_list_that_is_cut_short_keeps_its_whole_calls():
    first, second, cut = calls_in(f"[{OURS}, {OURS}, {OURS[:-9]}")
    assert first == second == ("draw_line", LINE)
    assert isinstance(cut.args, str)


@pytest.mark.parametrize("piece", ['{"a":', '{"a":[', "<think>", '{"tool": "x", "args": '])
def test_long_nonsense_gives_a_bounded_number_of_calls(piece):
    assert len(calls_in(piece * 50_000)) <= 100


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*'{}[]":,\n 1', '"tool"', '"name"', '"args"', OURS, "</think>"])))
def test_any_text_gives_calls_with_names(pieces):
    assert all(isinstance(call.tool, str) for call in calls_in("".join(pieces)))


@pytest.mark.parametrize(
    "text",
    [
        "Now.<tool_call>\n<function=draw_polyline>\n<parameter=points>\n[[1, 2], [30, 4]]\n"
        "</parameter>\n<parameter=width>\n3\n</parameter>\n</function>\n</tool_call>"
        "<tool_call>\n<function=stop>\n</function>\n</tool_call>",
        "<tool_call>draw_polyline\n<arg_key>points</arg_key>\n<arg_value>[[1, 2], [30, 4]]"
        "</arg_value><arg_key>width</arg_key><arg_value>3</arg_value></tool_call>"
        "<tool_call>stop</tool_call>",
        '[TOOL_CALLS]draw_polyline[ARGS]{"points": [[1, 2], [30, 4]], "width": 3}'
        "[TOOL_CALLS]stop[ARGS]{}",
        '<function=draw_polyline>{"points": [[1, 2], [30, 4]], "width": 3}</function>'
        "<function=stop>{}</function>",
        "[draw_polyline(points=[(1, 2), (30, 4)], width=3), stop()]",
    ],
    ids=["qwen", "glm", "mistral", "llama 3", "llama 4"],
)
def test_open_models_own_formats_draw_the_same(text):
    easel, reference = (Easel(Task.from_prompt("a line", size=32)) for _ in range(2))
    reference.call("draw_polyline", {"points": [[1, 2], [30, 4]], "width": 3})
    assert [easel.call(*call).error for call in calls_in(text)] == [None, None]
    assert (easel.done, easel.png()) == (True, reference.png())


def test_a_tagged_call_that_is_cut_off_is_not_carried_out():
    [call] = calls_in("<function=draw_line><parameter=x1>1</parameter><parameter=y2>5")
    assert isinstance(call.args, str)
