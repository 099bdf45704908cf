"""The command as a process: its files, its streams and its exit status."""

import io
import os
import subprocess
import sys
import zipfile
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

import pytest

from regfuncs.cli import progress, tools
from tests.report.workbooks import first_sheet

FIT = "regress diamonds.csv --y Price"
COMMAND = [sys.executable, "-m", "regfuncs"]


@pytest.mark.parametrize("way", ["spelling", "symlink", "hard link"])
def test_the_input_is_never_written_over(run, way):
    run(f"{FIT} -o data.xlsx")
    before = Path("data.xlsx").read_bytes()
    Path("folder").mkdir()
    with suppress(OSError):
        (os.symlink if way == "symlink" else os.link)("data.xlsx", "other.xlsx")
    output = "folder/../data.xlsx" if way == "spelling" else "other.xlsx"
    if not Path(output).exists():  # Wine reports success without making a link.
        pytest.skip("links cannot be made here")
    assert "input file" in run(f"describe data.xlsx --force -o {output}").refusal
    assert Path("data.xlsx").read_bytes() == before


def test_another_file_is_replaced_only_with_force(run):
    Path("r.xlsx").write_text("mine")
    assert "--force" in run(f"{FIT} -o r.xlsx").refusal
    assert Path("r.xlsx").read_text() == "mine"
    assert run(f"{FIT} -o r.xlsx --force").status == 0
    assert first_sheet("r.xlsx")["A1"].value == "SUMMARY OUTPUT"


@pytest.mark.parametrize(("output", "cause"), [("no/r.xlsx", "does not exist"), ("r.csv", "end in .xlsx")])
def test_the_output_is_checked_before_the_input_is_read(run, output, cause):
    assert cause in run(f"regress missing.csv --y Price -o {output}").refusal


@pytest.mark.parametrize(
    ("error", "status", "saying"),
    [(KeyboardInterrupt, 130, "Interrupted"), (MemoryError, 1, "memory"), (KeyError("a\nb"), 1, "KeyError")],
)
def test_no_failure_shows_a_traceback(run, monkeypatch, error, status, saying):
    def fail(*arguments):
        raise error

    monkeypatch.setattr(tools, "read_request", fail)
    outcome = run(FIT)
    assert outcome.status == status and saying in outcome.err and len(outcome.err.splitlines()) == 1


def test_version_and_help(run):
    assert run("--version").out == f"regfuncs {version('regfuncs')}\n"
    assert all(word in run("").out for word in ("regress", "histogram", "install", "doctor"))
    assert "invalid choice" in run("regres").refusal


def test_build_addin_writes_an_add_in(run):
    assert run("build-addin -o mine.xlam").status == 0
    assert "xl/vbaProject.bin" in zipfile.ZipFile("mine.xlam").namelist()


def test_doctor_fails_when_it_finds_a_fault(run, monkeypatch):
    monkeypatch.setattr("regfuncs_addin.setup.doctor.run_doctor", lambda: (False, ["one", "two"]))
    assert run("doctor") == (1, "one\ntwo\n", "")


def test_a_console_that_lacks_a_letter_still_gets_readable_text(run):
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    done = subprocess.run([*COMMAND, *FIT.split(), "--no-checks"], capture_output=True, env=environment)
    assert (done.returncode, done.stderr) == (0, b"")
    assert b"4.8953 * Color" in done.stdout and b"R2 = .85" in done.stdout and b"beta = 0.86" in done.stdout


def test_a_closed_pipe_ends_the_command_quietly():
    arguments = ["random", "--distribution", "uniform", "--count", "50000", "--json"]
    with subprocess.Popen([*COMMAND, *arguments], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode != 0


@pytest.mark.parametrize("is_terminal", [True, False])
def test_long_work_shows_its_step_only_on_a_terminal_and_then_clears_it(monkeypatch, is_terminal):
    screen = io.TextIOWrapper(io.BytesIO(), encoding="ascii", write_through=True)
    screen.isatty = lambda: is_terminal
    monkeypatch.setattr(sys, "stderr", screen)
    monkeypatch.setattr("rich.console.detect_legacy_windows", lambda: False)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("FORCE_COLOR", "1")
    with progress.progress_line() as set_step:
        set_step("Reading")
    shown = screen.buffer.getvalue()
    assert (b"Reading" in shown and shown.endswith(b"\x1b[2K")) if is_terminal else shown == b""
