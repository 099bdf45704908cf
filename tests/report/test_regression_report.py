from itertools import product

import numpy as np
import pytest
import statsmodels.api as sm
from regfuncs_addin.runtime.macros import MACROS
from scipy import stats

import regfuncs
from regfuncs.cells.grids import Grid
from regfuncs.functions import TOOLS
from regfuncs.functions.regression.report import OUTPUTS
from tests.reference import saved_cases
from tests.report.examples import DIAMONDS, GRADES, PRICE, find, listing, random_model, regress
from tests.report.workbooks import charts, first_sheet, plotted, texts, written

NOTHING = dict.fromkeys([*OUTPUTS, "checks", "write_up"], False)


def chart_named(table, title):
    return next(chart for chart in table.charts if chart.title == title)


@pytest.mark.parametrize(
    "case", saved_cases("excel_toolpak.jsonl", lambda case: case["tool"] == "Regression")
)
def test_the_written_sheet_has_everything_where_excel_put_it(case, tmp_path):
    """The summary's own numbers are compared in the tests of REGSTATS."""
    options, grid = case["options"], case["grid"]
    wanted = {
        "residuals": options["residuals"],
        "standard_residuals": options["standard_residuals"],
        "probability_plot": options["probability_output"],
        "const": not options["constant_is_zero"],
    }
    y, x = ([[v] if not isinstance(v, list) else v for v in case["input"][key]] for key in "yx")
    sheet = first_sheet(written(tmp_path, *regress(y, x, **NOTHING | wanted)))
    summary_rows = 17 + len(x[0])
    noise = 1e-9 * np.abs(y).max()
    landmarks = {"SUMMARY OUTPUT", "ANOVA", "Intercept", "RESIDUAL OUTPUT", "PROBABILITY OUTPUT"}
    landmarks |= {"Observation", "Residuals", "Standard Residuals", "Percentile"}
    for i, row in enumerate(grid):
        for j, saved in enumerate(row):
            ours = sheet.cell(i + 1, j + 1).value
            if saved in landmarks:
                assert ours == saved
            elif isinstance(saved, int | float) and i >= summary_rows:
                assert ours == pytest.approx(saved, rel=1e-7, abs=noise), (i, j)
            elif saved is not None:
                assert ours is not None, (i, j)


@pytest.mark.parametrize("choices", list(product([False, True], repeat=len(OUTPUTS))))
def test_the_listings_start_where_the_toolpaks_do_for_every_choice_of_output(choices):
    residuals, standard, residual_plots, line_fit, probability = choices
    (table,) = regress(**NOTHING | dict(zip(OUTPUTS, choices, strict=True)))
    listed = residuals or standard or residual_plots or line_fit
    assert find(table, "RESIDUAL OUTPUT") == ((22, 0) if listed else None)
    assert find(table, "Standard Residuals") == ((24, 3) if standard else None)
    assert find(table, "PROBABILITY OUTPUT") == ((22, 4 + standard if listed else 0) if probability else None)
    assert len(table.charts) == 3 * residual_plots + 2 * line_fit + 2 * probability


def test_the_summary_is_the_table_of_regstats():
    y = [*PRICE[:3], [None], *PRICE[4:]]
    summary = regfuncs.call("REGSTATS", y, GRADES, None, 90)
    cells = regress(y, confidence=90)[0].cells()
    assert [row[:9] for row in cells[: len(summary)]] == summary


def test_many_notes_do_not_move_the_residuals():
    x = [[*row, "twice" if i == 0 else 2 * row[0]] for i, row in enumerate(GRADES)]
    table = regress([*PRICE[:3], [None], *PRICE[4:]], x, se_type="HC1")[0]
    assert find(table, "RESIDUAL OUTPUT") == (23, 0)
    assert all(word in "".join(table.notes) for word in ("left out", "collinear", "HC1"))


@pytest.mark.parametrize("seed", range(4))
def test_listings_agree_with_statsmodels_and_stay_level_with_the_input(seed):
    y, x = random_model(seed)
    weights = np.random.default_rng(seed).uniform(0.5, 2, len(y)) ** (seed % 2)
    y[3] = x[7, 1] = np.nan
    used = ~np.isin(np.arange(len(y)), [3, 7])
    table = regress(y, x, weights=weights if seed % 2 else None)[0]
    root = np.sqrt(weights[used])
    peer = sm.OLS(y[used] * root, sm.add_constant(x[used]) * root[:, None]).fit()
    assert listing(table, "Observation") == list(range(1, 41))
    for header, expected in {
        "Predicted Y": peer.fittedvalues / root,
        "Residuals": peer.resid / root,
        "Standard Residuals": peer.resid / np.sqrt(peer.ssr / 37),
        "Studentized Residuals": peer.get_influence().resid_studentized_external,
        "Cook's Distance": peer.get_influence().cooks_distance[0],
    }.items():
        cells = np.array(listing(table, header), object)
        assert list(cells[~used]) == ["", ""]
        np.testing.assert_allclose(cells[used].astype(float), expected, rtol=1e-9)


def test_the_q_q_and_influence_plots_agree_with_statsmodels():
    y, x = random_model(5)
    table = regress(y, x)[0]
    peer = sm.OLS(y, sm.add_constant(x)).fit().get_influence()
    points = chart_named(table, "Normal Q-Q Plot of Residuals").series[0]
    np.testing.assert_allclose(points.x, stats.norm.ppf((np.arange(40) + 0.5) / 40))
    np.testing.assert_allclose(points.y, np.sort(peer.resid_studentized_internal))
    (points,) = chart_named(table, "Influence Plot").series
    np.testing.assert_allclose([points.x, points.y], [peer.hat_matrix_diag, peer.resid_studentized_external])


