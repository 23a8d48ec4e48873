"""Completing recipients in a launcher, which shows each guess. It needs the index."""

from __future__ import annotations

import re
from dataclasses import dataclass

from mailspur import people
from mailspur.drafts.recipients import is_valid
from mailspur.errors import MailspurError
from mailspur.index.reader import Index
from mailspur.people import Contact
from mailspur.text.display import day
from mailspur.text.folding import words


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
