"""The values in XML and OFX, such as an electronic invoice's, and the files that they enclose.

No parser is used, since each stops at the first flaw, and banks' OFX leaves its tags open. So a
declared entity, which could fill the memory, is never expanded either.
"""

from __future__ import annotations

import html
import re
from base64 import b64decode
from collections.abc import Iterator
from dataclasses import dataclass, field

from mailspur.documents import cells
from mailspur.documents.pieces import Piece, Source
from mailspur.documents.statements import spelled_date

_TOKEN = re.compile(
    r"""(?P<text> [^<]+ )
    | <(?P<end>/)? (?:[\w.-]+:)? (?P<name>\w[\w.-]*)
       (?P<attributes> (?:\s (?:[^<>"']|"[^<"]*"|'[^<']*'){0,9999}? )? ) (?P<empty>/)?>
    | <!\[CDATA\[ (?P<literal>.*?) (?:\]\]>|\Z)
    | <!--.*?(?:-->|\Z) | <[?!][^<>]*>? (?:\s*\]>)?""",
    re.VERBOSE | re.DOTALL,
)
# One with a prefix, such as `xsi:type`, is for programs.
_ATTRIBUTE = re.compile(r"""\s([\w.-]+)\s*=\s*(["'])(.*?)\2""", re.DOTALL)
# The attributes and elements that only say how a value is written, or make up a digital signature.
_TECHNICAL = re.compile(
    r"xmlns|format|mimeCode|unitCode|(scheme|list)(\w*ID|URI|\w*Name)|Algorithm"
    r"|(Digest|Signature)Value|X509\w+|Encapsulated\w+|Modulus|Exponent"
)
# The standard that a file follows, whose year would find every invoice.
_STANDARD = re.compile(r"urn:.*:20\d\d\b")
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])")

_DATE_NAME = re.compile(r"^DT|^dt|Dt|Date|DATE|(^|[_-])date|[Dd]atum")
_YEAR_AND_MONTH = "610"  # Its number in UN/EDIFACT, which Factur-X uses.
_DECIMAL = re.compile(r"[+-]?(\d*)([.,]\d+)")

_BASE64 = re.compile(r"[A-Za-z0-9+/]{60}[A-Za-z0-9+/=\s]{140,}")
_FILE_NAME_ELEMENT = "NomeAttachment"  # FatturaPA's, which comes before its `Attachment`.


@dataclass
class _Value:
    names: list[str] = field(default_factory=list)  # The elements opened since the last value.
    attributes: dict[str, str] = field(default_factory=dict)
    text: str = ""

    @property
    def name(self) -> str:
        return self.names[-1] if self.names else ""


def read(source: str, *, laid_out: bool) -> Iterator[Piece]:
    """The names of elements are shown, but not indexed: every invoice has the same ones."""
    files = []  # They come last, so that a limit costs none of the values.
    last_file_name = ""
    for value in _values(source):
        if _TECHNICAL.fullmatch(value.name):
            continue
        if value.name == _FILE_NAME_ELEMENT:
            last_file_name = value.text
        if value.text.startswith("<?xml"):  # Its mark overrules the encoding that it declares.
            files.append(Source.of_bytes("", value.text.encode("utf-8-sig")))
            value.text = ""
        elif _is_file(value, last_file_name):
            files.append(_file(value.attributes.get("filename", last_file_name), value.text))
            value.text = ""
        yield from _shown(value) if laid_out else _searched(value)
    yield from files


def _values(source: str) -> Iterator[_Value]:
    opened: list[str] = []
    attributes: dict[str, str] = {}
    characters: list[str] = []
    for token in _TOKEN.finditer(source + "</end>"):  # A file may be cut short.
        if not token["name"]:
            characters.append(token["literal"] or html.unescape(token["text"] or ""))
            continue
        text = "".join(characters).strip()
        if text or any(not _TECHNICAL.fullmatch(name) for name in attributes):
            yield _Value(opened, attributes, text)
            opened = []
        characters, attributes = [], {}
        if token["end"]:
            del opened[-1:]
            continue
        for name, _, written in _ATTRIBUTE.findall(token["attributes"]):
            attributes[name] = html.unescape(written)
        if attributes or not token["empty"]:
            opened.append(token["name"])


def _is_file(value: _Value, last_file_name: str) -> bool:
    """One that an invoice declares may be short, or damaged."""
    if "mimeCode" in value.attributes or (last_file_name and value.name == "Attachment"):
        return bool(value.text)
    return bool(_BASE64.fullmatch(value.text))


def _file(name: str, encoded: str) -> Source:
    def chunks() -> Iterator[bytes]:  # Decoded only when it is read, so that it can fail alone.
        yield b64decode(f"{encoded}==")

    return Source(name, len(encoded) * 3 // 4, chunks)


def _searched(value: _Value) -> Iterator[str]:
    for written, readable in _forms(value):
        if number := _DECIMAL.fullmatch(readable):  # Banks pad theirs with zeros.
            readable = (number[1].lstrip("0") or "0") + number[2]
            written, readable = map(cells.unlike_thousands, (written.lstrip("+-"), readable))
        yield from dict.fromkeys([written, readable])


def _shown(value: _Value) -> Iterator[str]:
    *headings, label = [_WORD_START.sub(" ", name) for name in value.names] or [""]
    if headings:
        yield "\n" + " › ".join(headings)
    if line := " ".join(readable for _, readable in _forms(value)):
        yield f"{label}: {line}" if label else line


def _forms(value: _Value) -> Iterator[tuple[str, str]]:
    """Its text and each attribute that says something, as written and as people write it."""
    for name, text in [(value.name, value.text), *value.attributes.items()]:
        if not text or _TECHNICAL.fullmatch(name) or _STANDARD.match(text) or _BASE64.match(text):
            continue
        if value.attributes.get("format") == _YEAR_AND_MONTH and text == value.text:
            yield text, f"{text[4:]}/{text[:4]}"
        elif "format" in value.attributes or _DATE_NAME.search(name):
            yield text, spelled_date(text)
        else:
            yield text, text
