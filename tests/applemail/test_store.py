"""Mail's store as real Macs have it."""

import plistlib
import shutil
import sqlite3
from configparser import ConfigParser

import pytest

from mailspur.applemail.mailboxes import ROLE_NAMES
from mailspur.query.operators import ROLES
from tests.support.store import APRIL_2023, DAY, ME, mail


def places(message):
    return [(location["account"], location["mailbox"]) for location in message["locations"]]


@pytest.mark.parametrize("macos", [13, 15, 26, 27])
def test_every_schema_gives_the_same_message(mac, macos):
    mac.store.add(
        mail("Re: Devis lot 4", "ardoises", message_id="a@b.example"), mac.inbox, read=False, flag=4
    )
    mac.store.reshape(macos)
    mac.sync()
    message = mac.one("ardoises")
    assert (message["subject"], message["message_id"]) == ("Re: Devis lot 4", "a@b.example")
    assert message["from"] == {"name": "Jean Dupont", "address": "jean.dupont@toitures.example"}
    assert message["date"] == "2023-04-11T10:00:00+02:00"
    assert (message["unread"], message["flagged"], message["flag_color"]) == (True, True, "blue")


@pytest.mark.parametrize(
    ("row", "folder"),
    [(992, "Data"), (1308, "Data/1"), (79780, "Data/9/7"), (100186, "Data/0/0/1")],
)
def test_files_are_found_at_every_depth(mac, row, folder):
    mac.store.skip_to_row(row)
    mac.receive(mail(body="ardoises"))
    assert str(mac.store.files(row)[0]).endswith(f"{folder}/Messages/{row}.emlx")
    assert mac.subjects("ardoises") == ["Devis"]


def test_mail_still_in_the_log_is_read(mac):
    mac.receive(mail("Frais"))
    assert mac.store.database.with_name("Envelope Index-wal").stat().st_size
    assert mac.subjects() == ["Frais"]


def test_reading_a_closed_store_leaves_no_file_in_it(mac):
    mac.store.add(mail(), mac.inbox)
    mac.store.close()
    # Apple's SQLite keeps these after closing. The log has been written to the database by then.
    for suffix in ("-wal", "-shm"):
        mac.store.database.with_name(f"Envelope Index{suffix}").unlink(missing_ok=True)
    mac.json("sync")
    assert mac.subjects() == ["Devis"]
    assert [path.name for path in mac.store.database.parent.iterdir()] == ["Envelope Index"]


def test_the_live_folder_is_the_named_one_or_else_the_highest_number(mac):
    mac.store.add(mail("Ancien"), mac.inbox)
    mac.store.commit()
    shutil.copytree(mac.store.folder, mac.store.root / "V9")
    mac.store.add(mail("Nouveau", date=APRIL_2023 + 1), mac.inbox)
    info = mac.store.root / "PersistenceInfo.plist"
    info.unlink()
    mac.sync()
    assert mac.subjects() == ["Nouveau", "Ancien"]
    info.write_bytes(plistlib.dumps({"LastUsedVersionDirectoryName": "V9"}))
    mac.sync()
    assert mac.subjects() == ["Ancien"]


def test_copies_and_labels_are_one_result_with_every_location(mac):
    gmail = mac.store.add_account("Gmail", "camille@gmail.example")
    all_mail = mac.store.add_mailbox(gmail, "[Gmail]/Tous les messages", "all")
    labels = [
        mac.store.add_mailbox(gmail, name, backing=all_mail) for name in ("INBOX", "Hôtel (Zürich)")
    ]
    local = mac.store.add_mailbox(mac.store.add_account("Sur mon Mac", scheme="local"), "Vieux")
    message = mail()
    mac.store.add(message, *labels)
    mac.store.add(message, local)
    mac.sync()
    assert places(mac.one("devis")) == [
        ("Gmail", "INBOX"),
        ("Gmail", "Hôtel (Zürich)"),
        ("Sur mon Mac", "Vieux"),
        ("Gmail", "[Gmail]/Tous les messages"),
    ]


def test_different_messages_stay_apart_with_a_shared_id_or_none(mac):
    shared = [mail(subject, message_id="same@x.example") for subject in ("Un", "Deux")]
    alerts = [mail("Alerte", body, message_id="") for body in ("disque plein", "serveur arrêté")]
    mac.receive(*shared, *alerts)
    assert sorted(mac.subjects()) == ["Alerte", "Alerte", "Deux", "Un"]
    assert mac.one("serveur")["message_id"] is None


def test_a_row_with_no_file_is_found_by_its_metadata(mac):
    files = [("Kbis.pdf", b"x"), ("image001.png", b"logo")]
    mac.receive(mail(body="ardoises", files=files), file="none")
    assert mac.one("dupont kbis camille")["attachments"] == [{"name": "Kbis.pdf"}]
    assert mac.search("ardoises") == []
    assert mac.json("status")["accounts"] == [
        {"name": "Work", "messages": 1, "with_body": 0, "without_body": {"not_downloaded": 1}}
    ]


