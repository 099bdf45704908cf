"""The project's own set-up."""

import os
import subprocess
import sys
import tomllib

import pytest

from tests.reference import ROOT


def test_the_wheel_lists_every_folder_of_python_files():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["setuptools"]
    found = {
        ".".join([package, *file.parent.relative_to(ROOT / folder).parts])
        for package, folder in settings["package-dir"].items()
        for file in (ROOT / folder).rglob("*.py")
    }
    assert set(settings["packages"]) == found - {"regfuncs_workbooks.source"}


@pytest.mark.parametrize(("ci", "status", "outcome"), [("true", 1, "error"), ("", 0, "skipped")])
def test_missing_reference_data_fails_in_ci_and_is_skipped_elsewhere(tmp_path, ci, status, outcome):
    environment = os.environ | {"CI": ci, "REGFUNCS_REFERENCE": str(tmp_path / "absent")}
    tests = ["-m", "needs_reference", "tests/functions/test_excel_twins.py"]
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *tests]
    done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    assert done.returncode == status and outcome in done.stdout.splitlines()[-1]
    assert "REGFUNCS_REFERENCE" in done.stdout
