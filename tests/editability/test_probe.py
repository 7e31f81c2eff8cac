import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from impasto import Easel, Episode, InputError, Task
from impasto.core.agent_spec import AgentSpec, Price
from impasto.core.metric import Grader
from impasto.editability.edit import KINDS, Change, Edit
from impasto.editability.probe import probe
from impasto.editability.record import record
from impasto.media.code import MEDIUM as CODE
from impasto.media.code.engine import render
from impasto.scoring.editability import METRIC
from impasto.scoring.grading import grade_episode
from tests.editability.programs import FACTORED, FLAT, ONE_STREAM, SHARED, SIZE, THINGS
from tests.editability.rewriting import minified, renamed
from tests.editability.village import SIZE as VILLAGE_SIZE
from tests.editability.village import faint_village, village
from tests.helpers import invoke
from tests.servers import Fault, ModelServer, Say

HARBOUR = Path(__file__).with_name("harbour.js")
DISCS = FACTORED["functions"]
SUN = {"sun": (0.71, 0.05, 0.93, 0.35)}
SUN_CALL = "disc(262, 48, 26,"


def styles(programs):
    """The first runs in the quick suite."""
    slow = pytest.mark.slow
    return [pytest.param(s, id=n, marks=[slow] * bool(i)) for i, (n, s) in enumerate(programs)]


@pytest.mark.slow
def test_every_style_paints_the_same_pixels():
    programs = FACTORED | SHARED | FLAT | {"layout": ONE_STREAM}
    first, *rest = (render(source, SIZE).pixels for source in programs.values())
    assert len(np.unique(first)) > 50
    assert all(np.array_equal(first, other) for other in rest)


@pytest.mark.slow
@pytest.mark.parametrize("source", styles(FACTORED.items()))
def test_a_program_factored_by_element_scores_well(source):
    result = probe(CODE, source, SIZE)
    assert len(result.elements) == len(THINGS)
    assert result.editability >= 0.6
    assert result.renders <= 40


@pytest.mark.slow
@pytest.mark.parametrize("source", styles(SHARED.items()) + styles(FLAT.items()))
def test_shared_state_and_recorded_calls_score_badly(source):
    result = probe(CODE, source, SIZE)
    assert len(result.elements) == len(THINGS)
    assert result.editability <= 0.25
    assert result.renders <= 40


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "size"),
    [
        (DISCS, SIZE),
        (FACTORED["table"], SIZE),
        (SHARED["cursor"], SIZE),
        (ONE_STREAM, SIZE),
        (FLAT["dabs"], SIZE),
        (HARBOUR.read_text(), (400, 300)),
    ],
    ids=["functions", "table", "cursor", "stream", "dabs", "harbour"],
)
def test_names_and_layout_do_not_move_the_score(source, size):
    original = probe(CODE, source, size)
    for rewritten in renamed(source), minified(source):
        result = probe(CODE, rewritten, size)
        assert rewritten != source
        assert np.array_equal(result.picture, original.picture)
        assert result.editability == pytest.approx(original.editability, abs=0.05)


@pytest.mark.slow
def test_a_shared_random_stream_is_named_and_a_cursor_is_not_taken_for_one():
    def notes(name):
        details = record(probe(CODE, SHARED[name], SIZE, renders=21), "salient")
        return " ".join(edit["note"] or "" for edit in details["edits"])

    assert "shared random stream" in notes("layout")
    cursor = notes("cursor")
    assert "Shared state" in cursor
    assert "random" not in cursor


@pytest.mark.parametrize(
    ("old", "new", "good"),
    [
        (SUN_CALL, "disc(222, 48, 26,", True),
        (SUN_CALL, "disc(262.0, 48, 26,", False),
        (SUN_CALL, "disc(255, 48, 19,", False),
        (SUN_CALL, "disk(222, 48, 26,", False),
        ("ctx.arc(x, y,", "ctx.arc(x - 40, y,", False),
        ("dab(x + Math", "dab((x == 262 && n == 89 ? 222 : x) + Math", False),
    ],
    ids=["the element", "nothing", "a shrinking", "a crash", "everything", "one dab"],
)
def test_only_a_move_of_the_whole_element_alone_is_good(old, new, good):
    start = DISCS.index(old)
    edit = Edit("move", "", [Change(start, start + len(old), new)])
    result = probe(CODE, DISCS, SIZE, SUN, proposer=lambda _, __, regions: {regions[0]: [edit]})
    score = result.elements[0].effects["move"].score
    assert score > 0.9 if good else score < 0.05


