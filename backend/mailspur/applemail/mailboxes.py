"""Accounts and their mailboxes, and the role that each mailbox plays whatever its language."""

from __future__ import annotations

import plistlib
import re
from collections import defaultdict
from collections.abc import Iterator
from configparser import ConfigParser
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from mailspur.applemail import layout
from mailspur.applemail.access import ForeignDatabase
from mailspur.errors import MailspurError
from mailspur.model import Role
from mailspur.text.display import one_line
from mailspur.text.folding import words

# Not `urlsplit`: the host is a folder name, and must keep its case.
URL = re.compile(r"(?P<scheme>[a-z-]+)://(?P<account>[^/]*)/(?P<path>.*)")

_ROLE_BITS = {
    0x10000: Role.TRASH,
    0x4000: Role.JUNK,
    0x8000: Role.SENT,
    0x1000: Role.DRAFTS,
    0x400: Role.ALL,
    0x800: Role.ARCHIVE,
}
# For servers that advertise no roles, and for Exchange, whose roles are kept nowhere known.
ROLE_NAMES = Path(__file__).with_name("mailbox_names.ini")
_SYSTEM_PARENTS = ("INBOX", "[Gmail]", "[Google Mail]")

_ADDRESS = re.compile(r"[^\s@<>]+@[^\s@<>]+\.[^\s@<>]+")

# Google and iCloud accounts leave their name, login and addresses to a parent row.
_ACCOUNTS = """
    SELECT own.ZIDENTIFIER, own.Z_PK, parent.Z_PK,
           coalesce(nullif(trim(own.ZACCOUNTDESCRIPTION), ''), parent.ZACCOUNTDESCRIPTION, ''),
           coalesce(nullif(own.ZUSERNAME, ''), parent.ZUSERNAME, '')
    FROM ZACCOUNT own LEFT JOIN ZACCOUNT parent ON parent.Z_PK = own.ZPARENTACCOUNT
"""
_HAS_PROPERTIES = "SELECT 1 FROM sqlite_master WHERE name = 'ZACCOUNTPROPERTY'"
_ADDRESS_PROPERTIES = """
    SELECT ZOWNER, CAST(ZVALUE AS BLOB) FROM ZACCOUNTPROPERTY
    WHERE ZKEY IN ('IdentityEmailAddress', 'EmailAddresses', 'appleIDAliases') AND ZVALUE NOT NULL
    ORDER BY ZKEY <> 'IdentityEmailAddress', ZKEY
"""


@dataclass(frozen=True)
class StoreAccount:
    name: str
    addresses: tuple[str, ...]  # The login comes last: an Apple ID need not be one of its own.


@dataclass(frozen=True, order=True)
class StoreMailbox:
    """A mailbox as Mail's store has it now. The index keeps its own record of each.

    Stored digests are made of its `repr`: to rename it or a field makes every copy look changed.
    """

    url: str
    account_id: str  # Empty for On My Mac, which AppleScript has no account for.
    account: str
    path: str  # As Mail stores it, decomposed. AppleScript wants it so.
    role: Role
    data_folder: str

    @property
    def name(self) -> str:
        return one_line(self.path)


def read_accounts(mail_root: Path) -> dict[str, StoreAccount]:
    """By UUID, from the system's database. Search works without, so if it fails there are none."""
    database = ForeignDatabase(mail_root.absolute().parent / "Accounts/Accounts4.sqlite")
    aliases: defaultdict[int, list[str]] = defaultdict(list)
    try:
        with closing(database), database.snapshot() as connection:
            rows = connection.execute(_ACCOUNTS).fetchall()
            if connection.execute(_HAS_PROPERTIES).fetchone():
                for owner, archive in connection.execute(_ADDRESS_PROPERTIES):
                    aliases[owner] += _archived_strings(archive)
    except MailspurError:
        return {}
    accounts = {}
    for uuid, own, parent, name, login in rows:
        candidates = [text.lower() for text in (*aliases[own], *aliases[parent], login)]
        addresses = tuple(dict.fromkeys(filter(_ADDRESS.fullmatch, candidates)))
        accounts[uuid] = StoreAccount(one_line(name or login), addresses)
    return accounts


def _archived_strings(archive: bytes) -> list[str]:
    """NSKeyedArchiver keeps every string in one flat list, whatever shape they had."""
    try:
        return [item for item in plistlib.loads(archive)["$objects"] if isinstance(item, str)]
    except (ValueError, KeyError, TypeError):
        return []


def read_mailboxes(
    folder: Path, urls: dict[int, str], accounts: dict[str, StoreAccount]
) -> dict[int, StoreMailbox]:
    """By Mail's row. Removed accounts keep their rows but not their folder, and are left out."""
    advertised = {
        name: dict(
            _advertised_roles(layout.read_plist(folder / name / ".mboxCache.plist").get("mboxes"))
        )
        for name in layout.list_folder(folder)
        if (folder / name).is_dir()
    }
    mailboxes = {}
    for row, url in urls.items():
        match = URL.fullmatch(url)
        if not match or (uuid := match["account"]) not in advertised:
            continue
        pieces = [unquote(piece) for piece in match["path"].rstrip("/").split("/")]
        path = "/".join(pieces)
        local = match["scheme"] == "local"
        name = accounts[uuid].name if uuid in accounts else ""
        if not name:
            name = "On My Mac" if local else f"Account {uuid[:8]}"
        mailboxes[row] = StoreMailbox(
            url=url,
            account_id="" if local else uuid,
            account=name,
            path=path,
            role=_role(pieces, advertised[uuid]),
            data_folder=layout.data_folder(folder / uuid, pieces),
        )
    return mailboxes


def _advertised_roles(tree: Any, parent: str = "") -> Iterator[tuple[str, Role]]:
    if not isinstance(tree, dict):
        return
    for name, mailbox in tree.items():
        attributes = mailbox.get("IMAPMailboxAttributes", 0)
        path = parent + one_line(name)
        yield path, next((role for bit, role in _ROLE_BITS.items() if attributes & bit), Role.NONE)
        yield from _advertised_roles(mailbox.get("IMAPMailboxChildren"), f"{path}/")


def _role(pieces: list[str], advertised: dict[str, Role]) -> Role:
    """A folder inside the Trash or Junk is as discarded as the folder around it."""
    roles = []
    for depth in range(1, len(pieces) + 1):
        role = advertised.get(one_line("/".join(pieces[:depth])), Role.NONE)
        roles.append(role_by_name(pieces[:depth]) if role is Role.NONE else role)
    return next((role for role in roles if role.is_discarded), roles[-1])


def role_by_name(pieces: list[str]) -> Role:
    """Only near the top: a user's own "Clients/Bin" is not the Trash."""
    *parents, name = pieces
    if any(parent not in _SYSTEM_PARENTS for parent in parents):
        return Role.NONE
    return _known_names().get(tuple(words(name.removeprefix("INBOX."))), Role.NONE)


@cache
def _known_names() -> dict[tuple[str, ...], Role]:
    """The role for each name, by the name's folded words."""
    languages = ConfigParser(interpolation=None)
    languages.read_string(ROLE_NAMES.read_text(encoding="utf-8"))
    return {
        tuple(words(name)): Role(role)
        for language in languages.values()
        for role, names in language.items()
        for name in names.split(",")
    }
