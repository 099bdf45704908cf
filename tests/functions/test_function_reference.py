import runpy

from tests.reference import ROOT


def test_the_function_reference_is_current():
    script = runpy.run_path(str(ROOT / "scripts" / "function_reference.py"))
    stale = "docs/functions.md is out of date: run scripts/function_reference.py"
    assert script["PAGE"].read_text(encoding="utf-8") == script["page"](), stale
