"""The ribbon's XML. Its callbacks are in vba/RfRibbon.bas, and each button's tag says what to open."""

from xml.etree.ElementTree import Element, SubElement, tostring

from regfuncs_workbooks import EXAMPLES

from regfuncs.functions import TOOLS
from regfuncs.functions.catalogue import Tool

NAMESPACE = "http://schemas.microsoft.com/office/2006/01/customui"
RELATIONSHIP = "http://schemas.microsoft.com/office/2006/relationships/ui/extensibility"
_LARGE_BUTTONS = {
    "regress": "ChartTrendline",
    "logistic": "ChartTypeLineInsertGallery",
    "compare": "ReviewCompareTwoVersions",
}


def ribbon_xml() -> bytes:
    root = Element("customUI", xmlns=NAMESPACE)
    tab = SubElement(SubElement(SubElement(root, "ribbon"), "tabs"), "tab", id="regfuncs", label="regfuncs")

    analyse = SubElement(tab, "group", id="analyse", label="Analyse")
    for command, image in _LARGE_BUTTONS.items():
        analyse.append(_tool_button(f"large_{command}", TOOLS[command], size="large", imageMso=image))
    menu = SubElement(
        analyse, "menu", id="tools", label="Data Analysis", size="large", imageMso="FunctionWizard"
    )
    for tool in sorted(TOOLS.values(), key=lambda tool: tool.title.casefold()):
        menu.append(_tool_button(f"tool_{tool.command}", tool))

    learn = SubElement(tab, "group", id="learn", label="Learn")
    menu = SubElement(learn, "menu", id="examples", label="Examples", size="large", imageMso="FileOpen")
    for name, title in EXAMPLES.items():
        menu.append(_button(f"example_{name}", title, "RegfuncsOpenExample", tag=name))
    learn.append(_button("help", "Help", "RegfuncsOpenHelp", size="large", imageMso="Help"))
    return tostring(root, encoding="utf-8")


def _tool_button(name: str, tool: Tool, **more: str) -> Element:
    tips = {"screentip": tool.title, "supertip": tool.function.summary}
    return _button(name, tool.title, "RegfuncsOpenTool", tag=tool.command, **tips, **more)


def _button(name: str, label: str, callback: str, **more: str) -> Element:
    label = label.replace("&", "&&")  # A lone & would mark the next letter as a shortcut key.
    return Element("button", more, id=name.replace("-", "_"), label=label, onAction=callback)
