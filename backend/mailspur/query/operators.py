"""The query language, declared once. The parser, completion, help and docs follow this table."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto
from typing import Union

from mailspur.documents.formats import FileKind
from mailspur.model import Role
from mailspur.query.tree import TURNS, Column, Trait

Choice = Union[Trait, FileKind]

ROLES = (Role.INBOX, Role.SENT, Role.DRAFTS, Role.ARCHIVE, Role.TRASH, Role.JUNK)
ANYWHERE = "anywhere"
ME = ("me", "moi")

# Other words that people type for a choice or a role.
SYNONYMS = {
    "starred": "flagged",
    "attachments": "attachment",
    "spam": "junk",
    "bin": "trash",
    "draft": "drafts",
}
# For the choices whose name does not say enough.
_GLOSSES: dict[Choice, str] = {Trait.BULK: "a newsletter, list or notification"}


class Value(Enum):
    """How an operator's value is read. Each has its reader in `search/resolve.py`."""

    WORDS = auto()
    PERSON = auto()
    CHOICE = auto()
    MAILBOX = auto()
    ACCOUNT = auto()
    MESSAGE_ID = auto()
    LEAST_SIZE = auto()
    GREATEST_SIZE = auto()
    PERIOD = auto()
    FIRST_DATE = auto()
    END_DATE = auto()
    GREATEST_AGE = auto()
    LEAST_AGE = auto()


DATES = (Value.PERIOD, Value.FIRST_DATE, Value.END_DATE)


@dataclass(frozen=True, eq=False)
class Operator:
    example: str
    meaning: str
    value: Value
    columns: tuple[Column, ...] = ()  # Where words or a person are sought.
    choices: tuple[Choice, ...] = ()

    @property
    def name(self) -> str:
        return self.example.partition(":")[0]


def _one_of(name: str, verb: str, *choices: Choice) -> Operator:
    """An operator whose example and meaning are made from its choices."""
    *others, last = [f"{each} ({_GLOSSES[each]})" if each in _GLOSSES else each for each in choices]
    meaning = f"{verb} {', '.join(others)} or {last}"
    return Operator(f"{name}:{choices[0]}", meaning, Value.CHOICE, choices=choices)


_EVERYONE = (Column.FROM, Column.TO, Column.CC, Column.BCC)
_OPERATORS = (
    Operator("from:dupont", "Sent by a name, address, domain or me", Value.PERSON, (Column.FROM,)),
    Operator("to:me", "Sent to a name, address, domain or me", Value.PERSON, (Column.TO,)),
    Operator("cc:martin", "Copied to", Value.PERSON, (Column.CC,)),
    Operator("bcc:martin", "Blind-copied to, in mail you sent", Value.PERSON, (Column.BCC,)),
    Operator("with:dupont", "From, to or copied to", Value.PERSON, _EVERYONE),
    Operator(
        "person:jean@b.example",
        "With this person, under any of their addresses",
        Value.PERSON,
        _EVERYONE,
    ),
    Operator("subject:devis", "In the subject", Value.WORDS, (Column.SUBJECT,)),
    Operator("body:toiture", "In the text of the message", Value.WORDS, (Column.BODY,)),
    Operator("filename:pdf", "In an attachment’s name", Value.WORDS, (Column.FILENAMES,)),
    _one_of("has", "Has an", Trait.ATTACHMENT, FileKind.PDF, FileKind.SPREADSHEET, Trait.LINK),
    _one_of("is", "Is", Trait.UNREAD, Trait.READ, Trait.FLAGGED, *TURNS, Trait.BULK),
    Operator("in:inbox", f"In {', '.join(ROLES)}, anywhere, or a mailbox by name", Value.MAILBOX),
    Operator("label:chantiers", "Has a Gmail label, or is in that mailbox", Value.MAILBOX),
    Operator("id:a1@b.example", "Has this Message-ID", Value.MESSAGE_ID),
    Operator("account:work", "In an account", Value.ACCOUNT),
    Operator("larger:5M", "Larger than, in bytes, K, M or G", Value.LEAST_SIZE),
    Operator("smaller:100K", "Smaller than", Value.GREATEST_SIZE),
    Operator(
        "date:2023-04", "During a year, month or day; today, last-week…; or A..B", Value.PERIOD
    ),
    Operator("after:2023-04-11", "From the start of that year, month or day", Value.FIRST_DATE),
    Operator("before:2024", "Until the start of that year, month or day", Value.END_DATE),
    Operator(
        "newer_than:2w",
        "In the last so many days, weeks, months or years: d, w, m, y",
        Value.GREATEST_AGE,
    ),
    Operator("older_than:1y", "Before the last so many d, w, m or y", Value.LEAST_AGE),
)
OPERATORS = {operator.name: operator for operator in _OPERATORS}
_FRENCH = {"de": "from", "à": "to", "a": "to", "objet": "subject"}
FRENCH_NAMES = {french: OPERATORS[name] for french, name in _FRENCH.items()}

# The examples that `?` lists first.
ESSENTIALS = (
    *("from:dupont", "is:unanswered", "is:awaiting", "is:unread", "has:attachment", "in:inbox"),
    *("date:2023-04", "subject:devis", '"gros oeuvre"', "-newsletter"),
)

SYNTAX = {
    "is:unanswered": "Conversations in which a person wrote to you last",
    "is:awaiting": "Conversations in which you wrote last",
    '"gros oeuvre"': "These words, in this order",
    "-newsletter": "Without a word, phrase, operator or group",
    "devis OR quote": "Either; binds tighter than a space",
    "subject:(devis lot)": "Brackets group words",
    "raval* nord": "Any word that starts so",
    "de:dupont à:moi objet:devis": "French for from:, to:me and subject:; a: is à: too",
}
