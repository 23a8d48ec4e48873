"""What the index says of a draft's recipients: whom a name stands for, and who is a stranger.

Unlike `completion`, it never guesses, since a command or a tool shows nothing until it has acted.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from mailspur import people
from mailspur.drafts.recipients import is_valid, may_be_surname, split
from mailspur.errors import MailspurError, Notice
from mailspur.index.reader import Index
from mailspur.model import Person
from mailspur.people import Contact
from mailspur.text.folding import words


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
    """Raises if it could as well be one as two."""
    given, bracket, address = following.partition("<")
    if bracket:
        is_full_name = len(given.split()) > 1 and not set(words(surname)) <= set(words(address))
        if is_full_name and _is_known(surname):
            raise _one_or_two(surname, following)
        return bool(given)
    if "@" in following:
        return False
    whole = sorted(words(f"{surname} {following}"))
    if any(sorted(words(each.person.name)) == whole for each in _meant(f"{surname}, {following}")):
        return True
    # “Moreau, Claire” may be someone who is not in the mail, and not a Moreau and a Claire who are.
    if following[0].isupper() and _is_first_name(following) and not _is_first_name(surname):
        raise _one_or_two(surname, following)
    return False


def _is_first_name(word: str) -> bool:
    """Of someone in the mail, whether they are named “Claire Simonet” or “Simonet, Claire”."""
    first_names = [words(each.person.name.rpartition(",")[2])[:1] for each in _meant(word)]
    return words(word) in first_names


def _one_or_two(surname: str, following: str) -> MailspurError:
    cause = f"“{surname}, {following}” could be one recipient or two."
    hint = "Put a semicolon between two people, or quotes around a name."
    return MailspurError("ambiguous_recipient", cause, hint)


def _is_known(name: str) -> bool:
    try:
        return bool(_meant(name))
    except MailspurError:  # An address must work without an index.
        return False


def _meant(name: str) -> list[Contact]:
    try:
        with Index() as index:
            return people.possibly_meant(index, name)
    except MailspurError as error:
        cause = f"“{name}” is not an email address, and no name can be looked up. {error.message}"
        raise MailspurError("bad_address", cause, "Give the whole address.") from error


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
    """Without an index there is none or, with `or_why_not`, a notice that nobody was checked."""
    if not recipients:
        return []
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
