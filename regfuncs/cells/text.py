"""Numbers and dates written as text.

Some text has two readings: `1,234` and `03/04/2020`. Its column decides between them, or else the rest
of its table. Where nothing does, it is refused.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np

from .dates import DATE_WORDS, date_readings

MISSING_MARKERS = frozenset(
    ["na", "n/a", "n.a.", "n.a", "nan", "<na>", "null", "missing", "?", ".", "..", "-", "--", "---", "–", "—"]
)

# A text's value under each convention that can read it: a decimal mark, or an order of dates. The key is
# ANY where the convention makes no difference.
Readings = Mapping[str, float]
ANY = ""
RIVALS = {".": ",", ",": ".", "dmy": "mdy", "mdy": "dmy"}

# A slip or a remark on a number: "12O0", "<0.01", "3.5*".
NEAR_NUMBER = re.compile(r"(?=.*\d)[<>~≈≤≥=$ ]*-?[\d.,oli ]+[*?]*")

_PLAIN = re.compile(r"[+-]?\d+(?:e[+-]?\d+)?", re.ASCII)
_CURRENCY = r"(?:(?:us|ca?|au?|nz|hk|r|s)?\$|[€£¥₹₩₽₺₪฿₫₱]|usd|eur|gbp|chf|jpy|cad|aud|inr|kr\.?|zł)"
_DRESSED = re.compile(
    rf"(?P<before>[-+( ]*(?:{_CURRENCY}[-+( ]*)?)"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?\.?)(?:e(?P<exponent>[+-]?\d{1,4}))?"
    rf"(?P<after>[-) ]*(?:(?:%|{_CURRENCY})[-) ]*)?)",
    re.ASCII,
)
_DECIMAL = re.compile(r"[+-]?\d+([.,])(?:\d\d?|\d{4,})", re.ASCII)
_FIRST_WORD = re.compile(rf"[^a-z]|{_CURRENCY}|{DATE_WORDS}")
_ACCOUNTING_ZERO = re.compile(rf"{_CURRENCY} ?-|- ?{_CURRENCY}")
_DIGITS = {
    # Groups are of three digits, or of two and a last three as in India.
    mark: re.compile(
        rf"(?:\d*|[1-9]\d{{0,2}}([{group}' ])\d{{3}}(?:\1\d{{3}})*"
        rf"|[1-9]\d?(?:[{group}]\d\d)+[{group}]\d{{3}})(?:[{mark}]\d*)?"
    )
    for mark, group in (".,", ",.")
}
_SIGNS = {"": "", "+": "", "-": "-", "()": "-"}
_ASCII = str.maketrans("−–’", "--'")
_LONGEST = 400


class DateReadings(dict[str, float]):
    """Marks the readings of a date or time."""


@dataclass(frozen=True)
class Conventions:
    """What is known of how a table spells its numbers and dates."""

    given: frozenset[str] = frozenset()  # By the user. These overrule the text.
    point_is_usual: bool = True  # Whether `1.234` has a decimal point where nothing says otherwise.
    comma_groups: bool = False  # The same for the thousands in `1,234`, though with a note.
    cures: Mapping[str, str] = field(
        default_factory=lambda: {
            ".": "Enter it as a number, not as text.",
            "dmy": "Enter it as a date, not as text.",
        }
    )


def readings(key: str) -> Readings:
    """What a text, as `name_key` gives it, may stand for. Empty if it is no number and no date."""
    if len(key) > _LONGEST:
        return {}
    if _PLAIN.fullmatch(key):
        return {ANY: float(key)}
    if match := _DECIMAL.fullmatch(key):
        return {match[1]: float(key.replace(",", "."))}
    if key in ("true", "false"):
        return {ANY: float(key == "true")}
    key = key if key.isascii() else key.translate(_ASCII)
    if not _FIRST_WORD.match(key):
        return {}
    if _ACCOUNTING_ZERO.fullmatch(key):
        return {ANY: 0.0}
    return _number_readings(key) or DateReadings(_by_convention(("dmy", "mdy"), date_readings(key)))


def evidence(column: Mapping[str, Readings], numbers: np.ndarray, conventions: Conventions) -> set[str]:
    """The conventions that most of a column's telling texts follow. `numbers` are its other cells."""
    votes = Counter(next(iter(found)) for found in column.values() if len(found) == 1)
    if not votes["."] and not votes[","]:
        votes["."] = _groups_thousands(",", column, numbers)
        votes[","] = not conventions.point_is_usual and _groups_thousands(".", column, numbers)
    if not votes["mdy"]:  # Dates with points have the day first wherever they are written so.
        votes["dmy"] += any("dmy" in found and "." in key[:3] for key, found in column.items())
    return {convention for convention, rival in RIVALS.items() if votes[convention] > votes[rival]}


def settle(own: set[str], table: set[str], conventions: Conventions) -> set[str]:
    """The conventions by which to read a column, from its `own` evidence and that of its `table`."""
    chosen: set[str] = set()
    for source in (conventions.given, own, table):
        chosen |= {one for one in source if RIVALS[one] not in chosen and RIVALS[one] not in source}
    return chosen | {ANY}


def chosen_reading(key: str, found: Readings, chosen: set[str], conventions: Conventions) -> float | None:
    """The value of a text by the `chosen` conventions, or None if they give it none."""
    for convention, value in found.items():
        if convention in chosen:
            return value
    usual = conventions.comma_groups if "," in key else conventions.point_is_usual
    return found.get(".") if usual and "," not in chosen else None


def _number_readings(key: str) -> Readings:
    match = _DRESSED.fullmatch(key)
    if not match:
        return {}
    dress, digits = match["before"] + match["after"], match["digits"]
    sign = _SIGNS.get("".join(mark for mark in dress if mark in "+-()"))
    if sign is None or (match["after"].count("-") and digits.isdigit() and len(digits) == 4):
        return {}  # "2019-" is an open span of years.
    # A percentage moves the exponent, as dividing by 100 would round twice.
    exponent = int(match["exponent"] or 0) - 2 * ("%" in dress)
    values = [
        float(f"{sign}{re.sub(f'[^0-9{mark}]', '', digits).replace(',', '.')}e{exponent}")
        if pattern.fullmatch(digits)
        else None
        for mark, pattern in _DIGITS.items()
    ]
    if None not in values and dress.lstrip("-( ").startswith(("$", "£", "¥", "₹")):
        values[1] = values[0] if digits.isdigit() else None  # These signs go with a decimal point.
    return _by_convention(_DIGITS, values)


def _by_convention(conventions: Iterable[str], values: Iterable[float | None]) -> Readings:
    found = {key: value for key, value in zip(conventions, values, strict=True) if value is not None}
    return {ANY: found.popitem()[1]} if len(found) == 2 and len(set(found.values())) == 1 else found


def _groups_thousands(mark: str, column: Mapping[str, Readings], numbers: np.ndarray) -> bool:
    """Whether `1,250` stands beside `987`. With a decimal comma they would be `1,25` and `987,000`."""
    grouped = [key for key, found in column.items() if mark in key and mark in found]
    if not grouped:
        return False
    bare = [abs(found[ANY]) for key, found in column.items() if _PLAIN.fullmatch(key)]
    others = [*bare, *abs(numbers[~np.isnan(numbers)]).tolist()]
    if not others or max(bare, default=0) >= 1000:
        return False
    return min(others) >= 100 or (max(bare, default=0) > 0 and any(key.endswith("0") for key in grouped))
