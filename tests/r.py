"""Running an R script on JSON."""

import json
import os
import shutil
import subprocess

import pytest


def run_r(script, given):
    run = shutil.which("Rscript") and subprocess.run(
        ["Rscript", script], input=json.dumps(given), capture_output=True, text=True
    )
    if not os.environ.get("CI") and (not run or "there is no package" in run.stderr):
        pytest.skip("needs R with the packages that .ci/run lists")
    assert run and run.returncode == 0, run and run.stderr
    return json.loads(run.stdout)
