"""The visible text of an HTML part, in time linear in its length.

`html.parser` is many times slower, and quadratic on some malformed input in Python 3.9.
"""

from __future__ import annotations

import html
import re

# End of input closes every construct, so a match that has begun never fails and nothing is scanned twice.
_MARKUP = re.compile(
    r"""<(?:
        !--.*?(?:-->|\Z)
      | (?:script\b.*?(?:</script[^>]*>?|\Z) | style\b.*?(?:</style[^>]*>?|\Z) | title>[^<]*)
      | (/?[a-z][^\s/>]*) ((?:[^>=]+ | =\s*"[^"]*"? | =\s*'[^']*'? | =)*) >?
      | [!?/][^>]*>?
    )""",
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|\shidden(?:=|\s*$)", re.IGNORECASE)
_LINK = re.compile(r"""\shref\s*=\s*["']?((?:https?:|mailto:)[^"'\s]+)""", re.IGNORECASE)
_BLANK_LINES = re.compile(r"\n{3,}")

_PARAGRAPHS = {"p", "h1", "h2", "h3", "h4", "h5", "h6", "blockquote", "ul", "ol", "table", "pre", "hr"}
_LINES = {"div", "tr", "li", "dt", "dd", "section", "article", "header", "footer", "center", "option"}
_LINES |= {"address", "caption", "figure", "figcaption", "form", "main", "nav", "aside", "body"}
_BREAKS = dict.fromkeys(_LINES, 1) | dict.fromkeys(_PARAGRAPHS, 2)


def visible_text(source: str, *, link_targets: bool = False) -> str:
    """Paragraphs, lines and list items as a reader sees them, optionally with where each link leads."""
    first, *rest = _MARKUP.split(source)
    page = _Page(link_targets)
    page.write(first)
    names = [name.lower() if name else "" for name in rest[::3]]
    attributes = rest[1::3]
    ends = _hidden_elements(names, attributes)
    resume = 0
    for position, (name, text) in enumerate(zip(names, rest[2::3])):
        resume = max(resume, ends.get(position, 0))
        if position >= resume:
            if name:
                page.tag(name, attributes[position])
            if text:
                page.write(text)
    return page.text()


def _hidden_elements(names: list[str], attributes: list[str]) -> dict[int, int]:
    """From the position of each one's opening tag to that of its closing tag. One never closed hides nothing."""
    hidden = {at for at, name in enumerate(names) if name == "template" or (name and _is_hidden(attributes[at]))}
    opened: dict[str, list[int]] = {names[at]: [] for at in hidden}
    ends = {}
    for at, name in enumerate(names if hidden else ()):
        if name in opened:
            opened[name].append(at)
        elif name.startswith("/") and opened.get(name[1:]) and (start := opened[name[1:]].pop()) in hidden:
            ends[start] = at
    return ends


def _is_hidden(attributes: str) -> bool:
    # The substring tests spare most tags the expression.
    return ("none" in attributes or "hidden" in attributes) and bool(_HIDDEN.search(attributes))


class _Page:
    def __init__(self, link_targets: bool) -> None:
        self._link_targets = link_targets
        self._pieces: list[str] = []
        self._breaks = 0  # Line breaks owed before the next text.
        self._lists: list[int | None] = []  # The item count of each open list; None if it has bullets.
        self._preformatted = False
        self._link = ""

    def tag(self, name: str, attributes: str) -> None:
        self._breaks = max(self._breaks, _BREAKS.get(name.lstrip("/"), 0))
        if name == "br":
            self._breaks += 1
        elif name in ("td", "th", "img"):
            self._pieces.append(" ")
        elif name in ("ul", "ol"):
            self._lists.append(0 if name == "ol" else None)
        elif name in ("/ul", "/ol"):
            del self._lists[-1:]
        elif name == "li":
            self._item()
        elif name in ("pre", "/pre"):
            self._preformatted = name == "pre"
        elif name == "a" and self._link_targets:
            match = _LINK.search(attributes)
            self._link = html.unescape(match[1]) if match else ""
        elif name == "/a" and self._link:
            if self._link.removeprefix("mailto:") != "".join(self._pieces[-1:]).strip():
                self._pieces.append(f" <{self._link}>")
            self._link = ""

    def write(self, source: str) -> None:
        if self._breaks and not source.isspace():
            self._pieces.append("\n" * self._breaks)
            self._breaks = 0
        self._pieces.append(html.unescape(source if self._preformatted else source.replace("\n", " ")))

    def text(self) -> str:
        text = "\n".join([" ".join(line.split()) for line in "".join(self._pieces).split("\n")])
        return _BLANK_LINES.sub("\n\n", text).strip()

    def _item(self) -> None:
        number = self._lists[-1] if self._lists else None
        # Numbers are the browser's doing and not the sender's words, so only a reader gets them.
        if number is None or not self._link_targets:
            self.write("• ")
        else:
            self._lists[-1] = number + 1
            self.write(f"{number + 1}. ")
