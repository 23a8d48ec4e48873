"""Mailbox URLs, and the role each mailbox plays whatever its language."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

from mailspur.applemail import layout
from mailspur.applemail.accounts import Account
from mailspur.display import one_line
from mailspur.folding import words

# Not `urlsplit`: the host is a folder name, and must keep its case.
URL = re.compile(r"(?P<scheme>[a-z-]+)://(?P<account>[^/]*)/(?P<path>.*)")

DISCARDED_ROLES = ("trash", "junk")

_ROLE_BITS = {0x10000: "trash", 0x4000: "junk", 0x8000: "sent", 0x1000: "drafts", 0x400: "all", 0x800: "archive"}
# For servers that advertise no roles, and for Exchange, whose roles are kept nowhere known.
_ROLE_NAMES = {
    "inbox": "Inbox, Boîte de réception, Posteingang, Bandeja de entrada, Posta in arrivo, Postvak IN,"
    " Caixa de entrada, Входящие, 受信トレイ, 收件箱",
    "sent": "Sent, Sent Mail, Sent Messages, Sent Items, Envoyés, Messages envoyés, Éléments envoyés,"
    " Gesendet, Gesendete Elemente, Gesendete Objekte, Enviados, Elementos enviados, Itens enviados,"
    " Posta inviata, Verzonden items, Отправленные, 送信済みアイテム, 已发送邮件",
    "drafts": "Drafts, Brouillons, Entwürfe, Borradores, Bozze, Concepten, Rascunhos, Черновики, 下書き, 草稿",
    "trash": "Trash, Bin, Deleted Messages, Deleted Items, Corbeille, Éléments supprimés, Papierkorb,"
    " Gelöschte Elemente, Papelera, Elementos eliminados, Cestino, Posta eliminata, Verwijderde items,"
    " Prullenbak, Lixeira, Itens excluídos, Корзина, Удаленные, 削除済みアイテム, ゴミ箱, 已删除邮件",
    "junk": "Junk, Spam, Bulk Mail, Junk Email, Junk E-mail, Indésirables, Courrier indésirable, Pourriel,"
    " Correo no deseado, Posta indesiderata, Ongewenste e-mail, Lixo eletrônico, Спам, 迷惑メール, 垃圾邮件",
    "archive": "Archive, Archives, Archiv, Archivo, Archivio, Archief",
    "all": "All Mail, Tous les messages, Alle Nachrichten, Tutti i messaggi",
}
_ROLE_BY_NAME = {tuple(words(name)): role for role, names in _ROLE_NAMES.items() for name in names.split(",")}
_SYSTEM_PARENTS = ("INBOX", "[Gmail]", "[Google Mail]")


class Mailbox(NamedTuple):
    url: str
    account_id: str  # Empty for On My Mac, which AppleScript has no account for.
    account: str
    path: str  # As Mail stores it, decomposed. AppleScript wants it so.
    role: str
    data_folder: str

    @property
    def name(self) -> str:
        return one_line(self.path)


def read_mailboxes(folder: Path, urls: dict[int, str], accounts: dict[str, Account]) -> dict[int, Mailbox]:
    """Mailboxes by Mail's row. Removed accounts keep their rows but not their folder, and are left out."""
    advertised = {
        name: dict(_advertised_roles(layout.read_plist(folder / name / ".mboxCache.plist").get("mboxes")))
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
        mailboxes[row] = Mailbox(
            url=url,
            account_id="" if local else uuid,
            account=name or ("On My Mac" if local else f"Account {uuid[:8]}"),
            path=path,
            role=_role(pieces, advertised[uuid]),
            data_folder=layout.data_folder(folder / uuid, pieces),
        )
    return mailboxes


def _advertised_roles(tree: Any, parent: str = "") -> Iterator[tuple[str, str]]:
    for name, mailbox in tree.items() if isinstance(tree, dict) else ():
        attributes = mailbox.get("IMAPMailboxAttributes", 0)
        path = parent + one_line(name)
        yield path, next((role for bit, role in _ROLE_BITS.items() if attributes & bit), "")
        yield from _advertised_roles(mailbox.get("IMAPMailboxChildren"), f"{path}/")


def _role(pieces: list[str], advertised: dict[str, str]) -> str:
    """A folder inside the Trash or Junk is as discarded as the folder around it."""
    paths = [pieces[:depth] for depth in range(1, len(pieces) + 1)]
    roles = [advertised.get(one_line("/".join(path))) or _role_by_name(path) for path in paths]
    return next((role for role in roles if role in DISCARDED_ROLES), roles[-1])


def _role_by_name(pieces: list[str]) -> str:
    """Only near the top: a user's own "Clients/Bin" is not the Trash."""
    *parents, name = pieces
    if any(parent not in _SYSTEM_PARENTS for parent in parents):
        return ""
    return _ROLE_BY_NAME.get(tuple(words(name.removeprefix("INBOX."))), "")