@pytest.mark.slow
def test_one_generator_for_the_brushwork_costs_little():
    assert probe(CODE, ONE_STREAM, SIZE).editability >= probe(CODE, DISCS, SIZE).editability - 0.15


@pytest.mark.slow
@pytest.mark.parametrize(("texture", "overlay"), [("hatching", "specks"), ("glaze", "noise")])
def test_heavy_grain_is_no_spill_and_hides_none(texture, overlay):
    shared, layout = (
        probe(CODE, village(stream, texture, overlay), VILLAGE_SIZE).editability
        for stream in ("shared", "layout")
    )
    assert shared >= 0.85
    assert layout <= 0.25


@pytest.mark.slow
@pytest.mark.parametrize("overlay", ["specks", "blots"])
def test_faint_shapes_cannot_move_unseen_under_grain(overlay):
    assert probe(CODE, faint_village("layout", overlay), VILLAGE_SIZE).editability <= 0.25


def test_new_grain_on_an_element_is_no_edit():
    start = DISCS.index("seeded(2024)")
    edits = [Edit(kind, "", [Change(start, start + 12, "seeded(77)")]) for kind in KINDS]
    result = probe(CODE, DISCS, SIZE, SUN, proposer=lambda _, __, found: {found[0]: edits})
    effects = result.elements[0].effects.values()
    assert not any(np.array_equal(effect.after, result.picture) for effect in effects)
    assert len(effects) == 3
    assert max(effect.score for effect in effects) < 0.05


@pytest.mark.slow
@pytest.mark.parametrize("scales", [True, False])
def test_a_large_picture_is_probed_small_only_if_the_program_scales(scales):
    scaling = (
        "ctx.scale(canvas.width / 320, canvas.height / 240);" if scales else "ctx.scale(3, 3);"
    )
    result = probe(CODE, scaling + DISCS, (960, 720), SUN)
    assert result.picture.shape[:2] == ((384, 512) if scales else (720, 960))
    assert result.editability > 0.9


@pytest.mark.slow
def test_a_wide_hill_is_an_element_and_the_sky_behind_it_is_not():
    source = """
        ctx.fillStyle = "lightblue"; ctx.fillRect(0, 0, 320, 240);
        function sun() { ctx.fillStyle = "gold"; ctx.fillRect(220, 30, 60, 60); }
        function hill() { ctx.fillStyle = "green"; ctx.fill(new Path2D("M0 240 110 100 260 240")); }
        sun();
        hill();"""
    result = probe(CODE, source, SIZE)
    assert [each.element.name for each in result.elements] == ["yellow shape 1", "green shape 2"]
    assert result.editability == pytest.approx(2 / 3, abs=0.05)


def test_an_element_that_the_program_only_claims_earns_nothing():
    moon = {"moon": (0.4, 0.75, 0.6, 0.95)}
    claiming = DISCS + "function moon() { /* paints the moon */ }\nmoon();\n"
    sun, missing = probe(CODE, claiming, SIZE, SUN | moon).elements
    assert sun.score > 0.9
    assert missing.score < 0.05


