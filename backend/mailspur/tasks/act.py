"""What can be done to a message in Mail. Each function returns what to tell the user, once it is done."""

from __future__ import annotations

from mailspur.handoff.system import open_item
from mailspur.tasks.locate import locate


def open_message(id: str) -> str:
    located = locate(id)
    if located.message.link and not located.shares_message_id:
        open_item(located.message.link)  # Unlike a script, this needs no permission.
    else:
        located.tell_mail(located.copies[0], "open")
    return f"Opened “{located.message.title}”."
