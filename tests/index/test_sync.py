"""After any change, a sync equals a fresh build."""

import json
import pty
import sqlite3
import stat

import pytest

from tests.support.store import APRIL_2023, mail
from tests.support.terminal import shown_on


def test_each_kind_of_change(mac):
    store = mac.store
    late = mail("Tardif", "gouttière")
    kept, moved, removed = mac.receive(mail("Gardé"), mail("Déplacé"), mail("Retiré", "amiante"))
    (waiting,) = mac.receive(late, file="none")
    ids = {message["subject"]: message["id"] for message in mac.search()}

    store.update(kept, read=0)
    store.set_flag(kept, 3)
    store.move(moved, mac.archive)
    store.remove(removed)
    store.write_file(late, mac.inbox, waiting)
    store.add(mail("Nouveau"), mac.inbox)
    assert mac.sync()["changed"] == 5

    assert mac.subjects("is:unread is:flagged") == ["Gardé"]
    assert mac.subjects("in:renovations") == ["Déplacé"]
    assert mac.subjects("amiante") == []
    assert mac.subjects("gouttiere") == ["Tardif"]
    mac.assert_equals_fresh_build()

    store.renumber()
    mac.sync()
    mac.assert_equals_fresh_build()
    assert all(mac.one(subject)["id"] == ids[subject] for subject in ("Gardé", "Déplacé", "Tardif"))


def test_a_message_id_that_mail_fills_in_later(mac):
    mac.store.add(mail(), mac.inbox, file="none")
    mac.store.db.execute("UPDATE message_global_data SET message_id_header = NULL")
    mac.sync()
    mac.store.db.execute("UPDATE message_global_data SET message_id_header = '<late@x.example>'")
    mac.sync()
    assert mac.one("devis")["message_id"] == "late@x.example"


def test_a_sync_with_nothing_new_reads_nothing(demo):
    assert demo.sync()["changed"] == 0


def test_a_half_written_file_is_read_again_once_it_is_whole(mac):
    path = mac.store.files(mac.store.add(mail(body="mot " * 500 + "ardoises"), mac.inbox))[0]
    whole = path.read_bytes()
    path.write_bytes(whole[:600])
    mac.sync()
    mac.sync()
    assert mac.subjects("ardoises") == []
    path.write_bytes(whole)
    mac.sync()
    assert mac.subjects("ardoises") == ["Devis"]


def test_many_messages_in_one_second_keep_their_date_and_their_order(mac):
    last_second = APRIL_2023 + 14 * 3600 - 1
    mac.receive(
        *(
            mail(f"Alerte {n}", date=last_second, raw=b"Message-ID: <x>\n\n", message_id="")
            for n in range(1100)
        )
    )
    assert len(mac.json("search", "--limit", 2000, "alerte date:2023-04-11")["results"]) == 1100
    assert mac.search("alerte date:2023-04-12") == []
    mac.receive(
        mail("Alerte suivante", date=last_second + 1), mail("Alerte jumelle", date=last_second)
    )
    grown = mac.subjects("alerte", "--sort", "date")
    assert grown[0] == "Alerte suivante"
    mac.sync("--rebuild")
    assert mac.subjects("alerte", "--sort", "date") == grown


def test_no_text_is_stored_and_the_folder_is_private(mac):
    mac.receive(mail(body="the quick brown fox"))
    assert stat.S_IMODE(mac.home.stat().st_mode) == 0o700
    assert not any(
        b"quick brown" in path.read_bytes() for path in mac.home.rglob("*") if path.is_file()
    )


def test_without_disk_access_the_index_stays_and_says_it_is_stale(mac):
    mac.receive(mail(body="ardoises"))
    with mac.without_disk_access():
        for command in (["sync"], ["sync", "--rebuild"], ["check"]):
            assert json.loads(mac.spawn(*command, "--json").out)["error"]["code"] == "no_access"
        found = mac.spawn("search", "ardoises")
    assert "Devis" in found.out
    assert "stale" in found.err
    assert "Full Disk Access" in found.err
    mac.sync()
    assert mac.json("search")["notices"] == []


def test_an_unreadable_mailbox_is_not_deleted_mail(mac):
    mac.receive(mail(body="ardoises"))
    mac.inbox.data.chmod(0)
    assert json.loads(mac.spawn("sync", "--json").out)["error"]["code"] == "no_access"
    mac.inbox.data.chmod(0o755)
    assert mac.subjects("ardoises") == ["Devis"]


def test_no_store_no_index_and_no_match_are_different_answers(mac):
    assert mac.error("search", "devis")["code"] == "no_index"
    mac.receive(mail())
    assert [notice["code"] for notice in mac.json("search", "xyzzy")["notices"]] == ["no_match"]
    mac.env["MAILSPUR_MAIL_ROOT"] = "~/nowhere"
    assert mac.error("sync")["code"] == "no_store"


def test_a_sync_waits_its_turn(mac):
    mac.receive(mail("Un"))
    mac.store.add(mail("Deux"), mac.inbox)
    mac.store.commit()
    with mac.holding("write"):
        second = mac.start("sync")
        with pytest.raises(Exception, match="timed out"):
            second.wait(1)
        assert mac.subjects() == ["Un"]
    assert second.wait() == 0
    assert len(mac.search()) == 2


def test_a_terminal_gets_a_progress_bar(mac):
    for n in range(300):
        mac.store.add(mail(f"N{n}", raw=b"\n", message_id=""), mac.inbox)
    mac.store.commit()
    screen, terminal = pty.openpty()
    assert mac.spawn("sync", stderr=terminal).status == 0
    assert "█ 100 of 100 messages" in shown_on(screen)


def test_rebuild_replaces_the_index_under_an_open_reader(demo):
    before = demo.search()
    reader = sqlite3.connect(demo.index)
    reader.execute("SELECT * FROM state").fetchall()
    assert demo.sync("--rebuild")["changed"] == demo.json("status")["coverage"]["messages"]
    assert demo.search() == before
    assert [path.name for path in demo.home.glob("*.new*")] == []


def test_a_file_rewritten_in_place_is_noticed_within_a_round_of_the_blocks(mac):
    mac.store.add(mail("Autre"), mac.inbox)
    mac.store.skip_to_row(1500)
    (row,) = mac.receive(mail(body="ardoises"))
    (file,) = mac.store.files(row)
    file.write_bytes(file.read_bytes().replace(b"ardoises", b"lucarnes"))
    mac.sync()
    mac.sync()
    assert (mac.subjects("lucarnes"), mac.subjects("ardoises")) == (["Devis"], [])
