"""Identical files, and saving many files at once."""

import os
import pty

import pytest

from tests.support.invoices import DAY, EXPECTED, POWER, QUERY, contents, receive_invoices
from tests.support.store import APRIL_2023, mail
from tests.support.terminal import shown_on


@pytest.fixture
def folder(mac):
    return mac.folder / "Comptable"


def found(mac, query, *options):
    return mac.json("files", *options, "--", query)["results"]


def receive_receipts(mac, count):
    mac.receive(mail(files=[(f"ticket {n}.txt", b"%02d" % n) for n in range(count)]))


def test_a_forwarded_file_keeps_its_first_date_and_every_id(mac):
    receive_invoices(mac)
    files = found(mac, "facture")
    assert [(file["date"][:10], file["first_from"]["name"], file["copies"]) for file in files] == [
        ("2023-05-11", "Volt", 1),
        ("2023-04-12", "Eau de Loire", 1),
        ("2023-04-11", "Volt", 2),
        ("2022-04-11", "Volt", 1),
    ]
    assert [found(mac, "facture", "--limit", 1, "--offset", n)[0] for n in range(4)] == files

    (forwarded,) = found(mac, "facture date:2023-06")
    assert (forwarded["name"], forwarded["from"]["name"]) == ("facture finale.txt", "Paul")
    assert (forwarded["date"], forwarded["first_from"]) == (files[2]["date"], files[2]["from"])
    assert mac.json("save", forwarded["id"])["saved"][0]["name"] == "facture finale.txt"


def test_a_set_names_no_message_outside_it(mac, folder):
    receive_invoices(mac)
    expected = {"2023-06-10 Paul - facture finale.txt": b"avril"}
    mac.json("files", "--save-to", folder, "facture date:2023-06")
    assert contents(folder) == expected

    draft = mac.json("draft new", "--no-open", "--attach-all", "facture from:paul")["draft"]
    assert [file["name"] for file in draft["attachments"]] == list(expected)

    mac.json("save", "--to", folder, mac.one("from:paul")["id"], mac.one("tarifs")["id"])
    assert contents(folder) == expected | {"2023-06-11 Volt - tarifs.txt": b"prix"}


@pytest.mark.parametrize("role", ["trash", "junk"])
def test_a_discarded_copy_neither_dates_nor_names_a_file(mac, folder, role):
    def history(query):
        files = found(mac, query)
        return [(file["date"][:10], file["first_from"]["name"], file["copies"]) for file in files]

    discarded = mac.store.add_mailbox(mac.account, "Rebut", role)
    old = mail(
        sender="Rival <a@rival.example>", date=APRIL_2023 - 900 * DAY, files=[("x.txt", b"mai")]
    )
    mac.store.add(old, discarded)
    receive_invoices(mac)
    assert history(QUERY) == [
        ("2023-05-11", "Volt", 1),
        ("2023-04-12", "Eau de Loire", 1),
        ("2023-04-11", "Volt", 2),
    ]
    assert history(f"in:anywhere {QUERY}")[-1] == ("2020-10-23", "Rival", 2)
    mac.json("files", "--save-to", folder, QUERY)
    assert contents(folder) == EXPECTED


def test_saving_again_adds_only_what_is_new_and_overwrites_nothing(mac, folder):
    receive_invoices(mac)
    folder.mkdir()
    (folder / "2023-05-11 Volt - facture.txt").write_bytes(b"moi")
    first = mac.json("files", "--limit", 1, "--save-to", folder, "--", QUERY)
    assert mac.json("files", "--save-to", folder, "--", QUERY) == first
    assert contents(folder) == EXPECTED | {
        "2023-05-11 Volt - facture.txt": b"moi",
        "2023-05-11 Volt - facture 2.txt": b"mai",
    }


def test_near_matches_are_not_saved(mac, folder):
    receive_invoices(mac)
    assert mac.json("files", "facture volt licorne")["near"]
    assert mac.error("files", "--save-to", folder, "facture volt licorne")["code"] == "no_match"
    assert not folder.exists()


def test_several_ids_are_saved_as_a_set_or_not_at_all(mac, folder):
    receive_invoices(mac)
    ids = [file["id"] for file in found(mac, QUERY)] + [mac.one("from:paul")["id"]]
    assert mac.error("save", "--to", folder, *ids, "0000")["code"] == "no_such_message"
    assert not folder.exists()
    mac.json("save", "--to", folder, *ids)
    assert contents(folder) == EXPECTED


def test_a_file_gone_from_this_mac_is_taken_from_a_copy_or_named(mac, folder):
    files = [("a.txt", b"un"), ("b.txt", b"deux"), ("c.txt", b"un")]
    rows = mac.receive(
        *(mail(sender=POWER, date=APRIL_2023 + n * DAY, files=[f]) for n, f in enumerate(files))
    )
    for row in rows[:2]:
        mac.store.remove_files(row)
    answer = mac.json("files", "--save-to", folder)
    assert contents(folder) == {"2023-04-11 Volt - a.txt": b"un"}
    assert answer["missing"] == [{"name": "2023-04-12 Volt - b.txt"}]


def test_a_large_set_is_announced_and_only_a_terminal_is_asked(mac, folder):
    receive_receipts(mac, 51)
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"n\n")
    refused = mac.start("files", "--save-to", folder, "ticket", stdin=terminal, stderr=terminal)
    refused.communicate()
    assert (refused.returncode, folder.exists()) == (130, False)
    assert "51 files, 102 bytes" in shown_on(keyboard)
    os.close(keyboard)
    os.close(terminal)

    result = mac.run("files", "--save-to", folder, "ticket")
    assert result.err == f"51 files, 102 bytes, to {folder}.\n"
    assert len(contents(folder)) == 51


def test_an_empty_file_is_saved_and_said(mac):
    mac.receive(mail(files=[("notes.txt", b"")]))
    (notice,) = mac.json("save", mac.one("notes")["id"])["notices"]
    assert notice["message"] == "“notes.txt” is empty."
