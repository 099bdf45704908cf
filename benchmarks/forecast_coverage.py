"""How often REGFORECAST's 95% limits hold simulated futures. Run with python -m benchmarks.forecast_coverage."""

import numpy as np
import pandas as pd
from scipy.signal import lfilter

from regfuncs import evaluate

SERIES, AHEAD, BURN_IN = 1000, (1, 6, 12), 100
# The model, or None for our choice; the months fitted; the share of a shock that lasts; the trend; a season.
CASES = [
    ("y ~ lag(y)", 60, 0.5, 0, False),
    ("y ~ lag(y)", 60, 0.9, 0, False),
    ("y ~ trend() + lag(y)", 60, 0.9, 0.1, False),
    ("y ~ trend() + lag(y)", 30, 0.9, 0.1, False),
    ("log(y) ~ trend() + month(Date) + lag(log(y))", 120, 0.7, 0.2, True),
    ("diff(y) ~ 1", 60, 1, 0.2, False),
    (None, 60, 0.5, 0.2, True),
    (None, 60, 1, 0.2, False),
    ("y ~ trend()", 60, 0.9, 0.1, False),
]

rng = np.random.default_rng(1)
for model, months, persistence, trend, is_seasonal in CASES:
    t, dates = np.arange(months + AHEAD[-1]), pd.date_range("2010-01-01", periods=months, freq="MS")
    held = []
    for _ in range(SERIES):
        y = 100 + trend * t + lfilter([1], [1, -persistence], rng.normal(size=BURN_IN + len(t)))[BURN_IN:]
        y = np.exp(y / 20 + np.sin(t * np.pi / 6) / 5) if is_seasonal else y
        table = pd.DataFrame({"Date": dates, "y": y[:months]})
        rows = evaluate(
            "REGFORECAST", *((model, table) if model else (table.y, table.Date)), AHEAD[-1]
        ).cells()
        held.append([rows[k][3] < y[months + k - 1] < rows[k][4] for k in AHEAD])
    shares = " | ".join(f"{share:.1%}" for share in np.mean(held, axis=0))
    print(f"| {model or 'Chosen'} | {months} | {persistence} | {shares} |", flush=True)
