"""The visible text of an HTML part, in time linear in its length.

`html.parser` is twice as slow, and quadratic on some malformed input in Python 3.9. Beautiful Soup
is slower still and loses words. The other libraries are GPL or need lxml.
"""

from __future__ import annotations

import html
import re
from dataclasses import dataclass, field
from functools import lru_cache
from io import StringIO

from mailspur.text.links import MAX_LINKS, Link

# End of input closes every construct, so a match that has begun never fails and nothing is scanned
# twice. The engine keeps a record of each repeat of a group, hence the bound on a tag's attributes.
_MARKUP = re.compile(
    r"""<(?:
        !--.*?(?:-->|\Z)
      | (?i:script\b) [^<]* .*? (?:</(?i:script)[^>]*>?|\Z)
      | (?i:style\b) [^<]* .*? (?:</(?i:style)[^>]*>?|\Z)
      | (?i:title>) [^<]*
      | (/?[a-zA-Z][^\s/>]*) ([^>=]* (?: = (?:\s*"[^"]*"? | \s*'[^']*'? | ) [^>=]* ){0,1000}) >?
      | [!?/][^>]*>?
    )""",
    re.DOTALL | re.VERBOSE,
)
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|hidden(?<=\shidden)(?:=|\s*$)")
# Styles that put an element on lines of its own, and those that leave a gap beside it.
_BLOCK_STYLE = re.compile(r"display\s*:\s*(?:block|flex|grid|list-item|table(?!-cell))")
_GAP_STYLE = re.compile(
    r"""display\s*:\s*(?:inline-(?:block|flex|grid|table)|table-cell)
      | (?:margin|padding)-(?:left|right)\s*:\s*0?\.?[1-9]
      | (?:margin|padding)\s*:\s*(?:0[a-z]*\s+)?0?\.?[1-9]""",
    re.VERBOSE,
)
_ROW_STYLE = re.compile(r"display\s*:\s*(?:inline-)?(?:flex|grid)")  # Sets its children apart.

_PARAGRAPHS = "p h1 h2 h3 h4 h5 h6 blockquote ul ol table pre hr"
_LINES = """div tr li dt dd section article header footer center option address caption figure
    figcaption form main nav aside body details summary fieldset legend"""
# How many line breaks each opening or closing tag stands for.
_BREAKS = {
    tag: breaks
    for names, breaks in ((_LINES, 1), (_PARAGRAPHS, 2))
    for name in names.split()
    for tag in (name, f"/{name}")
}
_CELLS = {"td", "th", "/td", "/th"}
_GAPS = {*_CELLS, "img", "button", "/button", "input", "select", "textarea"}
_OTHER_EFFECTS = {"br", "ul", "ol", "/ul", "/ol", "li", "pre", "/pre", "a", "/a", *_GAPS}

_REMEMBERED_TAGS = 1000
_LINK = re.compile(r"""\shref\s*=\s*["']?((?:https?:|mailto:)[^"'\s]+)""", re.IGNORECASE)
_LONGEST_LINK_TEXT = 200
_EMBEDDED = re.compile(r"""\ssrc\s*=\s*["']?cid:([^"'\s]+)""", re.IGNORECASE)
_SIDE = re.compile(r"""(?<![\w-])(width|height)\s*[=:][\s"']*(\d{1,5})(?![\d.]*(?:%|in|cm|em))""")
# `html.unescape` hands any number of digits to `int`, which is quadratic or refuses.
_LONG_NUMBER = re.compile(r"&#(?=[0-9]{9})0*([0-9]{1,8})[0-9]*")
# A long text is taken in slices, since a list of all its words weighs thirty times as much.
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
    page = _PageText(link_targets)
    hidden = _HiddenElements(source)
    tag_of = lru_cache(_REMEMBERED_TAGS)(_read_tag)  # A page repeats a few tags many times.
    text_start = shown_from = 0
    for found in _MARKUP.finditer(source):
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
        if tag.style or page.styled:
            page.follow_style(tag)
        if tag.has_other_effect:
            page.tag(tag.name, attributes)
    if text_start < len(source):
        page.write(source[text_start:])
    page.end_link()
    return Rendering(page.text(), page.links, page.pictures)


def _unescape(source: str) -> str:
    if "&" not in source:
        return source
    if "&#" in source:
        source = _LONG_NUMBER.sub(r"&#\1", source)
    if len(source) <= _SLICE_LENGTH:
        return html.unescape(source)
    return "".join(map(html.unescape, _WHOLE_ENTITIES.findall(source)))


