"""From the stored copies of one message to all that the index keeps of it."""

from __future__ import annotations

import re
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from email.utils import parseaddr
from typing import NamedTuple

from mailspur.applemail import layout
from mailspur.applemail.emlx import read_content
from mailspur.applemail.store import Copy, Outline, Store, changed_at
from mailspur.documents import limits
from mailspur.documents.formats import FileKind, format_of
from mailspur.index.entry import (
    Entry,
    KnownCopy,
    ListedAttachment,
    Placement,
    SearchableText,
    ThreadLink,
    WatchedPath,
    link_digest,
    mailbox_key,
    text_digest,
)
from mailspur.index.records import is_draft_in
from mailspur.index.schema import FILE_SHIFT, MARK, address_token
from mailspur.mime.content import Attachment, Content, TextPart
from mailspur.mime.headers import (
    is_automatic,
    is_bulk,
    is_discussion,
    is_from_a_list,
    is_posted_by_a_person,
)
from mailspur.mime.parse import Unreadable
from mailspur.mime.pictures import has_made_up_name
from mailspur.model import BodyState, FileState, Person, Role
from mailspur.sync.same_id import tell_apart
from mailspur.system.hashes import content_digest
from mailspur.text.folding import fold, words
from mailspur.text.markup import visible_text
from mailspur.text.quotations import with_quotations_marked, without_quotations
from mailspur.text.signatures import without_signature
from mailspur.text.subjects import ANY_PREFIXES
from mailspur.text.terms import Terms, terms_of

# Raise this when messages are read better than before, and each is read again in the background.
READER_VERSION = 4

# Addresses that programs send from.
_MAILER = re.compile(
    r"\b(?:newsletters?|notify|alerte?s?|(?:rss)?feeds?|mailer|robot|nobody)\b|^(?:news|root)@"
)
_UNSUBSCRIBING = ("unsubscrib", "desinscri", "desabonn")  # Folded.

MAX_BODY_CHARACTERS = 2_000_000
_BATCH_CHARACTERS = 4_000_000
_MOST_ATTACHMENTS = 1 << FILE_SHIFT
_MOST_SITES = 100

_WRAPPER_NAMES = {"winmail.dat", "smime.p7m", "smime.p7s"}


@dataclass
class Reading:
    """What came of reading one copy's file."""

    copy: Copy
    state: BodyState
    content: Content | None = None
    body: str = ""  # Its terms.
    awaited: list[WatchedPath] = field(default_factory=list)
    started_at: float = 0


class BatchToRead(NamedTuple):
    """All that a worker is told of some messages, which are named by their shared ids."""

    rows_by_id: dict[str, list[int]]
    # Their attachments are given digests, to compare with those of the files that were read.
    with_files_read: set[str]


def read_entries(store: Store, batch: BatchToRead) -> dict[str, list[Entry]]:
    """For each shared id one entry, none if no row holds it now, or several that share it.

    To bound memory, the last ids are left out once the others have given much text.
    """
    rows = [row for rows in batch.rows_by_id.values() for row in rows]
    copies_by_id = defaultdict(list)
    for copy in store.copies(rows):
        copy.checksum = copy.read_checksum()
        copies_by_id[copy.id].append(copy)
    entries_by_id: dict[str, list[Entry]] = {}
    characters = 0
    for shared_id in batch.rows_by_id:
        entries_by_id[shared_id] = []
        for id, copies in tell_apart(copies_by_id[shared_id]).items():
            reading = best_reading(store, copies)
            entry = make_entry(id, copies, reading)
            if shared_id in batch.with_files_read and reading.content:
                for listed, attachment in zip(entry.attachments, reading.content.attachments):
                    listed.digest = _digest_if_readable(attachment)
            entries_by_id[shared_id].append(entry)
            characters += entry.text.characters
        if characters > _BATCH_CHARACTERS:
            break
    return entries_by_id


# Reading its file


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


def _digest_if_readable(attachment: Attachment) -> bytes | None:
    if attachment.size > limits.MAX_BYTES:
        return None
    try:
        return content_digest(attachment.chunks())
    except OSError:
        return None


# Making its entry


def make_entry(id: str, copies: list[Copy], reading: Reading) -> Entry:
    lead, content = reading.copy, reading.content
    # Only the sent copy has blind recipients, and it may not be the one that was read.
    bcc = tuple(dict.fromkeys(person for copy in copies for person in copy.bcc))
    attachments = _attachments(reading)
    text = SearchableText(
        body=f"{reading.body} {MARK}",
        subject=_terms(lead.subject),
        sender=_people_text([lead.sender]),
        to=_people_text(lead.to),
        cc=_people_text(lead.cc),
        bcc=_people_text(bcc),
        filenames="".join(f"{_terms(each.name)} {MARK} " for each in attachments),
        own=_own_text(lead, content),
    )
    fields = {"to": lead.to, "cc": lead.cc, "bcc": bcc}
    message_id = (content and content.message_id) or lead.message_id
    headers = content.headers if content else None
    date = min(copy.date for copy in copies)
    bulk = lead.from_a_list or lead.automated or is_bulk(lead.sender, headers)
    automatic = is_automatic(lead.sender, headers)
    if bulk:
        is_written = is_posted_by_a_person(lead.sender, headers)
    else:
        is_written = not _looks_like_a_mailing(reading)
    return Entry(
        id=id,
        copies=[known_copy(copy, id, copy.checksum) for copy in copies],
        placement=placement_of(copies),
        date=date,
        size=lead.size,
        id_hash=lead.id_hash,
        message_id=message_id,
        subject=lead.subject,
        sender=lead.sender,
        submitter=_submitter(content),
        recipients=[(field, person) for field, people in fields.items() for person in people],
        attachments=attachments,
        body_state=reading.state,
        body_length=len(text.own or reading.body),
        has_links=bool(content and content.links),
        is_bulk=bulk,
        is_newsletter=not attachments and _is_newsletter(lead, content),
        is_automatic=automatic,
        is_from_a_person=is_written and not automatic,
        text=text,
        text_digest=text_digest(date, attachments, text),
        topic=" ".join(words(ANY_PREFIXES.sub("", lead.subject))),
        thread_links=_thread_links(copies, message_id, content.references if content else []),
        awaited=reading.awaited,
    )


