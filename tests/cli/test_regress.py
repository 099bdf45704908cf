from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from tests.report.examples import DIAMONDS
from tests.report.workbooks import first_sheet

DIAMOND_FIT = "regress diamonds.csv --y Price"


def test_the_summary_is_printed_with_the_columns_used_and_without_the_residuals(run):
    status, out, err = run("regress diamonds.csv --y", " price")
    assert (status, err) == (0, "")
    assert 'x: "Color", "Quality"' in out and "0.850694" in out and "Shapiro-Wilk" in out
    assert "RESIDUAL OUTPUT" not in out
    assert "RESIDUAL OUTPUT" in run(f"{DIAMOND_FIT} --residuals").out


def test_json_agrees_with_statsmodels_and_has_the_intercept_first(run):
    result = run(f"{DIAMOND_FIT} --json --confidence 90").json
    peer = smf.ols("Price ~ Color + Quality", pd.read_csv("diamonds.csv")).fit()
    assert result["observations"] == 11
    assert list(result["coefficients"]) == ["Intercept", "Color", "Quality"]
    limits = peer.conf_int(0.1)
    for name, expected in {
        "coefficients": peer.params,
        "standard_errors": peer.bse,
        "t_statistics": peer.tvalues,
        "p_values": peer.pvalues,
        "lower": limits[0],
        "upper": limits[1],
    }.items():
        assert result[name] == pytest.approx(dict(expected), rel=1e-9)
    names = [
        "r_squared",
        "adjusted_r_squared",
        "standard_error",
        "f_statistic",
        "significance_f",
        "df_residual",
    ]
    figures = [peer.rsquared, peer.rsquared_adj, peer.scale**0.5, peer.fvalue, peer.f_pvalue, 8]
    assert [result[name] for name in names] == pytest.approx(figures, rel=1e-9)


def test_json_has_aic_and_bic_and_no_robust_f_with_classical_errors(run):
    result = run(f"{DIAMOND_FIT} --json").json
    peer = smf.ols("Price ~ Color + Quality", pd.read_csv("diamonds.csv")).fit()
    constant = 11 * (1 + np.log(2 * np.pi))
    assert [result["aic"], result["bic"]] == pytest.approx([peer.aic - constant, peer.bic - constant])
    assert result["robust_f_statistic"] is result["robust_significance_f"] is None


@pytest.mark.parametrize(
    ("se_type", "errors"),
    [("HC3", {"cov_type": "HC3"}), ("NW2", {"cov_type": "HAC", "cov_kwds": {"maxlags": 2}})],
)
def test_json_has_the_paragraphs_robust_f_beside_the_anovas(run, se_type, errors):
    result = run(f"{DIAMOND_FIT} --json --se-type {se_type}").json
    model = smf.ols("Price ~ Color + Quality", pd.read_csv("diamonds.csv"))
    for prefix, peer in {"": model.fit(), "robust_": model.fit(use_t=True, **errors)}.items():
        ours = [result[f"{prefix}f_statistic"], result[f"{prefix}significance_f"]]
        assert ours == pytest.approx([peer.fvalue, peer.f_pvalue], rel=1e-9)
    assert f"robust F(2, 8) = {result['robust_f_statistic']:.2f}," in result["results"]


@pytest.mark.parametrize("model", [["--y", "Price"], ["--model", "Price ~ ."]])
def test_weights_and_the_filter_are_used_and_are_not_predictors(run, model):
    result = run("regress stones.csv --weights weight --include Keep --json", *model).json
    data = pd.read_csv("stones.csv").query("Keep")
    peer = smf.wls("Price ~ Color + Quality", data, weights=data.Weight).fit()
    assert result["observations"] == 10
    assert result["coefficients"] == pytest.approx(dict(peer.params), rel=1e-9)
    assert all(any(name in note for note in result["notes"]) for name in ('"Name"', '"Empty"', "row filter"))


def test_without_an_intercept_json_lists_none(run):
    assert list(run(f"{DIAMOND_FIT} --no-const --json").json["coefficients"]) == ["Color", "Quality"]


def test_what_is_undefined_is_null_in_json(run):
    Path("two.csv").write_text("y,Intercept\n1,2\n3,5\n")
    result = run("regress two.csv --y y --json -o r.xlsx").json
    assert list(result["p_values"].values()) == [None, None]
    assert result["report"] == "r.xlsx"