@pytest.mark.parametrize("live", [False, True])
@pytest.mark.parametrize("gap", [False, True])
def test_the_cells_that_each_chart_refers_to_hold_its_points(tmp_path, live, gap):
    y = [*PRICE[:3], [None], *PRICE[4:]] if gap else PRICE
    table = regress(y, live=live)[1 if live else 0]
    path = written(tmp_path, table)
    assert len(table.charts) == 8
    for chart, native in zip(table.charts, charts(path), strict=True):
        for series, cells in zip(chart.series, plotted(first_sheet(path), native), strict=True):
            numbers = [[np.nan if cell == "#N/A" else cell for cell in column] for column in cells]
            np.testing.assert_array_equal(numbers, [series.x, series.y])


def test_a_column_of_words_gets_one_pair_of_charts_with_their_names():
    shades = [["Shade"], *([["pale", "deep", "mid"][i % 3]] for i in range(11))]
    chart = chart_named(regress(x=shades)[0], "Shade Residual Plot")
    assert chart.x_names == ["deep", "mid", "pale"]
    assert chart.series[0].x[:3].tolist() == [3, 1, 2]


@pytest.mark.parametrize("live", [False, True])
def test_every_table_of_coefficients_names_the_baseline(live):
    tables = regress(x=[["Shade"], *([["pale", "deep", "mid"][i % 3]] for i in range(11))], live=live)
    named = [table.name for table in tables if 'baseline "deep"' in " ".join(table.notes)]
    assert named == ["Regression", "Coefficients", *["Overview"] * (not live)]


def test_each_live_table_is_exactly_what_its_formula_returns():
    arguments = {"y": "Price ~ .", "x": [*DIAMONDS, [1, None, 3]], "confidence": 0.9, "se_type": "HC3"}
    tables = regress(live=True, **arguments)
    assert [table.function for table in tables] == ["REGSTATS", "REGRESID", "REGCOEF", "REGCHECK"]
    for table in tables:
        names = {parameter.name for parameter in regfuncs.functions.FUNCTIONS[table.function].parameters}
        own = {name: value for name, value in arguments.items() if name in names}
        assert table.cells() == regfuncs.evaluate(table.function, **own).cells()
        assert not table.sidebar


def test_a_live_chart_either_follows_the_formula_or_says_that_it_does_not(tmp_path):
    table = regress(live=True)[1]
    follows = []
    for chart in charts(written(tmp_path, table)):
        in_table = {reference.split("$")[1] in set("ABCDEFG") for reference in texts(chart, "f")}
        assert in_table == {"will not follow" not in "".join(texts(chart, "t"))}
        follows += in_table
    assert sum(follows) == 2


def run_macro(*positional):
    macro = MACROS["regress"]
    given = dict(zip(macro.parameters, (Grid(PRICE), Grid(GRADES), *positional), strict=False))
    return TOOLS["regress"].run(macro.translate({k: v for k, v in given.items() if v is not None}))


def test_the_macro_adds_nothing_that_it_was_not_asked_for():
    (table,) = run_macro()
    assert table.cells() == regfuncs.call("REGSTATS", PRICE, GRADES)
    assert not table.charts and not table.sidebar


def test_the_macro_takes_the_toolpaks_arguments_in_order():
    (table,) = run_macro(True, True, 99.0, "", True, False, False, True, None, True)
    cells = table.cells()
    assert cells[15][7] == "Lower 99.0%" and cells[16][:2] == ["Intercept", 0]
    assert find(table, "Percentile") == (24, 4)
    assert [chart.title for chart in table.charts][1:] == [
        "Normal Probability Plot",
        "Color Line Fit Plot",
        "Quality Line Fit Plot",
    ]


@pytest.mark.parametrize("live", [False, True])
@pytest.mark.parametrize(
    ("y", "x"),
    [
        ([1.0], [2.0]),
        ([1.0, 2.0], [1.0, 3.0]),
        ([1.0, 2.0, 4.0], [1.0, 3.0, 4.0]),
        ([2.0, 4.0, 6.0, 8.0], [1.0, 2.0, 3.0, 4.0]),
        ([0.0] * 5, [1.0, 2.0, 3.0, 4.0, 6.0]),
        ([1.0, 2.0, 4.0, 3.0], [5.0] * 4),
        ([1e150, 3e150, 2e150, 7e150], [1e-150, 2e-150, 4e-150, 5e-150]),
        ([1.0, 2.0, 4.0, 3.0, 9.0], ["a", "a", "b", "b", "c"]),
        ([1.0, 2.0, 4.0, 3.0], ["a"] * 4),
        ("Price ~ 1", DIAMONDS),
        ("log(Price) ~ Color * Quality + Color^2 - 1", DIAMONDS),
    ],
)
def test_degenerate_and_extreme_fits_still_give_a_readable_workbook(tmp_path, y, x, live):
    tables = regress(y, x, live=live)
    sheet = first_sheet(written(tmp_path, *tables))
    assert sheet["A1"].value == "SUMMARY OUTPUT"
    words = " ".join(text for _, text in tables[0].sidebar).replace(",", " ").lower().split()
    assert not {"nan", "inf", "nan%"} & set(words)


def test_warnings_among_the_verdicts_are_coloured_by_a_rule(tmp_path):
    (cells,) = first_sheet(written(tmp_path, regress()[2])).conditional_formatting
    assert (str(cells.sqref), cells.rules[0].text) == ("E1:E10", "Warning")
