"""The line under a message's subject.

Alfred cuts it after about ninety characters, so why the message matched comes before where it is.
Whether it is unread or flagged is left to its icon.
"""

from __future__ import annotations

from mailspur.index.records import Message
from mailspur.model import Role
from mailspur.text import display

_SEPARATOR = " · "
_LONGEST_NAME = 24
_LONGEST_FILENAME = 32
_LATEST_START_OF_MATCH = 72
_GMAIL_FOLDERS = ("[Gmail]/", "[Google Mail]/")


def message_subtitle(message: Message) -> str:
    latest = message.latest
    details = [_shortened(latest.who, _LONGEST_NAME), display.when(latest.date)]
    if message.shortfall:
        details.insert(0, str(message.shortfall))
    if message.thread:
        details.append(f"{message.thread.size} messages")
    if message.match_label:
        details.append(message.match_label)
    if message.matched_file:
        details.append(_files(message.matched_file, message))
    if message.excerpt:
        used = len(_SEPARATOR.join([*details, ""]))
        details.append(_excerpt(message, lead_room=_LATEST_START_OF_MATCH - used))
    details.append(_place(message))
    if message.filenames and not message.matched_file:
        details.append(_files(message.filenames[0], message))
    return _SEPARATOR.join(details)


def _excerpt(message: Message, lead_room: int) -> str:
    """Without as many of the words before the match as would push it out of sight."""
    if message.excerpt_lead <= lead_room:
        return message.excerpt
    earliest = message.excerpt_lead - max(0, lead_room)
    space = message.excerpt.find(" ", earliest, message.excerpt_lead)
    return "…" + message.excerpt[space + 1 if space >= 0 else message.excerpt_lead :]


def _place(message: Message) -> str:
    # Every message of a Gmail account is in All Mail, which therefore says nothing.
    mailboxes = [box for box in message.mailboxes if box.role is not Role.ALL] or message.mailboxes
    name = mailboxes[0].name
    for folder in _GMAIL_FOLDERS:
        name = name.removeprefix(folder)
    return _one_of(f"{mailboxes[0].account} ▸ {name}", len(mailboxes))


def _files(name: str, message: Message) -> str:
    return _one_of(f"📎 {_shortened(name, _LONGEST_FILENAME)}", len(message.filenames))


def _one_of(name: str, count: int) -> str:
    return f"{name} +{count - 1}" if count > 1 else name


def _shortened(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[: longest - 1]}…"
