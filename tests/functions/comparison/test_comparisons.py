"""Comparing models, against a plain refit of every subset and every split."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from regfuncs import CellError, call, evaluate
from regfuncs.stats.selection import subset_tree, subsets
from tests.designs import Case, cells, close, diamonds
from tests.exact_regression import exact_fit, hard_problems

BIC_HEADER = [
    "Model",
    "Parameters",
    "SSE",
    "R Square",
    "Adjusted R Square",
    "BIC",
    "Delta BIC",
    "Probability",
    "Evidence",
]


def refit(design, columns):
    """SSE, BIC, coefficients and their variances, by numpy."""
    root = np.sqrt(design.w[design.used].to_numpy())
    x, y = design.matrix(columns).mul(root, axis=0), design.y[design.used].to_numpy() * root
    inverse = np.linalg.pinv(x.to_numpy())
    coef, n = inverse @ y, len(y)
    sse = np.square(y - x.to_numpy() @ coef).sum()
    variances = np.square(inverse).sum(axis=1) * sse / max(n - len(coef), 1)
    return {
        "sse": sse,
        "bic": n * np.log(sse / n) + len(coef) * np.log(n),
        "coef": pd.Series(coef, x.columns),
        "variance": pd.Series(variances, x.columns),
    }


def every_subset(design, max_terms=None):
    names = list(design.x)
    fits = {s: refit(design, s) for size in range(len(names) + 1) for s in combinations(names, size)}
    table = pd.DataFrame(
        [{"terms": s, **fit} for s, fit in fits.items() if len(s) <= (max_terms or len(names))]
    )
    weights = np.exp((table.bic.min() - table.bic) / 2)
    return table.assign(probability=weights / weights.sum()).sort_values("bic")


def noise(rows, terms, seed=0):
    rng = np.random.default_rng(seed)
    x = pd.DataFrame(rng.normal(size=(rows, terms)) + rng.normal(size=(rows, 1))).add_prefix("v")
    return Case(pd.Series(x.v0 / 2 - x.v2 / 3 + rng.normal(size=rows), name="y"), x)


def notes(rows):
    return " ".join(row[0] for row in rows if row[1] == "")


def test_the_diamond_bic_comparison():
    design = diamonds()
    header, color, both = call("BICCOMPARE", cells(design.y), cells(design.x.Color), cells(design.x))
    assert header == BIC_HEADER
    assert (color[:2], both[:2]) == (["Color", 2], ["Color + Quality", 3])
    assert [both[5], color[6], both[7]] == pytest.approx([42.695, 13.083, 0.99856], 3e-5)
    assert (color[8], both[8]) == ("Very strong against", "Best")


def test_bic_and_f_test_use_the_rows_complete_for_both_models(design):
    small = list(design.x)[:1]
    found = design.run("BICCOMPARE", cells(design.x), x=design.x[small])
    reduced, full = design.peer(small), design.peer()
    assert found["SSE"].to_numpy() == close([reduced.ssr, full.ssr])
    assert found["Adjusted R Square"].to_numpy() == close([reduced.rsquared_adj, full.rsquared_adj])
    assert found["BIC"][1] - found["BIC"][0] == pytest.approx(full.bic - reduced.bic, 1e-9)
    assert found["Probability"][1] == pytest.approx(1 / (1 + np.exp((full.bic - reduced.bic) / 2)), 1e-9)
    test = design.run("REGFTEST", cells(design.x[small])).iloc[1]
    assert list(test[["F", "P-value", "df"]]) == pytest.approx(full.compare_f_test(reduced), 1e-9, 0)


def test_a_lone_model_is_compared_with_no_predictors(design):
    found = design.run("BICCOMPARE")
    assert found["Model"][1] == ("Intercept only" if design.const else "No predictors")
    assert found["BIC"].to_numpy() == close([refit(design, columns)["bic"] for columns in (design.x, [])])


def test_search_and_average_agree_with_refitting_every_subset(design):
    expected, found = every_subset(design), design.run("BICSEARCH", 7)
    top = expected[:7]
    assert list(found["Model"]) == [
        " + ".join(s) + " - 1" * (not design.const)
        if s
        else "Intercept only"
        if design.const
        else "No predictors"
        for s in top.terms
    ]
    assert found[["SSE", "BIC"]].to_numpy(float) == close(top[["sse", "bic"]])
    assert found["Probability"].to_numpy() == pytest.approx(top.probability.to_numpy(), 1e-9, 0)

    columns, p = design.matrix().columns, expected.probability.to_numpy()
    coef, variance = (pd.DataFrame(list(expected[key]), columns=columns) for key in ("coef", "variance"))
    mean, averages = p @ coef.fillna(0), design.run("BICAVERAGE")
    assert averages["Inclusion Probability"].to_numpy() == close(p @ coef.notna())
    assert averages["Coefficient"].to_numpy() == close(mean)
    assert averages["Standard Error"].to_numpy() == close(
        np.sqrt(p @ (variance.fillna(0) + (coef.fillna(0) - mean) ** 2))
    )


@pytest.mark.parametrize(("rows", "most"), [(7, 2), (15, 4), (15, None), (60, None)])
def test_branch_and_bound_finds_the_same_best_subsets(rows, most, monkeypatch):
    monkeypatch.setattr(subsets, "EXACT_TERMS", 4)
    monkeypatch.setattr(subsets, "FEWEST_COVERED", 8)
    monkeypatch.setattr(subset_tree, "BATCH_CELLS", 64)
    design = noise(rows, 8, seed=rows)
    best, found = every_subset(design, most)[:8], design.run("BICSEARCH", 5, max_terms=most)
    assert found["BIC"].to_numpy() == close(best.bic[:5])
    assert found["Probability"].to_numpy() == close((best.probability / best.probability.sum())[:5])
    has_v0 = best.probability[["v0" in terms for terms in best.terms]].sum() / best.probability.sum()
    assert design.run("BICAVERAGE", max_terms=most)["Inclusion Probability"][1] == pytest.approx(has_v0, 1e-9)
    said = " ".join(evaluate("BICSEARCH", cells(design.y), cells(design.x), max_terms=most).notes)
    assert "cover the best 10 subsets" in said
    assert (f"at most {most} terms" in said) == bool(most)


def test_40_terms_are_searched_and_41_refused():
    design = noise(300, 41)
    found = design.run("BICSEARCH", 3, x=design.x.iloc[:, :40])
    assert found["BIC"].to_numpy() == close(
        [refit(design, label.split(" + "))["bic"] for label in found["Model"]]
    )
    assert found["BIC"][0] <= refit(design, ["v0", "v2"])["bic"] + 1e-9
    assert call("BICSEARCH", cells(design.y), cells(design.x))[0][0] == CellError("#NUM!")


def test_among_exact_fits_the_smallest_wins():
    design = noise(30, 6)
    design.y = (0.1 * design.x.v1 + design.x.v4 / 3 + 7).rename("y")
    assert design.run("BICSEARCH")["Model"][0] == "v1 + v4"
    found = design.run("BICCOMPARE", cells(design.x[["v1", "v4"]]), cells(design.x.v1))
    assert found["Evidence"].tolist() == ["Very strong against", "Best", "Very strong against"]


def test_subsets_with_a_redundant_term_do_not_count():
    design = noise(40, 3)
    design.x = design.x.assign(total=design.x.v0 + design.x.v1, constant=5.0)
    rows = call("BICSEARCH", cells(design.y), cells(design.x), 100)
    labels = [row[0] for row in rows[1:] if row[1] != ""]
    assert len(labels) == 14 and not any({"v0", "v1", "total"} <= set(label.split(" + ")) for label in labels)
    assert "collinear" in notes(rows) and 'constant: "constant"' in notes(rows)


def test_the_search_keeps_its_digits_on_a_cubic_in_timestamps():
    y, x, _ = hard_problems()["Cubic in 3 days of timestamps"]
    for label, _, sse, *_ in evaluate("BICSEARCH", y, x, 7).cells()[1:8]:
        columns = [int(name[-1]) - 1 for name in label.split(" + ")]
        assert sse == pytest.approx(exact_fit(y, x[:, columns]).ss_residual, 1e-9)


def test_models_that_cannot_be_compared_are_refused():
    design = noise(20, 3)
    table = cells(design.x.assign(y=np.exp(design.y)))
    assert "not nested" in call("REGFTEST", [["y ~ v0"], ["y ~ v1 + v2"]], table)[0][1]
    assert "are the same" in call("REGFTEST", "y ~ v0 + v1", "y ~ v1 + v0", table)[0][1]
    assert "different responses" in call("REGFTEST", [["y ~ v0"], ["log(y) ~ v0 + v1"]], table)[0][1]
    for name in ("BICCOMPARE", "REGFTEST", "CVCOMPARE"):
        assert "different responses" in call(name, [["y ~ v0"], ["v2 ~ v0 + v1"]], table)[0][1]
    assert "as many parameters" in call("BICCOMPARE", "y ~ v0 + v1 + v2", table[:5])[0][1]


def test_nesting_is_judged_by_the_columns_and_not_their_names():
    design = noise(20, 3)
    summed = Case(design.y, design.x.assign(both=design.x.v0 + design.x.v1))
    found = summed.run("REGFTEST", cells(design.x), x=summed.x[["both"]])
    assert found["F"][1] == pytest.approx(design.peer().compare_f_test(summed.peer(["both"]))[0], 1e-9)


def plain_validation(design, columns, splits, share, seed):
    x, y, w = (
        design.matrix(columns).to_numpy(),
        design.y[design.used].to_numpy(),
        design.w[design.used].to_numpy(),
    )
    for order in np.random.default_rng(seed).random((splits, len(y))).argsort(axis=1):
        train, test = np.split(order, [int(len(y) * share + 0.5)])
        coef = np.linalg.lstsq(x[train] * np.sqrt(w[train, None]), y[train] * np.sqrt(w[train]))[0]
        about_mean = y[test] - np.average(y[test], weights=w[test])
        yield 1 - w[test] @ (y[test] - x[test] @ coef) ** 2 / (w[test] @ about_mean**2)


def test_cross_validation_is_a_plain_refit_of_the_same_splits(design):
    small, options = list(design.x)[:1], {"splits": 40, "train_share": 0.6, "seed": 9}
    expected = np.array(
        [list(plain_validation(design, columns, 40, 0.6, 9)) for columns in (design.x, small)]
    )
    detail = design.run("CVCOMPARE", cells(design.x[small]), detail=True, **options)
    assert close(expected) == detail.iloc[:, 1:].to_numpy(float).T
    found = design.run("CVCOMPARE", cells(design.x[small]), **options)
    summary = [
        expected.mean(axis=1),
        expected.std(axis=1, ddof=1),
        *np.percentile(expected, [5, 50, 95], axis=1),
    ]
    assert close(summary) == found.iloc[:, 1:6].to_numpy(float).T
    assert found["Share of Wins"][0] == pytest.approx(np.mean(expected[0] > expected[1]))
    assert found["PRESS"][0] == pytest.approx(design.whitened().get_influence().ess_press, 1e-9)


def test_a_split_that_misses_a_rare_category_takes_it_for_the_baseline_and_is_counted():
    design = noise(60, 3)
    design.x["kind"] = ["rare"] * 2 + ["common", "usual"] * 29
    draws = np.random.default_rng(1).random((50, 60)).argsort(axis=1)[:, :30]
    assert design.run("CVCOMPARE", splits=50)["Incomplete Splits"].tolist() == [
        (draws.min(axis=1) > 1).sum(),
        0,
    ]
    found = design.run("CVCOMPARE", splits=50, detail=True).iloc[:, 1]
    assert found.to_numpy() == close(list(plain_validation(design, design.x, 50, 0.5, 1)))


def test_a_split_that_misses_the_baseline_category_still_predicts_the_others():
    design = noise(40, 3)
    design.x["kind"] = ["a rare one"] + ["common", "usual", "usual"] * 13
    found = design.run("CVCOMPARE", splits=30, detail=True).iloc[:, 1].to_numpy()
    has_it = (np.random.default_rng(1).random((30, 40)).argsort(axis=1)[:, :20] == 0).any(axis=1)
    assert found[has_it] == close(np.array(list(plain_validation(design, design.x, 30, 0.5, 1)))[has_it])
    assert np.isfinite(found).all()
    assert design.run("CVCOMPARE", splits=30)["Incomplete Splits"][0] == (~has_it).sum()
