"""A logistic model goes through the same tables as any other, with the figures of statsmodels."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.special import chdtrc, expit

import regfuncs
from regfuncs.cells.objects import as_range
from regfuncs.functions.comparison.named_models import bic_table
from regfuncs.functions.regression.coefficients import coefficient_table, covariance_table
from regfuncs.functions.regression.effects import effects_table
from regfuncs.functions.regression.prediction import prediction_table
from regfuncs.functions.regression.restrictions import restriction_table
from regfuncs.functions.regression.statistics import look_up
from regfuncs.models.comparing.comparison import rank_by_bic
from regfuncs.models.terms.term_tests import term_tests

RANDOM = np.random.default_rng(3)
DATA = pd.DataFrame(RANDOM.normal(size=(80, 2)), columns=["a", "b"])
DATA["y"] = (RANDOM.random(80) < expit(0.3 + DATA.a)).astype(float)


def logit(text):
    model = regfuncs.fit(text, DATA, family="logistic").model
    model.peer = sm.Logit(model.y, sm.add_constant(model.x)).fit(disp=False, tol=1e-14)
    return model


@pytest.fixture(scope="module")
def model():
    return logit("y ~ a + b")


def test_coefficients_get_z_tests_and_nothing_of_least_squares(model):
    header, *rows = coefficient_table(model, 0.9).cells()[:4]
    assert header[:7] == [
        "Term",
        "Coefficients",
        "Standard Error",
        "z Stat",
        "P-value",
        "Lower 90%",
        "Upper 90%",
    ]
    peer = model.peer
    expected = np.column_stack([peer.params, peer.bse, peer.tvalues, peer.pvalues, peer.conf_int(0.1)])
    assert [row[0] for row in rows] == ["Intercept", "a", "b"]
    assert np.array([row[1:7] for row in rows]) == pytest.approx(expected, rel=1e-12)
    assert model.residuals == pytest.approx(peer.resid_response)


def test_the_covariance_is_labelled(model):
    frame = covariance_table(model).to_frame().set_index("")
    assert frame.loc["a", "b"] == pytest.approx(model.peer.cov_params()[1, 2], rel=1e-12)


def test_predictions_keep_their_uneven_limits(model):
    frame = prediction_table(model, as_range(DATA[:4], "new_x"), 0.95).to_frame()
    assert list(frame)[2:] == ["Lower 95% Confidence", "Upper 95% Confidence", "Extrapolation"]
    expected = model.peer.get_prediction().summary_frame()[:4]
    assert frame.iloc[:, :4].to_numpy() == pytest.approx(expected.to_numpy())


def test_terms_and_effects_need_only_the_protocol(model):
    peer = model.peer
    rises = [2 * (peer.llf - logit(text).peer.llf) for text in ("y ~ b", "y ~ a")]
    assert [test.p_value for test in term_tests(model, 2).tests] == pytest.approx(chdtrc(1, rises))
    header, row, *_ = effects_table(model, "b", None, 0.95).cells()
    assert header[4] == "z Stat"
    assert row[2:6] == pytest.approx([peer.params[2], peer.bse[2], peer.tvalues[2], peer.pvalues[2]])


def test_restrictions_need_only_the_protocol(model):
    *_, p_value = restriction_table(model, "a = b + 1; Intercept = 0", 0.95).cells()[3]
    assert p_value == pytest.approx(model.peer.wald_test("x1 = x2 + 1, const = 0", scalar=True).pvalue)


def test_single_figures_are_looked_up_or_refused(model):
    peer = model.peer
    found = [look_up(model, name, None, 0.95) for name in ("AIC", "BIC", "N", "df", "df Regression")]
    assert found == pytest.approx([peer.aic, peer.bic, 80, peer.df_resid, peer.df_model])
    assert look_up(model, "P-value", "a", 0.95) == pytest.approx(peer.pvalues[1])
    assert look_up(model, "Upper 80%", 2, 0.95) == pytest.approx(peer.conf_int(0.2)[2, 1])
    for statistic, term in [("R Square", None), ("VIF", "a")]:
        with pytest.raises(regfuncs.RegfuncsError, match="least-squares"):
            look_up(model, statistic, term, 0.95)


def test_models_are_ranked_by_their_own_bic(model):
    models = [model, logit("y ~ a")]
    frame = bic_table(rank_by_bic(models)).to_frame()
    bics = [each.peer.bic for each in models]
    assert list(frame) == ["Model", "Parameters", "BIC", "Delta BIC", "Probability", "Evidence"]
    assert list(frame["BIC"]) == pytest.approx(bics)
    assert frame["Probability"][0] == pytest.approx(expit((bics[1] - bics[0]) / 2))


@pytest.mark.parametrize("weights", [np.ones(80), np.linspace(0.5, 4, 80)])
def test_least_squares_has_the_normal_log_likelihood(weights):
    ours = regfuncs.fit(DATA.a, DATA[["b", "y"]], weights=weights).model
    peer = sm.WLS(DATA.a, sm.add_constant(DATA[["b", "y"]]), weights).fit()
    assert ours.log_likelihood == pytest.approx(peer.llf, rel=1e-12)
