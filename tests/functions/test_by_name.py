import pytest

from regfuncs import CellError, call, evaluate
from regfuncs.functions import FUNCTIONS
from regfuncs.functions.catalogue import EXCEL_TWINS
from tests.cells.reading import refused
from tests.report.examples import DIAMONDS

MODEL = "Price ~ Color + Quality"


@pytest.mark.parametrize("skipped", range(7))
def test_options_may_stand_in_the_place_of_any_optional_argument(skipped):
    named = call("REGCOEF", MODEL, DIAMONDS, *[None] * skipped, " Confidence = 90;se_type=HC1; const=FALSE;")
    assert named == call("REGCOEF", MODEL, DIAMONDS, False, 90, None, None, None, "HC1")
    assert named == evaluate("REGCOEF", MODEL, DIAMONDS, confidence=0.9, se_type="HC1", const=False).cells()


def test_options_may_come_from_a_cell_and_name_a_column():
    named = call("REGSTATS", "Price ~ Color", DIAMONDS, [["weights=quality"]])
    assert named == call("REGSTATS", "Price ~ Color", DIAMONDS, None, None, [[row[1]] for row in DIAMONDS])


@pytest.mark.parametrize(
    "typed", ["confidance=90", "confidence:90", "missing=-9; level=90", "missing=-9; HC3"]
)
def test_a_near_miss_is_refused_with_the_list(typed):
    for skipped in (0, 2, 6):
        result = call("REGCOEF", MODEL, DIAMONDS, *[None] * skipped, typed)
        assert refused(result, "confidence, weights") or (skipped == 2 and refused(result, "no column"))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [([False, "const=TRUE"], "twice"), (["labels=TRUE", 90], "last argument"), (["confidence="], "no value")],
)
def test_options_that_clash_or_are_incomplete_are_refused(arguments, cause):
    assert refused(call("REGCOEF", MODEL, DIAMONDS, *arguments), cause)


def test_a_label_with_an_equals_sign_is_still_a_label():
    table = [["Color", "n=5", "Price"], *DIAMONDS[1:]]
    assert call("REGVALUE", "Price ~ .", table, "b", "n=5") == call(
        "REGVALUE", MODEL, DIAMONDS, "b", "Quality"
    )


def test_the_twins_take_none_and_every_other_function_that_reads_data_takes_missing():
    assert call("RF_LINEST", [1, 2, 4], [1, 2, 3], "stats=TRUE") == [[CellError("#VALUE!")]]
    lacking = {name for name, one in FUNCTIONS.items() if "missing" not in [p.name for p in one.parameters]}
    assert lacking == {"RF_RANDOM", *(name for name, one in FUNCTIONS.items() if one.category == EXCEL_TWINS)}
