from itertools import combinations

import numpy as np
import pytest
from scipy.stats import binomtest, ttest_1samp

from impasto.report.boards import boards_of
from impasto.report.comparisons import compare
from impasto.report.standings import Standings
from impasto.report.statistics import holm, p_value, tasks_needed
from tests.report.support import entry


def test_p_values_are_those_of_the_textbook_tests():
    differences = [0.1, -0.05, 0.2, 0.07, 0.0, 0.12]
    assert p_value(differences) == pytest.approx(ttest_1samp(differences, 0).pvalue)
    assert p_value([1.0] * 5 + [-1.0] + [0.0] * 14) == pytest.approx(binomtest(5, 6).pvalue)
    assert p_value([0.0] * 6) == 1
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])


@pytest.mark.slow
def test_among_six_equal_agents_a_winner_is_named_in_one_table_of_twenty_at_most():
    chance, pairs = np.random.default_rng(0), list(combinations("abcdef", 2))

    def names_a_winner():
        means = {agent: dict(enumerate(chance.beta(2, 5, 16))) for agent in "abcdef"}
        return any(each.winner for each in compare(pairs, means, 1))

    assert 0.01 < np.mean([names_a_winner() for _ in range(500)]) <= 0.06


def test_the_tasks_said_to_be_needed_separate_the_pair_four_times_in_five():
    chance = np.random.default_rng(1)
    seen = chance.normal(size=10)
    seen = 0.02 + 0.06 * (seen - seen.mean()) / seen.std(ddof=1)
    needed = tasks_needed(list(seen), pairs=3)
    again = ttest_1samp(chance.normal(0.02, 0.06, (needed, 2000)), 0).pvalue
    assert np.mean(again < 0.05 / 3) == pytest.approx(0.8, abs=0.04)
    assert tasks_needed([0.1, -0.1] * 3, pairs=1) is None


def test_a_tie_names_no_winner_and_a_reference_changes_no_comparison():
    scores = [0.5, 0.62, 0.41, 0.58, 0.47, 0.55]
    entries = [entry("a", task, score) for task, score in enumerate(scores)]
    entries += [entry("b", task, 0.5) for task in range(6)]
    (tie,) = Standings(*boards_of(entries)).comparisons
    assert (tie.winner, tie.verdict) == (None, "cannot be told apart")
    assert f"about {tie.more_tasks} more tasks" in tie.sentence
    entries += [entry("blank", task, 0.0) for task in range(6)]
    assert Standings(*boards_of(entries)).comparisons[0] == tie
