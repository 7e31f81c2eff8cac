"""What a release has offered stays offered. Lines may be added to interface.txt, never removed."""

import importlib
from pathlib import Path

import typer

import impasto
from impasto.cli import build_app
from impasto.core.agent_spec import AgentSpec
from impasto.core.medium import find_medium
from impasto.core.plugins import AGENTS, MEDIA, METRICS, SUITES
from impasto.models.providers import PROVIDERS
from impasto.runs.plan import Plan
from impasto.runs.results import Row

PROMISED = Path(__file__).with_name("interface.txt")


def commands(command, path="impasto"):
    flags = (flag for parameter in command.params for flag in parameter.opts if flag[0] == "-")
    yield f"command {path}", sorted(flags)
    for name, child in getattr(command, "commands", {}).items():
        yield from commands(child, f"{path} {name}")


def offered():
    yield from commands(typer.main.get_command(build_app()))
    for module in ("impasto", "impasto.plugin"):
        yield f"names {module}", importlib.import_module(module).__all__
    for registry in (MEDIA, SUITES, AGENTS, METRICS):
        yield f"plug-ins {registry.noun}", registry.names()
    yield "providers", list(PROVIDERS)
    for name, model in [("plan", Plan), ("agent", AgentSpec), ("row", Row)]:
        yield f"keys {name}", list(model.model_fields)
    for medium in MEDIA.names():
        yield f"options {medium}", list(find_medium(medium).options.model_fields)
        for tool in impasto.Easel(impasto.Task.from_prompt("x", medium, size=16)).tools:
            yield f"tool {medium} {tool.name}", list(tool.parameters["properties"])


def test_all_that_was_promised_is_offered():
    now = dict(offered())
    for line in PROMISED.read_text().splitlines():
        subject, _, promised = line.partition(":")
        assert set(promised.split()) <= set(now[subject]), subject


def test_the_documented_members_work(target, tmp_path):
    task = impasto.Task.from_image(target, medium="ink", max_actions=5, size=64, grid=False)
    assert (task.id[:4], task.medium, task.size, task.target.size) == (
        "hill",
        "ink",
        (64, 48),
        (64, 48),
    )
    with impasto.Easel(task, tmp_path / "one") as easel:
        assert task.brief in easel.instructions
        reply = easel.call("draw_line", {"x1": 0, "y1": 0, "x2": 90, "y2": 40})
        assert (reply.error, reply.images, bool(reply.text)) == (None, [], True)
        assert (easel.actions_left, easel.done, easel.steps[0].tool) == (4, False, "draw_line")
        assert easel.png().startswith(b"\x89PNG")
        easel.call("stop")
    episode = impasto.Episode(tmp_path / "one")
    assert (episode.folder, episode.task.id) == (tmp_path / "one", easel.task.id)
    assert (episode.final == easel.pixels()).all()
    assert (episode.result.status, len([*episode.steps()]), len([*episode.events()])) == (
        "finished",
        2,
        3,
    )
    assert issubclass(impasto.InputError, ValueError)
