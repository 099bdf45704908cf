"""What can go wrong with a model: its assumptions, an outlier, and a predictor left out."""

import numpy as np
from scipy import stats

from . import peer
from .book import Book
from .charts import ROWS, Scatter, add_charts
from .poverty import INFANT, X, Y
from .sections import model_value
from .sheet import Area

LABELLED = "Data!B1:B51,Data!C1:E51"
WHITE = "Data!D2:D51"
MISTYPED = 51.7


def add_assumptions(book: Book, model: peer.Model) -> None:
    page = book.page("Assumptions", "What the F test assumes")
    page.worksheet.set_column(1, 1, 32)  # For the names of the tests.
    page.prose(
        "The p-values hold if the errors are independent, normal and equally spread, about a relation that is "
        "straight. The residuals stand in for the errors. REGCHECK tests each assumption, and here a small p-value "
        "is the bad news. The states are in alphabetical order, so the tests of neighbouring rows mean little: they "
        "are for data in order of time or place."
    )
    page.table(
        f"=REGCHECK({LABELLED})",
        model.checks(),
        "statsmodels and scipy, which have no p-value for Durbin-Watson",
    )

    page.heading("Look as well as test")
    page.prose(
        "Normal residuals lie along a straight line in the first plot. The others should show a level band: a funnel "
        "means unequal variance, and a bow means that a predictor's effect is not straight."
    )
    charts_row = page.row
    page.row += 2 * ROWS
    page.heading("The points of the plots")
    residual, rank = f"{Y}-TREND({Y},{X})", f"ROW({Y})-ROW(Data!B1)"
    scores = stats.norm.ppf((np.arange(model.n) + 0.5) / model.n)
    points = page.panels(
        ["Row", *range(1, model.n + 1)],
        ["Fitted", "Residual", "Normal score", "Sorted residual"],
        np.column_stack([model.fit.fittedvalues, model.fit.resid, scores, np.sort(model.fit.resid)]).tolist(),
        "statsmodels and scipy",
        native=[
            f"=TREND({Y},{X})",
            f"={residual}",
            f"=NORM.S.INV(({rank}-0.5)/COUNT({Y}))",
            f"=SMALL({residual},{rank})",
        ],
    )
    end, page.row = page.row, charts_row

    def residuals_against(name: str, x: Area, limits: tuple[float, float]) -> Scatter:
        return Scatter(
            f"Residuals against {name}", name, "Residual", x, {"Residual": points.column(1)}, limits
        )

    normal = Scatter(
        "Normal probability plot",
        "Normal score",
        "Residual",
        points.column(2),
        {"Residual": points.column(3)},
    )
    add_charts(page, normal, residuals_against("Fitted", points.column(0), (8, 18)))
    limits = [(4, 12), (20, 100), (0, 800)]
    add_charts(
        page,
        *(
            residuals_against(name, book.data.column(2 + j), limits[j])
            for j, name in enumerate(model.predictors)
        ),
    )
    page.row = end


