"""The From of a draft, and what to tell the user about it."""

from __future__ import annotations

from dataclasses import dataclass, field

from mailspur import settings
from mailspur.drafts.draft import Draft
from mailspur.drafts.recipients import is_valid, parse_recipients
from mailspur.errors import MailspurError, Notice
from mailspur.index.reader import Index, is_restricted
from mailspur.model import Person
from mailspur.people import User


@dataclass(frozen=True)
class Sender:
    person: Person | None
    notices: list[Notice] = field(default_factory=list)
    is_only_one: bool = False  # The user has no other address, so it need not be shown.


def choose(draft: Draft, asked: str = "") -> Sender:
    """The one asked for, a reply's own, that of the last exchange, or else the setting."""
    chosen = parse_recipients(asked)
    if len(chosen) > 1:
        raise _not_yours(asked, "Give one address.")
    default = parse_recipients(settings.FROM.text())
    try:
        with Index() as index:
            user = User(index)
            default = [person for person in default if not index.state.hides(person.address)]
            return _checked(chosen[0], user) if chosen else _likeliest(draft, default, user)
    except MailspurError as error:
        # Without the index, nothing says which addresses an assistant is kept from.
        if error.code == "not_your_address" or is_restricted():
            raise
        given = chosen or default  # Drafting needs no index.
        return Sender(given[0]) if given else _left_to_mail()


def of_reply(id: str) -> Person | None:
    """For a launcher to show. Only a message that does not name the user has to be read."""
    with Index() as index:
        user, message = User(index), index.message(id)
        if user.named_in(message):
            return user.sender_for(message)
    from mailspur.drafts.replies import make_reply

    reply = Draft()
    make_reply(reply, id, to_all=False)
    return reply.sender


def available() -> list[str]:
    try:
        with Index() as index:
            return User(index).senders
    except MailspurError:
        return []


def _likeliest(draft: Draft, default: list[Person], user: User) -> Sender:
    usual = draft.sender or user.sender_to(draft.everyone)
    only = [] if user.has_a_choice else [Person("", user.senders[0])]
    for person in (usual, *default, *only):
        if person and is_valid(person.address):
            return Sender(_named(person, user), is_only_one=bool(only))
    return _left_to_mail()


def _checked(person: Person, user: User) -> Sender:
    """Mail silently sends from its default account in place of an address that it lacks."""
    if person.address.lower() in user.senders or not user.senders:
        return Sender(_named(person, user))
    if user.has(person.address):
        cause = f"No account in Mail is known to have {person.address}, so Mail may replace it."
        return Sender(_named(person, user), [Notice("unsure_sender", cause, "Check From in Mail.")])
    choices, setting = ", ".join(user.senders), settings.FROM.called()
    raise _not_yours(str(person), f"Choose one of {choices}, or set a new alias as {setting}.")


def _named(person: Person, user: User) -> Person:
    return person if person.name else user.signing(person.address)


def _not_yours(asked: str, hint: str) -> MailspurError:
    return MailspurError("not_your_address", f"“{asked}” is not one of your addresses.", hint)


def _left_to_mail() -> Sender:
    hint = f"Check From in Mail, or set {settings.FROM.called()}."
    return Sender(None, [Notice("no_sender", "Mail will choose the sender.", hint)])
