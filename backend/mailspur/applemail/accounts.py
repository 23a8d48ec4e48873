"""Account names and the user's own addresses, from the system's account database."""

from __future__ import annotations

import plistlib
import re
from collections import defaultdict
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from mailspur.applemail.database import ForeignDatabase
from mailspur.errors import MailspurError
from mailspur.text.display import one_line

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
class Account:
    name: str
    addresses: tuple[str, ...]  # The login comes last: an Apple ID need not be one of its own.


def read_accounts(mail_root: Path) -> dict[str, Account]:
    """Accounts by UUID. Search works without their names, so an unreadable database gives none."""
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
        accounts[uuid] = Account(one_line(name or login), addresses)
    return accounts


def _archived_strings(archive: bytes) -> list[str]:
    """NSKeyedArchiver keeps every string in one flat list, whatever shape they had."""
    try:
        return [item for item in plistlib.loads(archive)["$objects"] if isinstance(item, str)]
    except (ValueError, KeyError, TypeError):
        return []
