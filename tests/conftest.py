import os

import pytest

from tests.designs import CASES
from tests.reference import ABSENT, REFERENCE


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    if item.get_closest_marker("needs_reference") and not REFERENCE.is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(ABSENT)


@pytest.fixture(params=CASES, scope="module")
def design(request):
    return request.param()
