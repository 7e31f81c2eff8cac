import json
from collections import Counter

import numpy as np
import pytest
from pydantic import ValidationError

from impasto.errors import InputError
from impasto.imaging.read import canvas_size, image_size, read_image
from impasto.judge.checks import faults_of
from impasto.judge.ontology import ONTOLOGY
from impasto.judge.question import JudgeQuestion
from impasto.judge.rubric import parse_rubric, read_rubric
from impasto.judge.rubric_library import cache_rubric, find_rubric, shipped_rubrics
from tests.rubrics import painting, rubric_for


def first_criterion(data):
    return data["tree"][2]["categories"][1]["criteria"][0]


CRITERION = "tree[2].categories[1].criteria[0]"


def test_the_ontology_has_eighteen_distinct_leaves():
    assert list(ONTOLOGY) == ["basic", "reconstruction", "aesthetic"]
    assert len({name for categories in ONTOLOGY.values() for name in categories}) == 18


@pytest.mark.parametrize("weight", [0, -1, 101, "2", True, None, float("nan"), float("inf")])
def test_a_bad_weight_is_refused_with_its_path(weight):
    data = json.loads(rubric_for(painting()).to_json())
    first_criterion(data)["weight"] = weight
    with pytest.raises(InputError) as refusal:
        parse_rubric(data)
    assert f"{CRITERION}.weight: a weight is a number above 0" in str(refusal.value)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda d: d["elements"][1].update(region=[0.5, 0, 0.4, 1]), "elements[1].region: a reg"),
        (lambda d: d["elements"][1].update(region=[10, 10, 90, 90]), "elements[1].region: a reg"),
        (lambda d: d["elements"][1].update(region=[0, 0, 1]), "elements[1].region[3]: field"),
        (lambda d: d["elements"][1].pop("region"), "elements[1].region: a picture's element"),
        (lambda d: d["elements"][1].update(name="sun"), "elements[1].name: 'sun' appears twice"),
        (lambda d: first_criterion(d).update(element="sunn"), f"{CRITERION}.element: no element"),
        (lambda d: first_criterion(d).update(text=" "), f"{CRITERION}.text"),
        (lambda d: first_criterion(d).update(wieght=1), f"{CRITERION}.wieght"),
        (
            lambda d: d["tree"][2]["categories"][0].update(category="brushwrok"),
            "tree[2].categories[0].category: 'brushwrok' does not belong here; did you mean",
        ),
        (
            lambda d: d["tree"][0]["categories"][1].update(category="impasto"),
            "tree[0].categories[1].category",
        ),
        (lambda d: d["tree"][1].update(dimension="basic"), "tree[1].dimension"),
        (lambda d: d["tree"].pop(), "tree: the dimension 'aesthetic' has no criteria"),
        (lambda d: d.update(fingerprint="abc"), "at fingerprint:"),
        (lambda d: d.update(brief="a cat"), "at fingerprint: give either"),
        (lambda d: d.update(format=3), "at format:"),
        (lambda d: d.update(format=2), "criteria[0].partly: every criterion has this in format 2"),
        (lambda d: first_criterion(d).update(crop="sky"), f"{CRITERION}.crop: no crop is named"),
    ],
)
def test_a_bad_node_is_refused_with_its_path(damage, message):
    data = json.loads(rubric_for(painting()).to_json())
    damage(data)
    with pytest.raises(InputError) as refusal:
        parse_rubric(data)
    assert message in str(refusal.value)
    assert "\n" not in str(refusal.value)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_rubric_keeps_its_id_however_it_is_saved(tmp_path, encoding):
    rubric = rubric_for(painting(), title="Café at night")
    text = json.dumps(json.loads(rubric.to_json()), indent=4, ensure_ascii=False, sort_keys=True)
    (tmp_path / "rubric.json").write_text(text, encoding=encoding, newline="\r\n")
    assert read_rubric(tmp_path / "rubric.json").id == rubric.id


