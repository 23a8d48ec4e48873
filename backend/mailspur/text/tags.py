"""Finding the tags of an HTML page, and what each means for the layout of its text."""

from __future__ import annotations

import re
from dataclasses import dataclass

# End of input closes every construct, so a match that has begun never fails and nothing is scanned
# twice. The engine keeps a record of each repeat of a group, hence the bound on a tag's attributes.
MARKUP = re.compile(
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
CELLS = {"td", "th", "/td", "/th"}
GAPS = {*CELLS, "img", "button", "/button", "input", "select", "textarea"}
_OTHER_EFFECTS = {"br", "ul", "ol", "/ul", "/ol", "li", "pre", "/pre", "a", "/a", *GAPS}


@dataclass
class Style:
    """One that sets an element apart from its neighbours."""

    is_block: bool
    is_row: bool


@dataclass
class Tag:
    name: str  # In lower case, after a slash if it closes an element.
    is_hidden: bool
    breaks: int  # The line breaks that it stands for.
    style: Style | None
    has_other_effect: bool  # It is a link, a list, a cell, a picture or the like.


def read_tag(name: str, attributes: str) -> Tag:
    """From the two groups of a match of `MARKUP`."""
    name = name.lower()
    return Tag(
        name,
        _is_hidden(name, attributes),
        _BREAKS.get(name, 0),
        _style(name, attributes),
        name in _OTHER_EFFECTS,
    )


class HiddenElements:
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
        for tag in MARKUP.finditer(self._source, first):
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


def _style(name: str, attributes: str) -> Style | None:
    if name in GAPS or name == "br":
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
    return Style(is_block, is_row) if is_block or _GAP_STYLE.search(style) else None
