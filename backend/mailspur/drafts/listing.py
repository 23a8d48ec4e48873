# TEMPORARY: use folder.listed and folder.Shelf
from typing import NamedTuple

from mailspur.drafts import folder
from mailspur.drafts.folder import Shelf
from mailspur.drafts.folder import has_any as has_any  # MOVED
from mailspur.drafts.summaries import Summary as Summary  # MOVED
from mailspur.errors import Notice

SENT, DISCARDED, SPENT = Shelf.SENT, Shelf.DISCARDED, ".mailspur-spent-messages"


class Listing(NamedTuple):
    drafts: list[Summary]
    notices: list[Notice]


def drafts_folder() -> str:
    return str(Shelf.WAITING.path)


def waiting() -> Listing:
    return Listing(*folder.listed())


def chosen(*, only_discarded: bool, only_sent: bool) -> Listing:
    return Listing(*folder.listed(Shelf.chosen(discarded=only_discarded, sent=only_sent)))