def test_the_body_comes_from_whichever_copy_has_one(mac):
    message = mail(body="ardoises")
    damaged = mac.store.add(message, mac.inbox)
    mac.store.add(message, mac.trash, file="none")
    mac.store.add(message, mac.archive)
    mac.store.files(damaged)[0].write_bytes(b"rubbish")
    mac.sync()
    assert mac.one("ardoises")["excerpt"] == "ardoises"


def test_removed_accounts_and_deleted_rows_are_left_out(mac):
    old = mac.store.add_account("Old")
    mac.store.add(mail("Fantôme"), mac.store.add_mailbox(old, "INBOX"))
    shutil.rmtree(mac.store.folder / old.uuid)
    mac.store.update(mac.store.add(mail("Effacé"), mac.inbox), deleted=1)
    mac.receive(mail("Vivant", sender=""))
    assert mac.subjects("in:anywhere") == ["Vivant"]


@pytest.mark.parametrize(
    ("name", "advertised", "role"),
    [
        ("Oubliettes", "trash", "trash"),
        ("Slettet post", "", "trash"),
        ("Borttagna objekt", "", "trash"),
        ("Indbakke", "", "inbox"),
        ("Kos", "", ""),
        ("Éléments supprimés", "", "trash"),
        ("INBOX.Junk", "", "junk"),
        ("[Gmail]/Messages envoyés", "", "sent"),
        ("Deleted Items/Old", "", "trash"),
        ("Junkyard", "", ""),
        ("Clients/Bin", "", ""),
    ],
)
def test_roles(mac, name, advertised, role):
    mac.store.add(mail(), mac.store.add_mailbox(mac.account, name, advertised))
    mac.sync()
    assert mac.one("in:anywhere")["locations"][0]["role"] == role


def test_every_listed_name_has_its_role_and_every_language_the_main_ones(mac):
    languages = ConfigParser()
    languages.read(ROLE_NAMES, encoding="utf-8")
    listed = set()
    for language in languages.sections():
        assert set(ROLES) - {"archive"} <= set(languages[language]) <= {*ROLES, "all"}, language
        for role, names in languages[language].items():
            listed |= {(name, role) for name in names.split(", ")}
    account = mac.store.add_account("Exchange", scheme="ews")
    for name, role in listed:
        mac.store.add(mail(role), mac.store.add_mailbox(account, name))
    mac.sync()
    found = mac.search("in:anywhere", "--limit", 500)
    assert len(found) == len(listed)
    assert [each for each in found if each["locations"][0]["role"] != each["subject"]] == []


def test_a_name_learnt_since_the_index_was_built_takes_effect(mac, monkeypatch):
    mac.store.add(mail("Jeté"), mac.store.add_mailbox(mac.account, "Slettet post"))
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr("mailspur.applemail.mailboxes._known_names", dict)
        mac.sync()
    assert mac.subjects() == ["Jeté"]
    mac.sync()
    assert mac.subjects() == []


def test_me_is_every_login_alias_and_sent_address(mac):
    with sqlite3.connect(mac.folder / "Library/Accounts/Accounts4.sqlite") as accounts:
        accounts.execute("CREATE TABLE ZACCOUNTPROPERTY (ZOWNER, ZKEY, ZVALUE)")
        archive = plistlib.dumps(
            {"$objects": ["$null", "Alias@atelier.example"]}, fmt=plistlib.FMT_BINARY
        )
        accounts.execute("INSERT INTO ZACCOUNTPROPERTY VALUES (1, 'EmailAddresses', ?)", (archive,))
    mac.store.add(mail("Envoyé", sender="old@job.example", to=["x@y.example"]), mac.sent)
    recipients = {
        "Login": ME,
        "Alias": "alias@atelier.example",
        "Old": "old@job.example",
        "Not": f"x.{ME[14:-1]}",
    }
    mac.receive(*(mail(subject, to=[address]) for subject, address in recipients.items()))
    assert sorted(mac.subjects("to:me")) == ["Alias", "Login", "Old"]


def test_the_date_survives_a_migration_and_a_wrong_clock(mac):
    mac.store.update(mac.store.add(mail("Migré"), mac.inbox), date_received=APRIL_2023 + 900 * DAY)
    mac.store.update(mac.store.add(mail("Horloge"), mac.inbox), date_sent=2147483647)
    mac.sync()
    assert {message["date"][:10] for message in mac.search()} == {"2023-04-11"}


def test_the_older_table_of_attachments_is_read(mac):
    mac.store.add(mail(files=[("plan.pdf", b"x")]), mac.inbox)
    mac.store.add(mail("Absent", files=[("bail.pdf", b"x")]), mac.inbox, file=None)
    mac.store.db.executescript(
        """CREATE TABLE older AS SELECT message AS message_id, name FROM attachments;
           DROP TABLE attachments; ALTER TABLE older RENAME TO attachments"""
    )
    mac.sync()
    assert sorted(file["name"] for file in mac.json("files")["results"]) == ["bail.pdf", "plan.pdf"]
