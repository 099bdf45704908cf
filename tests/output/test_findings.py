"""Sentences and verdicts on textbook data that invites a wrong one, against R."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from regfuncs import CellError, evaluate, fit
from regfuncs.output.words.findings import findings
from tests.r import run_r
from tests.report.examples import regress


@pytest.fixture(scope="module")
def r():
    found = run_r(Path(__file__).with_name("findings.R"), {})
    data = {name: pd.DataFrame(columns) for name, columns in found["data"].items()}
    return found | data


def report(text, data, **options):
    """The paragraph, and the Overview's sentences."""
    tables = regress(text, data, **options)
    return dict(tables[0].sidebar)["Results"], "\n".join(str(row[0]) for row in tables[-1].cells())


def checks(text, data):
    return evaluate("REGCHECK", text, data).to_frame().set_index("Test")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Salaries", "salary ~ rank:sex"),
        ("Salaries", "salary ~ 0 + rank:sex"),
        ("Salaries", "salary ~ sex + rank:sex"),
        ("iris", "Petal.Width ~ Species + Species:Sepal.Length"),
    ],
)
def test_an_interaction_is_tested_against_the_additive_model(r, name, text):
    (f, p), (paragraph, overview) = r["interactions"][name], report(text, r[name])
    assert f") = {f:.2f}, p = {f'{p:.3f}'[1:]}" in paragraph.partition("The interaction of")[2].split(". ")[0]
    assert "read together" not in overview and "depended" not in paragraph
    assert "not one of an interaction" in " ".join(evaluate("REGANOVA", text, r[name]).notes)


@pytest.mark.parametrize("text", ["bwt ~ lwt:age", "bwt ~ lwt + lwt:age", "bwt ~ lwt + lwt:C(race)"])
def test_a_product_without_its_parts_is_not_called_an_interaction(r, text):
    paragraph, overview = report(text, r["birthwt"])
    assert "interaction" not in paragraph and "depended" not in paragraph
    assert "read together" not in overview and "write * in place of the colon" in overview


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("short", "whole"), [("a:b:c", "a*b*c"), ("a + a:x", "a*x"), ("a:b + a:b:x", "a*b*x")]
)
def test_the_findings_do_not_depend_on_how_a_fit_is_written(seed, short, whole):
    rng = np.random.default_rng(seed)
    data = pd.DataFrame({name: rng.choice(["p", "q"], 120) for name in "abc"}).assign(x=rng.normal(size=120))
    data["y"] = 2 * (data.a == "p") + data.x + rng.normal(size=120)
    assert (
        findings(fit(f"y ~ {short}", data).model, 0.95)[0]
        == findings(fit(f"y ~ {whole}", data).model, 0.95)[0]
    )


@pytest.mark.parametrize("se_type", ["HC0", "HC1", "NW"])
def test_no_robust_verdict_rests_on_a_category_of_one_row(r, se_type):
    text, data = "mpg ~ C(carb) + wt", r["mtcars"]
    paragraph, overview = report(text, data, se_type=se_type)
    assert "no test of carb, because" in paragraph and "carb was a" not in paragraph
    assert "carb cannot be tested" in overview and "gap in carb" not in overview
    assert 'Ignore the errors and P-values of "carb[6]", "carb[8]"' in overview
    rows = evaluate("REGEFFECTS", text, data, "carb", "carb = 1, 8", se_type=se_type).cells()
    assert [isinstance(row[3], CellError) for row in rows[1:4]] == [False, True, True]


def test_the_other_robust_errors_stand_and_no_advice_leads_to_the_false_ones(r):
    slope = evaluate("REGEFFECTS", "mpg ~ C(carb) + wt", r["mtcars"], "wt", se_type="HC1").cells()[1]
    assert slope[3] == pytest.approx(r["wt_error"])
    assert "Use robust" not in report("mpg ~ C(carb)", r["mtcars"])[1]


def test_only_a_clear_gap_is_told(r):
    pairs = pd.DataFrame(r["carb"])
    (clear,) = pairs[pairs["p.value"] < 0.05].itertuples()
    assert clear.contrast == "carb1 - carb4"
    said = f"One clear gap in carb is between 1 and 4: 1 goes with {clear.estimate:.2f} more mpg."
    assert all(said in words for words in report("mpg ~ C(carb)", r["mtcars"]))


def test_a_gap_is_not_taken_from_beyond_a_groups_rows(r):
    text, size = "salary ~ rank*yrs.service", pd.DataFrame(r["rank"]).set_index("contrast").estimate
    overview = report(text, r["Salaries"])[1]
    assert "widest" not in overview and f"Prof goes with {-size['AssocProf - Prof']:,.2f} more" in overview
    notes = " ".join(evaluate("REGEFFECTS", text, r["Salaries"], "rank", "yrs.service = 20").notes)
    assert 'outside the data for rank "AsstProf", which runs from 0 to 6' in notes and '"Prof"' not in notes


