"""Acting on every match of a file search, and looking at each."""

import pytest

from mailspur.messages import previews
from mailspur.search.answer import SetChangedError
from tests.support.invoices import contents, receive_invoices
from tests.support.launchers import answer, choose, in_alfred, titles
from tests.support.store import mail


def receive_receipts(mac, count):
    mac.receive(mail(files=[(f"ticket {n}.txt", b"%02d" % n) for n in range(count)]))


def on_every_match(mac, query, **request):
    return answer(mac, "files", query, **request).on_every_match


def test_a_forwarded_file_says_where_it_first_came_from(mac):
    receive_invoices(mac)
    assert (
        answer(mac, "files", "finale")
        .rows[0]
        .subtitle.startswith("First from Volt · 11 Apr 2023 · 2 copies")
    )


def test_a_large_set_is_confirmed_with_its_count_and_size(mac):
    receive_receipts(mac, 51)
    save, attach = on_every_match(mac, "ticket")
    assert (save.title, attach.title) == (
        "Save All… (51 files, 102 bytes)",
        "Attach All to New Draft (51 files, 102 bytes)",
    )
    (row,) = choose(mac, save).rows
    assert row.title == "Save 51 files, 102 bytes"
    choose(mac, row.offers[0])
    assert len(contents(mac.folder / "Downloads")) == 51


def test_a_confirmation_holds_only_for_the_files_that_it_showed(mac):
    receive_receipts(mac, 51)
    save, _ = on_every_match(mac, "ticket")
    mac.receive(mail("Autre", files=[("ticket.txt", b"51")]))
    (row,) = choose(mac, save).rows
    assert row.title == "Save 52 files, 104 bytes"

    mac.receive(mail("Encore", files=[("ticket.txt", b"52")]))
    with pytest.raises(SetChangedError, match="53 files, 106 bytes"):
        choose(mac, row.offers[0])
    assert not (mac.folder / "Downloads").exists()


def test_other_files_with_the_same_figures_are_another_set(mac):
    _, row = mac.receive(*(mail(name, files=[("ticket.txt", name.encode())]) for name in "ab"))
    save, attach = on_every_match(mac, "ticket")
    mac.store.remove(row)
    mac.receive(mail("c", files=[("ticket.txt", b"c")]))
    save_now, _ = on_every_match(mac, "ticket")
    assert save_now.title == save.title
    assert titles(choose(mac, attach).rows) == ["Attach 2 files, 2 bytes"]
    with pytest.raises(SetChangedError):
        choose(mac, save)
    assert not (mac.folder / "Downloads").exists()

    mac.receive(mail("Sans rapport"), mail("Transfert", files=[("ticket.txt", b"c")]))
    choose(mac, save_now)
    assert sorted(contents(mac.folder / "Downloads").values()) == [b"a", b"c"]


def test_only_the_files_of_the_chosen_account_are_saved(demo):
    def saved(account):
        save, _ = on_every_match(demo, "", account=account)
        return int(choose(demo, save).summary.split()[1])

    in_account = [file for file in demo.json("files", "account:Atelier")["results"] if file["size"]]
    here = [file for file in in_account if file["state"] != "not_downloaded"]
    assert saved("Atelier") == len(here) < saved("")


def test_quick_look_reaches_every_row_however_slow_the_copying(mac, monkeypatch):
    receive_receipts(mac, 12)
    monkeypatch.setattr(previews, "COPYING_SECONDS", 0)
    for copied in range(1, 13):
        screen = in_alfred(mac, "files", "ticket", answered="files:ticket")
        rows = [row for row in screen["items"] if "quicklookurl" in row]
        assert (len(rows), "rerun" in screen) == (copied, copied < 12)
    assert all(row["action"] == {"file": row["quicklookurl"]} for row in rows)
