"""The commands that build, install and check the Excel add-in. Each imports the add-in only when it runs."""

from argparse import Namespace
from pathlib import Path
from typing import Any


def add_commands(commands: Any) -> None:
    def add(name: str, run: Any, summary: str) -> Any:
        parser = commands.add_parser(name, help=summary, description=summary)
        parser.set_defaults(run=run)
        return parser

    add("install", _install, "Build the add-in and put it where Excel loads it")
    add("uninstall", _uninstall, "Remove what install put in place")
    add("doctor", _doctor, "Check the installation, and name the cure for any fault")
    build = add("build-addin", _build, "Write the add-in file without installing it")
    build.add_argument(
        "-o", "--output", type=Path, default="regfuncs.xlam", metavar="FILE.xlam", help="default: %(default)s"
    )


def _install(options: Namespace) -> int:
    from regfuncs_addin.setup.install import install

    print(*install(), sep="\n")
    return 0


def _uninstall(options: Namespace) -> int:
    from regfuncs_addin.setup.install import uninstall

    print(*uninstall(), sep="\n")
    return 0


def _doctor(options: Namespace) -> int:
    from regfuncs_addin.setup.doctor import run_doctor

    healthy, lines = run_doctor()
    print(*lines, sep="\n")
    return 0 if healthy else 1


def _build(options: Namespace) -> int:
    from regfuncs_addin.build.xlam import build_addin

    build_addin(options.output)
    print(f"Wrote {options.output}.")
    return 0
