"""Every output of the ToolPak's other tools that Excel saved, cell for cell."""

import pytest

from regfuncs import call
from tests.functions.toolpak.grids import column, side_by_side
from tests.reference import saved_cases

T_TYPES = {"Paired Two Sample for Means": 1, "Two-Sample Assuming Equal Variances": 2}


def headed(labels, rows):
    return [[str(label) for label in labels], *rows]


def run(case):
    """The saved inputs have no labels, so they are given those that the output shows."""
    tool, given, options, grid = case["tool"], case["input"], case["options"], case["grid"]
    alpha = options.get("alpha")
    if tool == "Anova: Single Factor":
        names = [row[0] for row in grid[4 : 4 + len(given["groups"])]]
        return call("RF_ANOVA1", headed(names, side_by_side(*given["groups"])), alpha, True)
    if tool.startswith("Anova"):
        data, size = given["data"], options.get("rows_per_sample")
        if size:
            names = grid[2][1 : 1 + len(data[0])]
            labels = [None if i % size else grid[3 + 6 * (i // size)][0] for i in range(len(data))]
        else:
            names = [row[0] for row in grid[4 + len(data) :][: len(data[0])]]
            labels = [row[0] for row in grid[3 : 3 + len(data)]]
        rows = [[label, *row] for label, row in zip(labels, data, strict=True)]
        return call("RF_ANOVA2", headed(["", *names], rows), size, alpha, True)
    if tool in ("Correlation", "Covariance"):
        return call("RF_CORREL" if tool == "Correlation" else "RF_COVAR", headed(grid[0][1:], given["data"]))
    if tool == "Descriptive Statistics":
        return call("RF_DESCRIBE", column([grid[0][0], *given["x"]]), options.get("confidence"))
    if tool == "Histogram":
        bins = given["bins"] and column([grid[0][0], *given["bins"]])
        return call("RF_HISTOGRAM", column(given["x"]), bins, options["pareto"], options["cumulative"])
    if "orientation" in given:
        data = [given["x"]] if given["orientation"] == "row" else column(given["x"])
        name, option = ("RF_MOVAVG", "interval") if "interval" in options else ("RF_EXPSMOOTH", "damping")
        return call(name, data, options[option], options["standard_errors"])
    samples = column([grid[2][1], *given["x1"]]), column([grid[2][2], *given["x2"]])
    if tool.startswith("F-Test"):
        return call("RF_FTEST", *samples, alpha, True)
    difference = options["hypothesized_difference"]
    if tool.startswith("z-Test"):
        return call("RF_ZTEST", *samples, *options["known_variances"], difference, alpha, True)
    return call("RF_TTEST", *samples, T_TYPES.get(tool.removeprefix("t-Test: "), 3), difference, alpha, True)


@pytest.mark.parametrize(
    "case", saved_cases("excel_toolpak.jsonl", lambda case: case["tool"] != "Regression")
)
def test_output_matches_what_excel_saved(case):
    result = run(case)
    expected = [list(row) for row in case["grid"]]
    for i, j, original in case["edited_labels"]:
        expected[i][j] = original
    for i, row in enumerate(expected):
        # Older versions of Excel computed the t distribution to only 7 or 8 digits.
        tolerance = 1e-7 if str(row[0]).startswith(("P(T", "t Critical", "Confidence")) else 1e-9
        for j, saved in enumerate(row):
            cell = result[i][j]
            if isinstance(saved, int | float) and isinstance(cell, str):
                cell = float(cell)  # A label that is a number.
            if isinstance(saved, int | float):
                assert cell == pytest.approx(saved, rel=tolerance, abs=1e-12 if abs(saved) < 1e-12 else 0), (
                    i,
                    j,
                )
            else:
                assert cell == (" ".join(saved.split()) if isinstance(saved, str) else saved or ""), (i, j)
