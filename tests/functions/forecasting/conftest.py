from pathlib import Path

import pandas as pd
import pytest

from tests.r import run_r


@pytest.fixture(scope="session")
def r():
    return run_r(Path(__file__).with_name("air.R"), {})


@pytest.fixture
def air(r):
    months = pd.date_range("1949-01-01", periods=144, freq="MS")
    return pd.DataFrame({"Month": months, "Passengers": [float(value) for value in r["y"]]})
