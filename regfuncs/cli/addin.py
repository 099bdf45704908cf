"""The commands that build, install and check the Excel add-in. It is imported only when one of them runs."""

from argparse import Namespace
from functools import partial
from pathlib import Path
from typing import Any

_COMMANDS = {
    "install": "Build the add-in and put it where Excel loads it",
    "uninstall": "Remove what install put in place",
    "doctor": "Check the installation, and name the cure for any fault",
    "build-addin": "Write the add-in file without installing it",
}


def add_commands(commands: Any) -> None:
    for name, summary in _COMMANDS.items():
        commands.add_parser(name, help=summary, description=summary).set_defaults(run=partial(_run, name))
    commands.choices["build-addin"].add_argument(
        "-o", "--output", type=Path, default="regfuncs.xlam", metavar="FILE.xlam", help="default: %(default)s"
    )


def _run(command: str, options: Namespace) -> int:
    from regfuncs_addin.build.xlam import build_addin
    from regfuncs_addin.setup import doctor, install

    healthy = True
    if command == "doctor":
        healthy, lines = doctor.run_doctor()
    elif command == "build-addin":
        build_addin(options.output)
        lines = [f"Wrote {options.output}."]
    else:
        lines = install.install() if command == "install" else install.uninstall()
    print(*lines, sep="\n")
    return 0 if healthy else 1
