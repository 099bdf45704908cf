"""curves.xlsx: an enzyme's rate, a dose-response curve and a calibration, all on simulated data."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from scipy import optimize, stats

from .book import Book, new_book
from .charts import Scatter, add_charts
from .data import Rows
from .peer import column

TABLE = "Data!A1:D17"
NUMPY = "a separate calculation with numpy and scipy"
SIMULATED = "The data is simulated, from known curves with normal noise."
VARIABLES = (
    "Eight concentrations, each measured twice in three ways: Rate follows Michaelis and Menten's curve, Signal an "
    "S-shaped dose-response curve, and Absorbance a straight line."
)
Formula = Callable[..., np.ndarray]


def _michaelis(x: np.ndarray, vmax: float, km: float) -> np.ndarray:
    return vmax * x / (km + x)


def _logistic(x: np.ndarray, bottom: float, top: float, ec50: float, hill: float) -> np.ndarray:
    return bottom + (top - bottom) / (1 + (ec50 / x) ** hill)


def _line(x: np.ndarray, intercept: float, slope: float) -> np.ndarray:
    return intercept + slope * x


# For each column: its curve, the true parameters and the standard deviation of the noise.
TRUTH: dict[str, tuple[Formula, list[float], float]] = {
    "Rate": (_michaelis, [120, 8], 3),
    "Signal": (_logistic, [5, 95, 10, 1.5], 2),
    "Absorbance": (_line, [20, 7.5], 8),
}


def _simulated() -> Rows:
    random, conc = np.random.RandomState(1), np.repeat([0.5, 1, 2.5, 5, 10, 25, 50, 100], 2)
    columns = [(curve(conc, *true) + random.normal(0, sd, 16)).round(1) for curve, true, sd in TRUTH.values()]
    return [("Conc", *TRUTH), *np.column_stack([conc, *columns]).tolist()]


ASSAYS = _simulated()


class _Fit:
    """The expected values. Nothing here uses regfuncs."""

    def __init__(self, table: Rows, response: str) -> None:
        self.curve, true, _ = TRUTH[response]
        x, y = column(table, "Conc"), column(table, response)
        self.coef = np.array(true, float)
        for _ in range(200):  # Gauss-Newton, from the truth.
            self.coef += np.linalg.lstsq(self.slopes(x), y - self.value(x))[0]
        df = len(y) - len(true)
        self.variance, self.t = np.square(y - self.value(x)).sum() / df, stats.t.ppf(0.975, df)
        self.covariance = self.variance * np.linalg.inv(self.slopes(x).T @ self.slopes(x))

    def value(self, x: np.ndarray) -> np.ndarray:
        return self.curve(x, *self.coef)

    def slopes(self, x: np.ndarray) -> np.ndarray:
        return np.transpose(
            [self.curve(x, *(self.coef + 1e-30j * unit)).imag * 1e30 for unit in np.eye(len(self.coef))]
        )

    def mean_variance(self, x: np.ndarray) -> np.ndarray:
        return (self.slopes(x) @ self.covariance * self.slopes(x)).sum(axis=-1)

    def parameter_rows(self, *names: str) -> Rows:
        columns = (self.coef.tolist(), np.sqrt(self.covariance.diagonal()).tolist())
        return [["Parameter", "Estimate", "Standard Error"], *zip(names, *columns, strict=True)]

    def inverse_rows(self, readings: list[float]) -> Rows:
        def spread(x: np.ndarray) -> np.ndarray:
            return np.sqrt(self.variance + self.mean_variance(x))

        def gap(x: np.ndarray, reading: float, side: int) -> np.ndarray:
            return self.value(x) + side * self.t * spread(x) - reading

        rows: list[list] = [["Reading", "Estimate", "Standard Error", "Lower", "Upper"]]
        for reading in readings:
            x, lower, upper = (optimize.brentq(gap, 0.1, 500, (reading, side), 1e-14) for side in (0, 1, -1))
            rows.append([reading, x, float(spread(x) / (self.value(x + 1e-30j).imag * 1e30)), lower, upper])
        return rows


def write_curves(path: Path, table: Rows) -> None:
    with new_book(path, table, VARIABLES, SIMULATED) as book:
        _enzyme(book, _Fit(table, "Rate"))
        _dose_response(book, _Fit(table, "Signal"))
        _calibration(book, _Fit(table, "Absorbance"), _Fit(table, "Signal"))


def _enzyme(book: Book, fit: _Fit) -> None:
    page = book.page("Enzyme", "A named curve, and the same curve typed out")
    page.prose(
        "The rate levels off at Vmax, and is halfway there at the concentration Km. The data was simulated with "
        "Vmax = 120 and Km = 8. No start is needed, and no Solver."
    )
    add_charts(
        page, Scatter("Rate against Conc", "Conc", "Rate", book.data.column(0), {"Rate": book.data.column(1)})
    )
    page.table(f'=CURVEFIT("Rate ~ michaelis(Conc)",{TABLE})', fit.parameter_rows("Vmax", "Km"), NUMPY)
    page.heading("Typed out")
    page.prose("Any curve can be typed. Names that are not labels of the table are the parameters.")
    page.table(f'=CURVEFIT("Rate = a*Conc/(b + Conc)",{TABLE})', fit.parameter_rows("a", "b"), NUMPY)


def _dose_response(book: Book, fit: _Fit) -> None:
    page, curve = book.page("Dose response", "A four-parameter logistic curve"), '"Signal ~ logistic4(Conc)"'
    page.prose("EC50 is the dose at which the signal is halfway from Bottom to Top. It was simulated as 10.")
    page.table(f"=CURVEFIT({curve},{TABLE})", fit.parameter_rows("Bottom", "Top", "EC50", "Hill"), NUMPY)
    page.heading("Predictions")
    doses = np.array([3.0, 15, 40])
    new = page.inputs(["Conc"], doses[:, None].tolist())
    expected = np.column_stack([fit.value(doses), np.sqrt(fit.mean_variance(doses))]).tolist()
    page.table(f"=CURVEPREDICT({curve},{TABLE},{new})", [["Prediction", "Standard Error"], *expected], NUMPY)


def _calibration(book: Book, line: _Fit, curve: _Fit) -> None:
    page = book.page("Calibration", "Reading a concentration from a measurement")
    page.prose(
        "The rows of the Data sheet are the standards. The reading 900 is above them all, and is flagged."
    )
    for heading, text, fit, readings in (
        ("From a line", "Absorbance ~ Conc", line, [150.0, 480.0, 900.0]),
        (
            "From a curve, whose limits widen as it levels off",
            "Signal ~ logistic4(Conc)",
            curve,
            [20.0, 50.0, 80.0],
        ),
    ):
        page.heading(heading)
        new = page.inputs(["Reading"], [[reading] for reading in readings])
        page.table(f'=REGINVERSE("{text}",{TABLE},{new})', fit.inverse_rows(readings), NUMPY)