def _single_spaced(line: str) -> str:
    if len(line) <= _SLICE_LENGTH:
        return " ".join(line.split())
    return " ".join(filter(None, [" ".join(each.split()) for each in _WHOLE_WORDS.findall(line)]))


def _tidy_cells(line: str) -> str:
    return "\t".join(filter(None, map(_single_spaced, line.split("\t"))))


@dataclass
class _Style:
    """One that sets an element apart from its neighbours."""

    is_block: bool
    is_row: bool


@dataclass
class _Styled:
    """An open element that has such a style."""

    name: str
    style: _Style
    namesakes: int = 0  # Open elements of the same name inside it.


@dataclass
class _Tag:
    name: str  # In lower case, after a slash if it closes an element.
    is_hidden: bool
    breaks: int  # The line breaks that it stands for.
    style: _Style | None
    has_other_effect: bool  # It is a link, a list, a cell, a picture or the like.


def _read_tag(name: str, attributes: str) -> _Tag:
    """From the two groups of a match of `_MARKUP`."""
    name = name.lower()
    return _Tag(
        name,
        _is_hidden(name, attributes),
        _BREAKS.get(name, 0),
        _style(name, attributes),
        name in _OTHER_EFFECTS,
    )


class _HiddenElements:
    """Finds where hidden elements end, without reading any stretch of the source twice."""

    def __init__(self, source: str) -> None:
        self._source = source
        self._ends: dict[int, int] = {}
        self._read_until = 0

    def end_of(self, start: int) -> int:
        """Where its closing tag starts. An element that is never closed hides nothing."""
        if start >= self._read_until:
            self._read_from(start)
        return self._ends.get(start, start)

    def _read_from(self, first: int) -> None:
        opened: dict[str, list[int]] = {}  # Where each open element starts, by name.
        for tag in _MARKUP.finditer(self._source, first):
            self._read_until = tag.end()
            name = (tag[1] or "").lower()
            if name.startswith("/") and opened.get(name[1:]):
                self._ends[opened[name[1:]].pop()] = tag.start()
                if first in self._ends:
                    return
            elif name in opened or (name and _is_hidden(name, tag[2])):
                opened.setdefault(name, []).append(tag.start())


def _is_hidden(name: str, attributes: str) -> bool:
    if name == "template":
        return True
    # The substring tests spare most tags the expression.
    if "hidden" in attributes or ("none" in attributes and "display" in attributes.lower()):
        return bool(_HIDDEN.search(attributes.lower())) and not name.startswith("/")
    return False


def _style(name: str, attributes: str) -> _Style | None:
    if name in _GAPS or name == "br":
        return None
    style = attributes.lower()
    if "display" in style:
        is_row = bool(_ROW_STYLE.search(style))
        is_block = bool(_BLOCK_STYLE.search(style))
    elif "margin" in style or "padding" in style:
        is_row = is_block = False
    else:
        return None
    if name in _BREAKS and not is_row:
        return None
    return _Style(is_block, is_row) if is_block or _GAP_STYLE.search(style) else None


class _PageText:
    """The text that a page's tags and words make, as they come."""

    def __init__(self, link_targets: bool) -> None:
        self._link_targets = link_targets
        self._written = StringIO()
        self.breaks = 0  # Line breaks owed before the next text.
        # The item count of each open list, or None if it has bullets.
        self._lists: list[int | None] = []
        self._preformatted = False
        self.styled: list[_Styled] = []
        self._link = ""  # The target of the link that is open.
        self._link_text = ""
        self.links: list[Link] = []
        self.pictures: dict[str, Size] = {}

    def tag(self, name: str, attributes: str) -> None:
        if name in _GAPS:
            # A space would make one number of `2` and `150,00`.
            self._add("\t" if name in _CELLS else " ")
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

    def follow_style(self, tag: _Tag) -> None:
        """Keeps apart the words that only a `style` attribute separates."""
        inner = self.styled[-1] if self.styled else None
        if inner and inner.style.is_row:
            self._add(" ")
        if tag.style:
            self._set_apart(tag.style)
            self.styled.append(_Styled(tag.name, tag.style))
        elif inner and tag.name == inner.name:
            inner.namesakes += 1
        elif inner and tag.name == f"/{inner.name}":
            if inner.namesakes:
                inner.namesakes -= 1
            else:
                self._set_apart(self.styled.pop().style)

    def _set_apart(self, style: _Style) -> None:
        if style.is_block:
            self.breaks = max(1, self.breaks)
        else:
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
