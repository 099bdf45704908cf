"""A search's models are those that their names spell, with the figures that BICCOMPARE gives them."""

import re
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from regfuncs import RegfuncsError, evaluate, fit
from regfuncs.functions import TOOLS
from regfuncs.stats.selection import subsets
from tests.designs import cells, close

FIGURES = ["Parameters", "SSE", "R Square", "BIC", "Probability"]
MODELS = [
    "g*h + a",
    "a*b*g",
    "0 + g + h + a",
    "0 + g*h + a:g",
    "a + a:g + g:h",
    "a:g + a:h + b",
    "g:h + g:k + a",
    "C(g, r) + C(n) + n + log(n + 1) + I(a + 2):b",
    "0 + a*h + C(n, 2) + I(a^2)^2 + center(b)^2",
    "g + within + a*g",
    "g + shares + a",
    "g*sparse",
]


def sample(seed, rows=48):
    rng = np.random.default_rng(seed)
    data = pd.DataFrame(rng.normal(size=(rows, 2)), columns=["a", "b"])
    for name, levels in {"g": list("pqr"), "h": list("uv"), "k": list("st"), "n": [1, 2, 3, 5]}.items():
        data[name] = rng.choice(levels, rows)
    data["within"] = data.g + data.h
    data["shares"] = data.k.where(data.g != "r", "none of them")
    data["sparse"] = data.h.where(data.g != "p", "v")
    data["w"] = rng.uniform(0.5, 2, rows)
    return data.assign(y=1 + data.a * (data.g == "q") + (data.h == "v") / 2 + rng.normal(size=rows))


def searched_and_compared(text, table, **options):
    found = evaluate("BICSEARCH", text, table, 1000, **options).to_frame()
    options.pop("max_terms", None)
    named = evaluate("BICCOMPARE", [f"y ~ {name}" for name in found.Model], table, **options).to_frame()
    assert list(named.Model) == list(found.Model)
    assert named[FIGURES].to_numpy() == pytest.approx(found[FIGURES].to_numpy(), 1e-8, 1e-12)
    return found


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("model", MODELS)
def test_biccompare_gives_the_listed_names_the_same_figures(model, seed):
    options = [{}, {"weights": "w"}, {"max_terms": 2}][seed]
    searched_and_compared(f"y ~ {model}", sample(seed), **options)


@pytest.mark.parametrize("model", MODELS)
def test_the_averaged_coefficients_predict_as_the_average_of_the_named_models(model):
    data, text = sample(4), f"y ~ {model}"
    found = evaluate("BICSEARCH", text, data, 1000).to_frame()
    expected = found.Probability @ np.array([fit(f"y ~ {name}", data).fitted for name in found.Model])
    full, coef = fit(text, data).model, evaluate("BICAVERAGE", text, data).to_frame()
    columns = [np.ones(len(data))] * full.has_intercept + list(full.x.T)
    for name in coef.Term[len(columns) :]:
        column, level = name[:-1].split("[")
        columns.append(data[column].astype(str) == level)
    assert np.column_stack(columns) @ coef.Coefficient == close(expected)


def test_without_an_intercept_the_average_is_that_of_the_named_models_coefficients():
    data, text = sample(5), "y ~ 0 + h + g + a"
    found = evaluate("BICSEARCH", text, data).to_frame()
    fits = [fit(f"y ~ {name}", data) for name in found.Model]
    average = evaluate("BICAVERAGE", text, data).to_frame()
    coef, stderr = (
        pd.DataFrame([dict(zip(one.names, getattr(one, key), strict=True)) for one in fits])[
            average.Term
        ].fillna(0)
        for key in ("coef", "stderr")
    )
    mean = found.Probability @ coef
    assert average.Coefficient.to_numpy() == close(mean)
    assert average["Standard Error"].to_numpy() == close(
        np.sqrt(found.Probability @ (stderr**2 + (coef - mean) ** 2))
    )


