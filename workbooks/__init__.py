"""The example workbooks. `python -m workbooks.source` writes them anew from a checkout."""

EXAMPLES = {
    "diamonds": "Diamond prices",
    "poverty": "Poverty in the US states",
    "model-comparison": "Checking and comparing models",
    "forecasting": "Forecasting simulated sales",
    "curves": "Curves and calibration",
    "logistic": "Logistic and Poisson regression, on simulated customers",
}
