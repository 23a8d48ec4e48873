"""Jobs on files, key by key, through the built workflow."""

from pathlib import Path

import pytest

from tests.support.alfred import Alfred
from tests.support.invoices import EXPECTED, QUERY, contents, receive_invoices
from tests.support.store import mail


@pytest.fixture
def alfred(workflow, mac):
    receive_invoices(mac)
    return Alfred(workflow, mac.env).with_python_found()


def test_the_years_invoices_are_saved_with_one_key_after_the_query(alfred, mac):
    alfred.keyword(f"mailfile {QUERY}").settle()
    assert alfred.item()["mods"]["ctrl+shift"]["subtitle"] == "Save All (3 files, 11 bytes)"
    assert alfred.item("Save All")["subtitle"] == "⌃⇧↩ on any match"
    alfred.enter(mod="ctrl+shift")
    assert alfred.notifications == [f"Saved 3 files to {mac.folder}/Downloads."]
    assert contents(mac.folder / "Downloads") == EXPECTED


def test_the_years_invoices_are_attached_with_three_keys_and_a_name(alfred, mac):
    alfred.keyword(f"mailfile {QUERY}").settle().enter(mod="cmd+shift").type("paul").tab().enter()
    (draft,) = mac.json("draft list")["drafts"]
    assert [person["address"] for person in draft["to"]] == ["paul@ami.example"]
    assert [file["name"] for file in draft["attachments"]] == list(EXPECTED)


def test_files_that_came_after_the_row_was_drawn_are_not_saved(alfred, mac):
    alfred.keyword(f"mailfile {QUERY}").settle()
    mac.receive(mail(files=[("facture.txt", b"juin")]))
    alfred.enter(mod="ctrl+shift")
    assert "Nothing was done" in alfred.notifications[0]
    assert "4 files, 15 bytes" in alfred.notifications[0]
    assert not (mac.folder / "Downloads").exists()


def test_they_are_attached_only_after_a_question(alfred, mac):
    alfred.keyword(f"mailfile {QUERY}").settle()
    mac.receive(mail(files=[("facture.txt", b"juin")]))
    assert alfred.enter(mod="cmd+shift").titles == ["Attach 4 files, 15 bytes"]
    alfred.enter().type("paul").tab().enter()
    (draft,) = mac.json("draft list")["drafts"]
    assert len(draft["attachments"]) == 4


def test_a_large_set_is_saved_from_its_confirmation(alfred, mac):
    mac.receive(mail(files=[(f"reçu {n}.txt", b"%02d" % n) for n in range(51)]))
    alfred.keyword("mailfile reçu").settle().enter(mod="ctrl+shift")
    assert alfred.titles == ["Save 51 files, 102 bytes"]
    assert alfred.enter().notifications == [f"Saved 51 files to {mac.folder}/Downloads."]


def test_the_latest_version_is_one_key_after_the_query(alfred, mac):
    alfred.keyword("mailfile facture")
    assert alfred.items[2]["subtitle"] == (
        "First from Volt · 11 Apr 2023 · 2 copies · 5 bytes · Envoi"
    )
    alfred.enter()
    ((opened,),) = mac.calls("open")
    assert Path(opened).read_bytes() == b"mai"
