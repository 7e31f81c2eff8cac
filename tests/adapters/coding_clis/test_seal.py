"""The model sees the target, and the CLI's processes do not."""

import base64
import json
import re
import sys
from pathlib import Path

import numpy as np
import pytest

from impasto import Easel, Task
from impasto.adapters.coding_cli import seal as module
from impasto.adapters.coding_cli.episode import _gets_the_file
from impasto.adapters.coding_cli.seal import Seal
from impasto.core.agent_spec import AgentSpec
from impasto.core.spec import Spec
from impasto.imaging.read import image_size, read_image
from impasto.runs.factories import find_factory
from impasto.runs.results import read_results
from tests.adapters.coding_clis.rig import WRITE, OpenWeightCodex
from tests.models.support import noise
from tests.servers import ModelServer, Say

PICTURE = noise((64, 48)).png
ENCODED = base64.b64encode(PICTURE).decode()

PYTHON = Path(sys._base_executable).resolve()
SEARCH = f"{PYTHON} - <<'END'\n{Path(__file__).with_name('list_pictures.py').read_text()}END"


def found_in(seen):
    return dict(re.findall(r"found (\S+) (\d+x\d+)", seen.text))


@pytest.mark.slow
def test_only_the_model_sees_the_target_unless_the_file_is_asked_for(studio, cli):
    script = [cli.easel("view_target"), cli.shell(f"{WRITE}\n{SEARCH}"), Say("Done.")]
    with ModelServer(script) as server:
        sealed = studio.run(cli, server)
    last, target = server.requests[-1], studio.episode.task.target.pixels
    assert [np.array_equal(read_image(image), target) for image in last.images] == [True, True]
    assert found_in(last)["easel"] == "32x32"
    assert len(found_in(last)) > 1
    assert "32x32" not in json.dumps(server.requests[1].body)
    assert "64x48" not in found_in(last).values()

    with ModelServer(script) as server:
        given = studio.run(cli, server, "--target-file")
    found = found_in(server.requests[-1])
    assert found["/studio/work/reference.png"] == found["easel"] == "64x48"
    assert [row["settings"]["target"] for row in (sealed, given)] == ["sealed", "file"]
    assert len({row.agent_id for row in read_results(studio.out)[0]}) == 2


@pytest.mark.slow
def test_a_model_that_would_see_a_shrunk_picture_is_told_the_scale(studio):
    cli, studio.size = OpenWeightCodex("gpt-5.1"), 1024
    studio.target.write_bytes(noise((1024, 1024)).png)
    with ModelServer([cli.easel("view_canvas"), Say("Done.")]) as server:
        studio.run(cli, server, medium="ink")
    assert [image_size(image) for image in server.requests[-1].images] == [(768, 768)] * 2
    assert "by 1.333" in server.requests[0].text


def blocks(png):
    data = base64.b64encode(png).decode()
    return [
        {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": data}},
        {"type": "input_image", "image_url": f"data:image/png;base64,{data}"},
    ]


def test_a_picture_goes_only_where_the_model_sees_it_as_one():
    seal = Seal()
    both = blocks(seal.stand_in_for(PICTURE))

    def times_sent(body):
        return seal.with_pictures(json.dumps(body).encode()).decode().count(ENCODED)

    result = {"type": "tool_result", "content": both[:1]}
    assert times_sent({"messages": [{"role": "user", "content": [both[0], result]}]}) == 2
    assert times_sent({"input": [{"type": "function_call_output", "output": both[1:]}]}) == 1
    call = {"type": "tool_use", "input": {"content": both}, "content": both}
    for body in (
        {"tools": both, "metadata": {"input": [{"role": "user", "content": both}]}},
        {"messages": [{"role": "assistant", "content": both}, {"role": "user", "content": [call]}]},
        {"input": [{"role": "user", "content": [{"type": "input_image", "image_url": "é"}, 3]}]},
        [both],
    ):
        assert times_sent(body) == 0


def test_a_request_does_not_grow_without_limit(monkeypatch):
    monkeypatch.setattr(module, "MAX_REPEATED_CHARACTERS", 2 * len(ENCODED))
    seal = Seal()
    content = blocks(seal.stand_in_for(PICTURE))[1:] * 5
    sent = seal.with_pictures(
        json.dumps({"input": [{"role": "user", "content": content}]}).encode()
    )
    kinds = [block["type"] for block in json.loads(sent)["input"][0]["content"]]
    assert kinds == ["input_image"] * 3 + ["input_text"] * 2


def test_a_quoted_picture_is_removed_and_signed_reasoning_is_not():
    seal, signature = Seal(), base64.b64encode(np.random.default_rng(1).bytes(900)).decode()
    seal.stand_in_for(PICTURE)
    said = json.dumps([json.dumps({"input": ENCODED[301:].rstrip("=")}), signature])
    for text in (said, said.replace("/", r"\/")):
        assert json.loads(seal.without_pictures(text.encode())) == [
            '{"input": "[picture]"}',
            signature,
        ]


def test_the_mode_is_part_of_the_work_where_there_is_a_shell(target, tmp_path):
    factories = [find_factory(AgentSpec(name="codex:m", target_file=on)) for on in (False, True)]
    ink, code = (Task.from_image(target, medium, size=64) for medium in ("ink", "code"))
    assert factories[0].identity(ink) == factories[1].identity(ink)
    assert factories[0].identity(ink).settings.keys() == {"confined", "prompts"}
    sealed, given = (Spec.of(code, factory.identity(code)) for factory in factories)
    assert not sealed.matches(given)
    assert not given.matches(sealed)

    settings = {"confined": True, "prompts": "e752a9ae1735"}
    released = Spec.of(code, sealed.agent.model_copy(update={"settings": settings}))
    assert sealed.matches(released)
    assert given.matches(released)
    for spec, gets_it in ((released, True), (sealed, False)):
        with Easel(code, tmp_path / spec.id, spec=spec) as easel:
            assert _gets_the_file(factories[0], easel) == gets_it