def test_a_fit_wrongly_forced_through_zero_is_told_to_add_an_intercept(r):
    paragraph, overview = report("mpg ~ wt + hp - 1", r["mtcars"])
    assert "forced through zero" in paragraph and "Add an intercept" in overview
    assert not any(wrong in paragraph + overview for wrong in ("goes with", "Try a square", "overlaps"))
    found = checks("mpg ~ wt + hp - 1", r["mtcars"]).loc["t test of an intercept"]
    assert [found.Statistic, found["P-value"]] == pytest.approx(r["intercept"], 1e-9, 0)


def test_only_a_fit_through_zero_is_said_to_be_one(r):
    overview = report("dist ~ 0 + speed + speed^2", r["cars"])[1]
    assert "is forced through zero" in overview and "Add an intercept" not in overview
    assert "through zero" not in "".join(report("mpg ~ 0 + C(cyl) + wt", r["mtcars"]))


def test_transforms_are_told_in_the_datas_own_words(r):
    slopes = r["slopes"]
    assert slopes["inverse"] > 0 > slopes["days"]
    for name, text, said in [
        (
            "mtcars",
            "log(mpg) ~ center(log10(hp))",
            f"1% rise in hp goes with {1 - 1.01 ** slopes['elasticity']:.2%} less mpg.",
        ),
        ("Puromycin", "rate^-1 ~ conc^-1", "As conc goes from 0.02 to 1.1, the fitted rate rises."),
        (
            "quine",
            "log(Days + 1) ~ Eth",
            f"A rather than N goes with more Days (log(Days + 1) is {-slopes['days']:.2f} higher).",
        ),
    ]:
        assert said in report(text, r[name])[1]


@pytest.mark.parametrize("form", ["scale(log(hp))", "log(hp/100)", "I(-log(hp))"])
def test_a_rescaled_logarithm_is_told_as_the_plain_one(r, form):
    said = f"Each 1% rise in hp goes with {1 - 1.01 ** r['slopes']['elasticity']:.2%} less mpg."
    assert said in report(f"log(mpg) ~ {form}", r["mtcars"])[1]


def test_a_number_is_not_moved_while_its_own_product_is_held(r):
    assert "goes with" not in "".join(report("mpg ~ wt + hp + I(wt*hp)", r["mtcars"]))


def test_a_dropped_predictor_is_not_held_equal(r):
    words = "".join(report("dist ~ speed + kmh", r["cars"].assign(kmh=lambda d: d.speed * 1.609344)))
    assert "goes with" in words and "other things" not in words and "held constant" not in words


def test_an_empty_combination_is_named_once_and_the_rest_is_still_told(r):
    paragraph, overview = report("Price ~ Type*Origin", r["Cars93"])
    assert (
        overview.count('Type "Large" with Origin "non-USA"') == 1 and "collinear" not in paragraph + overview
    )
    assert f"non-USA rather than USA goes with {r['origin']:.2f} more Price" in overview


@pytest.mark.parametrize(
    ("name", "text"), [("longley", "Employed ~ Year + Year^2"), ("PlantGrowth", "weight ~ group")]
)
def test_what_does_no_harm_or_does_not_apply_is_no_warning(r, name, text):
    assert checks(text, r[name]).Verdict[["RESET", "Largest VIF"]].str.startswith("OK").all()


def test_a_response_of_0_and_1_is_named(r):
    assert '"low" is always 0 or 1' in report("low ~ lwt", r["birthwt"])[1]


def test_effects_are_taken_on_the_models_scale_inside_the_data(r):
    def places(text):
        found = evaluate("REGEFFECTS", text, r["Animals"], "body").to_frame().At
        return [float(at.removeprefix("body = ")) for at in found]

    assert places("log(brain) ~ log(body)") == pytest.approx(r["bodies"], 1e-5)
    assert places("brain ~ center(log10(body)) + center(log10(body))^2") == pytest.approx(r["bodies"], 1e-5)
    for form in ("body + body^2", "sqrt(body)", "body^-1", "log(body + 1)"):
        found = places(f"brain ~ {form}")
        assert r["Animals"].body.min() <= found[0] < found[1] < found[2] <= r["Animals"].body.max()


def test_months_come_in_calendar_order(r):
    found = evaluate("REGEFFECTS", "Temp ~ Month", r["nottem"], "Month").to_frame()
    assert list(found.Estimate[:12]) == pytest.approx(r["months"])


def test_a_line_that_lacks_fit_is_said_to(r):
    assert "The line lacks fit" in report("y ~ Conc", r["assay"])[1]
    found = checks("y ~ Conc", r["assay"]).loc["Lack of fit, where rows repeat"]
    assert [found.Statistic, found["P-value"]] == pytest.approx(r["lack_of_fit"], 1e-9, 0)
    assert "lack" not in report("dist ~ speed", r["cars"])[1]