def known_copy(copy: Outline, id: str, checksum: int | None) -> KnownCopy:
    folder, *labels = [mailbox_key(mailbox.url) for mailbox in copy.mailboxes]
    return KnownCopy(
        row=copy.row,
        id=id,
        signature=copy.signature(),
        mailbox=folder,
        labels=" ".join(map(str, labels)),
        source=copy.source(),
        checksum=checksum,
        unread=copy.unread,
    )


def placement_of(copies: Sequence[Outline]) -> Placement:
    mailboxes = [mailbox for copy in copies for mailbox in copy.mailboxes]
    roles = {mailbox.role for mailbox in mailboxes}
    kept = [copy for copy in copies if not copy.discarded]
    # A copy in Trash or Junk makes the message unread or flagged only if there is no other.
    deciding = kept or copies
    return Placement(
        mailboxes=frozenset([mailbox_key(mailbox.url) for mailbox in mailboxes]),
        sent=Role.SENT in roles,
        unread=any(copy.unread for copy in deciding),
        flag=min([copy.flag for copy in deciding if copy.flag is not None], default=None),
        discarded=not kept,
        is_draft=is_draft_in(roles),
    )


def _terms(text: str) -> str:
    return terms_of(text, MAX_BODY_CHARACTERS).text


def _own_text(copy: Copy, content: Content | None) -> str:
    if not content:
        return ""
    plain = [text.source for text in content.texts if not text.is_html and text.source.strip()]
    if content.references or ANY_PREFIXES.match(copy.subject):
        body = "\n".join(plain or map(_visible_with_quotations_marked, content.texts))
        own = without_signature(without_quotations(body), copy.sender.name)
    else:
        body = "\n".join(plain or (text.visible() for text in content.texts))
        own = without_signature(body, copy.sender.name)
    return "" if own == body else f"{_terms(own)} {MARK}"


def _visible_with_quotations_marked(page: TextPart) -> str:
    marked = with_quotations_marked(page.source)
    if marked == page.source:
        # Rendering HTML is slow, and the part keeps the rendering made for the message's body.
        return page.visible()
    return visible_text(marked)


def _is_newsletter(copy: Copy, content: Content | None) -> bool:
    """Not a notification, such as a ticket, nor what a person posts to a list."""
    if content and (content.references or is_discussion(content.headers)):
        return False
    return copy.from_a_list or bool(content and is_from_a_list(content.headers))


def _looks_like_a_mailing(reading: Reading) -> bool:
    """Many have no header that says so. A reply or a forward is a person's, whatever it quotes."""
    copy, content = reading.copy, reading.content
    if ANY_PREFIXES.match(copy.subject) or (content and content.references):
        return False
    offers_a_way_out = any(word in reading.body for word in _UNSUBSCRIBING)
    return bool(
        _MAILER.search(copy.sender.address) or (offers_a_way_out and content and content.links)
    )


def _submitter(content: Content | None) -> str:
    _, address = parseaddr(content.headers.get("Sender") if content else "")
    return address.lower()


def _attachments(reading: Reading) -> list[ListedAttachment]:
    """The attachments in the file, then any that only Mail's database knows of."""
    copy, content = reading.copy, reading.content
    listed = []
    for found in content.attachments if content else []:
        state = FileState.NOT_DOWNLOADED if found.source is None else FileState.WAITING
        file = ListedAttachment(found.part, found.name, found.size, state)
        if path := found.own_file:
            file.own_file = WatchedPath(path, changed_at(path, reading.started_at))
        listed.append(file)
    parts_in_file = content.parts if content else set()
    names_in_file = {each.name for each in listed} | _WRAPPER_NAMES
    if content:
        names_in_file |= {each.name for each in content.unlisted}
    for part, name in copy.attachments:
        is_in_file = part in parts_in_file or name in names_in_file
        if not is_in_file and not _is_named_like_a_logo(name):
            listed.append(ListedAttachment(part, name, size=0, state=FileState.NOT_DOWNLOADED))
    return listed[:_MOST_ATTACHMENTS]


def _is_named_like_a_logo(name: str) -> bool:
    """With no file to look at, that is all that tells a signature's logo from an attachment."""
    return format_of(name).kind is FileKind.IMAGE and has_made_up_name(name)


def _people_text(people: Iterable[Person]) -> str:
    texts = []
    for person in people:
        texts += [fold(f"{person.name} {person.address}"), address_token(person.address)]
    return " ".join(texts)


def _thread_links(copies: list[Copy], message_id: str, references: list[str]) -> set[ThreadLink]:
    """What ties a message to its thread: Mail's conversation, its root and parent, and its id."""
    ties: list[int | str] = [copy.conversation for copy in copies if copy.conversation > 0]
    if references:
        root, parent = references[0], references[-1]
        ties += [root, parent]
    links = {ThreadLink(link_digest(tie), is_own_id=False) for tie in ties}
    if message_id:
        links.add(ThreadLink(link_digest(message_id), is_own_id=True))
    return links
