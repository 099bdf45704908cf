import tempfile

import pytest
from regfuncs_addin.build.xlam import build_addin

from .excel import Excel


@pytest.fixture(scope="session")
def addin(tmp_path_factory):
    path = tmp_path_factory.mktemp("addin") / "regfuncs.xlam"
    build_addin(path)
    return path


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    """The folder for temporary files, empty to start with."""
    folder = tmp_path / "temporary"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


@pytest.fixture
def excel(addin, temporary):
    return Excel(addin)
