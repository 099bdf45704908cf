"""The rows whose text says, or only hints, that they sum others up."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .columns import Column, Frame
from .names import name_key

GRAND = re.compile(r"grand total|gesamtergebnis|total g[eé]n[eé]ral")
TOTAL = re.compile(
    rf"{GRAND.pattern}|(?:sub|overall)?[ -]?(?:totals?|sum)|summe|gesamt(?:summe)?|totale|totaal|suma"
)
MEAN = re.compile(r"(?:grand |overall )?(?:average|avg|mean)|overall|all")
STATISTIC = re.compile(
    r"median|mode|(?:min|max)(?:imum)?|range|count|n|sd|sem?|cv|var(?:iance)?|st\w* ?(?:d?ev\w*|error)|std"
)
MENTION = re.compile(rf"\b(?:{TOTAL.pattern}|average)\b")
_IN_A_FOOTER = re.compile(f"{MEAN.pattern}|{STATISTIC.pattern}")
_FILLER = re.compile(r"\b(?:sales|revenue|amount|costs?|all|of|for|year|q?\d+)\b|\W")
_FOOTER_ROWS = 15


class Label(NamedTuple):
    factor: float  # By which it shrinks the chance that a match is an accident: 0 if it leaves no doubt.
    key: str
    text: str = ""


def total_labels(frame: Frame) -> dict[int, Label]:
    """By row. "Average" and "Max" count only below the data, and "Total hip" only where such a row ends it."""
    labels: dict[int, Label] = {}
    for column in frame.columns:
        for row, text in _candidates(column):
            label = Label(_factor(key := _key(text), column, row, frame), key, text)
            labels[row] = min(label, labels.get(row, label))
        if column.levels and np.flatnonzero(~column.filled).tolist() == [frame.height - 1]:
            labels.setdefault(frame.height - 1, Label(1e-3, ""))  # The only row with no name.
    if not labels:
        return labels
    end = np.setdiff1d(np.flatnonzero(frame.filled), list(labels)).max(initial=0)
    is_closed = max(labels) > end or 0 in labels
    return {
        row: label
        for row, label in sorted(labels.items())
        if row > end or (not _IN_A_FOOTER.fullmatch(label.key) and (is_closed or not label.factor))
    }


def _key(text: str) -> str:
    return name_key(text).replace(".", "").strip(":= ")


def _subject(key: str) -> str:
    return MENTION.sub("", key).strip(" -:()")


def _candidates(column: Column) -> Iterator[tuple[int, str]]:
    if column.levels is None:  # Text among numbers.
        rows = [row for faults in column.faults if column.cells for row in faults.rows[-1000:].tolist()]
        texts = ((row, cell) for row in rows if isinstance(cell := column.cells[row], str))
        yield from (
            (row, text)
            for row, text in texts
            if MENTION.search(_key(text)) or _IN_A_FOOTER.fullmatch(_key(text))
        )
        return
    # Levels are in order of first appearance, so those of a footer are the last.
    first = (
        0
        if re.search("tota|sum|gesamt|average", " ".join(column.levels).lower())
        else max(len(column.levels) - _FOOTER_ROWS, 0)
    )
    for code, text in enumerate(column.levels[first:], first):
        if (in_a_footer := _IN_A_FOOTER.fullmatch(_key(text))) or MENTION.search(_key(text)):
            rows = np.flatnonzero(column.values == code).tolist()
            is_a_category = len(rows) > 1 and (in_a_footer or _FILLER.sub("", _subject(_key(text))))
            yield from () if is_a_category else ((row, text) for row in rows)


def _factor(key: str, column: Column, row: int, frame: Frame) -> float:
    """ "East Total" under the rows of East is a total, "Total sales" very likely, and "Total Recall" perhaps."""
    if TOTAL.fullmatch(key) or _IN_A_FOOTER.fullmatch(key):
        return 0.0
    subject = _subject(key)
    above = column.values[max(row - 1000, 0) : row]
    above = above[~np.isnan(above)]
    if len(above) and subject == (_key(column.levels[int(above[-1])]) if column.levels else f"{above[-1]:g}"):
        return 0.0
    if not _FILLER.sub("", subject) or subject in map(_key, frame.names("")):
        return 1e-7
    return 1.0 if "tota" not in key or not row else 1e-4 if key.startswith(subject) else 1e-2
