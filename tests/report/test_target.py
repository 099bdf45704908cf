import os
import stat

import pytest

from regfuncs import RegfuncsError
from regfuncs.output.tables import Table
from regfuncs.report import write_report
from tests.report.workbooks import first_sheet

TABLES = [Table().add([["new"]])]
posix = pytest.mark.skipif(os.name == "nt", reason="needs POSIX permissions and links")


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "report.xlsx"
    path.write_bytes(b"old")
    return path


def untouched(path):
    return list(path.parent.iterdir()) == [path] and path.read_bytes() == b"old"


def test_a_file_is_replaced_only_when_asked(old):
    with pytest.raises(RegfuncsError, match="already exists"):
        write_report(TABLES, old)
    assert untouched(old)
    write_report(TABLES, old, overwrite=True)
    assert first_sheet(old)["A1"].value == "new"


def test_an_interrupted_report_leaves_the_old_file_and_nothing_else(old):
    def interrupt(message):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write_report(TABLES, old, overwrite=True, progress=interrupt)
    assert untouched(old)


def test_a_file_that_appears_during_the_work_is_kept(tmp_path):
    path = tmp_path / "report.xlsx"
    with pytest.raises(RegfuncsError, match="already exists"):
        write_report(TABLES, path, progress=lambda message: path.write_bytes(b"old"))
    assert untouched(path)


def test_a_locked_file_gets_one_sentence(old, monkeypatch):
    def locked(source, target):
        raise PermissionError(13, "Access is denied")

    monkeypatch.setattr(os, "replace", locked)
    with pytest.raises(RegfuncsError, match="open in another program"):
        write_report(TABLES, old, overwrite=True)
    assert untouched(old)


@pytest.mark.parametrize(("name", "cause"), [("no/r.xlsx", "does not exist"), (".", "not a file")])
def test_a_path_that_cannot_be_a_file_is_refused(tmp_path, name, cause):
    with pytest.raises(RegfuncsError, match=cause):
        write_report(TABLES, tmp_path / name, overwrite=True)


@posix
def test_a_new_report_has_normal_permissions_and_a_replaced_one_keeps_its_own(old):
    write_report(TABLES, old.with_name("new.xlsx"))
    assert old.with_name("new.xlsx").stat().st_mode == old.stat().st_mode
    old.chmod(0o600)
    write_report(TABLES, old, overwrite=True)
    assert stat.S_IMODE(old.stat().st_mode) == 0o600


@posix
def test_a_private_report_is_private_while_it_is_written(old):
    old.chmod(0o600)
    modes = []

    def look(message):
        modes.extend(stat.S_IMODE(each.stat().st_mode) for each in old.parent.iterdir())

    write_report(TABLES, old, overwrite=True, progress=look)
    assert modes == [0o600, 0o600]


@posix
def test_a_full_disk_leaves_the_old_file_and_nothing_else(old):
    import resource

    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, before[1]))
    try:
        with pytest.raises(RegfuncsError, match="could not be written"):
            write_report(TABLES, old, overwrite=True)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert untouched(old)


@posix
def test_a_link_is_written_through(old):
    link = old.with_name("link.xlsx")
    link.symlink_to(old)
    write_report(TABLES, link, overwrite=True)
    assert link.is_symlink() and first_sheet(old)["A1"].value == "new"
