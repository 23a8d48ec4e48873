"""Reading a message from the best of its copies' files."""

from __future__ import annotations

import time
from dataclasses import dataclass, field, replace

from mailspur.applemail import layout
from mailspur.applemail.content import Content, read_content
from mailspur.applemail.copies import Copy
from mailspur.applemail.mime import Unreadable
from mailspur.applemail.store import Store, changed_at
from mailspur.index.entry import WatchedPath
from mailspur.index.schema import MARK
from mailspur.model import BodyState
from mailspur.text.folding import fold
from mailspur.text.terms import Terms, terms_of

MAX_BODY_CHARACTERS = 2_000_000
_MOST_SITES = 100


@dataclass
class Reading:
    """What came of reading one copy's file."""

    copy: Copy
    state: BodyState
    content: Content | None = None
    body: str = ""  # Its terms.
    awaited: list[WatchedPath] = field(default_factory=list)
    started_at: float = 0


def best_reading(store: Store, copies: list[Copy]) -> Reading:
    """Read the likeliest copy, and the others only if it lacks something."""
    readings = []
    for copy in sorted(copies, key=_likeliest_first):
        reading = _read(store, copy)
        if reading.state is BodyState.INDEXED and not reading.awaited:
            return reading
        readings.append(reading)
    best = min(readings, key=lambda each: (each.state is not BodyState.INDEXED, not each.content))
    # What is missing may arrive for any of the copies.
    awaited = {watched.path: watched for each in readings for watched in each.awaited}
    return replace(best, awaited=list(awaited.values()))


def _likeliest_first(copy: Copy) -> tuple[bool, bool, int, int]:
    """Whole files, then partial ones, then copies with no file; the largest first."""
    return not copy.file, copy.file.endswith(layout.PARTIAL), -copy.size, copy.row


def _read(store: Store, copy: Copy) -> Reading:
    if not copy.file:
        return Reading(copy, BodyState.NOT_DOWNLOADED)
    started_at = time.time()
    content = None
    body = ""
    awaited_paths = [copy.file]  # If it cannot be read, it is tried again when it changes.
    try:
        content = read_content(copy.file)
        body, is_cut = _body_text(content)
        state = BodyState.TOO_LARGE if is_cut else content.state
        awaited_paths = content.awaited
    except Unreadable as error:
        state = error.reason
    except FileNotFoundError:
        state = BodyState.NOT_DOWNLOADED
    except OSError:
        store.require_access()
        state = BodyState.UNREADABLE
    except Exception:  # noqa: BLE001 - one bad message is counted, and never stops a sync
        state = BodyState.DAMAGED
    awaited = [WatchedPath(path, changed_at(path, started_at)) for path in awaited_paths]
    return Reading(copy, state, content, body, awaited, started_at)


def _body_text(content: Content) -> Terms:
    """What is shown, and any alternative form that has a word of its own."""
    texts: list[str] = []
    room = MAX_BODY_CHARACTERS
    for text in sorted(content.texts, key=lambda text: text.is_alternative):
        terms = terms_of(text.visible(), max(room, 0))
        if text.is_alternative and set(" ".join(texts).split()).issuperset(terms.text.split()):
            continue
        texts.append(terms.text)
        room -= len(terms.text)
        if terms.is_cut:
            return Terms(f" {MARK} ".join(texts), is_cut=True)
    return Terms(f" {MARK} ".join(texts + _unnamed_sites(content, texts)), is_cut=False)


def _unnamed_sites(content: Content, texts: list[str]) -> list[str]:
    """The sites that only links name. The rest of an address mostly tracks the reader."""
    sites = list(dict.fromkeys(link.site for link in content.links))[:_MOST_SITES]
    return [site for site in map(fold, sites) if site and not any(site in text for text in texts)]
