"""Telling what a reply says from what it quotes.

To be left out of what is shown, looking like a quotation is not enough: people answer inside
quotations, edit them, and quote mail that the reader never had. A paragraph goes only if an earlier
message has it word for word.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import accumulate, groupby

from mailspur.text.folding import words

_BLOCKQUOTE = re.compile(r"<(?P<closing>/?)blockquote\b[^<>]*>", re.IGNORECASE)
_MARKED_LINE = re.compile(r"\s*>")
_QUOTE_MARKS = re.compile(r"(?:[ \t]*>)*")
# Mail programs add `>` in front of lines, and `*` or `_` around what was bold or underlined.
_TOKEN = re.compile(r"[^\W_]+|[^\w\s>*]")
_MAIL_TARGET = re.compile(r"<mailto:[^<>\s]*>")
_WEB_TARGET = re.compile(r"<https?:[^<>\s]*>")
# What a mail program writes above a quotation. Long ones are wrapped.
_INTRODUCTION = re.compile(
    r"""^[ \t]*(?:
        (?:On|Le)\s[^\n]{0,200}?(?:\n(?!On\s|Le\s)[^\n]{0,200}?)?(?:wrote|a\sécrit)\s?:[ \t]*$
      | (?: (?:[-_]{2,}[^\n]{0,60}\n)? (?i:(?:Subject|Envoyé)\s?:[^\n]*\n)?
            \*?(?i:From|De)\s?:[^\n]*
            (?:\n\*?(?i:Sent|Envoyé|Date|To|À|A|Pour|Cc|Subject|Objet|Sujet)\s?:[^\n]*){2,6} )
    )""",
    re.MULTILINE | re.VERBOSE,
)
_INTRODUCING_WORDS = frozenset(
    words(
        """on le at à a wrote écrit from de sent envoyé date to pour cc subject objet sujet re tr
        fw fwd original message d'origine mailto am pm h utc gmt cet cest
        monday tuesday wednesday thursday friday saturday sunday mon tue wed thu fri sat sun
        lundi mardi mercredi jeudi vendredi samedi dimanche lun mar mer jeu ven sam dim
        january february march april may june july august september october november december
        jan feb apr jun jul aug sep sept oct nov dec janv févr avr juil
        janvier février mars avril mai juin juillet août septembre octobre novembre décembre"""
    )
)
_NUMBER_OR_TIME = re.compile(r"[0-9]+(?:h[0-9]*|am|pm)?")
_REMINDER_LENGTH = 70


@dataclass
class _Paragraph:
    text: str  # With the blank lines that follow it.
    is_marked: bool = False  # Its lines start with `>`.
    is_introduction: bool = False
    is_repeated: bool = False

    @property
    def unmarked(self) -> str:
        return "\n".join(_unmarked(line).strip() for line in self.text.split("\n")).strip()


class _Wording:
    """A text without its layout, so that it is recognised however it is wrapped."""

    def __init__(self, text: str) -> None:
        lines = [_tokens(line) for line in text.split("\n")]
        self._text = " " + "".join(lines)
        self._line_edges = set(accumulate(map(len, lines), initial=1))

    def has(self, tokens: str, *, as_whole_lines: bool) -> bool:
        start = 0
        while (space := self._text.find(f" {tokens}", start)) >= 0:
            start = space + 1
            if not as_whole_lines or {start, start + len(tokens)} <= self._line_edges:
                return True
        return False


class EarlierMessages:
    """What a conversation has said so far."""

    def __init__(self) -> None:
        self._wordings: list[_Wording] = []
        self._heading_words = set(_INTRODUCING_WORDS)

    def add(self, heading: str, body: str) -> None:
        """`heading` has the message's people and subject."""
        self._heading_words.update(words(heading))
        # A reply in plain text may quote a link without its target.
        self._wordings += map(_Wording, {body, _WEB_TARGET.sub("", body)})

    def removed_from(self, body: str) -> str:
        paragraphs = _paragraphs(body)
        self._find_repeats(paragraphs)
        runs = [list(run) for _, run in groupby(paragraphs, lambda each: each.is_repeated)]
        kept = []
        for run in runs:
            if not run[0].is_repeated:
                kept += [paragraph.text for paragraph in run]
            elif run is not runs[-1]:
                kept.append(_reminder(run))
        return "".join(kept).strip()

    def _find_repeats(self, paragraphs: list[_Paragraph]) -> None:
        # Outlook and HTML mail have no `>`: all that follows an introduction may be quoted.
        is_below_introduction = False
        for paragraph in paragraphs:
            if paragraph.is_introduction:
                is_below_introduction = True
            elif paragraph.is_marked:
                is_below_introduction = False
                paragraph.is_repeated = self._have_said(paragraph)
            elif is_below_introduction:
                paragraph.is_repeated = self._have_said(paragraph)
        for paragraph, following in reversed(list(zip(paragraphs, paragraphs[1:]))):
            if paragraph.is_introduction and following.is_repeated:
                paragraph.is_repeated = self._have_said(paragraph) or self._are_named_by(paragraph)

    def _have_said(self, paragraph: _Paragraph) -> bool:
        """Without `>` it takes whole lines, or a "yes" typed into a quotation could be lost."""
        tokens = _tokens(paragraph.unmarked)
        return any(
            wording.has(tokens, as_whole_lines=not paragraph.is_marked)
            for wording in reversed(self._wordings)
        )

    def _are_named_by(self, introduction: _Paragraph) -> bool:
        """Whether it holds nothing but a date, and people and subjects that have been shown."""
        return all(
            word in self._heading_words or _NUMBER_OR_TIME.fullmatch(word)
            for word in words(introduction.text)
        )


