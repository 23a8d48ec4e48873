"""The rows that a message has in the ordinary tables.

Making them needs no index, so workers do that, and the one process that writes only inserts them.
"""

from __future__ import annotations

import sqlite3
from collections import defaultdict
from dataclasses import dataclass

from mailspur.index import mailbox_rows
from mailspur.index.entry import Entry, SearchableText
from mailspur.index.ledger import KnownCopy, copies_of
from mailspur.index.placement import Placement
from mailspur.index.records import pack_recipients
from mailspur.index.schema import FIELD_SEPARATOR, FILE_SHIFT
from mailspur.index.statements import Row, insert_rows
from mailspur.index.tallies import Counted, person_words


@dataclass
class Description:
    """A message's mailboxes, flags, people and thread. The rows lack only its `seq`."""

    filtered: Row  # Of the table `messages`.
    details: Row
    links: list[Row]
    awaited: list[Row]
    places: list[tuple[int, int]]  # Its place, with each mailbox of that place.
    counted: Counted


@dataclass
class NewMessage:
    """All that is to be inserted for a message of which the index has nothing."""

    date: int
    description: Description
    attachments: list[Row]
    copies: list[KnownCopy]
    text: SearchableText


@dataclass
class ReadMessages:
    """A batch of messages, once they have been read."""

    ids: set[str]  # The shared id of each.
    new: list[NewMessage]
    # Those that the index has. An id has several entries if it stands for lookalikes, and none if
    # it is gone.
    known: dict[str, list[Entry]]


def new_message(entry: Entry) -> NewMessage:
    return NewMessage(
        entry.date, describe(entry), attachment_rows(entry), copies_of(entry), entry.text
    )


def describe(entry: Entry) -> Description:
    placement = Placement.of(entry.copies)
    recipients = [person for _, person in entry.recipients]
    return Description(
        filtered=_filtered_columns(entry, placement),
        details=_details(entry, sent=placement.sent),
        links=[{"link": link.digest, "own": link.is_own_id} for link in entry.thread_links],
        awaited=[
            {"id": entry.id, "path": each.path, "changed_at": each.changed_at}
            for each in entry.awaited
        ],
        places=[(placement.place, key) for key in placement.mailboxes],
        counted=Counted.of(
            entry.lead.sender, recipients, sent=placement.sent, body=entry.body_state
        ),
    )


def attachment_rows(entry: Entry) -> list[Row]:
    return [
        {"part": each.part, "name": each.name, "size": each.size, "state": each.state.value}
        for each in entry.attachments
    ]


def insert_descriptions(db: sqlite3.Connection, descriptions: dict[int, Description]) -> None:
    """`descriptions` are by `seq`."""
    tables: defaultdict[str, list[Row]] = defaultdict(list)
    places = set()
    for seq in sorted(descriptions):  # SQLite fills its pages better in this order.
        description = descriptions[seq]
        tables["messages"].append({**description.filtered, "seq": seq})
        tables["details"].append({**description.details, "seq": seq})
        tables["links"] += [{**link, "seq": seq} for link in description.links]
        tables["awaited"] += description.awaited
        places.update(description.places)
    for table, rows in tables.items():
        insert_rows(db, table, rows)
    mailbox_rows.add_places(db, places)


def insert_attachments(db: sqlite3.Connection, attachments: dict[int, list[Row]]) -> None:
    """`attachments` are by their message's `seq`."""
    rows = [
        {**row, "file": (seq << FILE_SHIFT) + position}
        for seq in sorted(attachments)
        for position, row in enumerate(attachments[seq])
    ]
    insert_rows(db, "attachments", rows)


def _filtered_columns(entry: Entry, placement: Placement) -> Row:
    return {
        "date": entry.date,
        "size": entry.lead.size,
        "place": placement.place,
        "unread": placement.unread,
        "flag": placement.flag,
        "discarded": placement.discarded,
        "has_files": bool(entry.attachments),
        "is_bulk": entry.is_bulk,
        "has_links": entry.has_links,
        "is_reply": bool(entry.text.unquoted),
        "is_automatic": entry.is_automatic,
    }


def _details(entry: Entry, *, sent: bool) -> Row:
    lead = entry.lead
    return {
        "id": entry.id,
        "id_hash": lead.id_hash,
        "message_id": entry.message_id,
        "subject": lead.subject,
        "sender_name": lead.sender.name,
        "sender_address": lead.sender.address,
        "filenames": FIELD_SEPARATOR.join(each.name for each in entry.attachments),
        "topic": entry.topic,
        "sender_words": person_words(lead.sender.name, lead.sender.address),
        "file_words": " ".join(entry.text.filenames.split()),
        "length": entry.body_length,
        "sent": sent,
        "body": entry.body_state.value,
        "digest": entry.text_digest,
        "recipients": pack_recipients(entry.recipients),
        "submitter": entry.submitter,
    }
