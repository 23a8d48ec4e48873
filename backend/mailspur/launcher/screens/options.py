"""What there is to choose from, for the actions on a message that need a choice."""

from __future__ import annotations

from contextlib import suppress

from mailspur.errors import MailspurError
from mailspur.index.lookups import conversation_of
from mailspur.index.reader import Index
from mailspur.index.records import Mailbox
from mailspur.launcher import catalog
from mailspur.launcher.screen import Action, Offer, Request, Row, Screen
from mailspur.messages.read import leads_to, read
from mailspur.messages.selection import Selection
from mailspur.model import FlagColor, Role
from mailspur.search.listed import Verb
from mailspur.search.resolve import names_account
from mailspur.text.folding import fold, starts_words, words

# In the order in which they are offered.
_DESTINATIONS = (Role.NONE, Role.ARCHIVE, Role.ALL, Role.INBOX, Role.JUNK, Role.TRASH)
# Mail lists these among an account's folders.
_NOT_FOR_MAIL = (
    *("outbox", "sendlater", "notes", "tasks", "journal", "conversation history"),
    *("boite d envoi", "taches", "historique des conversations"),
)
_DETAIL_LABELS = {"code": "One-time code", "iban": "IBAN, checksum verified", "phone": "Phone"}


def colors(request: Request) -> Screen:
    listed = [_option(catalog.FLAG, request, color.value, color.title()) for color in FlagColor]
    return Screen(listed, is_question=True)


def mailboxes(request: Request) -> Screen:
    with Index() as index:
        selection = Selection.of_row(request.target, request.value)
        messages, in_list = selection.messages(index, request.target, Verb.MOVE)
        sources = [in_list.sources(Verb.MOVE, each.mailboxes) for each in reversed(messages)]
        everywhere = sorted(index.mailboxes.values(), key=_as_destination)
    here = sources[0][0]
    # A move to an account that has its own copy takes that copy, and so crosses nothing.
    own = {mailbox.account_id for boxes in sources for mailbox in boxes}
    everywhere.sort(key=lambda box: (box.account_id != here.account_id, box.account_id not in own))
    listed = []
    for mailbox in everywhere:
        is_elsewhere = mailbox.account_id not in own
        holds_all = all(boxes[0] == mailbox for boxes in sources)
        if not holds_all and _is_named(mailbox, request.query, needs_account=is_elsewhere):
            title, detail = mailbox.name, mailbox.account
            if is_elsewhere:
                title, detail = str(mailbox), "In another account"
            value = f"{mailbox.key} {request.value}"
            listed.append(_option(catalog.MOVE_HERE, request, value, title, detail))
    return Screen(listed, is_question=True)


def links(request: Request) -> Screen:
    return _links(request, catalog.OPEN_WEB_LINK, catalog.COPY_VALUE)


def links_to_copy(request: Request) -> Screen:
    return _links(request, catalog.COPY_VALUE)


def idle(request: Request) -> dict[str, list[str]]:
    """The names of the actions that would find nothing to act on in this message."""
    needed: dict[str, object] = {}
    with suppress(MailspurError):  # Choosing an action then says what is wrong.
        with Index() as index:
            others = len(conversation_of(index, index.message(request.target).seq)) - 1
        needed |= {"thread": others, "from-start": others}
        message = read(request.target)
        needed |= {"links": message.links, "links-to-copy": message.links}
        needed |= {"details": message.details}
    return {"names": [name for name, found in needed.items() if not found]}


def details(request: Request) -> Screen:
    listed = [
        _option(catalog.COPY_VALUE, request, detail.value, detail.text, _DETAIL_LABELS[detail.kind])
        for detail in read(request.target).details
    ]
    if not listed:
        raise _no_options("No code, phone number or valid IBAN was found in this message.")
    return Screen(listed, is_question=True)


def _is_named(mailbox: Mailbox, typed: str, *, needs_account: bool) -> bool:
    if needs_account and words(typed) and not names_account(typed, mailbox):
        return False
    role = Role.ARCHIVE if mailbox.role is Role.ALL else mailbox.role  # As Gmail archives.
    return starts_words(words(typed), words(f"{mailbox} {role}"))


def _as_destination(mailbox: Mailbox) -> tuple[int, str, str]:
    """Sorts first where people file mail, and last what Mail or a server fills by itself."""
    is_real = not mailbox.is_gmails_choice and " ".join(words(mailbox.name)) not in _NOT_FOR_MAIL
    is_likely = is_real and mailbox.role in _DESTINATIONS
    rank = _DESTINATIONS.index(mailbox.role) if is_likely else len(_DESTINATIONS)
    return rank, mailbox.account, fold(mailbox.name)


def _links(request: Request, first: Action, *others: Action) -> Screen:
    """The host comes first, where a long text cannot push it out of sight."""
    listed = []
    for link in read(request.target).links:
        host = leads_to(link)
        has_own_text = link.text and link.text not in link.url
        title = f"{host} · {link.text}" if has_own_text else host
        row = _option(first, request, link.url, title, link.url)
        row.offers += [Offer(action, request.target, link.url) for action in others]
        row.copied = link.url
        listed.append(row)
    if not listed:
        raise _no_options("This message has no link.")
    return Screen(listed, is_question=True)


def _option(action: Action, request: Request, value: str, title: str, detail: str = "") -> Row:
    offers = [Offer(action, request.target, value)]
    return Row(f"option {value}", title, action.icon, [detail], offers, completion=title)


def _no_options(message: str) -> MailspurError:
    return MailspurError("no_options", message, "Go back with Escape.")
