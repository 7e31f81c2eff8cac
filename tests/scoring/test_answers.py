import pytest

from tests.figures import first, graded


@pytest.fixture(scope="module")
def task():
    return next(task for task in first(60, "perception") if task.key.answer["count"] == 6)


def answered(task, folder, count, locations):
    return graded(task, [("answer", {"count": count, "locations": locations})], folder, "answers")


def test_a_right_answer_in_any_order_and_a_little_off(task, tmp_path):
    locations = [[x + 10, y - 10] for x, y in reversed(task.key.answer["locations"])]
    scores, details = answered(task, tmp_path, 6, locations)
    assert scores == {"count_correct": 1, "count_error": 0, "location_f": 1}
    assert details["pairs"] == [[k, 5 - k] for k in range(6)]


def test_count_and_places_are_scored_apart(task, tmp_path):
    scores, _ = answered(task, tmp_path, 3, task.key.answer["locations"][:3])
    assert scores == {"count_correct": 0, "count_error": 3, "location_f": pytest.approx(2 / 3)}


def test_one_place_named_often_counts_once(task, tmp_path):
    scores, _ = answered(task, tmp_path, 6, task.key.answer["locations"][:1] * 6)
    assert scores["location_f"] == pytest.approx(1 / 6)


def test_naming_everywhere_does_not_pay(task, tmp_path):
    everywhere = [[x, y] for x in range(0, 1024, 40) for y in range(0, 1024, 40)]
    assert answered(task, tmp_path, 6, everywhere)[0]["location_f"] < 0.02


def test_no_answer_scores_zero(task, tmp_path):
    scores, details = graded(task, [], tmp_path, "answers")
    assert scores == {"count_correct": 0, "count_error": None, "location_f": 0}
    assert details["given"] is None
