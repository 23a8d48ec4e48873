"""Showing where the words of a query are: as excerpts under results, or marked in a whole text."""

from __future__ import annotations

import time
from pathlib import Path

from mailspur.errors import MailspurError
from mailspur.index.reader import Index
from mailspur.messages.read import FullMessage, with_text, without_text
from mailspur.originals import original
from mailspur.query.parser import parse
from mailspur.query.tree import Match
from mailspur.search import excerpts
from mailspur.search.answer import FIRST_SCREEN, Answer
from mailspur.search.hits import Hit
from mailspur.search.resolve import resolve
from mailspur.sync.caches import PREVIEW, PREVIEWS
from mailspur.system import places
from mailspur.system.pacing import stop_if_abandoned

_HURRIED_SECONDS = 0.4


def sought_by(query: str) -> list[Match]:
    try:
        with Index() as index:
            return resolve(parse(query), index).sought
    except MailspurError:
        return []


def marked(text: str, query: str) -> list[tuple[str, bool]]:
    """A text in pieces, and whether each is a word that the query asks for."""
    pieces, done = [], 0
    for start, end in excerpts.spans(text, sought_by(query)):
        pieces += [(text[done:start], False), (text[max(done, start) : end], True)]
        done = end
    pieces.append((text[done:], False))
    return [(piece, is_marked) for piece, is_marked in pieces if piece]


def add_excerpts(
    answer: Answer[Hit], *, hurried: bool = False, with_previews: bool = False
) -> None:
    """If `hurried`, only to as many messages as can be read in a moment.

    `with_previews` leaves these messages, and no other, in files for Quick Look.
    """
    hits = answer.hits + answer.near
    if not (answer.sought or with_previews):
        return
    previews = places.unasked_cache() / PREVIEWS if with_previews else None
    if previews:
        previews.mkdir(mode=0o700, parents=True, exist_ok=True)
    deadline = time.monotonic() + _HURRIED_SECONDS
    with Index() as index:
        for position, hit in enumerate(hits):
            message = hit.message
            stop_if_abandoned()
            if hurried and position >= FIRST_SCREEN and time.monotonic() > deadline:
                break
            try:
                full = with_text(index, message, original(index, message))
            except MailspurError as error:
                # The row is right without its excerpt, and its preview says what is wrong.
                full = without_text(index, message, error)
            else:
                stand_ins = answer.stand_ins if hit.shortfall else []
                excerpts.add_excerpt(hit, full.body, answer.sought + stand_ins)
            if previews:
                hit.preview = str(_write_preview(full, previews))
    if previews:
        current = {hit.preview for hit in hits}
        for path in previews.glob(PREVIEW):
            if str(path) not in current:
                path.unlink(missing_ok=True)


def _write_preview(full: FullMessage, folder: Path) -> Path:
    path = folder / f"{full.message.id}.txt"
    data = str(full).encode("utf-8-sig")  # The signature tells Quick Look the encoding.
    try:
        is_current = path.read_bytes() == data
    except FileNotFoundError:
        is_current = False
    if not is_current:
        path.write_bytes(data)
    return path
