"""Small tables of kinds that people really have, and that a guess would misread."""

import numpy as np
import pytest
from scipy import stats

from regfuncs import call

from .reading import beside, refused

SCORES = [55, 61, 58, 57, 60, 56, 59, 52, 63, 71, 49, 66]
PUPILS = [["Name", "Mark"], ["Ann", 7], ["Bob", 9], ["Eve", 6], ["Joe", 8]]
FIVE = [["Item", "x", "y"], ["a", 1, 10], ["b", 2, 14], ["c", 3, 13], ["d", 5, 19], ["e", 4, 22]]
OPERATIONS = ["Wedge", "Subtotal gastrectomy", "Wedge", "Total gastrectomy", "Subtotal gastrectomy"]
OPERATIONS += ["Total gastrectomy", "Wedge", "Subtotal gastrectomy"]


def table(**columns):
    return [list(columns), *map(list, zip(*columns.values(), strict=True))]


def scored(groups, label="g", scores=SCORES):
    return table(**{label: groups * (len(scores) // len(groups)), "y": scores})


def count(data):
    return beside(call("RF_DESCRIBE", data), "Count")


def observations(*arguments):
    return beside(call("REGSTATS", *arguments), "Observations")


def terms(model, data):
    return [row[0] for row in call("REGCOEF", model, data)[2:] if isinstance(row[1], float)]


def test_real_rows_stay():
    assert count([25, 40, 60, 125]) == 4
    assert beside(call("RF_TTEST", [2, 3, 1, 4, 10], [5, 6, 7, 8, 9], 2), "Observations") == 5
    assert count([*PUPILS, ["Max", 9]]) == 5
    assert observations([2, 3, 5, 6, 8, 24], [1, 2, 3, 4, 6, 16], None, None, None, None, [True] * 6) == 6
    ages, days = [61, 70, 55, 66, 58, 73, 49, 64], [5, 9, 4, 14, 11, 12, 6, 8]
    data = table(Operation=OPERATIONS, Male=[1, 1, 0, 1, 1, 0, 0, 1], Age=ages, Days=days)
    assert observations("Days ~ Age", data) == 8
    assert observations("y ~ g", scored(["Partial", "Total"])) == 12


def test_a_sparse_column_costs_the_other_pairs_no_rows():
    a, b = [1, 2, 3, 4, 5], [2, 5, 4, 8, 9]
    result = call("RF_CORREL", table(a=a, b=b, c=[None, 1, 2, None, None]))
    assert beside(result, "b") == pytest.approx(np.corrcoef(a, b)[0, 1])


@pytest.mark.parametrize("form", ["Total {}", "Subtotal {}", "Total for {}", "{} total"])
@pytest.mark.parametrize("end", [[], [["Total", 305.13]], [["Grand Total", 305.13]]])
def test_named_subtotals_bear_each_other_out(form, end):
    east = [["a", 31.17], ["b", 72.43], ["c", 40.29], [form.format("East"), 143.89]]
    west = [["d", 55.51], ["e", 93.07], ["f", 12.66], [form.format("West"), 161.24]]
    assert count([["Shop", "y"], *east, *west, *end]) == 6


def test_totals_do_not_pass_for_data():
    twice = [*FIVE[:4], ["Total", 6, 37], ["d", 4, 19], ["e", 5, 22], ["f", 6, 21], ["Total", 15, 62]]
    assert observations("y ~ x", twice) == 6
    assert count([*FIVE, ["Mean", 3, 15.6], ["SD", 1.58, 4.83], ["Sample size", 5, 5]]) == 5
    assert count([*FIVE, ["Average", 3, 15.6], ["Highest", 5, 22], ["Lowest", 1, 10]]) == 5
    assert count([*FIVE, ["Total", 15, 78], ["% of total", 0.16, 0.84]]) == 5
    price, units = ["Price", 9.5, 10.2, 11.1, 8.7, 9.9, 9.88], ["Units", 120, 100, 90, 150, 110, 570]
    assert refused(call("REGSTATS", price, units), "Row 7")
    ragged = table(A=[12.1, 13.4, 11.7, 14.2, 15.3, 12.8, 79.5], B=[15.2, 16.3, 17.1, 15.9, 16.6, 81.1, None])
    assert [beside(call("RF_ANOVA1", ragged), name) for name in "AB"] == [6, 5]


@pytest.mark.parametrize(
    ("data", "words"),
    [
        ([*PUPILS, ["Total", 2]], 'labelled "Total"'),
        ([*FIVE, ["Total", 15, 78], ["Tax", 3, 15.6], ["Due", 18, 93.6]], "Row 8 comes after a total"),
        (
            table(
                Item=["a", "b", "c", "d", "All regions"],
                Sales=[103, 247, 91, 330, 771],
                Units=[10, 20, 10, 30, 70],
                Price=[10.3, 12.35, 9.1, 11, 771 / 70],
            ),
            "Row 6 looks like a total",
        ),
        (
            table(
                Rows=["East", "a", "b", "West", "a", "b", "Grand Total"],
                y=[103.61, 31.17, 72.44, 148.58, 55.51, 93.07, 252.19],
            ),
            "subtotals",
        ),
        (["Weight", "5 kg", "7 kg", "6 kg"], '"5 kg" in row 2'),
        (["Minutes", "05", "10", "15"], 'codes such as "05"'),
        ([3.2, -999.25, 4.5, -999.25, 6.1, 5.2, 3.9], "missing=-999.25"),
        ([3.2, 1e20, 4.5, 1e20, 6.1, 5.2, 3.9], "missing=1e+20"),
        ([-9999, -9999, 15000, 42000, 30000, 88000, 120000], "missing=-9999"),
    ],
)
def test_what_has_two_readings_is_refused(data, words):
    assert refused(call("RF_DESCRIBE", data), words)


def test_values_keep_their_meaning():
    assert beside(call("RF_DESCRIBE", [30.5, False, 36.2, 33.0, False]), "Mean") == pytest.approx(99.7 / 3)
    assert beside(call("RF_ANOVA1", scored(["RrYy", "RRYY", "wild"])), "Between Groups", 2) == 2
    assert (
        beside(call("RF_DESCRIBE", ["Preis", "1.234 €", "987 €", "2.500 €", "12.000 €"]), "Mean") == 4180.25
    )
    assert len(terms("y ~ C(g)", scored(["1.1", "1.10", "1.2"]))) == 2
    assert len(terms("y ~ g", scored(["02134", "10001", "94110"]))) == 2
    assert len(terms("y ~ g", scored(["M", "m", "F", "U"]))) == 2
    assert len(terms("y ~ g", scored(["control", "6-MP"]))) == 1
    assert refused(call("REGCOEF", "y ~ g", scored(["Placebo", "10mg", "20mg"])), '"C(g)"')
    assert count(scored(["0.0cwt", "0.2cwt"])) == 12


@pytest.mark.parametrize("typed", ["71, 49", "71 or 49", '"71","49"', "71 49"])
def test_missing_codes_may_be_listed_in_any_usual_way(typed):
    assert beside(call("RF_DESCRIBE", SCORES, f"missing={typed}"), "Count") == 10


def test_the_only_predictor_beside_an_id_stays_though_it_counts_up():
    assert terms("y ~ .", table(ID=range(101, 113), x=range(1, 13), y=SCORES)) == ["x"]


@pytest.mark.parametrize(
    ("label", "codes", "scores"),
    [
        ("Group", [1, 1, 1, 2, 2, 2, 3, 3, 3], SCORES[:9]),
        ("Cyl", [4, 6, 8, 4, 4, 6, 8, 8, 8, 6, 4, 8], SCORES),
        ("Year", [2019, 2020, 2021, 2019, 2019, 2020, 2021, 2021, 2020, 2019, 2021, 2019], SCORES),
        ("Treatment", [1] * 5 + [2] * 6 + [3], SCORES),
        ("Treatment", [1, 2, 1, 2, 2, 1, 1, 2, 1, 2, 1, 2], [3, 4, 5, 3, 4, 4, 5, 3, 4, 5, 3, 4]),
        ("Which of the following groups were you assigned to?", [1, 2] * 6, SCORES),
    ],
)
def test_group_codes_are_refused_with_a_cure_that_works(label, codes, scores):
    data = scored(codes, label, scores)
    assert refused(call("RF_ANOVA1", data), f'"by={label}"')
    expected = stats.f_oneway(*(np.array(scores)[np.equal(codes, code)] for code in set(codes))).pvalue
    assert beside(call("RF_ANOVA1", data, f"by={label}"), "Between Groups", 5) == pytest.approx(expected)


def test_a_group_column_is_read_as_any_other():
    assert refused(call("RF_ANOVA1", scored([1, 2, 3, -99]), "by=g"), "missing=-99")
    doses = call("RF_ANOVA1", scored(["Placebo", "placebo", "5 mg", "9 mg"]), "by=g")
    assert beside(doses, "Between Groups", 2) == 2
    spaced = [[group, None, score] for group, score in scored([1, 2, 3])]
    assert beside(call("RF_ANOVA1", spaced, "by=g"), "Between Groups", 2) == 2


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (["Control", 3, 4, 5, 3, 4, 4, 5, 3], ["Test group", 4, 4, 5, 5, 3, 4, 5, 5]),
        (["Before", 3, 5, 1, 7, 2, 4, 6, 0, 3, 8], ["After", 0, 1, 2, 1, 0, 2, 1, 0, 1, 2]),
    ],
)
def test_ratings_and_counts_are_samples_in_one_range_or_two(first, second):
    expected = pytest.approx(stats.ttest_rel(first[1:], second[1:]).statistic)
    assert beside(call("RF_TTEST", first, second, 1), "t Stat") == expected
    assert (
        beside(call("RF_TTEST", list(zip(first, second, strict=True)), "type=paired"), "t Stat") == expected
    )
