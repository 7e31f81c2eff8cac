import json

import numpy as np
import pytest

from impasto import Task
from impasto.core.agent_spec import AgentSpec
from impasto.core.caps import Caps
from impasto.imaging.fingerprint import Scan
from impasto.imaging.read import read_image
from impasto.judge.agreement import agreement
from impasto.judge.asking import Judge
from impasto.judge.checks import faults_of
from impasto.judge.draft import rubric_from
from impasto.judge.question import JudgeQuestion
from impasto.judge.writing import write_rubric
from tests.rubrics import asked, draft, is_blur, painting, reply
from tests.servers import ModelServer, Say


def rubric_of(written):
    heading = {"name": "a", "title": "A", "author": "a test", "labelling": "model-labelled"}
    return rubric_from(
        json.dumps(written), heading | {"fingerprint": Scan(painting()).fingerprint()}
    )


def criterion(written, category):
    return next(each for each in written["criteria"] if each["category"] == category)


def in_all_dimensions(written):
    criterion(written, "legibility")["met"] = "The cat reads as one."
    criterion(written, "edges")["element"] = "cat"


@pytest.mark.parametrize(
    ("damage", "fault"),
    [
        (in_all_dimensions, "all three dimensions"),
        (lambda d: criterion(d, "lighting").update(weight=5), "53% of the aesthetic"),
        (lambda d: criterion(d, "impasto").update(crop=None), "without a crop"),
        (lambda d: criterion(d, "pose").update(partly=" Nothing is drawn."), "meaning of its own"),
        (lambda d: criterion(d, "pose").update(met="word " * 60), "more than 60 words"),
        (lambda d: d["crops"][0].update(region=[0, 0, 0.22, 0.22]), "its crop does not show"),
        (lambda d: d["elements"][0].update(region=[0.3, 0.2, 0.4, 0.4]), "its crop does not show"),
        (lambda d: d["crops"][0].update(region=[0.2, 0.2, 0.8, 0.4]), "spans more than"),
        (lambda d: d["criteria"].pop(), "17 criteria"),
    ],
)
def test_each_check_finds_its_fault(damage, fault):
    written = draft()
    assert faults_of(rubric_of(written)) == []
    damage(written)
    (found,) = faults_of(rubric_of(written))
    assert fault in found


@pytest.mark.slow
def test_a_criterion_that_pays_the_blur_is_rewritten():
    def script(seen):
        if not asked(seen):
            written = draft()
            if "colour-1 was judged partly on the blur" in seen.text:
                criterion(written, "colour")["met"] = "Mended."
            return Say(json.dumps(written))
        if not is_blur(seen):
            return Say(reply(asked(seen)))
        paid = None if "Mended." in seen.text else "colour-1"
        return Say(reply(asked(seen), lambda name: "partly" if name == paid else "unmet"))

    with ModelServer(script) as server:
        author = Judge(AgentSpec(name="openai-chat:local", base_url=server.url), Caps())
        rubric = write_rubric(Task.from_image(painting(), size=320), author).rubric
    assert "Mended." in rubric.to_json()
    assert len(server.requests) == 6


def test_a_crop_shows_one_region_of_both_pictures_enlarged():
    target, drawing = np.zeros((2, 240, 320, 3), np.uint8)
    target[55:125, 75:165], drawing[55:125, 75:165] = (255, 0, 0), (0, 0, 255)
    question = JudgeQuestion(rubric_of(draft()), target, drawing)
    *_, label, crop, text = question.prompt(question.leaves).contents()
    pair = read_image(crop)
    assert (label, pair.shape) == ('CROP "face":', (378, 1024, 3))
    assert (pair[:, :504] == (255, 0, 0)).all()
    assert (pair[:, -504:] == (0, 0, 255)).all()
    assert (
        '- detail-1: about cat (on the crop "face")\n  met: Its detail is fine.\n  partly:' in text
    )


def test_agreement_is_krippendorffs_alpha():
    # Six equal pairs and four unequal ones, with 14 of one label and 6 of the other.
    agreed = agreement({"a": dict(enumerate("0100000010")), "b": dict(enumerate("1110010000"))})
    assert agreed == (0.6, pytest.approx(1 - 19 * 4 / (14 * 6)), 10, [0, 2, 5, 8])
    assert agreement({"a": {1: "x"}, "b": {2: "x"}}).share is None
    assert agreement({"a": {1: "x"}, "b": {1: "x"}})[:2] == (1, None)
