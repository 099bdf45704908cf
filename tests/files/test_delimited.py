import pytest

from regfuncs.files.reading import read_table
from tests.cells.reading import contents, refusal
from tests.reference import REFERENCE, needs_reference

CLEAN = "Größe,Año,Kind\n1.5,2001,a\n-2.25,2002,b\n1234.5,2003,a\n"
READ = {"Größe": [1.5, -2.25, 1234.5], "Año": [2001, 2002, 2003], "Kind": ["a", "b", "a"]}
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture(params=["short", "long"])
def table(tmp_path, request, monkeypatch):
    if request.param == "long":
        monkeypatch.setattr("regfuncs.files.delimited.LONG_FILE_CELLS", 0)

    def table(text, saved_as="utf-8", **options):
        path = tmp_path / "data.csv"
        path.write_bytes(text.encode(saved_as))
        return contents(read_table(path, **options).frame)

    return table


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.rstrip(),
        EUROPEAN,
        EUROPEAN.replace("1234", "1.234"),
        "sep=;\r\n" + EUROPEAN,
        EUROPEAN.replace(";", "\t"),
        *(CLEAN.replace(",", mark) for mark in ("\t", ";", "|", ", ", "   ")),
        *(CLEAN.replace("\n", end) for end in ("\r\n", "\r", "\r\r\n", ",\n", "\n\n")),
        CLEAN.replace("1234.5", '"$1,234.50"').replace("-2.25", "($2.25)").replace("1.5", "150%"),
        '"Größe","Año","Kind"\n"1",1.5,2001,"a"\n"2",-2.25,2002,"b"\n"3",1234.5,2003,"a"\n',
        ",Größe,Año,Kind\n0,1.5,2001,a\n1,-2.25,2002,b\n2,1234.5,2003,a\n",
    ],
)
def test_each_dialect_gives_the_clean_files_table(table, text):
    assert table(text) == READ


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_usual_encodings_keep_their_accents(table, encoding):
    assert table(CLEAN, encoding) == READ
    assert list(table("µ,°C,m²\n1,2,3\n", encoding)) == ["µ", "°C", "m²"]


def test_another_encoding_can_be_named(table):
    assert table("Цена\n1\n2\n", "cp1251", encoding="cp1251") == {"Цена": [1, 2]}
    assert "--encoding" in str(refusal(table, CLEAN, "cp1252", encoding="utf-8"))
    assert "--encoding" in str(refusal(table, CLEAN, encoding="nonsense"))


def test_commas_in_a_lone_column_are_decimal_marks(table):
    assert table("x\n1,5\n2,25\n") == {"x": [1.5, 2.25]}
    assert table("x,y\n1,5\n2,25\n") == {"x": [1, 2], "y": [5, 25]}


def test_an_empty_line_in_a_lone_column_keeps_its_place(table):
    assert table("x\n1\n\n3\n4\n") == {"x": [1, None, 3, 4]}


@pytest.mark.parametrize("mark", ",.")
def test_an_ambiguous_number_names_the_option_that_settles_it(table, mark):
    text = f"a;b\n1{mark}234;1\n2{mark}345;2\n"
    assert "--decimal" in str(refusal(table, text))
    assert table(text, decimal=mark)["a"] == [1.234, 2.345]
    assert table(text, decimal=",.".replace(mark, ""))["a"] == [1234, 2345]


def test_another_column_can_settle_the_decimal_mark(table):
    assert table("a;b\n1.234;1,5\n2.345;2\n")["a"] == [1234, 2345]
    assert table("a\tb\n1,234\t1.5\n2,345\t2\n")["a"] == [1234, 2345]


def test_between_commas_a_quoted_comma_groups_thousands_with_a_note(tmp_path):
    (tmp_path / "a.csv").write_text('a,b\n"1,234",1\n"2,345",2\n')
    frame = read_table(tmp_path / "a.csv").frame
    assert contents(frame)["a"] == [1234, 2345] and "--decimal" in frame.columns[0].notes[0]


