"""Files as their owners save them give the clean file's result, at once or by the cure that is offered."""

import re
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

X = [1, 2, 3, 4, 5, 6, 7, 8]
Y = [3.1, 4.8, 7.2, 9.1, 10.7, 13.3, 14.9, 17.2]
SLOPE = np.polyfit(X, Y, 1)[0]
CODES = ["9,-99.99", "10,-99.99", "11,-99.99"]


def lines(pattern):
    return [
        pattern.format(x=x, y=y, third=x % 3, side=("south", "north")[x % 2])
        for x, y in zip(X, Y, strict=True)
    ]


@pytest.fixture
def on(run):
    def on(text, command, *more):
        Path("data.txt").write_text("\n".join(text) + "\n")
        tool, _, options = command.partition(" ")
        return run(f"{tool} data.txt {options} --json", *more)

    return on


PAIRS = ["x,y", *lines("{x},{y}")]
COMMENTS = [f"# remark {i}" + " word" * (i % 7) + ", and more" * (i % 9 == 8) for i in range(70)]
SURVEY = ["Id,Town,Q1,Q2", "Id,Which town?,How many?,How much?", ",".join(lines('"{{""Id"":""Q{x}""}}"')[:4])]
FILES = {
    "a second table": (
        ["Monthly", "", ",x,y", *lines("20200{x},{x},{y}"), "", "Yearly", ",x,y", "2019,40,20", "2020,50,31"],
        "--y y --x x",
    ),
    "three header rows": ([*SURVEY, *lines("r{x},{side},{x},{y}")], "--y Q2 --x Q1"),
    "a colon": ([*PAIRS, "9,:"], "--y y"),
    "stars": ([*PAIRS, "9,***"], "--y y"),
    "comments": ([*COMMENTS, *lines("{x}   {third}   {y}")], "--y C --x A"),
    "footnotes": (["day,x,y", *lines("{x},{x},{y}"), ",x is an estimate,y is provisional"], "--y y --x x"),
    "rows": (["Year," + ",".join(lines("201{x}")), "Sales," + ",".join(lines("{y}"))], "--model Sales~Year"),
    "an ID": (["x,CustomerID,y", *lines("{x},100{x},{y}")], "--y y"),
    "a declared code": ([*PAIRS, *CODES], "--y y --missing=-99.99"),
    "two declared codes": ([*PAIRS, "9,-1", "10,-2"], "--y y --missing=-1 --missing=-2"),
    "a row filter": (["x,y,k", *lines("{x},{y},1"), "36,80.3,0"], "--y y --include k"),
}


@pytest.mark.parametrize(("text", "options"), FILES.values(), ids=FILES)
def test_the_slope_is_that_of_the_clean_file(on, text, options):
    outcome = on(text, f"regress {options}")
    if offer := outcome.status and re.search(r"--range [A-Z]+\d+:[A-Z]+\d+", outcome.refusal):
        outcome = on(text, f"regress {options} {offer[0]}")
    assert list(outcome.json["coefficients"].values())[1:] == [pytest.approx(SLOPE)]


def test_codes_and_units_are_refused_by_name(on):
    assert "--missing=-99.99" in on([*PAIRS, *CODES], "regress --y y").refusal
    assert "1.5K" in on(["v,y", *lines("{x}.5K,{y}"), "1.5K,3"], "regress --y y").refusal


def test_a_total_that_may_be_data_is_refused_with_the_range_above_it(on):
    text = ["x", "12", "15", "11", "14", "13", "65"]
    assert "--range A1:A6" in on(text, "describe").refusal


def test_rows_are_kept_and_left_out_for_their_values_alone(on):
    films = ["Film,x,z,y", "Up,1,1,3", "Jaws,2,5,14", "Heat,3,2,13", "Big,5,2,19", "Dune: Part Two,9,NA,30"]
    assert on(films, "regress --y y --x x").json["observations"] == 5
    words = ["g,x,y", "a,1,2", "b,2,3", "a,3,7", "b,4,6", "NA,5,9", "a,NA,4", "b,7,12", "a,8,15"]
    assert on(words, "regress --y y").json["observations"] == 6
    spaced = ["A,,B,,C", "1,,2,,3", "2,,3,,5", "3,,4,,4", "4,,5,,9", "5,,6,,", "6,,7,,"]
    assert on(spaced, "anova1").json["columns"]["data"] == ["A", "B", "C"]


def test_times_and_quarters_are_days(on):
    hours = ["00:00:00+01:00,1", "01:00:00+01:00,2", "03:00:00+02:00,3", "04:00:00+02:00,4"]
    fitted = on(["d,y", *(f"2024-03-31T{hour}" for hour in hours)], "regress --y y").json
    assert fitted["coefficients"]["d"] == pytest.approx(24)
    quarters = ["Quarter,y", "2020 Q1,0", "2020 Q2,91", "2020 Q3,182", "2020 Q4,274", "2021 Q1,366"]
    assert on(quarters, "regress --y y --x Quarter").json["coefficients"]["Quarter"] == pytest.approx(1)


def test_a_column_of_groups_serves_tests_and_predictions(on):
    shops = ["Shop,Other,y", *lines("{side},{third},{y}")]
    t = stats.ttest_ind(Y[::2], Y[1::2], equal_var=False).statistic
    assert f"{t:.8f}"[:-1] in on(shops, "ttest-unequal --x1 y --by Shop").out
    assert f"{np.mean(Y[::2]):.3f}"[:-1] in on(shops, "predict --y y --x Shop --new-x north").out
