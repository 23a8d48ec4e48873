"""The visible text of an HTML part, in time linear in its length.

`html.parser` is many times slower, and quadratic on some malformed input in Python 3.9.
"""

from __future__ import annotations

import html
import re
from dataclasses import dataclass, field
from functools import lru_cache
from io import StringIO

from mailspur.text.links import MAX_LINKS, Link
from mailspur.text.tags import CELLS, GAPS, MARKUP, HiddenElements, Style, Tag, read_tag

_REMEMBERED_TAGS = 1000
_LINK = re.compile(r"""\shref\s*=\s*["']?((?:https?:|mailto:)[^"'\s]+)""", re.IGNORECASE)
_LONGEST_LINK_TEXT = 200
_EMBEDDED = re.compile(r"""\ssrc\s*=\s*["']?cid:([^"'\s]+)""", re.IGNORECASE)
_SIDE = re.compile(r"""(?<![\w-])(width|height)\s*[=:][\s"']*(\d{1,5})(?![\d.]*(?:%|in|cm|em))""")
# `html.unescape` hands any number of digits to `int`, which is quadratic or refuses.
_LONG_NUMBER = re.compile(r"&#(?=[0-9]{9})0*([0-9]{1,8})[0-9]*")
# Long text is worked on in slices, since a list of all its words weighs thirty times as much.
_SLICE_LENGTH = 50_000
_WHOLE_WORDS = re.compile(rf".{{1,{_SLICE_LENGTH}}}\S*", re.DOTALL)
_WHOLE_ENTITIES = re.compile(rf".{{1,{_SLICE_LENGTH}}}[^&]*", re.DOTALL)


@dataclass(frozen=True)
class Size:
    """In pixels. A side that is not known is 0."""

    width: int
    height: int


@dataclass(frozen=True)
class Rendering:
    text: str
    links: list[Link] = field(default_factory=list)
    pictures: dict[str, Size] = field(default_factory=dict)  # Those given a size, by Content-ID.


def visible_text(source: str, *, link_targets: bool = False) -> str:
    """Paragraphs, lines and list items as a reader sees them, optionally with link targets."""
    return render(source, link_targets=link_targets).text


def render(source: str, *, link_targets: bool = False) -> Rendering:
    page = _Page(link_targets)
    styles = _Styles(page)
    hidden = HiddenElements(source)
    tag_of = lru_cache(_REMEMBERED_TAGS)(read_tag)  # A page repeats a few tags many times.
    text_start = shown_from = 0
    for found in MARKUP.finditer(source):
        start, end = found.span()
        if shown_from <= text_start < start:
            page.write(source[text_start:start])
        text_start = end
        name, attributes = found.groups()
        if not name or start < shown_from:
            continue
        tag = tag_of(name, attributes)
        if tag.is_hidden:
            shown_from = hidden.end_of(start)
            if start < shown_from:
                continue
        if page.breaks < tag.breaks:
            page.breaks = tag.breaks
        if tag.style or styles.opened:
            styles.tag(tag)
        if tag.has_other_effect:
            page.tag(tag.name, attributes)
    if text_start < len(source):
        page.write(source[text_start:])
    page.end_link()
    return Rendering(page.text(), page.links, page.pictures)


def _unescape(source: str) -> str:
    if "&" not in source:
        return source
    if len(source) > _SLICE_LENGTH:
        return "".join(map(_unescape_slice, _WHOLE_ENTITIES.findall(source)))
    return _unescape_slice(source)


def _unescape_slice(source: str) -> str:
    return html.unescape(_LONG_NUMBER.sub(r"&#\1", source) if "&#" in source else source)


def _single_spaced(line: str) -> str:
    if len(line) <= _SLICE_LENGTH:
        return " ".join(line.split())
    return " ".join(filter(None, [" ".join(each.split()) for each in _WHOLE_WORDS.findall(line)]))


def _tidy_cells(line: str) -> str:
    return "\t".join(filter(None, map(_single_spaced, line.split("\t"))))


