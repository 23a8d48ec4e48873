"""From the stored copies of one message to all that the index keeps of it."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from email.utils import parseaddr
from pathlib import Path

from mailspur.applemail.bulk import is_automatic, is_bulk
from mailspur.applemail.content import Content
from mailspur.applemail.copies import Copy
from mailspur.applemail.pictures import has_made_up_name
from mailspur.applemail.records import TextPart
from mailspur.applemail.store import Store, changed_at
from mailspur.documents.formats import FileKind, format_of
from mailspur.index.digests import link_digest, text_digest
from mailspur.index.entry import Entry, ListedAttachment, SearchableText, ThreadLink, WatchedPath
from mailspur.index.schema import FILE_SHIFT, MARK, address_token
from mailspur.model import FileState, Person
from mailspur.sync.lookalikes import tell_apart
from mailspur.sync.readings import MAX_BODY_CHARACTERS, Reading, best_reading
from mailspur.text.folding import fold, words
from mailspur.text.markup import visible_text
from mailspur.text.quotations import with_quotations_marked, without_quotations
from mailspur.text.terms import terms_of

_BATCH_CHARACTERS = 4_000_000
_MOST_ATTACHMENTS = 1 << FILE_SHIFT

_REPLY_PREFIXES = re.compile(r"^(?:(?:re|r[eé]f|fwd?|tr|aw|wg|rv|sv)\s*:\s*)+", re.IGNORECASE)
_WRAPPER_NAMES = {"winmail.dat", "smime.p7m", "smime.p7s"}


def read_entries(store: Store, rows_by_id: dict[str, list[int]]) -> dict[str, list[Entry]]:
    """For each id one entry, none if no row holds it now, or several if it stands for lookalikes.

    To bound memory, the last ids are left out once the others have given much text.
    """
    copies_by_id = defaultdict(list)
    for copy in store.copies([row for rows in rows_by_id.values() for row in rows], checksums=True):
        copies_by_id[copy.id].append(copy)
    entries_by_id: dict[str, list[Entry]] = {}
    characters = 0
    for shared_id in rows_by_id:
        entries = [
            make_entry(id, copies, best_reading(store, copies))
            for id, copies in tell_apart(copies_by_id[shared_id]).items()
        ]
        entries_by_id[shared_id] = entries
        characters += sum(entry.text.characters for entry in entries)
        if characters > _BATCH_CHARACTERS:
            break
    return entries_by_id


def make_entry(id: str, copies: list[Copy], reading: Reading) -> Entry:
    lead, content = reading.copy, reading.content
    # Only the sent copy has blind recipients, and it may not be the one that was read.
    bcc = tuple(dict.fromkeys(person for copy in copies for person in copy.bcc))
    attachments = _attachments(lead, content)
    text = SearchableText(
        body=f"{reading.body} {MARK}",
        subject=_terms(lead.subject),
        sender=_people_text([lead.sender]),
        to=_people_text(lead.to),
        cc=_people_text(lead.cc),
        bcc=_people_text(bcc),
        filenames="".join(f"{_terms(each.name)} {MARK} " for each in attachments),
        unquoted=_unquoted(lead, content),
    )
    fields = {"to": lead.to, "cc": lead.cc, "bcc": bcc}
    message_id = (content and content.message_id) or lead.message_id
    date = min(copy.date for copy in copies)
    return Entry(
        id=id,
        lead=lead,
        copies=copies,
        signatures={copy.row: copy.signature() for copy in copies},
        date=date,
        message_id=message_id,
        submitter=_submitter(content),
        recipients=[(field, person) for field, people in fields.items() for person in people],
        attachments=attachments,
        body_state=reading.state,
        body_length=len(reading.body),
        has_links=bool(content and content.links),
        is_bulk=lead.bulk or is_bulk(lead.sender, content.headers if content else None),
        is_automatic=is_automatic(lead.sender, content.headers if content else None),
        text=text,
        text_digest=text_digest(date, attachments, text),
        topic=" ".join(words(_REPLY_PREFIXES.sub("", lead.subject))),
        thread_links=_thread_links(copies, message_id, content.references if content else []),
        awaited=reading.awaited,
        separate_files=_separate_files(reading),
    )


def _terms(text: str) -> str:
    return terms_of(text, MAX_BODY_CHARACTERS).text


def _unquoted(copy: Copy, content: Content | None) -> str:
    if not content or not (content.references or _REPLY_PREFIXES.match(copy.subject)):
        return ""
    plain = [text.source for text in content.texts if not text.is_html and text.source.strip()]
    body = "\n".join(plain or map(_visible_with_quotations_marked, content.texts))
    return f"{_terms(without_quotations(body))} {MARK}"


def _visible_with_quotations_marked(page: TextPart) -> str:
    marked = with_quotations_marked(page.source)
    if marked == page.source:
        # Rendering HTML is slow, and the part keeps the rendering made for the message's body.
        return page.visible()
    return visible_text(marked)


def _submitter(content: Content | None) -> str:
    _, address = parseaddr(content.headers.get("Sender") if content else "")
    return address.lower()


def _attachments(copy: Copy, content: Content | None) -> list[ListedAttachment]:
    """The attachments in the file, then any that only Mail's database knows of."""
    listed = []
    for found in content.attachments if content else []:
        state = FileState.NOT_DOWNLOADED if found.source is None else FileState.WAITING
        listed.append(ListedAttachment(found.part, found.name, found.size, state))
    parts_in_file = content.parts if content else set()
    names_in_file = {each.name for each in listed} | _WRAPPER_NAMES
    if content:
        names_in_file |= {each.name for each in content.unlisted}
    for known in copy.attachments:
        is_in_file = known.part in parts_in_file or known.name in names_in_file
        if not is_in_file and not _is_named_like_a_logo(known.name):
            listed.append(
                ListedAttachment(known.part, known.name, size=0, state=FileState.NOT_DOWNLOADED)
            )
    return listed[:_MOST_ATTACHMENTS]


def _is_named_like_a_logo(name: str) -> bool:
    """With no file to look at, that is all that tells a signature's logo from an attachment."""
    return format_of(name).kind is FileKind.IMAGE and has_made_up_name(name)


def _separate_files(reading: Reading) -> dict[int, WatchedPath]:
    files = {}
    for position, attachment in enumerate(reading.content.attachments if reading.content else []):
        if isinstance(attachment.source, Path):
            path = str(attachment.source)
            files[position] = WatchedPath(path, changed_at(path, reading.started_at))
    return files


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