@pytest.mark.parametrize("most", [None, 3])
@pytest.mark.parametrize("seed", range(4))
def test_just_the_subsets_that_hold_their_parts_count_and_pruning_loses_none(seed, most, monkeypatch):
    terms, data = ["a", "b", "g", "a^2", "a:b", "a:g", "b:h", "a:b:g"], sample(seed)
    parts = {t: {p for p in terms if set(p.split(":")) < set(t.split(":"))} for t in terms}
    every = (s for size in range((most or len(terms)) + 1) for s in combinations(terms, size))
    expected = {" + ".join(s) or "Intercept only" for s in every if all(parts[t] <= set(s) for t in s)}
    text = "y ~ " + " + ".join(terms)
    found = searched_and_compared(text, data, max_terms=most)
    assert set(found.Model) == expected
    monkeypatch.setattr(subsets, "EXACT_TERMS", 2)
    monkeypatch.setattr(subsets, "FEWEST_COVERED", 3)
    assert list(evaluate("BICSEARCH", text, data, 3, max_terms=most).to_frame().Model) == list(
        found.Model[:3]
    )


@pytest.mark.parametrize(
    ("model", "counts", "does_not"),
    [
        ("g*sparse", "g + sparse + g:sparse", "g:sparse"),
        ("g + shares", "g + shares", ""),
        ("g + within + a*g", "g + within + a + a:g", "g + within + a"),
    ],
)
def test_terms_that_overlap_count_together_unless_one_is_needless(model, counts, does_not):
    names = set(evaluate("BICSEARCH", f"y ~ {model}", sample(0), 100).to_frame().Model)
    assert counts in names and does_not not in names


def test_exact_fits_get_the_same_figures_from_both():
    data = sample(0)
    assert searched_and_compared("y ~ a + n", data.assign(y=2.0 * data.n + 1)).Model[0] == "n"


@pytest.mark.parametrize("intercept", ["", " - 1"])
@pytest.mark.parametrize(
    "label",
    ["a + b", "a:b", "a^2", "log(n)", "C(n)", "b - 1", "1", "Intercept only", "No predictors", "x`y (z)"],
)
def test_a_label_that_looks_like_model_text_is_told_apart_from_it(label, intercept):
    data = sample(1).rename(columns={"w": label})
    text = f"y ~ {'0 + ' * bool(intercept)}`a`*`b` + `a`^2 + log(`n`) + C(`n`) + [{label}]"
    assert searched_and_compared(text, cells(data)).Model.is_unique


def test_names_keep_their_labels_bare_and_show_how_they_were_coded():
    data = sample(2).rename(columns={"a": "Price (USD)", "b": "Unit Price (USD)"}).replace("q", "q (new)")
    names = ["Price (USD) + Unit Price (USD)", "C(g, `q (new)`) - 1", "ln(n + 0.5) + I(n - 2)^2", "C(n, 3)"]
    assert list(evaluate("BICCOMPARE", [f"y ~ {name}" for name in names], data).to_frame().Model) == names


@pytest.mark.parametrize(("rows", "terms"), [(3, 2), (8, 5), (10, 12), (20, 40), (60, 40)])
def test_too_few_rows_are_refused_with_a_max_terms_that_works(rows, terms):
    rng = np.random.default_rng(rows)
    y, x = rng.normal(size=rows), rng.normal(size=(rows, terms))
    with pytest.raises(RegfuncsError, match="too few") as refusal:
        evaluate("BICAVERAGE", y, x)
    cure = re.search(r'add "(max_terms=(\d+))"', str(refusal.value))
    assert evaluate("BICSEARCH", y, x, cure[1]).to_frame().Parameters.max() <= int(cure[2]) + 1


def test_subsets_with_no_residual_df_never_count():
    data = sample(0, 5).assign(c=[3.0, 1, 4, 1, 5], d=[2.0, 7, 1, 8, 2])
    assert len(searched_and_compared("y ~ a + b + c + d + w", data, max_terms=5)) == 1 + 5 + 10 + 10


def test_compare_models_takes_max_terms_and_fits_its_finalists_as_named():
    data = sample(3).assign(y=lambda d: d.y + 5 * (d.h == "u"))
    tables = TOOLS["compare"].run({"y": "y ~ 0 + g + h + a", "x": data, "max_terms": 1, "splits": 5})
    validation = tables[2].to_frame()
    assert validation.Model[0] == "h - 1"
    assert list(validation.PRESS) == close(
        [fit(f"y ~ {name}", data).model.press for name in validation.Model]
    )
