"""Opening, previewing and saving attachments, through the built workflow."""

from pathlib import Path

import pytest

from tests.support.alfred import Alfred
from tests.support.invoices import EXPECTED, QUERY, contents, receive_invoices
from tests.support.store import mail


@pytest.fixture
def invoices(workflow, mac):
    receive_invoices(mac)
    return Alfred(workflow, mac.env).with_python_found()


def test_the_years_invoices_are_saved_with_one_key_after_the_query(invoices, mac):
    invoices.keyword(f"mailfile {QUERY}").settle()
    assert invoices.item()["mods"]["ctrl+shift"]["subtitle"] == "Save All (3 files, 11 bytes)"
    assert invoices.item("Save All")["subtitle"] == "⌃⇧↩ on any match"
    invoices.enter(mod="ctrl+shift")
    assert invoices.notifications == [f"Saved 3 files to {mac.folder}/Downloads."]
    assert contents(mac.folder / "Downloads") == EXPECTED


def test_the_years_invoices_are_attached_with_three_keys_and_a_name(invoices, mac):
    invoices.keyword(f"mailfile {QUERY}").settle().enter(mod="cmd+shift").type("paul").tab().enter()
    (draft,) = mac.json("draft list")["drafts"]
    assert [person["address"] for person in draft["to"]] == ["paul@ami.example"]
    assert [file["name"] for file in draft["attachments"]] == list(EXPECTED)


def test_files_that_came_after_the_row_was_drawn_are_not_saved(invoices, mac):
    invoices.keyword(f"mailfile {QUERY}").settle()
    mac.receive(mail(files=[("facture.txt", b"juin")]))
    invoices.enter(mod="ctrl+shift")
    assert "Nothing was done" in invoices.notifications[0]
    assert "4 files, 15 bytes" in invoices.notifications[0]
    assert not (mac.folder / "Downloads").exists()


def test_they_are_attached_only_after_a_question(invoices, mac):
    invoices.keyword(f"mailfile {QUERY}").settle()
    mac.receive(mail(files=[("facture.txt", b"juin")]))
    assert invoices.enter(mod="cmd+shift").titles == ["Attach 4 files, 15 bytes"]
    invoices.enter().type("paul").tab().enter()
    (draft,) = mac.json("draft list")["drafts"]
    assert len(draft["attachments"]) == 4


def test_a_large_set_is_saved_from_its_confirmation(invoices, mac):
    mac.receive(mail(files=[(f"reçu {n}.txt", b"%02d" % n) for n in range(51)]))
    invoices.keyword("mailfile reçu").settle().enter(mod="ctrl+shift")
    assert invoices.titles == ["Save 51 files, 102 bytes"]
    assert invoices.enter().notifications == [f"Saved 51 files to {mac.folder}/Downloads."]


def test_the_keys_for_every_match_do_not_open_a_lone_one(invoices, mac):
    mac.receive(mail(files=[("bail.txt", b"bail")]))
    invoices.keyword("mailfile bail").settle().enter(mod="ctrl+shift").enter(mod="cmd+shift")
    assert (invoices.titles, mac.calls("open")) == (["bail.txt"], [])


def test_the_latest_version_is_one_key_after_the_query(invoices, mac):
    invoices.keyword("mailfile facture")
    assert invoices.items[2]["subtitle"] == (
        "First from Volt · 11 Apr 2023 · 2 copies · 5 bytes · Envoi"
    )
    invoices.enter()
    ((opened,),) = mac.calls("open")
    assert Path(opened).read_bytes() == b"mai"


def test_the_newest_version_of_a_spreadsheet(alfred, demo):
    assert (
        alfred.keyword("mailfile decompte xlsx").titles == ["Décompte.xlsx"] * 2
    )  # Of three, two are identical.
    assert "Feb 2024" in alfred.item()["subtitle"]
    alfred.enter()
    assert Path(demo.calls("open")[0][0]).name == "Décompte.xlsx"


def test_the_actions_of_a_file_say_which_of_its_namesakes_they_take(alfred):
    facts = alfred.keyword("mailfile decompte xlsx").item()["subtitle"]
    assert alfred.enter(mod="shift").item()["subtitle"] == f"Décompte.xlsx · {facts}"


def test_check_a_plan_without_leaving(alfred, demo):
    preview = Path(alfred.keyword("mailfile plan toiture").settle().item()["quicklookurl"])
    assert (preview.name, preview.read_bytes()[:4]) == ("Plan toiture.pdf", b"%PDF")
    assert demo.calls("open") == []


def test_save_the_files_of_a_message(alfred, demo):
    for _ in range(2):
        alfred.keyword("mail lot 4 has:attachment").enter(mod="ctrl")
    saved = sorted(path.name for path in (demo.folder / "Downloads").iterdir())
    assert saved == [
        "Devis lot 4 2.pdf",
        "Devis lot 4.pdf",
        "Plan toiture 2.pdf",
        "Plan toiture.pdf",
    ]
    alfred.keyword("mail drawings").enter(mod="ctrl")
    assert "Not on this Mac: Drawings rev C.pdf" in alfred.notifications[-1]