def test_a_rubric_is_frozen_and_any_edit_changes_its_id():
    rubric = rubric_for(painting())
    with pytest.raises(ValidationError):
        rubric.leaves[0].criterion.weight = 5
    data = json.loads(rubric.to_json())
    first_criterion(data)["weight"] = 2.5
    assert parse_rubric(data).id != rubric.id


def test_regions_follow_the_work_into_a_scan_with_a_border():
    picture = painting()
    bordered = np.pad(picture, [(0, 0), (24, 0), (0, 0)])
    sun = rubric_for(picture).elements_on(bordered)[0]
    width = picture.shape[1]
    left, right = ((24 + x * width) / (24 + width) for x in (0.1, 0.4))
    assert sun.region == pytest.approx((left, 0.1, right, 0.4), abs=0.012)


@pytest.mark.slow
def test_the_library_finds_cached_rubrics_by_picture_or_by_brief():
    picture, worded = painting(), rubric_for(brief="Draw this: a cat")
    assert find_rubric(picture, "") is None
    cache_rubric(rubric_for(picture))
    cache_rubric(worded)
    assert find_rubric(picture[4:, :-6], "Draw this: a cat") == rubric_for(picture)
    assert find_rubric(None, "Draw this:  a cat\n") == worded
    assert find_rubric(None, "Draw this: a dog") is None
    assert find_rubric(painting(seed=1), "Draw this: a cat") is None


def test_a_tasks_own_rubric_wins():
    cache_rubric(rubric_for(painting()))
    own = rubric_for(painting(), title="Mine")
    assert find_rubric(painting(), "", own.to_json()) == own
    assert find_rubric(painting(), "", json.loads(own.to_json())) == own


def test_a_damaged_cached_rubric_is_named_and_kept():
    path = cache_rubric(rubric_for(painting()))
    path.write_text(path.read_text().replace('"weight": 1', '"weight": -1', 1))
    with pytest.raises(InputError, match=rf"{path.name} is refused at tree\[0\]"):
        find_rubric(painting(), "")


def test_shipped_rubrics_pass_the_writers_checks():
    rubrics = shipped_rubrics()
    assert len(rubrics) == 24
    assert len({rubric.work for rubric in rubrics} - {None}) == 16
    for rubric in rubrics:
        assert (rubric.format, rubric.labelling, faults_of(rubric)) == (2, "model-labelled", [])
    texts = Counter(leaf.criterion.text for rubric in rubrics for leaf in rubric.leaves)
    assert texts.most_common(1)[0][1] <= 3


@pytest.mark.slow
def test_a_request_stays_under_three_megabytes_even_for_noise():
    noise = np.random.default_rng(0).integers(0, 256, (1024, 1024, 3), np.uint8)
    question = JudgeQuestion(shipped_rubrics()[0], noise, noise[::-1])
    contents = question.prompt(question.leaves).contents()
    assert sum(len(item) * 4 / 3 for item in contents) < 3e6


def test_a_bundles_copy_of_an_earlier_shipped_rubric_gives_way_to_the_newest():
    newest = shipped_rubrics()[0]
    earlier = newest.model_copy(update={"version": 1})
    assert find_rubric(None, "", earlier.to_json()) == newest
    mine = earlier.model_copy(update={"author": "me"})
    assert find_rubric(None, "", mine.to_json()) == mine


@pytest.mark.slow
def test_each_shared_painting_finds_its_own_rubric(shared):
    shipped = {rubric.name for rubric in shipped_rubrics()}
    paths = sorted((shared / "paintings").glob("*.jpg"))
    assert shipped == {path.stem for path in paths}
    for path in paths:
        picture = read_image(path, canvas_size(256, image_size(path)))
        found = find_rubric(picture, "")
        assert (found and found.name) == path.stem
        assert find_rubric(picture[:, ::-1], "") is None