class _Page:
    def __init__(self, link_targets: bool) -> None:
        self._link_targets = link_targets
        self._written = StringIO()
        self.breaks = 0  # Line breaks owed before the next text.
        # The item count of each open list, or None if it has bullets.
        self._lists: list[int | None] = []
        self._preformatted = False
        self._link = ""  # The target of the link that is open.
        self._link_text = ""
        self.links: list[Link] = []
        self.pictures: dict[str, Size] = {}

    def tag(self, name: str, attributes: str) -> None:
        if name in GAPS:
            # A space would make one number of `2` and `150,00`.
            self._add("\t" if name in CELLS else " ")
            if name == "img":
                self._picture(attributes)
        elif name == "br":
            self.breaks += 1
        elif name == "a":
            self.end_link()
            match = _LINK.search(attributes)
            self._link = _unescape(match[1]) if match else ""
        elif name == "/a":
            self.end_link()
        elif name in ("ul", "ol"):
            self._lists.append(0 if name == "ol" else None)
        elif name in ("/ul", "/ol"):
            del self._lists[-1:]
        elif name == "li":
            self._item()
        elif name in ("pre", "/pre"):
            self._preformatted = name == "pre"

    def gap(self) -> None:
        self._add(" ")

    def end_link(self) -> None:
        if not self._link:
            return
        target, text = self._link, _single_spaced(self._link_text)
        self._link = self._link_text = ""
        if target.lower().startswith("http") and len(self.links) < MAX_LINKS:
            self.links.append(Link(text[:_LONGEST_LINK_TEXT], target))
        if self._link_targets and target.removeprefix("mailto:") != text:
            self._add(f" <{target}>")

    def write(self, source: str) -> None:
        if self.breaks and not source.isspace():
            self._add("\n" * self.breaks)
            self.breaks = 0
        if not self._preformatted:
            source = source.replace("\n", " ").replace("\t", " ")
        self._add(_unescape(source))

    def text(self) -> str:
        """Single spaces, a tab between cells, and no more than one blank line in a row."""
        text, after_blank = StringIO(), False
        self._written.seek(0)
        for line in map(_tidy_cells, self._written):
            if line or not after_blank:
                text.write(f"{line}\n")
            after_blank = not line
        self._written.close()
        return text.getvalue().strip()

    def _add(self, piece: str) -> None:
        self._written.write(piece)
        if self._link and len(self._link_text) < _LONGEST_LINK_TEXT:
            self._link_text += piece

    def _picture(self, attributes: str) -> None:
        if "cid:" in attributes.lower() and (embedded := _EMBEDDED.search(attributes)):
            sides = {side: int(pixels) for side, pixels in _SIDE.findall(attributes.lower())}
            if any(sides.values()):
                self.pictures[embedded[1]] = Size(sides.get("width", 0), sides.get("height", 0))

    def _item(self) -> None:
        number = self._lists[-1] if self._lists else None
        # Numbers are the browser's doing and not the sender's words, so only a reader gets them.
        if number is None or not self._link_targets:
            self.write("• ")
        else:
            self._lists[-1] = number + 1
            self.write(f"{number + 1}. ")


@dataclass
class _Styled:
    """An open element whose style sets it apart from its neighbours."""

    name: str
    style: Style
    namesakes: int = 0  # Open elements of the same name inside it.


class _Styles:
    """Keeps apart the words that only a `style` attribute separates."""

    def __init__(self, page: _Page) -> None:
        self._page = page
        self.opened: list[_Styled] = []

    def tag(self, tag: Tag) -> None:
        inner = self.opened[-1] if self.opened else None
        if inner and inner.style.is_row:
            self._page.gap()
        if tag.style:
            self._set_apart(tag.style)
            self.opened.append(_Styled(tag.name, tag.style))
        elif inner and tag.name == inner.name:
            inner.namesakes += 1
        elif inner and tag.name == f"/{inner.name}":
            if inner.namesakes:
                inner.namesakes -= 1
            else:
                self._set_apart(self.opened.pop().style)

    def _set_apart(self, style: Style) -> None:
        if style.is_block:
            self._page.breaks = max(1, self._page.breaks)
        else:
            self._page.gap()
