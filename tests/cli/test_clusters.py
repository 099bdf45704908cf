"""--cluster and the test command."""

from pathlib import Path

import pytest
from pytest import approx

from tests.functions.regression.test_clusters import CODES, DATA, EXPECTED, MODEL, peer


@pytest.mark.parametrize("model", [("--y", "invest"), ("--model", "invest ~ .")])
@pytest.mark.parametrize("copies", [1, 300])
def test_long_ids_are_clusters_and_no_predictor(run, model, copies):
    data = DATA.drop(columns="year").assign(firm=CODES + 2**62).iloc[list(range(220)) * copies]
    data.to_csv(Path("firms.csv"), index=False)
    found = run("regress firms.csv --cluster Firm --json --no-checks", *model).json
    assert list(found["standard_errors"].values()) == approx(list(peer(data=data).bse))
    assert (found["clusters"], found["df_tests"]) == (11, 10)


def test_a_repeated_hypothesis_is_tested_jointly(run):
    DATA.to_csv(Path("firms.csv"), index=False)
    line = "test firms.csv --cluster firm --hypothesis value=0.1 --hypothesis capital=0.2 --json --model"
    joint = run(line, MODEL).json["tables"][0]["cells"][3]
    assert joint[-1] == approx(EXPECTED.f_test("value = 0.1, capital = 0.2").pvalue)
    assert "one column only" in run("regress firms.csv --y invest --cluster firm,year").refusal
