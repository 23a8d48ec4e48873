"""Recognising newsletters, lists and notifications that Mail's own columns miss."""

from __future__ import annotations

import re

from mailspur.model import Person
from mailspur.text.headers import Headers, decode_words

_LIST_HEADERS = ("List-Id", "List-Unsubscribe", "List-Post", "Mailing-List")
_OUT_OF_OFFICE = re.compile(r"(?:automatic reply|réponse automatique|out of office)", re.IGNORECASE)
_ROBOT = re.compile(r"(?:no|do[-_.]?not|ne[-_.]?pas)[-_.]?(?:reply|repondre)|notifications?@")


def is_automatic(sender: Person, headers: Headers | None) -> bool:
    """An out-of-office answer, a bounce or a receipt: nobody is there to be answered."""
    if sender.address.startswith(("mailer-daemon", "postmaster@")):
        return True
    return headers is not None and (
        "X-Autoreply" in headers
        or headers.get("Content-Type").lower().startswith("multipart/report")
        or headers.get("Auto-Submitted").lower().startswith("auto-replied")
        # Exchange's are "auto-generated", like the comments of a ticket that can be answered.
        or bool(_OUT_OF_OFFICE.match(decode_words(headers.get("Subject"))))
    )


def is_bulk(sender: Person, headers: Headers | None) -> bool:
    if _ROBOT.match(sender.address):
        return True
    if headers is None:
        return False
    return (
        any(name in headers for name in _LIST_HEADERS)
        or headers.get("Precedence").lower() in ("bulk", "list", "junk")
        or headers.get("Auto-Submitted").lower().startswith("auto-")
    )
