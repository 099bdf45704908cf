"""REGANOVA against car and anova, and REGEFFECTS against emmeans."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import regfuncs
from regfuncs.output.words.findings import findings
from tests.r import run_r
from tests.report.examples import regress

TERMS = [
    {"data": data, "text": text, **({"weights": weights[0]} if weights else {})}
    for data, text, *weights in [
        ("warpbreaks", "breaks ~ wool*tension"),
        ("warpbreaks", "breaks ~ wool + tension"),
        ("mtcars", "mpg ~ wt*C(cyl) + hp + hp^2"),
        ("mtcars", "mpg ~ wt*hp*am"),
        ("ToothGrowth", "len ~ supp*dose"),
        ("ToothGrowth", "len ~ dose"),
        ("Moore", "conformity ~ fcategory*partner.status"),
        ("Duncan", "prestige ~ type*(income + education)"),
        ("Prestige", "prestige ~ log(income)*type + education"),
        ("genotype", "Wt ~ Litter*Mother"),
        ("quine", "log(Days + 1) ~ Eth*Sex*Age*Lrn"),
        ("cars", "dist ~ 0 + speed"),
        ("seeded", "y ~ a*b*c"),
        ("seeded", "y ~ a*b*x", "w"),
        ("seeded", "y ~ a + z", "w"),
        ("seeded", "y ~ a*(x + x^2)"),
        ("seeded", "y ~ a + a:b + a:x"),
        ("seeded", "y ~ 0 + a*x"),
        ("holed", "y ~ a*b + x"),
    ]
]
EFFECTS = [
    dict(zip(("data", "text", "predictor", "by", "at", "typed", "se_type", "weights"), case, strict=False))
    for case in [
        ("warpbreaks", "breaks ~ wool*tension", "tension", ["wool"]),
        ("warpbreaks", "log(breaks) ~ wool + tension", "tension"),
        ("warpbreaks", "breaks ~ wool*tension", "wool", ["tension"], "list(tension='L')", "tension = l"),
        ("ToothGrowth", "len ~ supp*C(dose)", "dose", ["supp"]),
        ("Moore", "conformity ~ fcategory*partner.status", "fcategory", ["partner.status"]),
        ("Duncan", "prestige ~ type*income + education", "type", ["income"], "list(income=around(income))"),
        ("Prestige", "prestige ~ log(income) + type + women", "type"),
        ("whiteside", "Gas ~ Insul*Temp", "Temp", ["Insul"]),
        ("mtcars", "mpg ~ wt*hp + C(cyl)", "wt", ["hp"], "list(hp=around(hp))"),
        ("mtcars", "mpg ~ wt*am", "wt", ["am"]),
        ("mtcars", "mpg ~ wt + hp", "wt"),
        ("cars", "dist ~ speed + speed^2 + speed^3", "speed", ["speed"], "list(speed=around(speed))"),
        ("seeded", "y ~ a*log(x) + sqrt(x):z", "x", ["a", "x", "z"], "list(x=c(2,5),z=3)", "x = 2, 5; z=3"),
        ("seeded", "y ~ a*b + c + x", "a", ["b"], None, None, "HC3", "w"),
        ("seeded", "y ~ 0 + a + b", "b"),
        ("holed", "y ~ a*b + x", "a", ["b"]),
    ]
]


def name(case):
    return f"{case['data']}: {case['text']} {case.get('predictor', '')}"


@pytest.fixture(scope="module")
def r():
    cases = [{key: value for key, value in case.items() if value} for case in TERMS + EFFECTS]
    for case in cases:
        case["formula"] = re.sub(r"(\w+\^\d)", r"I(\1)", case["text"]).replace("C(", "factor(")
    return dict(zip(map(name, cases), run_r(Path(__file__).with_name("terms.R"), cases), strict=True))


def fit(case, r, **options):
    options = {key: case.get(key) for key in ("weights", "se_type")} | options
    return regfuncs.fit(case["text"], pd.DataFrame(r[name(case)]["data"]), **options)


def numbers(frame):
    return frame.map(lambda cell: cell if isinstance(cell, int | float) else np.nan).to_numpy(float)


def close(expected, tolerance=1e-9):
    return pytest.approx(np.array(expected, float), rel=tolerance, abs=1e-12, nan_ok=True)


@pytest.mark.parametrize("kind", [1, 2, 3])
@pytest.mark.parametrize("case", TERMS, ids=name)
def test_each_type_is_that_of_car_with_sum_contrasts(case, kind, r):
    expected = r[name(case)]
    if f"type{kind}" not in expected:
        with pytest.raises(regfuncs.RegfuncsError, match=r"Type 3 is not defined.*Use type 2"):
            fit(case, r).anova(kind)
        return
    frame = fit(case, r).anova(kind).to_frame().set_index("Term")
    terms, rows = frame[: frame.index.get_loc("Residual")], np.array(expected[f"type{kind}"], float)
    terms, rows = terms[terms.df > 0], rows[rows[:, 0] > 0]
    assert numbers(terms[["df", "SS", "F", "P-value"]]) == close(rows)
    assert list(frame.loc["Residual"][:2]) == close(expected["residual"])
    assert list(terms["Partial Eta Squared"]) == close(rows[:, 1] / (rows[:, 1] + expected["residual"][1]))
    if robust := expected.get(f"robust{kind}"):
        frame = fit(case, r, se_type="HC1").anova(kind).to_frame()
        assert numbers(frame[["df", "F", "P-value"]][: len(robust)]) == close(robust, 1e-8)


@pytest.mark.parametrize("case", TERMS, ids=name)
def test_lack_of_fit_is_the_test_against_a_mean_for_each_different_row(case, r):
    frame, expected = fit(case, r).anova().to_frame().set_index("Term"), r[name(case)].get("lack")
    assert ("Lack of Fit" in frame.index) == bool(expected)
    if expected:
        found = [*frame.loc["Pure Error"][:2], *frame.loc["Lack of Fit"][["df", "SS", "F", "P-value"]]]
        assert found == close(expected)


@pytest.mark.parametrize("case", EFFECTS, ids=name)
def test_effects_are_those_of_emmeans(case, r):
    data, expected = pd.DataFrame(r[name(case)]["data"]), r[name(case)]
    # R orders some categories its own way, so they are asked for in that order.
    order = {
        "tension": "L, M, H",
        "Insul": "Before, After",
        "fcategory": "high, low, medium",
        "partner.status": "high, low",
    }
    chosen = [f"{key} = {order[key]}" for key in order if key in data and not case.get("typed")]
    table = fit(case, r).effects(case["predictor"], case.get("typed") or "; ".join(chosen), 0.9)
    frame = table.to_frame()
    columns = ["Estimate", "Standard Error", "Lower 90%", "Upper 90%", "P-value"]
    if "slopes" in expected:  # emtrends takes a finite difference.
        assert numbers(frame[columns]) == close(expected["slopes"], 2e-5)
        return
    means, differences = frame[frame.Kind == "Adjusted mean"], frame[frame.Kind == "Difference"]
    assert numbers(means[columns[:4]]) == close(np.array(expected["means"], float)[:, :4])
    rows = np.array(expected["differences"], float)
    assert numbers(differences[columns[:2]]) == close(rows[:, :2])
    # R's qtukey has about four digits, and its ptukey about nine decimals.
    assert numbers(differences[columns[2:4]]) == pytest.approx(rows[:, 2:4], abs=1e-3, nan_ok=True)
    assert numbers(differences[columns[4:]])[:, 0] == pytest.approx(rows[:, 4], abs=1e-8, nan_ok=True)
    assert np.isnan(rows).any() == any("#N/A" in note for note in table.notes)
    if case["text"].startswith("log"):
        assert numbers(means.iloc[:, -3:]) == close(np.array(expected["unlogged"], float)[:, [0, 2, 3]])
        assert list(differences["Unlogged"]) == close(np.exp(rows[:, 0]))


@pytest.mark.parametrize("tension", ["tension", "C(tension, L)", "C(tension, M)"])
def test_warpbreaks_is_told_by_its_interaction_under_any_baseline(tension, r):
    data = pd.DataFrame(r[name(TERMS[0])]["data"])
    tables = regress(f"breaks ~ wool*{tension}", data)
    paragraph = dict(tables[0].sidebar)["Results"]
    interaction = paragraph.index(
        "The interaction of wool and tension was significant, F(2, 48) = 4.19, p = .021"
    )
    assert interaction < paragraph.index("wool was not a significant predictor, F(1, 48) = 3.77, p = .058")
    assert "β" not in paragraph and "16.33 less" in paragraph
    assert tables[-2].name == "Terms" and tables[-2].cells()[3][4] == pytest.approx(4.189, abs=5e-4)


@pytest.mark.parametrize("case", TERMS + EFFECTS, ids=name)
def test_findings_are_a_few_sentences_without_jargon(case, r):
    with np.errstate(all="ignore"):
        sentences = findings(fit(case, r).model, 0.95)
    assert 2 <= len(sentences) <= 5 and all(sentence.endswith(".") for sentence in sentences)
    assert not re.search(r"signific|coefficient|interaction|\bnan\b|\bp =|R²", " ".join(sentences))
