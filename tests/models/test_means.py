import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from patsy import dmatrix

import regfuncs
from regfuncs.models.terms.means import estimated_means

RANDOM = np.random.default_rng(5)
DATA = pd.DataFrame({"x": RANDOM.uniform(1, 9, 60), "z": RANDOM.uniform(1, 9, 60)})
DATA["g"], DATA["h"] = RANDOM.choice(list("abc"), 60, p=[0.5, 0.3, 0.2]), RANDOM.choice(list("pq"), 60)
DATA["y"] = DATA.x * (DATA.g == "b") + RANDOM.normal(size=60)


def test_other_numbers_are_at_their_means_and_other_categories_count_equally():
    model = regfuncs.fit("y ~ x*C(g, b) + x^2 + log(z) + C(g, b)*h", DATA).model
    peer = smf.ols("y ~ x*g + I(x**2) + np.log(z) + g*h", DATA).fit()
    terms = dmatrix("x*g + I(x**2) + np.log(z) + g*h", DATA).design_info
    found = estimated_means(model, {0: [2, 7.5], 3: ["q", "p"]}, 0.9)
    for i, (x, h) in enumerate([(2, "q"), (7.5, "p")]):
        rows = pd.DataFrame({"x": x, "h": h, "z": DATA.z.mean(), "g": list("abc")})
        expected = peer.t_test(dmatrix(terms, rows).mean(axis=0))
        assert [part[i] for part in found] == pytest.approx(
            [expected.effect.item(), expected.sd.item(), *expected.conf_int(0.1)[0]], 1e-10
        )


def test_an_empty_cell_has_no_mean():
    data = DATA[(DATA.g != "c") | (DATA.h != "p")]
    found = estimated_means(regfuncs.fit("y ~ g*h", data).model, {2: ["c", "c"], 3: ["p", "q"]}, 0.95)
    assert list(found.value) == pytest.approx([np.nan, data.y[data.g == "c"].mean()], nan_ok=True)