def test_the_report_has_every_part_by_default(run):
    assert run(f"{DIAMOND_FIT} -o r.xlsx").out.endswith("Wrote r.xlsx.\n")
    book = openpyxl.load_workbook("r.xlsx")
    assert book.sheetnames == ["Regression", "Coefficients", "Checks", "Overview"]
    assert [book["Regression"][cell].value for cell in ("A1", "A23", "F23")] == [
        "SUMMARY OUTPUT",
        "RESIDUAL OUTPUT",
        "PROBABILITY OUTPUT",
    ]
    text = " ".join(str(cell) for row in book["Regression"].values for cell in row)
    assert "Predicted Price = 1.75" in text and "F(2, 8) = 22.79" in text and "diamonds.csv" in text
    assert [len(sheet._charts) for sheet in book if sheet._charts] == [8, 1, 2]


def test_observation_numbers_count_a_files_empty_rows(run):
    Path("gaps.csv").write_text("y,x\n1,2\n3,5\n4,4\n,\n2,NA\n7,9\n5,5\n")
    run("regress gaps.csv --y y -o r.xlsx")
    assert [cell.value for cell in first_sheet("r.xlsx")["A"][24:30]] == [1, 2, 3, 5, 6, 7]


@pytest.mark.parametrize("model", [["--y", "Price"], ["--model", "Price ~ Color + Quality"]])
def test_the_first_sheet_that_holds_the_columns_is_used_and_named(run, model):
    with pd.ExcelWriter("book.xlsx") as book:
        pd.DataFrame(np.eye(12)[:, :2], columns=["a", "b"]).to_excel(book, sheet_name="Other", index=False)
        pd.DataFrame(DIAMONDS[1:], columns=DIAMONDS[0]).to_excel(book, sheet_name="Stones", index=False)
    assert 'sheet "Stones", A1:C12' in run("regress book.xlsx", *model).out
    assert '--sheet "Stones"' in run("regress book.xlsx --sheet Other", *model).refusal


def test_the_options_for_reading_reach_the_file(run):
    rows = [
        "y;Цена;d",
        "1,000;2;01/02/2020",
        "2,500;3;02/02/2020",
        "2,000;5;03/02/2020",
        "9,000;4;05/02/2020",
    ]
    Path("ru.csv").write_text("\n".join([*rows, "7,000;7;07/02/2020"]), encoding="cp1251")
    result = run("regress ru.csv --y y --encoding cp1251 --decimal , --dates dmy --range A1:C5 --json").json
    expected = np.linalg.lstsq([[1, 2, 1], [1, 3, 2], [1, 5, 3], [1, 4, 5]], [1, 2.5, 2, 9])[0]
    assert [result["coefficients"][name] for name in ("Цена", "d")] == pytest.approx(expected[1:])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("regress", "required: FILE"),
        ("regress diamonds.csv", "--y"),
        ("regress missing.csv --y Price", "no file"),
        ("regress diamonds.csv --y Prise --json", 'Did you mean "Price"'),
        ("regress stones.csv --y Price --x Name", "identifier"),
        ("regress stones.csv --y Name", "needs numbers"),
        (f"{DIAMOND_FIT} --x price", "both --y and --x"),
        (f"{DIAMOND_FIT} --y Color", "more than once"),
        (f"{DIAMOND_FIT} --model Price~Color", "Leave out --y"),
        (f"{DIAMOND_FIT} --range C1:C12", "no other column"),
        (f"{DIAMOND_FIT} --confidence 120", "--confidence is 120"),
        (f"{DIAMOND_FIT} --live", "unrecognized"),
        ("regress diamonds.csv --model Price", "not a model"),
        ("regress diamonds.csv --model Price~Color --model Price~Quality", "regfuncs compare"),
    ],
)
def test_a_mistake_gets_one_line_that_names_it(run, line, cause):
    assert cause in run(line).refusal


def test_an_interaction_brings_the_tests_of_whole_terms(run):
    command = "regress diamonds.csv --model Price~Color*Quality"
    figures = run(f"{command} --json").json
    term = figures["terms"]["Color:Quality"]
    assert term["df"] == 1 and term["p_value"] == pytest.approx(figures["p_values"]["Color:Quality"])
    assert figures["tables"][-1]["name"] == "Terms"
    assert (
        "Partial Eta Squared" in run(command).out
        and "Partial Eta Squared" in run(f"{command} --no-checks").out
    )
    assert "terms" not in run("regress diamonds.csv --y Price --json").json
