"""logistic.xlsx: a yes/no outcome and a count, on simulated customers."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats
from scipy.special import expit

from .book import Book, new_book
from .data import Rows
from .peer import STATSMODELS

CUSTOMERS = 200
WIDTH = 17  # Of a column, for headers such as "Ratio Lower 95%".
TABLE = f"Data!A1:E{CUSTOMERS + 1}"
LEFT, CALLS = "Left ~ Price + Plan", "Calls ~ Plan"
NEW_CUSTOMERS = [(30, "Annual"), (30, "Monthly"), (60, "Monthly")]
SIMULATED = "The data is simulated: it describes no real people or company."
VARIABLES = (
    f"For each of {CUSTOMERS} customers: whether they left, their price, their plan, their calls to support and "
    "the months in which those were counted. The true log odds of leaving are -3.5 + 0.05 × Price, plus 1 on the "
    "monthly plan, where the true rate of calls is also 1.5 times as high."
)


def customers() -> Rows:
    rng = np.random.RandomState(14)  # Its draws are fixed, so an upgrade of numpy changes no workbook.
    price, monthly, months = (
        rng.randint(20, 81, CUSTOMERS),
        rng.rand(CUSTOMERS) < 0.5,
        rng.randint(3, 25, CUSTOMERS),
    )
    left = rng.rand(CUSTOMERS) < expit(-3.5 + 0.05 * price + monthly)
    calls = rng.poisson(0.3 * months * 1.5**monthly * rng.gamma(4, 1 / 4, CUSTOMERS))
    columns = [np.where(left, "yes", "no"), price, np.where(monthly, "Monthly", "Annual"), calls, months]
    return [
        ("Left", "Price", "Plan", "Calls", "Months"),
        *zip(*(one.tolist() for one in columns), strict=True),
    ]


CUSTOMER_TABLE = customers()


def write_logistic(path: Path, table: Rows) -> None:
    frame = pd.DataFrame(table[1:], columns=table[0]).assign(y=lambda rows: 1 * (rows.Left == "yes"))
    with new_book(path, table, VARIABLES, SIMULATED) as book:
        fit = smf.logit("y ~ Price + Plan", frame).fit(disp=False, tol=1e-13)
        _odds(book, fit)
        _probabilities(book, fit)
        _counts(book, frame)


def _coefficients(fit: Any, names: dict[str, str]) -> Rows:
    figures = np.column_stack([fit.params, fit.bse, fit.tvalues, fit.pvalues, fit.conf_int()])
    rows = dict(
        zip(fit.params.index, np.hstack([figures, np.exp(figures[:, [0, 4, 5]])]).tolist(), strict=True)
    )
    return [[name, *rows[theirs]] for name, theirs in names.items()]


def _header(test: str, ratio: str) -> list[str]:
    limits = ["Lower 95%", "Upper 95%"]
    return [
        "Term",
        "Coefficients",
        "Standard Error",
        test,
        "P-value",
        *limits,
        ratio,
        *(f"Ratio {x}" for x in limits),
    ]


def _odds(book: Book, fit: Any) -> None:
    page = book.page("Odds", "Who leaves? A logistic regression")
    page.worksheet.set_column(1, 60, WIDTH)
    page.prose(
        "Left is yes or no, so the model is of the odds of yes: the probability of leaving divided by that of "
        "staying. An odds ratio multiplies those odds, and not the probability. A ratio of 3 turns a probability of "
        "50% into 75%, and one of 10% into 25%."
    )
    names = {"Intercept": "Intercept", "Price": "Price", "Plan[Monthly]": "Plan[T.Monthly]"}
    rows = [[None, *_header("z Stat", "Odds Ratio")[1:]], *_coefficients(fit, names)]
    left = fit.model.endog == 1
    null = stats.bernoulli.logpmf(left, left.mean()).sum()  # That of statsmodels has only nine digits.
    ratio = 2 * (fit.llf - null)
    auc = stats.mannwhitneyu(fit.predict()[left], fit.predict()[~left]).statistic / left.sum() / (~left).sum()
    summary: Rows = [
        ["LOGISTIC REGRESSION"],
        [],
        ["Regression Statistics", None, None, "More Statistics"],
        ["McFadden Pseudo R²", 1 - fit.llf / null, None, "AIC", fit.aic],
        [
            "Nagelkerke Pseudo R²",
            np.expm1(-ratio / fit.nobs) / np.expm1(2 * null / fit.nobs),
            None,
            "BIC",
            fit.bic,
        ],
        ["AUC", auc],
        ["Log-likelihood", fit.llf],
        ["Observations", CUSTOMERS],
        [],
        ["Likelihood-ratio test"],
        [None, "df", "Deviance", "Chi-Square", "P-value"],
        ["Regression", 2, ratio, ratio, stats.chi2.sf(ratio, 2)],
        ["Residual", CUSTOMERS - 3, -2 * fit.llf],
        ["Total", CUSTOMERS - 1, -2 * null],
        [],
        *rows,
    ]
    page.table(f'=LOGITSTATS("{LEFT}",{TABLE})', summary, STATSMODELS)


def _probabilities(book: Book, fit: Any) -> None:
    page = book.page("Probabilities", "The probability that a customer leaves")
    page.prose(
        "The option family=logistic turns the other regression functions into logistic ones. Try your own customers "
        "in the yellow cells. The limits are uneven, because a probability must stay between 0 and 1."
    )
    new = page.inputs(["Price", "Plan"], NEW_CUSTOMERS)
    found = fit.get_prediction(pd.DataFrame(NEW_CUSTOMERS, columns=["Price", "Plan"])).summary_frame()
    header = ["Prediction", "Standard Error", "Lower 95% Confidence", "Upper 95% Confidence"]
    formula = f'=REGPREDICT("{LEFT}",{TABLE},{new},"family=logistic")'
    page.table(formula, [header, *found.to_numpy().tolist()], STATSMODELS)


def _counts(book: Book, frame: pd.DataFrame) -> None:
    page = book.page("Counts", "Calls per month: a Poisson regression")
    page.worksheet.set_column(1, 60, WIDTH)
    page.prose(
        "Customers were watched for different times, so Months is the exposure, and the model is of calls per month. "
        "Some customers simply call more, so the counts vary more than a Poisson model assumes. regfuncs measures "
        "that and widens the errors; without it, the P-values would be too small."
    )
    model = smf.glm(CALLS, frame, family=sm.families.Poisson(), exposure=frame.Months)
    fit = model.fit(model.fit(tol=1e-13).params, scale="X2", use_t=True, tol=1e-13)
    rows = _coefficients(fit, {"Intercept": "Intercept", "Plan[Monthly]": "Plan[T.Monthly]"})
    formula = f'=REGCOEF("{CALLS}",{TABLE},"family=poisson; exposure=Months")'
    page.table(formula, [_header("t Stat", "Rate Ratio"), *rows], f"{STATSMODELS}, with Pearson's scale")
