"""Sampling and random number generation."""

import numpy as np
import pytest
from scipy import stats

from regfuncs import CellError, call, evaluate
from tests.functions.toolpak.grids import column, first_column, refusal

OUTCOMES = [["Value", "Chance"], [0, 0.2], [1, 0.5], [4, 0.3]]


@pytest.mark.parametrize(
    ("arguments", "distribution"),
    [
        (("uniform",), stats.uniform()),
        ((1, -2, 6), stats.uniform(-2, 8)),
        (("normal",), stats.norm()),
        ((2, 100, 15), stats.norm(100, 15)),
        (("bernoulli", 0.3), stats.bernoulli(0.3)),
        (("Binomial", 0.4, 12), stats.binom(12, 0.4)),
        (("poisson", 3.5), stats.poisson(3.5)),
        ((7, None, None, OUTCOMES), stats.rv_discrete(values=([0, 1, 4], [0.2, 0.5, 0.3]))),
    ],
)
def test_numbers_follow_their_distribution(arguments, distribution):
    name, *parameters = arguments
    drawn = np.array(call("RF_RANDOM", name, 10_000, 2, 11, *parameters))
    assert drawn.shape == (10_000, 2)
    points = distribution.ppf(np.linspace(0.05, 0.95, 19))
    shares = (drawn.ravel() <= points[:, None]).mean(axis=1)
    assert shares == pytest.approx(distribution.cdf(points), abs=0.012)  # Over three standard errors.


def test_the_seed_alone_decides_the_numbers():
    assert (
        call("RF_RANDOM", "normal", 5)
        == call("RF_RANDOM", "normal", 5)
        != call("RF_RANDOM", "normal", 5, 1, 2)
    )
    data = column(range(100))
    assert (
        call("RF_SAMPLE", data, "R", 9)
        == call("RF_SAMPLE", data, "R", 9)
        != call("RF_SAMPLE", data, "R", 9, 2)
    )


def test_a_pattern_repeats_numbers_then_sequences_and_ends_on_its_bound():
    def pattern(start, stop, **options):
        return first_column(
            evaluate("RF_RANDOM", "patterned", parameter1=start, parameter2=stop, **options).cells()
        )

    assert pattern(1, 3, repeat_numbers=2, repeat_sequence=2) == [1, 1, 2, 2, 3, 3] * 2
    assert pattern(0, 0.4, step=0.1) == [0, 0.1, 0.2, 0.3, 0.4]
    assert pattern(10, 1, step=-4) == [10, 6, 2, 1]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("normal",), "count is missing"),
        (("normal", 1_000_000, 16_000), "limit is 20,000,000"),
        (("normal", 5, 1, 1, 0, -1), "standard deviation"),
        (("uniform", 5, 1, 1, 3, 2), "From (3) is above to (2)"),
        (("bernoulli", 5, 1, 1, 30), "from 0 to 1"),
        (("binomial", 5, 1, 1, 0.5, 2.5), "whole number"),
        (("poisson", 5), "lambda, is missing"),
        (("patterned", None, 1, 1, 0, 1e300, None, 1e-300), "far too many rows"),
        (("patterned", None, 1, 1, 5, 1), "sign of step"),
        (("discrete", 5, 1, 1, None, None, OUTCOMES[:3]), "add up to 0.7"),
    ],
)
def test_bad_parameters_are_refused_with_their_cause(arguments, cause):
    assert cause in refusal(call("RF_RANDOM", *arguments))


def test_a_periodic_sample_keeps_positions():
    result = call("RF_SAMPLE", column(["x", 11, 12, 13, None, 15, 16, 17]), "periodic", 2)
    assert first_column(result)[:4] == [12, CellError("#N/A"), 16, ""]


def test_a_random_sample_draws_every_value_equally_and_no_gap():
    drawn = first_column(call("RF_SAMPLE", [[1, 7], [None, 4]], "random", 3000))[:3000]
    values, counts = np.unique(drawn, return_counts=True)
    assert values.tolist() == [1, 4, 7]
    assert stats.chisquare(counts).pvalue > 0.001


def test_names_can_be_drawn_without_replacement():
    names = column(["Name", "Ann", "Bo", "Cy"])
    assert sorted(first_column(call("RF_SAMPLE", names, "random", 3, 5, False, True))) == ["Ann", "Bo", "Cy"]
    assert "only 3 values" in refusal(call("RF_SAMPLE", names, "random", 4, 5, False, True))
