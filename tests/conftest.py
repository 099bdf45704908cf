import pytest

from tests.designs import CASES


@pytest.fixture(params=CASES, scope="module")
def design(request):
    return request.param()
