"""What MSR and MSE come to on average: the theory, and many samples from a population that is known."""

import numpy as np
import statsmodels.api as sm

from . import peer
from .book import Book
from .charts import Scatter, add_charts
from .page import Page
from .poverty import Y
from .sections import model_value
from .sheet import Area

SAMPLES, SEED, SIGMA, SLOPES = 200, 1, 2.5, (1.3, 0.05)
X1, X2, BOTH = "Data!C2:C51", "Data!D2:D51", "Data!C2:D51"
SERIES = ("MSR, real effect", "MSR, no effect", "MSE")


class Simulation:
    """Two sheets: the lesson, which comes first in the workbook, and the samples, which `finish` puts last."""

    def __init__(self, book: Book, model: peer.Model) -> None:
        self.book, self.model = book, model
        self.page = page = book.page("F ratio", "What the F ratio measures")
        page.prose(
            "F = MSR / MSE. Over many samples MSE averages σ², the variance of the errors, whatever the slopes are. "
            "MSR averages σ² plus a share of the variance that the predictors cause. So F compares signal plus "
            "noise with noise alone, and stays near 1 unless there is a signal."
        )
        self._add_sample()
        page.heading("A population that we know")
        page.prose(
            "Keep each state's two predictors, and let y = β₁ × Infant Mort + β₂ × White + a normal error. An "
            "intercept would change nothing. Try other values, and another seed for other samples."
        )
        settings = [("β₁", SLOPES[0]), ("β₂", SLOPES[1]), ("σ", SIGMA), ("Seed", SEED)]
        cells = page.inputs(["Setting", "Value"], settings)
        self.beta1, self.beta2, self.sigma, self.seed = (cells.cell(i, 1) for i in range(len(settings)))
        self._add_theory()

    def _add_sample(self) -> None:
        page, model = self.page, self.model
        page.heading("In the real data")
        page.prose(
            "With two predictors, MSR = (N − 1) (b₁² s₁² + b₂² s₂² + 2 b₁ b₂ s₁₂) / 2, where s₁² and s₂² are their "
            "variances and s₁₂ is their covariance. MSE = SSE / (N − 3)."
        )
        page.start_figures(peer.STATSMODELS)
        b1, b2 = (
            page.figure(
                label, model.fit.params[j], model_value(model, "Coefficient", model.predictors[j - 1])
            )
            for j, label in enumerate(("b₁, Infant Mort", "b₂, White"), 1)
        )
        msr = page.figure("MSR", model.fit.mse_model, model_value(model, "MSR"), f"={_signal(b1, b2)}")
        sse = f"INDEX(LINEST({Y},{BOTH},TRUE,TRUE),5,2)"
        mse = page.figure("MSE", model.fit.scale, model_value(model, "MSE"), f"={sse}/(COUNT({Y})-3)")
        page.figure("F", model.fit.fvalue, model_value(model, "F"), f"={msr}/{mse}")

    def _add_theory(self) -> None:
        page = self.page
        page.heading("In theory")
        page.prose(
            "E[MSE] = σ², and E[MSR] = σ² + (N − 1) (β₁² s₁² + β₂² s₂² + 2 β₁ β₂ s₁₂) / 2. With no effect, both are σ²."
        )
        self.means = self.model.x[:, 1:] @ SLOPES
        signal = np.sum((self.means - self.means.mean()) ** 2) / 2
        page.start_figures("numpy, from the sum of squares of the states' true means")
        noise = page.figure("E[MSE]", SIGMA**2, native=f"={self.sigma}^2")
        both = page.figure("E[MSR]", SIGMA**2 + signal, native=f"={noise}+{_signal(self.beta1, self.beta2)}")
        page.figure("E[MSR] / E[MSE]", 1 + signal / SIGMA**2, native=f"={both}/{noise}")
        self.theory = [(both, SIGMA**2 + signal), (noise, SIGMA**2), (noise, SIGMA**2)]

    def finish(self) -> None:
        errors = np.random.RandomState(np.random.PCG64(SEED)).normal(0, SIGMA, (self.model.n, SAMPLES)).T
        results = np.array([self._mean_squares(row) for row in errors])
        table = self._add_samples(
            self.book.page("Samples", "The simulated samples behind the F ratio sheet"), results
        )
        page = self.page
        page.heading(f"In {SAMPLES} samples")
        page.prose(
            "The Samples sheet draws the errors with one RF_RANDOM formula, and fits each sample twice: with the "
            "slopes above, and with both at zero. An average should come within about two standard errors of "
            "the theory."
        )
        page.start_figures("statsmodels, on the same seeded draws from numpy")
        for j, (name, (theory_cell, theory)) in enumerate(zip(SERIES, self.theory, strict=True)):
            column, values = f"Samples!{table.column(1 + j)}", results[:, j]
            mean = page.figure(f"Average {name}", values.mean(), native=f"=AVERAGE({column})")
            distance = (values.mean() - theory) / (values.std(ddof=1) / SAMPLES**0.5)
            native = f"=({mean}-{theory_cell})/(STDEV.S({column})/SQRT({SAMPLES}))"
            page.figure("    standard errors from the theory", distance, native=native)
        page.row += 1
        running = {name: table.column(4 + j) for j, name in enumerate(SERIES)}
        add_charts(
            page,
            Scatter(
                "The averages settle at the theory's values",
                "Samples so far",
                "Average",
                table.column(0),
                running,
                (0, SAMPLES),
                lines=True,
            ),
        )

    def _mean_squares(self, errors: np.ndarray) -> tuple[float, float, float]:
        effect, no_effect = (sm.OLS(y, self.model.x).fit() for y in (self.means + errors, errors))
        return effect.mse_model, no_effect.mse_model, effect.scale

    def _add_samples(self, page: Page, results: np.ndarray) -> Area:
        lesson, n = f"'{self.page.name}'!", self.model.n
        settings = [("σ", self.sigma, SIGMA), ("Seed", self.seed, SEED)]
        sigma, seed = (
            page.put(page.put(row, 0, name).top, 1, value, formula=f"={lesson}{cell}")
            for row, (name, cell, value) in enumerate(settings, page.row)
        )
        page.row += len(settings)
        draws = f'=RF_RANDOM("normal",{SAMPLES},{n},{seed},0,{sigma})'
        page.show_formula("ours", f"{{{draws}}}")
        header = ["Sample", *SERIES, *(f"Average {name}" for name in SERIES)]
        table = Area(page.name, page.row + 2, 0, SAMPLES, len(header))
        errors = page.put_rows(table.top, table.width, page.run(draws), formula=draws)
        means = f"{lesson}{self.beta1}*{X1}+{lesson}{self.beta2}*{X2}"
        for i, values in enumerate(results):
            row, noise = table.top + i, f"TRANSPOSE({errors.cell(i).column(0, n)})"
            effect, no_effect = (f"LINEST({y},{BOTH},TRUE,TRUE)" for y in (f"{means}+{noise}", noise))
            natives = [f"=INDEX({effect},5,1)/2", f"=INDEX({no_effect},5,1)/2", f"=INDEX({effect},3,2)^2"]
            if i == 0:
                page.show_formula("native", f"{{{natives[0]}}}")
            page.put(row, 0, i + 1)
            for j, native in enumerate(natives):
                page.put(row, 1 + j, values[j], formula=native, over=table.cell(i, 1 + j))
                so_far = Area(page.name, table.top, 1 + j, i + 1)
                page.put(row, 4 + j, results[: i + 1, j].mean(), formula=f"=AVERAGE({so_far})")
        page.fade_without_addin(table)
        page.put_rows(table.top - 1, 0, [header], "native")
        page.put_rows(table.top - 1, table.width, [[f"Error {i + 1}" for i in range(n)]], "ours")
        return table


def _signal(b1: Area, b2: Area) -> str:
    return f"(COUNT({X1})-1)*({b1}^2*VAR.S({X1})+{b2}^2*VAR.S({X2})+2*{b1}*{b2}*COVARIANCE.S({X1},{X2}))/2"