def with_quotations_marked(html: str) -> str:
    """A page in which each `<blockquote>` is only a `>`, as a quoted line of plain text starts."""
    pieces, depth, done = [], 0, 0
    for tag in _BLOCKQUOTE.finditer(html):
        if depth == 0:
            pieces.append(f"{html[done : tag.start()]}<p>&gt;</p>")
        depth = max(0, depth - 1) if tag["closing"] else depth + 1
        done = tag.end()
    return "".join([*pieces, "" if depth else html[done:]])


def without_quotations(body: str) -> str:
    """What a reply seems to say itself, judged by its look alone."""
    for introduction in _INTRODUCTION.finditer(body):
        # With no `>` to show where the quotation ends, it runs to the end.
        if not _MARKED_LINE.match(body, introduction.end()):
            body = body[: introduction.start()]
            break
    lines = _INTRODUCTION.sub("", body).split("\n")
    return "\n".join(line for line in lines if not line.lstrip().startswith(">"))


def _paragraphs(body: str) -> list[_Paragraph]:
    paragraphs, done = [], 0
    for introduction in _INTRODUCTION.finditer(body):
        paragraphs += _split(body[done : introduction.start()])
        rest = body[introduction.end() :]
        done = len(body) - len(rest.lstrip("\n"))
        paragraphs.append(_Paragraph(body[introduction.start() : done], is_introduction=True))
    return paragraphs + _split(body[done:])


def _split(text: str) -> list[_Paragraph]:
    """A paragraph ends at a blank line, and where the depth of quotation changes."""
    groups: list[list[str]] = []
    previous_depth = None
    for line in text.splitlines(keepends=True):
        content = _unmarked(line)
        depth = line[: len(line) - len(content)].count(">") if content.strip() else None
        if not groups or depth not in (None, previous_depth):
            groups.append([])
        groups[-1].append(line)
        previous_depth = depth
    paragraphs = []
    for lines in groups:
        paragraph = _Paragraph("".join(lines), is_marked=lines[0].lstrip().startswith(">"))
        # Apple Mail puts the introduction inside the quotation.
        paragraph.is_introduction = bool(_INTRODUCTION.fullmatch(paragraph.unmarked))
        paragraphs.append(paragraph)
    return paragraphs


def _unmarked(line: str) -> str:
    return _QUOTE_MARKS.sub("", line, count=1)


def _tokens(text: str) -> str:
    return "".join(f"{token} " for token in _TOKEN.findall(_MAIL_TARGET.sub("", text)))


def _reminder(run: list[_Paragraph]) -> str:
    """The end of a quotation that has text below it, to show what that text answers."""
    quoted = " ".join(run[-1].unmarked.split())
    if len(quoted) > _REMINDER_LENGTH:
        quoted = "… " + quoted[-_REMINDER_LENGTH:].split(" ", 1)[-1]
    elif any(not paragraph.is_introduction for paragraph in run[:-1]):
        quoted = f"… {quoted}"
    return f"> {quoted}\n"
