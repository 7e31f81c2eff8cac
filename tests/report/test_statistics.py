import numpy as np
import pytest
from scipy.stats import binomtest, spearmanr

from impasto.report.preferences import VotedPair, bradley_terry
from impasto.report.statistics import estimate, paired, rank_correlation, rate, task_means


def by_task(values):
    return {str(task): float(value) for task, value in enumerate(values)}


def covers(result, truth):
    return result.interval[0] <= truth <= result.interval[1]


@pytest.mark.parametrize(("tasks", "least"), [(6, 0.90), (16, 0.93), (100, 0.93)])
def test_intervals_cover_the_true_mean_as_often_as_they_say(tasks, least):
    samples = np.random.default_rng(1).beta(2, 5, (1000, tasks))
    coverage = np.mean([covers(estimate(by_task(sample)), 2 / 7) for sample in samples])
    assert least <= coverage <= 0.97


def test_pairing_finds_a_small_lead_among_uneven_tasks_and_rarely_a_false_one():
    chance = np.random.default_rng(2)

    def found(lead):
        ease = chance.uniform(0.1, 0.8, 20)
        first, second = ease + chance.normal(0, 0.02, (2, 20))
        return paired(by_task(first + lead), by_task(second)).sign

    assert np.mean([found(0.03) == 1 for _ in range(200)]) > 0.95
    assert 0.03 < np.mean([found(0) != 0 for _ in range(1000)]) < 0.07


@pytest.mark.parametrize("seen", [0, 3, 8])
def test_a_rate_has_wilsons_interval(seen):
    wilson = binomtest(seen, 8).proportion_ci(method="wilson")
    assert rate(by_task(np.arange(8) < seen)).interval == pytest.approx(wilson)


def test_repeats_are_not_counted_as_tasks():
    means = task_means([("easy", 1.0)] * 99 + [("hard", 0.0), ("hard", None)])
    result = estimate(means)
    assert (result.mean, result.tasks, result.interval) == (0.5, 2, None)


def test_the_rank_correlation_is_spearmans_with_ties_and_needs_some_spread():
    chance = np.random.default_rng(3)
    xs = chance.integers(0, 6, 40)
    ys = xs + chance.integers(0, 6, 40)
    rho = rank_correlation(
        [(str(n % 10), x, y) for n, (x, y) in enumerate(zip(xs, ys, strict=True))]
    )
    assert rho.mean == pytest.approx(spearmanr(xs, ys).statistic)
    assert (rho.tasks, rho.sign) == (10, 1)
    assert rank_correlation([(str(n), n, 1) for n in range(10)]) is None


RATINGS = {"strong": 200, "middling": 0, "weak": -200}


def simulated_votes(chance, votes, tasks):
    matches = []
    for number in range(votes):
        left, right = map(str, chance.choice(list(RATINGS), 2, replace=False))
        won = chance.random() < 1 / (1 + 10 ** ((RATINGS[right] - RATINGS[left]) / 400))
        matches.append(VotedPair(str(number % tasks), left, right, float(won)))
    return tuple(matches)


def test_bradley_terry_recovers_known_ratings():
    (ranking,) = bradley_terry(simulated_votes(np.random.default_rng(4), 900, 30))
    assert list(ranking) == list(RATINGS)
    assert {agent: r.mean for agent, r in ranking.items()} == pytest.approx(RATINGS, abs=35)


@pytest.mark.slow
def test_ratings_intervals_cover_the_truth():
    chance = np.random.default_rng(5)
    rankings = [bradley_terry(simulated_votes(chance, 120, 16))[0] for _ in range(100)]
    coverage = np.mean([covers(r[agent], RATINGS[agent]) for r in rankings for agent in RATINGS])
    assert 0.91 <= coverage <= 0.99


def test_an_unbeaten_agent_is_finite_and_uncertain_and_strangers_are_not_ranked_together():
    sweep = [VotedPair(str(task), "a", "b", 1.0) for task in range(6)]
    first, second = bradley_terry((*sweep, VotedPair("0", "c", "d", 0.5)))
    low, high = first["a"].interval
    assert low < first["a"].mean < high < 1000
    assert high - low > 200
    assert {agent: r.mean for agent, r in second.items()} == pytest.approx({"c": 0, "d": 0})
