"""Seeded checks that hold for any data."""

import csv
import random
from contextlib import suppress
from datetime import date
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from regfuncs import CellError, RegfuncsError
from regfuncs.cells.missing import UNDECLARED
from regfuncs.cells.objects import as_range
from regfuncs.cells.ranges import read_like
from regfuncs.files.reading import read_table
from tests.files.test_excel import workbook

from .reading import cells_of, column_of, contents, read

seeded = settings(derandomize=True, deadline=None, max_examples=200, database=None)
cells = st.one_of(
    st.floats(),
    st.integers(-3, 3),
    st.sampled_from([None, True, "", "NA", "a", "Total", "Mean", "1,234", "3/4/20", "3+", date(2020, 1, 1)]),
    st.sampled_from([CellError("#N/A"), CellError("#REF!")]),
    st.text("0123456789.,-/:%$()e ", max_size=8),
    st.text(max_size=3),
)


def grids(height, width):
    return st.lists(st.lists(cells, min_size=width, max_size=width), min_size=height, max_size=height)


def assert_sound(frame):
    for column in frame.columns:
        assert len(column.values) == frame.height and not np.isinf(column.values).any()
        if column.levels is not None:
            assert set(column.values[~np.isnan(column.values)]) == set(range(len(column.levels)))
        with suppress(RegfuncsError):
            column.check()


@seeded
@given(st.data(), st.integers(1, 7), st.integers(1, 3), st.sampled_from([None, True, False]), st.booleans())
def test_any_cells_give_sound_frames_or_a_refusal(data, height, width, labels, aligned):
    y, x = data.draw(grids(height, 1)), data.draw(grids(height, width))
    weights = data.draw(grids(data.draw(st.integers(height - 1, height + 1)), 1))
    with suppress(RegfuncsError):
        frames = read(labels=labels, aligned=aligned, y=y, x=x, weights=weights)
        for frame in frames.values():
            assert_sound(frame)
        assert not aligned or len({frame.height for frame in frames.values()}) == 1
        assert_sound(read_like(as_range(weights, "new_x"), "new_x", frames["x"].columns, UNDECLARED))


@seeded
@given(st.lists(st.lists(cells, max_size=5), max_size=9), st.sampled_from(",;\t "))
def test_any_text_file_gives_a_sound_frame_or_a_refusal_whichever_way_it_is_split(
    tmp_path_factory, rows, delimiter
):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    text = "\n".join(delimiter.join("" if cell is None else str(cell) for cell in row) for row in rows)
    path.write_text(text, encoding="utf-8")
    assert outcome(path, long=False) == outcome(path, long=True)


def outcome(path, long):
    with patch("regfuncs.files.delimited.LONG_FILE_CELLS", 0 if long else 10**9):
        try:
            frame = read_table(path).frame
        except RegfuncsError:
            return None
    assert_sound(frame)
    return [(column.name, cells_of(column)) for column in frame.columns]


@pytest.mark.parametrize("seed", range(5))
def test_any_damage_to_a_workbook_gives_its_table_or_a_refusal(tmp_path, seed):
    rng = random.Random(seed)
    whole = workbook(tmp_path / "a.xlsx", Data=[["x"], [1], [5]]).read_bytes()
    for _ in range(40):
        damaged = bytearray(whole)
        damaged[rng.randrange(len(whole))] = rng.randrange(256)
        (tmp_path / "b.xlsx").write_bytes(damaged)
        with suppress(RegfuncsError):
            assert contents(read_table(tmp_path / "b.xlsx").frame) == {"x": [1, 5]}


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(("delimiter", "mark"), [(",", "."), (";", ",")])
def test_floats_survive_a_text_file_bit_for_bit(tmp_path, seed, delimiter, mark):
    rng = np.random.default_rng(seed)
    numbers = rng.normal(size=(200, 3)) * 10.0 ** rng.integers(-200, 200, (200, 3))
    rows = [[repr(value).replace(".", mark) for value in row] for row in numbers.tolist()]
    with (tmp_path / "a.csv").open("w", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows([["a", "b", "c"], *rows])
    for long in (False, True):
        assert [cells for _, cells in outcome(tmp_path / "a.csv", long)] == numbers.T.tolist()


@pytest.mark.parametrize("seed", range(20))
def test_a_cell_reads_the_same_wherever_it_stands_in_its_column(seed):
    rng = random.Random(seed)
    meanings = [(value, value) for value in (rng.uniform(-9, 9) for _ in range(60))]
    meanings += rng.choices([(None, None), ("", None), ("n/a", None), ("2.5", 2.5), (True, None)], k=3 * seed)
    rng.shuffle(meanings)
    given_cells, expected = zip(*meanings, (99.5, 99.5), strict=True)
    assert cells_of(column_of(given_cells)) == list(expected)
