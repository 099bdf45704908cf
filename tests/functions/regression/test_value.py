"""REGVALUE shares fits between formulas, and is never stale."""

import pytest

from regfuncs import CellError, call
from regfuncs.models import linear


def test_formulas_on_one_model_share_a_fit_until_a_cell_changes(monkeypatch):
    fits, fit = [], linear.Fit
    monkeypatch.setattr(linear, "Fit", lambda data: fits.append(data) or fit(data))
    y, x = [[1.0], [5.0], [2.0], [9.0]], [[0.0], [1.0], [2.0], [4.0]]
    for statistic in ("R Square", "F", "BIC") * 20:
        call("REGVALUE", y, x, statistic)
    assert call("REGVALUE", y, x, "Coefficient", 1) == [[pytest.approx(15.25 / 8.75)]]
    assert len(fits) == 1
    y[3][0] = 13.0
    assert call("REGVALUE", y, x, "Coefficient", 1) == [[pytest.approx(24.25 / 8.75)]]
    assert call("REGVALUE", y, x, "Coefficient", 1, False) == [[pytest.approx(61 / 21)]]


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (["Beauty"], "#NAME?"),
        (["Coefficient"], "#VALUE!"),
        (["t", "z"], "#NAME?"),
        (["t", 2], "#REF!"),
        (["VIF", 0], "#N/A"),
    ],
)
def test_a_refusal_is_the_error_value_alone(arguments, code):
    assert call("REGVALUE", [[1], [5], [2], [9]], [[0], [1], [2], [4]], *arguments) == [[CellError(code)]]
