from regfuncs.cells.names import find_column

from .reading import refusal


def test_an_exact_name_wins_over_one_in_another_case():
    assert find_column(["x", "X"], "X") == 1


def test_case_and_stray_spaces_do_not_matter():
    assert find_column(["State", "Infant Mort"], " infant\xa0 MORT") == 1


def test_a_name_that_fits_two_columns_is_refused():
    assert refusal(find_column, ["Price", "PRICE"], "price").code == "#NAME?"


def test_an_unknown_name_gets_a_suggestion_or_the_list():
    assert 'Did you mean "Poverty"' in str(refusal(find_column, ["State", "Poverty"], "Povrety"))
    assert '"State", "Poverty"' in str(refusal(find_column, ["State", "Poverty"], "zzz"))
