import numpy as np
import statsmodels.api as sm
from pytest import approx

from regfuncs import evaluate


def test_a_response_that_varies_only_in_its_last_digits_is_searched():
    y, x = np.array([1.0, 1, 2, 0, 1, 2, 0, 0, 2, 0, 2, 1]), np.arange(12.0) % 5
    found = evaluate("BICSEARCH", y + 1e15, x).to_frame()
    peer = sm.OLS(y, sm.add_constant(x)).fit()
    assert sorted(found["SSE"]) == approx([peer.ssr, peer.centered_tss])
