"""Reading and changing the XML of TMX and XLIFF, through lxml."""

import re
from collections.abc import Iterable
from pathlib import Path

from lxml import etree
from lxml.etree import _Element as Element

from alqa.core.errors import InputError
from alqa.data.bilingual.file import OURS
from alqa.data.readers.text import unpacked

MAX_BYTES = 250_000_000
"""Once unpacked. The tree takes about ten times as much memory."""
NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def root_of(path: Path, name: str) -> Element:
    """lxml follows no entity to a file or an address, and knows the encoding by itself."""
    with unpacked(path) as file:
        content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise InputError(f"{path}: over {MAX_BYTES:,} bytes once unpacked: divide it")
    try:
        root = etree.fromstring(content)
    except etree.XMLSyntaxError as error:
        problem = error.msg.partition(", line ")[0].strip()
        raise InputError(
            f"{path}, line {error.lineno}: not well-formed XML ({problem}): export it again"
        ) from None
    if name_of(root) != name:
        raise InputError(f"{path}: holds <{name_of(root)}>, not <{name}>: export it as that")
    return root


def save(root: Element, path: Path) -> None:
    content = etree.tostring(root.getroottree(), encoding="UTF-8", xml_declaration=True)
    path.write_bytes(content + b"\n")


def name_of(element: Element) -> str:
    """Without its namespace. A comment has none."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def place_of(element: Element, number: int) -> str:
    """A whole file may be one line."""
    return f"line {element.sourceline}, segment {number}"


def add(parent: Element, name: str, text: str = "", **attributes: str) -> Element:
    """As its last child, in its namespace."""
    tag = etree.QName(etree.QName(parent).namespace, name)
    child = etree.SubElement(parent, tag, {key: clean(each) for key, each in attributes.items()})
    child.text = clean(text) or None
    return child


def append_text(element: Element, text: str) -> None:
    if len(element):
        element[-1].tail = (element[-1].tail or "") + clean(text)
    else:
        element.text = (element.text or "") + clean(text)


def clean(text: str) -> str:
    return NOT_IN_XML.sub(" ", text)


def remove(elements: Iterable[Element]) -> None:
    for element in list(elements):
        element.getparent().remove(element)


def texts_of(notes: Iterable[Element]) -> list[str]:
    return [note.text.strip() for note in notes if note.text and note.text.strip()]


def remove_ours(notes: Iterable[Element]) -> None:
    remove(note for note in notes if (note.text or "").startswith(OURS))
