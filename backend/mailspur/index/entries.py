"""From the stored copies of one message to all that the index keeps of it."""

from __future__ import annotations

import re
import time
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from mailspur.applemail import layout
from mailspur.applemail.content import Attachment, Content, read_content
from mailspur.applemail.emlx import Unreadable
from mailspur.applemail.store import Copy, Store, changed_at, digest
from mailspur.folding import fold, words
from mailspur.index.schema import FILE_SHIFT, MARK, address_token
from mailspur.people import Person

MAX_BODY_CHARACTERS = 2_000_000

_REPLY_PREFIXES = re.compile(r"^(?:(?:re|r[eé]f|fwd?|tr|aw|wg|rv|sv)\s*:\s*)+", re.IGNORECASE)
# With no file to look at, the name is all that tells a signature's logo from a real attachment.
_LOGO_NAME = re.compile(r"(?:image\d{3}|logo[\w-]*|outlook-[\w-]+)\.(?:png|gif|jpe?g)", re.IGNORECASE)


class Text(NamedTuple):
    """The folded text of one full-text row, in the order of `schema.COLUMNS`."""

    body: str
    documents: str
    subject: str
    sender: str
    direct: str
    copied: str
    blind: str
    filenames: str


class File(NamedTuple):
    part: str
    name: str
    size: int
    state: str


class Entry(NamedTuple):
    lead: Copy  # The copy whose headers and file stand for the message.
    copies: list[Copy]
    signatures: list[int]
    date: int
    message_id: str
    recipients: list[tuple[str, Person]]
    files: list[File]
    body_state: str
    text: Text
    topic: str
    length: int
    digest: int  # Of all that a full-text row depends on.
    links: set[tuple[int, bool]]
    awaited: dict[str, float | None]
    beside: dict[int, tuple[str, float | None]]  # By position, the files kept beside the message, with stamps.


class Reading(NamedTuple):
    copy: Copy
    state: str
    content: Content | None
    body: str
    awaited: dict[str, float | None]
    started: float = 0


def read_entries(store: Store, rows_by_id: dict[str, list[int]]) -> list[Entry]:
    """An entry for each message that still has a copy among its rows."""
    copies = defaultdict(list)
    for copy in store.copies([row for rows in rows_by_id.values() for row in rows]):
        copies[copy.id].append(copy)
    return [make_entry(copies[id], best_reading(store, copies[id])) for id in rows_by_id if id in copies]


def best_reading(store: Store, copies: list[Copy]) -> Reading:
    """Read the likeliest copy, and the others only if it lacks something."""
    readings = []
    for copy in sorted(copies, key=lambda c: (not c.file, c.file.endswith(layout.PARTIAL), -c.size, c.row)):
        readings.append(reading := _read(store, copy))
        if reading.state == "indexed" and not reading.awaited:
            return reading
    best = min(readings, key=lambda each: (each.state != "indexed", not each.content))
    return best._replace(awaited={path: time for each in readings for path, time in each.awaited.items()})


def make_entry(copies: list[Copy], reading: Reading) -> Entry:
    lead, content = reading.copy, reading.content
    bcc = tuple(dict.fromkeys(person for copy in copies for person in copy.bcc))  # Only the sent copy has them.
    files = _files(lead, content)
    text = Text(
        body=f"{reading.body} {MARK}",
        documents="",
        subject=fold(lead.subject),
        sender=_people_text((lead.sender,)),
        direct=_people_text(lead.to),
        copied=_people_text(lead.cc),
        blind=_people_text(bcc),
        filenames="".join([f"{fold(file.name)} {MARK} " for file in files]),
    )
    fields = {"to": lead.to, "cc": lead.cc, "bcc": bcc}
    message_id = (content and content.message_id) or lead.message_id
    date = min(copy.date for copy in copies)
    return Entry(
        lead=lead,
        copies=copies,
        signatures=[copy.signature() for copy in copies],
        date=date,
        message_id=message_id,
        recipients=[(field, person) for field, people in fields.items() for person in people],
        files=files,
        body_state=reading.state,
        text=text,
        topic=" ".join(words(_REPLY_PREFIXES.sub("", lead.subject))),
        length=len(reading.body),
        digest=digest((date, files), "\n".join(text)),
        links=_links(copies, message_id, content.references if content else []),
        awaited=reading.awaited,
        beside={
            position: (str(file.source), changed_at(str(file.source), reading.started))
            for position, file in enumerate(content.attachments if content else ())
            if isinstance(file.source, Path)
        },
    )


def _read(store: Store, copy: Copy) -> Reading:
    if not copy.file:
        return Reading(copy, "not_downloaded", None, "", {})
    started = time.time()
    content, body, awaited = None, "", [copy.file]
    try:
        content = read_content(copy.file)
        body = _body_text(content)
        state = "too_large" if len(body) > MAX_BODY_CHARACTERS else content.state
        awaited = content.awaited
    except Unreadable as error:
        state = error.reason
    except FileNotFoundError:
        state = "not_downloaded"
    except OSError:
        store.require_access()
        state = "unreadable"
    except Exception:  # noqa: BLE001 - one bad message is counted, and never stops a sync
        state = "damaged"
    stamps = {path: changed_at(path, started) for path in awaited}
    return Reading(copy, state, content, body[:MAX_BODY_CHARACTERS], stamps, started)


def _body_text(content: Content) -> str:
    """What is shown, and any alternative form that has a word of its own."""
    texts = [fold(text.visible()) for text in content.texts if not text.is_alternative]
    alternatives = [fold(text.visible()) for text in content.texts if text.is_alternative]
    if alternatives:
        shown = set(" ".join(texts).split())
        texts += [text for text in alternatives if not shown.issuperset(text.split())]
    return f" {MARK} ".join(texts)


def _files(copy: Copy, content: Content | None) -> list[File]:
    """The attachments in the file, then any that only Mail's database knows of."""
    found = content.attachments if content else []
    parts = content.parts if content else set()
    names = {attachment.name for attachment in found}
    elsewhere = [
        Attachment(part, name, 0, None)
        for part, name in copy.attachments
        if part not in parts and name not in names and not _LOGO_NAME.fullmatch(name)
    ]
    return [
        File(part, name, size, "not_downloaded" if source is None else "waiting")
        for part, name, size, source in (*found, *elsewhere)
    ][: 1 << FILE_SHIFT]


def _people_text(people: tuple[Person, ...]) -> str:
    return " ".join([f"{fold(f'{name} {address}')} {address_token(address)}" for name, address in people])


def _links(copies: list[Copy], message_id: str, references: list[str]) -> set[tuple[int, bool]]:
    """What ties a message to its thread: Mail's conversation, its root and parent, and its own id."""
    shared = [*{copy.conversation for copy in copies if copy.conversation > 0}, *references[:1], *references[-1:]]
    return {(digest(link), False) for link in shared} | ({(digest(message_id), True)} if message_id else set())