def test_an_ambiguous_date_blocks_only_its_own_column(tmp_path, table):
    text = "day,y\n03/04/2020,1\n05/06/2020,2\n"
    assert table(text, date_order="dmy")["day"] == [43924, 43987]
    assert table(text, date_order="mdy")["day"] == [43894, 43957]
    frame = read_table(tmp_path / "data.csv").frame
    assert contents(frame.select([1])) == {"y": [1, 2]}
    assert all(word in str(refusal(contents, frame)) for word in ("03/04/2020", "A2", "--dates"))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a,b\n1,2\n1,234,5\n3,4\n", "Row 3"),
        ("a,b\n1,234,5\n2,345,6\n3,456,7\n".replace("1,234", "7,234"), "Row 2"),
        ("a b c\n1 2 3\n4 6\n7 8 9\n1 1 1\n", "Row 3"),
        ('a,b\n1,2\n"3,4\n5,6\n', "quotation mark"),
        ("", "no table"),
        ("a,b\n", "no table"),
        ("\0\1\2\3", "not a workbook"),
        ("<html><table></table></html>", "not a workbook"),
    ],
)
def test_a_file_that_cannot_be_trusted_is_refused(table, text, words):
    assert words in str(refusal(table, text))


def test_a_missing_file_or_a_folder_gets_one_sentence(tmp_path):
    assert "no file" in str(refusal(read_table, tmp_path / "absent.csv"))
    assert "folder" in str(refusal(read_table, tmp_path))


def test_a_locked_file_says_to_close_it(tmp_path, monkeypatch):
    def locked(*arguments):
        raise PermissionError(13, "Permission denied")

    (tmp_path / "a.csv").write_text(CLEAN, encoding="utf-8")
    monkeypatch.setattr("pathlib.Path.open", locked)
    assert "close it" in str(refusal(read_table, tmp_path / "a.csv"))


@needs_reference
@pytest.mark.parametrize(
    ("file", "wanted", "sheet", "address"),
    [
        ("banksalary.txt", ["salary"], None, "A1:I209"),
        ("forestfires.csv", ["area"], None, "A1:M518"),
        ("horse-colic.csv", ["D"], None, "A1:AB298"),
        ("insurance.xlsx", ["charges"], "insurance", "A1:G1339"),
        ("insurance.xlsx", ["charges", "group"], "Hoja1", "A1:D1339"),
        ("minimum_wage_FRED.xlsx", ["date"], "baltimore_city_minimum_wage_FRE", "A1:B53"),
        ("sales_multi_regression.xlsx", ["Revenue-Sales"], "salesinventory", "A1:F28"),
    ],
)
def test_files_as_people_saved_them_are_read_whole(file, wanted, sheet, address):
    found = read_table(REFERENCE / "files" / file, wanted=wanted)
    assert (found.sheet, found.address) == (sheet, address)
    assert wanted[0].lower() in map(str.lower, contents(found.frame))


def test_utf8_is_not_mistaken_for_windows_1252(table):
    assert table("x,y\n$5,1\n€6,2\n£7,4\n$9,5\n")["x"] == [5, 6, 7, 9]


def test_values_split_by_decimal_commas_do_not_pass_for_row_names(table):
    assert "has 3 cells" in str(refusal(table, "x,y\n1,2,5\n2,3,9\n3,6,2\n4,8,1\n"))


def test_a_marker_among_numbers_is_a_gap_among_words_too(table):
    assert table("g,x\na,1\nNA,2\nb,NA\na,5\n")["g"] == ["a", None, "b", "a"]


@pytest.mark.parametrize(
    "cells", [["14 Mar 2020", "15 Mar 2020", "16 Mar 2020"], ["New York", "Los Angeles"]]
)
def test_spaces_do_not_split_a_lone_column(table, cells):
    assert list(table("\n".join(["First seen", *cells]), labels=True)) == ["First seen"]
