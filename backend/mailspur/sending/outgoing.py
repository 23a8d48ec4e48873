"""A draft's file as a server is given it."""

from __future__ import annotations

import re
from codecs import BOM_UTF8

from mailspur.drafts.draft import StoredDraft
from mailspur.drafts.eml import changing, reading, writing
from mailspur.drafts.recipients import is_valid
from mailspur.errors import MailspurError

_ALTERED_ON_THE_WAY = {
    "a line of more than 998 bytes": re.compile(rb"(?m)^[^\r\n]{999}"),
    "bytes that are not encoded": re.compile(rb"\0|\r(?!\n)"),
}
_MBOX_LINE = re.compile(rb"\AFrom .*\n")


class Outgoing:
    def __init__(self, stored: StoredDraft) -> None:
        self.message_id, self.date = stored.draft.message_id, writing.date_now()
        file = _MBOX_LINE.sub(b"", stored.data.removeprefix(BOM_UTF8))
        dated = changing.with_headers(file, {"Date": self.date, reading.MAYBE_SENT: ""})
        lines = dated.replace(b"\r\n", b"\n").removesuffix(b"\n") + b"\n"
        # The user's own copy says who had a blind one, as Mail's does.
        self.own_copy = lines.replace(b"\n", b"\r\n")
        self.message = changing.with_headers(self.own_copy, {"Bcc": "", "Resent-Bcc": ""})
        addresses = {person.address.lower(): person.address for person in stored.draft.everyone}
        self.recipients = list(addresses.values())


def require_fit(stored: StoredDraft) -> None:
    """Only a file that another program wrote or changed can fail."""
    for flaw, pattern in _ALTERED_ON_THE_WAY.items():
        if pattern.search(stored.data):
            raise _unfit(f"It has {flaw}, which a server may change.")
    draft = stored.draft
    for person in (draft.sender, *draft.everyone):
        if person and not (person.address.isascii() and is_valid(person.address)):
            raise _unfit(f"“{person.address}” is not an address that a server takes.")
    if draft.misread:
        raise _unfit(f"Its {draft.misread[0]} cannot be read for sure.")


def _unfit(reason: str) -> MailspurError:
    cause = f"The draft cannot be sent as it is. {reason}"
    return MailspurError("unfit_draft", cause, "Correct it with `draft edit`.")