def add_outliers(book: Book, model: peer.Model) -> None:
    page = book.page("Outliers", "What one wrong number does")
    page.prose(
        "Least squares squares each error, so one wild value pulls the fit towards itself and inflates MSE. "
        "Suppose that Alabama's poverty rate of 15.7 had been typed with two digits swapped."
    )
    header, first, *others = model.table
    typed = page.inputs(["State", "Poverty"], [[first[0], MISTYPED]]).cell(0, 1)
    spoilt = peer.Model(
        [header, (first[0], MISTYPED, *first[2:]), *others], model.response, *model.predictors
    )
    statistics = [("Coefficient", "Infant Mort"), ("P-value", "Infant Mort"), ("MSE", ""), ("R Square", "")]
    figures_row = page.row
    page.row += 2 * len(statistics) + 2

    page.heading("The data with the slip")
    page.prose("A copy of the Poverty column, with the yellow cell in Alabama's place.")
    states = [row[0] for row in model.table]
    native = f"=IF(ROW({Y})=ROW(Data!B2),{typed},{Y})"
    y = page.panels(states, ["Poverty"], [[value] for value in spoilt.y], "the data", native=native)
    page.heading("Finding it")
    page.prose(
        "A studentized residual measures a row against the fit to all the other rows, and Cook's distance is how far "
        "the row moves the fit. Alabama stands out on both, and REGRESID flags it. Correct such a value if you can; "
        "leave a row out only for a reason, and say that you did."
    )
    page.table(f"=REGRESID({y},{X})", spoilt.residuals(), peer.STATSMODELS, labels=states)

    end, page.row = page.row, figures_row
    page.start_figures(peer.STATSMODELS)
    for i, (statistic, term) in enumerate(statistics):
        names = f'"{statistic}",1' if term else f'"{statistic}"'
        for state, fit, y_range in ("true", model.fit, Y), ("with the slip", spoilt.fit, y):
            expected = (fit.params[1], fit.pvalues[1], fit.scale, fit.rsquared)[i]
            label = f"{term} {statistic.lower()}" if term else statistic
            page.figure(f"{label}, {state}", expected, f"=REGVALUE({y_range},{X},{names})")
    page.row = end


def add_omitted_predictor(book: Book, both: peer.Model) -> None:
    page = book.page("Omitted predictor", "How leaving out a predictor biases the others")
    short, link = peer.Model(both.table, "Poverty", "White"), peer.Model(both.table, "Infant Mort", "White")
    page.prose(
        "Leave Infant Mort out of Poverty ~ Infant Mort + White, and the coefficient of White changes sign. White is "
        "correlated with the missing predictor, so it takes over part of that predictor's work. The errors grow too."
    )
    page.start_figures(peer.STATSMODELS)
    linest = f"LINEST({Y},Data!C2:D51)"
    kept = page.figure(
        "White, beside Infant Mort",
        both.fit.params[2],
        model_value(both, "Coefficient", "White"),
        f"=INDEX({linest},1,1)",
    )
    page.figure(
        "White alone", short.fit.params[1], model_value(short, "Coefficient", "White"), f"=SLOPE({Y},{WHITE})"
    )
    page.figure("MSE with both", both.fit.scale, model_value(both, "MSE"))
    page.figure("MSE with White alone", short.fit.scale, model_value(short, "MSE"), f"=STEYX({Y},{WHITE})^2")

    page.heading("The shift is exact")
    page.prose(
        "In any sample, the coefficient of White alone = its coefficient beside Infant Mort + b × d. Here b is the "
        "coefficient of Infant Mort in the model with both, and d is the slope of Infant Mort on White. So there is "
        "no bias if the missing predictor has no effect (b = 0) or is uncorrelated with the one that stays (d = 0)."
    )
    page.start_figures("statsmodels; the last two from its fits with and without Infant Mort")
    b = page.figure(
        "b", both.fit.params[1], model_value(both, "Coefficient", "Infant Mort"), f"=INDEX({linest},1,2)"
    )
    d = page.figure(
        "d", link.fit.params[1], model_value(link, "Coefficient", "White"), f"=SLOPE({INFANT},{WHITE})"
    )
    bias = page.figure("The shift, b × d", short.fit.params[1] - both.fit.params[2], native=f"={b}*{d}")
    page.figure("White alone, by the identity", short.fit.params[1], native=f"={kept}+{bias}")
    page.row += 1
    infant, white = book.data.column(2), book.data.column(3)
    add_charts(
        page,
        Scatter(
            "Poverty rises with infant mortality",
            "Infant Mort",
            "Poverty",
            infant,
            {"States": book.data.column(1)},
            (4, 12),
        ),
        Scatter(
            "The two predictors are correlated", "White", "Infant Mort", white, {"States": infant}, (20, 100)
        ),
    )
