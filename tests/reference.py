"""Other people's files and results, which lie beside the checkout and are not part of it."""

import json
import os
from pathlib import Path

import pytest

from regfuncs import CellError

ROOT = Path(__file__).resolve().parents[1]
REFERENCE = Path(os.environ.get("REGFUNCS_REFERENCE", ROOT.parent / "shared" / "reference"))
ABSENT = "the reference data is absent; set REGFUNCS_REFERENCE to its folder"
needs_reference = (
    pytest.mark.needs_reference
)  # conftest.py skips these without the data, or in CI fails them.


def saved_cases(file_name, keep=lambda case: True):
    """Excel's saved results as pytest parameters, with error values as CellError."""
    if not REFERENCE.is_dir():
        return [pytest.param(None, marks=needs_reference)]
    lines = (REFERENCE / file_name).read_text(encoding="utf-8").splitlines()
    cases = [json.loads(line, object_hook=_error_or_dict) for line in lines]
    return [pytest.param(case, id=case["id"]) for case in cases if keep(case)]


def _error_or_dict(item):
    return CellError(item["error"]) if item.keys() == {"error"} else item
