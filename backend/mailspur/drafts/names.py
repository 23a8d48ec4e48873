"""From the names that people type for recipients to addresses, and who is new among them."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from mailspur import people
from mailspur.drafts.recipients import is_valid, may_be_surname, split
from mailspur.errors import MailspurError, Notice
from mailspur.index.reader import Index
from mailspur.model import Person
from mailspur.people import Contact
from mailspur.text.display import day
from mailspur.text.folding import words

# For a command or a tool, where nobody sees whom a name stands for until it counts.


def with_addresses(fields: Mapping[str, str]) -> tuple[dict[str, Any], list[Notice]]:
    """Each list with its names as addresses, and a notice of each. Raises if one is unclear."""
    filled, notices = dict(fields), []
    for field, typed in fields.items():
        pieces = _with_surnames_joined(split(typed))
        named = {
            piece: _only_one_named(piece.strip('"'))
            for piece in pieces
            if "@" not in piece and words(piece)
        }
        filled[field] = "; ".join(
            named[piece].address if piece in named else piece for piece in pieces
        )
        for name, person in named.items():
            cause = f"“{name}” stands for {person}."
            notices.append(Notice("name_completed", cause, "For anyone else, give the address."))
    return filled, notices


def _with_surnames_joined(pieces: list[tuple[str, str]]) -> list[str]:
    """A comma parts two people, but for `Dupont, Jean <address>` and someone's whole name."""
    joined: list[str] = []
    surname = ""
    for piece, separator in pieces:
        if surname and _is_one_person(surname, piece):
            joined[-1], surname = f"{surname}, {piece}", ""
        else:
            joined.append(piece)
            surname = piece if may_be_surname(piece, separator) else ""
    return joined


def _is_one_person(surname: str, following: str) -> bool:
    given, bracket, address = following.partition("<")
    if not bracket:
        whole = f"{surname} {following}"
        return any(
            sorted(words(each.person.name)) == sorted(words(whole)) for each in _meant(whole)
        )
    is_full_name = len(given.split()) > 1 and not set(words(surname)) <= set(words(address))
    if is_full_name and _meant(surname):
        cause = f"“{surname}, {following}” could be one recipient or two."
        hint = "Put a semicolon between two people, or quotes around a name."
        raise MailspurError("ambiguous_recipient", cause, hint)
    return bool(given)


def _meant(name: str) -> list[Contact]:
    """Nobody, without an index."""
    try:
        with Index() as index:
            return people.possibly_meant(index, name)
    except MailspurError:
        return []


def _only_one_named(name: str) -> Person:
    choices = [contact.person for contact in _meant(name) if is_valid(contact.person.address)]
    if not choices:
        cause = f"“{name}” is not an email address, nor a correspondent in your indexed mail."
        raise MailspurError("bad_address", cause, "Give the whole address.")
    if len(choices) > 1:
        cause = f"“{name}” could be {'; or '.join(map(str, choices))}."
        raise MailspurError("ambiguous_recipient", cause, "Give the address, or more of the name.")
    return choices[0]


def stranger_warnings(recipients: Sequence[Person], *, or_why_not: bool = False) -> list[Notice]:
    """It takes an index, which drafting does not need."""
    addresses = dict.fromkeys(person.address for person in recipients)
    try:
        with Index() as index:
            strangers = ", ".join(filter(people.User(index).is_stranger, addresses))
    except MailspurError as error:
        cause = f"Mailspur cannot tell whether you know these recipients. {error.message}"
        return [Notice("unchecked_recipients", cause, "Check each address.")] if or_why_not else []
    if not strangers:
        return []
    message = f"You have never exchanged mail with {strangers}."
    return [Notice("new_recipient", message, "Check the address, and what goes to it.")]


# For a launcher, which shows each guess. Without an index, nobody is found.


@dataclass(frozen=True)
class RecipientCompletion:
    contact: Contact
    recipients: str  # What the whole list becomes.
    question: str = ""  # Set if it is one of the addresses that an earlier name may stand for.

    @property
    def text(self) -> str:
        """What the field becomes, ready for more typing."""
        return self.recipients if self.question else f"{self.recipients}, "

    @property
    def title(self) -> str:
        return " · ".join(filter(None, [str(self.contact.person), self.last_used]))

    @property
    def last_used(self) -> str:
        date = self.contact.last_used
        return f"Last used {day(date)}" if date else ""


def complete_recipients(typed: str, limit: int) -> list[RecipientCompletion]:
    """People whom the last recipient typed may be, each with a list that a draft accepts.

    While an earlier name leaves a choice of addresses, it is those that are returned.
    """
    if not is_valid(typed):
        typed = typed.rstrip(",; ")  # After "dupont,", it is still Dupont who is to be completed.
    cut = max(typed.rfind(","), typed.rfind(";")) + 1
    before, last = f"{typed[:cut]} ".lstrip(), typed[cut:].strip()
    # As typed, since in "Dupont, Jean" both names may be the same person's.
    unwanted = {word.strip("<>") for word in re.split(r"[\s,;]+", before.lower())}
    try:
        with Index() as index:
            before, choices = _with_names_completed(index, before, rest=last)
            if choices:
                return choices
            own = set() if last else set(people.own_addresses(index))
            found = people.matching(index, last, limit + len(unwanted), leaving_out=own)
    except MailspurError:
        return []
    offers = [
        RecipientCompletion(contact, before + contact.person.address)
        for contact in found
        if contact.person.address not in unwanted
    ]
    return [offer for offer in offers if is_valid(offer.recipients)][:limit]


def complete_names(recipients: str) -> tuple[str, list[RecipientCompletion]]:
    """A finished list with its names as addresses, and the choices that the user has to make."""
    try:
        with Index() as index:
            return _with_names_completed(index, recipients)
    except MailspurError:
        return recipients, []


def _with_names_completed(
    index: Index, recipients: str, rest: str = ""
) -> tuple[str, list[RecipientCompletion]]:
    """Each bare name becomes the current address of its likeliest owner, up to one with several."""
    if is_valid(recipients):
        return recipients, []
    pieces = [piece.strip() for piece in recipients.replace(";", ",").split(",")]
    for position, (piece, following) in enumerate(zip(pieces, [*pieces[1:], ""])):
        is_surname = "<" in following and not piece.islower()  # As in `Dupont, Jean <address>`.
        is_name = words(piece) and not (is_valid(piece) or is_surname or set(piece) & set('"<'))
        current = people.current_addresses(index, piece) if is_name else []
        choices = []
        for contact in current:
            filled = [*pieces[:position], contact.person.address, *pieces[position + 1 :]]
            choices.append(
                RecipientCompletion(
                    contact, ", ".join(filled) + rest, f"Which address for “{piece}”?"
                )
            )
        if len(choices) > 1:
            return recipients, choices
        if current:
            pieces[position] = current[0].person.address
    return ", ".join(pieces), []
