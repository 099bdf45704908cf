"""Python answers the ribbon with steps for VBA to take. vba/RfSteps.bas says what each verb does."""

from typing import NamedTuple

from .references import Place


class Step(NamedTuple):
    verb: str
    text: str = ""
    book: str = ""
    sheet: str = ""
    address: str = ""
    control: str = ""

    @classmethod
    def at(cls, verb: str, place: Place, text: str = "") -> "Step":
        return cls(verb, text, place.book, place.sheet, place.address)
