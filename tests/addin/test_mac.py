"""The Mac branch of the built VBA, with a shell in the place of AppleScript's `do shell script`."""

import json
import random
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from pyopenvba.interpreter import VBAArray, VBAErrorValue, VBARuntimeError
from pytest import approx
from regfuncs_addin import mac
from regfuncs_addin.build.xlam import build_addin
from regfuncs_addin.launcher import Launcher
from regfuncs_addin.runtime import requests

from .com import ERROR_SCODE
from .diamonds import R_SQUARE, TABLE
from .excel import Excel

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")


def command_in(script):
    pieces = re.findall(r'"(?:[^"\\]|\\.)*"|character id \d+', script)
    return "".join(json.loads(each) if each[0] == '"' else chr(int(each.split()[-1])) for each in pieces)


class FakeMac:
    def __init__(self, answer):
        self.answer = answer

    def run_script(self, *arguments):
        assert arguments == ("regfuncs.applescript", "answer", "")
        return self.answer()


@pytest.fixture(scope="module")
def launcher(tmp_path_factory):
    return Launcher(mac_exchange=tmp_path_factory.mktemp("""Zoë's "R&D" $HOME 数据"""))


@pytest.fixture(scope="module")
def addin(launcher, tmp_path_factory):
    path = tmp_path_factory.mktemp("mac") / "regfuncs.xlam"
    build_addin(path, launcher)
    return path


@pytest.fixture
def excel(addin, launcher, temporary):
    excel = Excel(addin, "Mac", FakeMac(lambda: mac.serve(launcher.mac_exchange)))
    excel.put(TABLE)
    excel.range("C2").Select()
    return excel


def test_the_dialog_brings_its_report_by_way_of_the_scripts_own_command(excel, launcher):
    command = command_in(mac.applescript(launcher))
    excel.system.answer = lambda: subprocess.check_output(command, shell=True, text=True).strip()
    excel.put([['Größe "数据"']])
    excel.run_tool("regress")
    assert excel.messages == []
    assert excel.cells("A5:B5", excel.book.sheets_[1]) == [["R Square", approx(R_SQUARE)]]
    assert excel.cells("A18:B18", excel.book.sheets_[1])[0][0] == 'Größe "数据"'
    assert excel.extras.templates[0].parent.parent == launcher.mac_exchange
    assert list(launcher.mac_exchange.iterdir()) == []


def test_the_script_is_ascii_and_starts_the_interpreter_in_isolation():
    interpreter = Path("""/Users/zoë/R&D's "own" \\ $(x)/python""")
    script = mac.applescript(Launcher(interpreter))
    assert script.isascii()
    assert shlex.split(command_in(script))[:6] == ["cd", "/", "&&", str(interpreter), "-I", "-m"]


def test_every_value_reaches_python_bit_for_bit(excel, monkeypatch):
    draw = random.Random(2)
    numbers = [draw.uniform(-1, 1) * 10.0 ** draw.randint(-300, 300) for _ in range(200)]
    numbers += [
        0.1 + 0.2,
        2.0**31,
        -(2.0**53),
        1 - 2.0**-53,
        0.5,
        0.0,
        sys.float_info.max,
        sys.float_info.min,
    ]
    others = [True, 'a"\\\n|;é\ud83d\ude00', ""]
    seen = []
    monkeypatch.setattr(requests, "answer", lambda name, arguments: seen.extend(arguments) or [["x", ""]])
    items = [*numbers, *others, VBAErrorValue(2042)]
    excel.interpreter.run("AskOnMac", ["test", VBAArray([(0, len(items) - 1)], items=items)])
    assert seen == [*numbers, True, 'a"\\\n|;é😀', "", ERROR_SCODE + 2042]
    assert {type(value) for value in seen[: len(numbers)]} == {float}


def test_live_formulas_are_refused(excel):
    excel.run_tool("regress", value_live=True)
    assert "need Excel for Windows" in excel.messages[0]


def test_a_script_that_fails_leaves_no_data_behind(excel, launcher):
    def fail():
        raise VBARuntimeError(5, "Invalid procedure call or argument")

    excel.system.answer = fail
    excel.open_tool("regress")
    assert "regfuncs doctor" in excel.messages[0]
    assert list(launcher.mac_exchange.iterdir()) == []
