"""The options of an action that needs one, narrowed as one types."""

from __future__ import annotations

from mailspur.folding import words
from mailspur.index.reader import Index, prominence
from mailspur.index.records import FLAG_COLORS
from mailspur.search.meaning import starts_words

NO_FLAG = "none"


def choices(action: str, id: str, typed: str) -> list[tuple[str, str, str]]:
    """The value to perform it with, a title and a detail for each."""
    with Index() as index:
        message = index.message(id)
        if action == "flag":
            options = [(color, color.title(), "") for color in FLAG_COLORS]
            options[:0] = [(NO_FLAG, "Clear Flag", "")] if message.flag is not None else []
        else:
            here = message.mailboxes[0]
            others = [box for box in index.mailboxes.values() if box is not here]
            others.sort(key=lambda box: (box.account_id != here.account_id, prominence(box)))
            options = [(str(box.key), box.name, box.account) for box in others]
    return [option for option in options if starts_words(words(typed), words(f"{option[1]} {option[2]}"))]