@pytest.mark.slow
def test_the_command_is_deterministic_and_keeps_each_edit(tmp_path):
    arguments = "probe", HARBOUR, "--size", "400x300", "--json", "--out", tmp_path
    details = json.loads(invoke(*arguments).stdout)
    assert json.loads(invoke(*arguments).stdout) == details
    assert details["editability"] >= 0.6
    assert len(details["edits"]) == 3 * len(details["elements"]) > 0
    for edit in details["edits"]:
        assert (tmp_path / edit["after"]).with_suffix(".diff").read_text() == edit["diff"]
        assert Image.open(tmp_path / edit["before"]).size == (400, 300)
        mask = np.asarray(Image.open(tmp_path / edit["mask"]))
        assert 0 < mask.mean() == pytest.approx(edit["changed_share"], abs=1e-4)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("ctx.fillRect(0, 0, 9, 9); paint(", "completes"),
        ("ctx.fillRect(Math.random() * 200, 0, 50, 50);", "Math.random"),
    ],
)
def test_a_program_that_cannot_be_probed_says_why(source, cause, tmp_path):
    (tmp_path / "painting.js").write_text(source)
    result = invoke("probe", tmp_path / "painting.js", "--size", "320x240")
    assert result.exit_code == 1
    assert cause in result.stderr


def test_too_few_renders_are_refused():
    with pytest.raises(InputError, match="from 9 to 600 renders"):
        probe(CODE, DISCS, SIZE, renders=3)


@pytest.mark.slow
def test_a_models_edits_are_measured_and_paid_for_once(tmp_path):
    folder = tmp_path / "episode"
    with Easel(Task.from_prompt("Five discs", "code", size=SIZE), folder) as easel:
        easel.call("write_program", {"source": DISCS})
        easel.call("stop")
    removal = {"kind": "remove", "replacements": [{"old": "\nsun();", "new": ""}]}
    ambiguous = {"kind": "move", "replacements": [{"old": "disc(", "new": "disc(9 + "}]}
    edits = [{"element": n, **edit} for n in range(1, 6) for edit in (removal, ambiguous)]
    script = [Fault(429, retry_after=0), Say("Gladly."), Say(json.dumps({"edits": edits}))]
    with ModelServer(script) as server:
        price = Price(input=10, output=0)
        editor = AgentSpec(name="openai-chat:editor", base_url=server.url, price=price)
        assert METRIC.estimate(Episode(folder), Grader(editor=editor), tmp_path) > 0
        (grade,) = grade_episode(folder, ["editability"], Grader(editor=editor))
        next(folder.glob("grades/editability*/grade.json")).unlink()
        (again,) = grade_episode(folder, ["editability"], Grader(editor=editor))
        # An earlier version's reply is found too, though it answered other words.
        (home,) = folder.glob("grades/editability*")
        old = home.rename(home.with_name("editability-old"))
        (old / "grade.json").write_text(again.model_copy(update={"version": 1}).model_dump_json())
        reply = json.loads((old / "proposals.json").read_text())
        (old / "proposals.json").write_text(json.dumps(reply | {"question": "other"}))
        (upgraded,) = grade_episode(folder, ["editability"], Grader(editor=editor))
    assert len(server.requests) == 3
    assert (upgraded.scores, upgraded.cost) == (grade.scores, 0)
    assert grade.cost == again.cost == pytest.approx(0.02)
    assert upgraded in Episode(folder).grades().values()
    details = json.loads(next(folder.glob("grades/editability*/details.json")).read_text())
    good = [edit for edit in details["edits"] if edit["score"] > 0.5]
    assert [(edit["kind"], "-sun();" in edit["diff"]) for edit in good] == [("remove", True)]
    assert not any(edit["diff"] for edit in details["edits"] if edit["kind"] == "move")


@pytest.mark.slow
def test_the_command_estimates_an_editors_cost_and_keeps_to_the_cap(tmp_path):
    (tmp_path / "painting.js").write_text(DISCS)
    with ModelServer([Say(json.dumps({"edits": []}))]) as server:
        command = "probe", tmp_path / "painting.js", "--size", "320x240", "--out", tmp_path / "out"
        editor = "--editor", "openai-chat:editor", "--base-url", server.url, "--price", "10,10"
        paused = invoke(*command, *editor, "--max-cost", "0")
        assert (paused.exit_code, len(server.requests)) == (1, 0)
        paid, again = invoke(*command, *editor), invoke(*command, *editor)
    assert (paid.exit_code, again.exit_code, len(server.requests)) == (0, 0, 1)
    assert "Estimate: about $" in paid.stderr
    assert "Estimate" not in again.stderr
