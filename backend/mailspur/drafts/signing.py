"""An account's signature from Mail, made fit for every mail program."""

from __future__ import annotations

import re
from pathlib import Path

from mailspur import settings
from mailspur.applemail.signatures import chosen_signature
from mailspur.drafts.body import Signature, with_plain_line_ends
from mailspur.drafts.eml import reading
from mailspur.errors import MailspurError
from mailspur.index.reader import Index
from mailspur.model import Person
from mailspur.people import User

_REWRITES = (
    # It becomes a block in the draft's own page.
    (r"<head\b.*?</head\s*>|</?html\b[^>]*>|<!doctype[^>]*>", ""),
    (r"<(/?)body\b", r"<\1div"),
    # Only Mail shows a picture that is an `object`.
    (r"<object\b([^>]*?\s)data=([^>]*)>\s*</object\s*>", r"<img\1src=\2>"),
    (r"""\stype=["']?application/x-apple-msg-attachment["']?""", ""),
    # Mail drops an element of this class from a draft that it did not write.
    (r"""\sclass=["']?Apple-string-attachment["']?""", ""),
)


def signature_of(sender: Person | None) -> Signature:
    if sender is None:
        raise _no_signature("The draft has no sender, and so no signature.", "Give its sender")
    with Index() as index:
        account = User(index).account_of(sender.address)
    data = chosen_signature(Path(settings.MAIL_ROOT.path()), account)
    parts = list(reading.leaves(reading.parse(data or b"")))
    markup = with_plain_line_ends(reading.text_of(parts, "text/html"))
    for pattern, replacement in _REWRITES:
        markup = re.sub(pattern, replacement, markup, flags=re.IGNORECASE | re.DOTALL)
    if not markup.strip():
        cause = f"Mail has no signature chosen for {sender.address}."
        raise _no_signature(cause, "Choose one in Mail ▸ Settings ▸ Signatures")
    return Signature(markup.strip(), reading.pictures_shown(markup, parts))


def _no_signature(cause: str, remedy: str) -> MailspurError:
    return MailspurError("no_signature", cause, f"{remedy}, or do without one.")
