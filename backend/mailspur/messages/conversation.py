"""A whole conversation as one text: oldest first, and each thing said once."""

from __future__ import annotations

import sys
from dataclasses import dataclass, replace

from mailspur.errors import Notice
from mailspur.index.reader import Index
from mailspur.messages import labels, read
from mailspur.messages.read import FullMessage
from mailspur.search.find import find_thread
from mailspur.search.hits import title_of
from mailspur.text import display
from mailspur.text.quotations import EarlierMessages

_ONLY_QUOTES = "[It only quotes earlier messages.]"
_UNSENT = "[A draft, which has not been sent]"
_RULE = "─" * 24


@dataclass(frozen=True)
class Conversation:
    messages: list[FullMessage]  # Their bodies lack what they repeat.
    notices: list[Notice]

    def __str__(self) -> str:
        subject = title_of(self.messages[0].message)
        title = f"{subject} · {display.count(len(self.messages), 'message')}"
        return "\n\n".join([title, *(_entry(each, subject) for each in self.messages)])


def read_conversation(id: str) -> Conversation:
    thread = find_thread(id, limit=sys.maxsize)
    earlier, messages = EarlierMessages(), []
    with Index() as index:
        for message in [hit.message for hit in thread.hits] or [index.message(id)]:
            full = read.text_or_reason(index, message)
            body = earlier.removed_from(full.body)
            if full.body.strip() and not body:
                body = _ONLY_QUOTES
            messages.append(replace(full, body=body))
            if message.is_draft:  # Nobody has read it, so nobody can be quoting it.
                continue
            people = [message.sender, *message.recipients("to"), *message.recipients("cc")]
            earlier.add(" ".join([message.subject, *map(str, people)]), full.body)
    return Conversation(messages, thread.notices)


def _entry(full: FullMessage, first_subject: str) -> str:
    message = full.message
    lines = [_RULE, f"{message.sender} · {display.day_and_time(message.date)}"]
    if message.is_draft:
        lines.insert(1, _UNSENT)
    elif message.mailboxes[0].role.is_discarded:  # Where an abandoned draft ends too.
        lines.insert(1, f"[In {message.mailboxes[0]}]")
    for field in ("to", "cc"):
        if people := message.recipients(field):
            lines.append(f"{field.title()}: {', '.join(person.label for person in people)}")
    if not title_of(message).endswith(first_subject):
        lines.append(f"Subject: {title_of(message)}")
    lines += [f"📎 {labels.name_and_size(file)}" for file in full.files]
    return "\n".join([*lines, "", full.body]).rstrip()
