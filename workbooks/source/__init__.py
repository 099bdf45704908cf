"""Writes the example workbooks. It needs the development dependencies, and is not part of the wheel."""

from collections.abc import Mapping
from pathlib import Path

from .curves import ASSAYS, write_curves
from .data import DIAMONDS, POVERTY, Rows
from .diamonds import write_diamonds
from .figures import Figures
from .forecasting import SALES, write_forecasting
from .logistic import CUSTOMER_TABLE, write_logistic
from .model_comparison import write_model_comparison
from .poverty import write_poverty
from .saved import SAVED


def write_workbooks(
    folder: Path,
    diamonds: Rows = DIAMONDS,
    poverty: Rows = POVERTY,
    sales: Rows = SALES,
    customers: Rows = CUSTOMER_TABLE,
    saved: Mapping[str, Figures] = SAVED,
    assays: Rows = ASSAYS,
) -> None:
    """For a model that is not in `saved`, the expected values come from statsmodels."""
    write_diamonds(folder / "diamonds.xlsx", diamonds, saved)
    write_poverty(folder / "poverty.xlsx", poverty, saved)
    write_model_comparison(folder / "model-comparison.xlsx", poverty)
    write_forecasting(folder / "forecasting.xlsx", sales)
    write_curves(folder / "curves.xlsx", assays)
    write_logistic(folder / "logistic.xlsx", customers)
