"""What there is to choose from, for the actions on a message that need a choice."""

from __future__ import annotations

from mailspur.errors import MailspurError
from mailspur.index.reader import Index
from mailspur.index.records import Mailbox, prominence
from mailspur.launcher import catalog
from mailspur.launcher.screen import Action, Offer, Request, Row, Screen
from mailspur.messages.read import leads_to, read
from mailspur.model import FlagColor, Role
from mailspur.search.resolve import names_account
from mailspur.text.folding import starts_words, words

_DETAIL_LABELS = {"code": "One-time code", "iban": "IBAN, checksum verified", "phone": "Phone"}


def flags(request: Request) -> Screen:
    with Index() as index:
        is_flagged = index.message(request.target).flag is not None
    titles = {"": "Clear Flag"} if is_flagged else {}
    titles |= {color.value: color.value.title() for color in FlagColor}
    listed = [_option(catalog.SET_FLAG, request, color, title) for color, title in titles.items()]
    return Screen(listed, is_question=True)


def mailboxes(request: Request) -> Screen:
    with Index() as index:
        here, *also_in = index.message(request.target).mailboxes
        others = sorted(set(index.mailboxes.values()) - {here}, key=prominence)
    # A move to an account that has its own copy takes that copy, and so crosses nothing.
    own = {mailbox.account_id for mailbox in [here, *also_in]}
    others.sort(key=lambda box: (box.account_id != here.account_id, box.account_id not in own))
    listed = []
    for mailbox in others:
        is_elsewhere = mailbox.account_id not in own
        if _is_named(mailbox, request.query, needs_account=is_elsewhere):
            title, detail = mailbox.name, mailbox.account
            if is_elsewhere:
                title, detail = str(mailbox), "In another account"
            listed.append(_option(catalog.MOVE_HERE, request, str(mailbox.key), title, detail))
    return Screen(listed, is_question=True)


def links_to_open(request: Request) -> Screen:
    return _links(catalog.OPEN_WEB_LINK, request)


def links_to_copy(request: Request) -> Screen:
    return _links(catalog.COPY_VALUE, request)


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


def _links(action: Action, request: Request) -> Screen:
    """The host comes first, where a long text cannot push it out of sight."""
    listed = []
    for link in read(request.target).links:
        host = leads_to(link)
        has_own_text = link.text and link.text not in link.url
        title = f"{host} · {link.text}" if has_own_text else host
        listed.append(_option(action, request, link.url, title, link.url))
    if not listed:
        raise _no_options("This message has no link.")
    return Screen(listed, is_question=True)


def _option(action: Action, request: Request, value: str, title: str, detail: str = "") -> Row:
    offers = [Offer(action, request.target, value)]
    return Row(f"option {value}", title, action.icon, [detail], offers, completion=title)


def _no_options(message: str) -> MailspurError:
    return MailspurError("no_options", message, "Go back with Escape.")
