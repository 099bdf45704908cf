"""Curves against NIST's certified values and R's nls."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from regfuncs import evaluate, fit_curve
from tests.nist_curves import NAMES, digits, nist_curve
from tests.r import run_r
from tests.reference import needs_reference


@needs_reference
@pytest.mark.parametrize("start", [0, 1, None])
@pytest.mark.parametrize("name", NAMES)
def test_nist_to_nine_digits(name, start):
    case = nist_curve(name)
    fit = fit_curve(case.text, case.table, None if start is None else case.start(start))
    order = case.in_order(fit.coef) if start is None else slice(None)
    assert not any("start" in note for note in fit.notes)
    assert digits(fit.coef[order], case.estimates) >= 9
    # Lanczos1's residuals are 1e-13, so storing its data as floats changes them in the third digit.
    assert digits(fit.stderr[order], case.errors) >= (2 if name == "Lanczos1" else 9)


PUROMYCIN = "with(subset(Puromycin, state == 'treated'), data.frame(x = conc, y = rate))"
DNASE = "with(subset(DNase, Run == 1), data.frame(x = conc, y = density))"
INDOMETH = "with(Indometh, data.frame(x = time, y = conc))"
CHICKS = "with(ChickWeight, data.frame(x = Time, y = weight))"
TREES = "with(Orange, data.frame(x = age, y = circumference))"
CASES = [
    (PUROMYCIN, "1", "michaelis(x)", "a*x/(b + x)", [200, 0.1]),
    (PUROMYCIN, "1/y", "michaelis(x)", "a*x/(b + x)", [200, 0.1]),
    (DNASE, "1", "logistic4(x)", "a + (b - a)/(1 + (c/x)^d)", [0, 2, 4, 1]),
    (DNASE, "1/x", "power(x)", "a*x^b", [0.5, 0.5]),
    (INDOMETH, "1", "decay(x) + c", "a*exp(-b*x) + c", [2, 1, 0.1]),
    (CHICKS, "1", "growth(x)", "a*exp(b*x)", [40, 0.1]),
    (TREES, "1", "gompertz(x)", "a*exp(-exp(-b*(x - c)))", [200, 0.002, 500]),
]


@pytest.mark.parametrize(("data", "weights", "named", "typed", "start"), CASES)
def test_the_table_predictions_and_readings_are_those_of_nls(data, weights, named, typed, start):
    given = {
        "data": data,
        "weights": weights,
        "formula": f"y ~ {typed}",
        "start": dict(zip("abcd", start, strict=False)),
    }
    # Far along a decay, a reading has no upper limit.
    r = run_r(Path(__file__).with_name("peer.R"), given | {"share": 0.25 if data == INDOMETH else 0.5})
    table, shared = pd.DataFrame(r["data"]), {"weights": "w", "confidence": 90}
    estimate, stderr, *_ = np.transpose(r["table"])
    limits = np.transpose([estimate - r["t"] * stderr, estimate + r["t"] * stderr])

    result = evaluate("CURVEFIT", f"y ~ {named}", table, **shared)
    assert result.to_frame().iloc[:, 1:].to_numpy(float) == approx(np.hstack([r["table"], limits]), 1e-5)
    figures = {row[0]: row[1] for row in result.cells()}
    assert [figures["Residual SS"], figures["Residual Standard Error"]] == approx([r["ss"], r["sigma"]], 1e-9)
    assert figures["Lack of Fit P-value"] == approx(r["lack"], 1e-7)
    assert figures["BIC"] == approx(
        len(table) * np.log(r["ss"] / len(table)) + len(start) * np.log(len(table))
    )

    predicted = evaluate("CURVEPREDICT", f"y = {typed}", table, r["middle"], new_weights=2, **shared).cells()[
        1
    ]
    assert predicted[:2] == approx(r["prediction"], 1e-6)
    assert predicted[5] - predicted[0] == approx(
        r["t"] * np.hypot(r["prediction"][1], r["sigma"] / 2**0.5), 1e-6
    )

    read = evaluate(
        "REGINVERSE", f"y ~ {named}", table, r["reading"], new_weights=2, repeats=3, **shared
    ).cells()[1]
    assert [read[3], read[1], read[4]] == approx(r["inverse"], 1e-6)
