"""Writes regfuncs.xlam, on any system and without Excel."""

import tempfile
import zipfile
from pathlib import Path
from typing import IO

from pyopenvba import ExcelFile
from pyopenvba.vba import VBAModuleKind

from regfuncs.errors import RegfuncsError
from regfuncs.functions import TOOLS
from regfuncs.report.target import whole_file

from ..launcher import Launcher
from .forms import Form, design_form
from .modules import standard_modules, static_source
from .ribbon import RELATIONSHIP, ribbon_xml

FILE_NAME = "regfuncs.xlam"
RIBBON_PART = "customUI/customUI.xml"
_PROPERTIES = (
    '<cp:coreProperties xmlns:cp="http://schemas.openxmlformats.org/package/2006/metadata/core-properties" '
    'xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>regfuncs</dc:title>'
    "<dc:description>Regression and the rest of the Analysis ToolPak</dc:description></cp:coreProperties>"
)


def build_addin(path: Path, launcher: Launcher | None = None) -> None:
    """Write the add-in, whole or not at all. By default it starts the Python that is running now."""
    path = Path(path)
    if path.suffix.lower() != ".xlam" or path.is_dir():
        raise RegfuncsError(f"Excel loads an add-in only from an .xlam file, so name it like {FILE_NAME}.")
    # The draft is copied, not moved. It would keep the permissions of its private folder, and if an
    # administrator's terminal built it, the user's Excel could not read it.
    with whole_file(path, overwrite=True) as file, tempfile.TemporaryDirectory() as folder:
        draft = Path(folder) / FILE_NAME
        _write_project(draft, launcher or Launcher())
        _copy_with_ribbon(draft, file)


def _write_project(path: Path, launcher: Launcher) -> None:
    with ExcelFile.create_new(path) as book:
        project = book.vba_project()
        project.delete_module("Module1")
        for name, source in standard_modules(launcher).items():
            project.add_module(name, _crlf(source))
        book.set_module("ThisWorkbook", _crlf(static_source("ThisWorkbook.cls")))
        for tool in TOOLS.values():
            _add_form(book, design_form(tool))
        project.add_module("RfEvents", _crlf(static_source("RfEvents.cls")), kind=VBAModuleKind.other)
        book.save()


def _add_form(book: ExcelFile, design: Form) -> None:
    form = book.add_form(design.name, caption=design.caption, width=design.width, height=design.height)
    for each in design.controls:
        control = form.add_control(
            each.kind, each.name, left=each.left, top=each.top, width=each.width, height=each.height
        )
        if each.caption:
            control.set_property("Caption", each.caption)
    book.set_module(design.name, _crlf(design.code()))


def _copy_with_ribbon(draft: Path, file: IO[bytes]) -> None:
    with zipfile.ZipFile(draft) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    link = f'<Relationship Id="ribbon" Type="{RELATIONSHIP}" Target="{RIBBON_PART}"/></Relationships>'
    parts["_rels/.rels"] = parts["_rels/.rels"].replace(b"</Relationships>", link.encode())
    parts[RIBBON_PART] = ribbon_xml()
    parts["docProps/core.xml"] = _PROPERTIES.encode()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)


def _crlf(source: str) -> str:
    return source.replace("\n", "\r\n")
