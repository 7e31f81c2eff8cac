import inspect

import pytest

from impasto import InputError, training
from impasto.core.easel import Easel
from impasto.core.medium import find_medium
from impasto.media.code.engine import EngineError
from tests.training.drawings import FLAT_PROGRAM, MEDIA, as_text, line, oracle, task_of


def started(medium, **options):
    [row] = training.prompts(medium, 1, size=128, multi_turn=True, **options)
    environment = training.environment_factory(medium, **options)()
    assert environment.reset(**row) is None
    return environment, row


@pytest.mark.parametrize("medium", MEDIA)
def test_the_methods_are_the_easels_tools_and_earn_the_same_reward(medium):
    environment, row = started(medium)
    methods = dict(inspect.getmembers(type(environment), inspect.isfunction))
    tools = Easel(task_of(row)).tools
    public = {name for name in methods if name[0] != "_"}
    assert public == {"reset", "get_reward", *(tool.name for tool in tools)}
    for tool in tools:
        parameters = inspect.signature(getattr(environment, tool.name)).parameters
        assert [*parameters] == [*tool.parameters.get("properties", ())]
    assert environment.get_reward() == 0
    for tool, args in (calls := find_medium(medium).examples()):
        getattr(environment, tool)(**args or {})
    assert environment.get_reward() == training.compute_score("", as_text(calls), row["task"]) > 0


def test_a_model_can_look_and_correct_itself():
    environment, row = started("ink", reset=True)
    assert "one reply, and you will not see" not in str(row["prompt"])
    environment.draw_line(**line(0, 64, 128, 64, width=20)[1])
    _, shown = environment.view_canvas()
    assert shown["image"].getpixel((64, 64)) == (0, 0, 0)
    assert environment.get_reward() < 0.1
    assert "`y2` is missing" in environment.draw_line(x1=0, y1=0, x2=1, self=1)
    environment.reset_canvas()
    for tool, args in oracle(row):
        getattr(environment, tool)(**args)
    assert environment.get_reward() == 1
    environment.reset(**row)
    assert environment.get_reward() == 0


def test_a_fault_of_the_engine_is_not_taken_for_the_models_mistake(monkeypatch):
    def fail(*_, **__):
        raise EngineError("The canvas worker died.")

    environment, _ = started("code")
    environment.write_program(source=FLAT_PROGRAM)
    with monkeypatch.context() as patch:
        patch.setattr("impasto.media.code.invariants.render", fail)
        with pytest.raises(EngineError):
            environment.render()
    with pytest.raises(EngineError):
        environment.get_reward()


def test_rows_of_another_medium_are_refused():
    with pytest.raises(InputError, match="The task is in pencil"):
        training.environment_factory("ink")().reset(**training.prompts("pencil", 1)[0])
