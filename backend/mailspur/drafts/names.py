"""From the names that people type for recipients to addresses, and who is new among them."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from mailspur import people
from mailspur.drafts.recipients import is_valid, split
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
        if is_valid(typed):
            continue
        pieces, filled[field] = split(typed), ""
        for (piece, separator), (following, _) in zip(pieces, [*pieces[1:], ("", "")]):
            if "@" not in piece and _is_name(piece, following):
                person = _only_one_named(piece)
                cause = f"“{piece}” stands for {person}."
                notices.append(
                    Notice("name_completed", cause, "For anyone else, give the address.")
                )
                piece = person.address
            filled[field] += piece + ("," if separator == "," else ";")
    return filled, notices


def _only_one_named(name: str) -> Person:
    try:
        with Index() as index:
            found = [contact.person for contact in people.possibly_meant(index, name)]
    except MailspurError as error:
        cause = f"“{name}” is not an email address, and no name can be looked up. {error.message}"
        raise MailspurError("bad_address", cause, "Give the whole address.") from error
    choices = [person for person in found if is_valid(person.address)]
    if not choices:
        cause = f"“{name}” is not an email address, nor the name of anyone in your mail."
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
        current = people.current_addresses(index, piece) if _is_name(piece, following) else []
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


def _is_name(piece: str, following: str) -> bool:
    is_surname = "<" in following and not piece.islower()  # As in `Dupont, Jean <address>`.
    return bool(words(piece)) and not (is_valid(piece) or is_surname or set(piece) & set('"<'))
