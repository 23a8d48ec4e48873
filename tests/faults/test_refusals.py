"""When Mail's store looks wrong, the index is kept, says why, and the user has a way on."""

import pytest

from tests.support.alfred import Alfred
from tests.support.store import APRIL_2023, index_contents, mail


@pytest.fixture
def rows(mac):
    return mac.receive(*(mail(f"Lot {n}", f"ardoises{n}", date=APRIL_2023 + n) for n in range(30)))


def notices(mac):
    return {notice["code"]: notice["message"] for notice in mac.json("search", "lot")["notices"]}


def miscount(mac, by):
    mac.store.db.execute(
        "UPDATE mailboxes SET total_count = total_count + ? WHERE ROWID = 1", (by,)
    )
    mac.store.db.commit()


@pytest.mark.parametrize("kept", [0, 3])
@pytest.mark.parametrize("options", [[], ["--rebuild"]], ids=["sync", "rebuild"])
def test_rows_lost_while_their_files_stay_are_kept_until_mail_is_done(mac, rows, kept, options):
    before = index_contents(mac.index)
    forgotten = mac.store.forget(rows[kept:])
    mac.store.commit()
    assert mac.error("sync", *options)["code"] == "sudden_loss"
    assert index_contents(mac.index) == before
    assert f"lost {30 - kept} messages whose files are still on disk" in notices(mac)["sudden_loss"]
    assert mac.json("status")["coverage"]["stale"]

    mac.store.refill(forgotten)
    assert not mac.sync()["coverage"]["stale"]
    assert notices(mac) == {}


def test_so_are_they_when_the_mailboxes_go_too(mac, rows):
    mac.store.forget(rows)
    mac.store.db.execute("DELETE FROM mailboxes")
    mac.store.commit()
    assert mac.error("sync")["code"] == "sudden_loss"
    assert len(mac.search("in:inbox")) == 30


def test_real_deletions_are_followed(mac, rows):
    mac.store.forget(rows[:1])  # Mail leaves a few files behind.
    for row in rows[1:15]:
        mac.store.remove(row)
    assert mac.sync()["coverage"]["messages"] == 15
    mac.store.db.execute("UPDATE messages SET deleted = 1")
    assert mac.sync()["coverage"]["messages"] == 0


def test_files_lost_while_their_rows_stay_keep_their_words(mac):
    mac.receive(*(mail(f"Lot {n}", raw=b"\nardoises", message_id="") for n in range(110)))
    mac.inbox.data.rename(mac.folder / "elsewhere")
    assert mac.error("sync")["code"] == "sudden_loss"
    assert len(mac.search("ardoises")) == 110


def test_force_follows_a_loss_and_results_carry_the_doubt_while_it_lasts(mac, rows):
    forgotten = mac.store.forget(rows[3:])
    assert mac.sync("--force")["coverage"]["messages"] == 3
    mac.sync()
    assert "lost 27 messages" in notices(mac)["forced_sync"]
    mac.store.refill(forgotten)
    mac.sync()
    assert notices(mac) == {}
    mac.assert_equals_fresh_build()


def test_force_goes_past_a_failed_check_and_so_do_later_syncs(mac, rows):
    miscount(mac, 150)
    assert "--force" in mac.error("sync")["hint"]
    mac.json("sync", "--force")
    mac.store.add(mail("Lot suivant"), mac.inbox)
    mac.store.db.commit()
    assert mac.json("sync")["coverage"]["messages"] == 31
    assert "membership" in notices(mac)["forced_sync"]

    mac.store.db.execute("UPDATE messages SET date_received = date_received * 1000")
    mac.store.db.commit()
    assert (
        "dates" in mac.error("sync")["message"]
    )  # Only the check that was overruled is passed over.
    mac.store.db.execute("UPDATE messages SET date_received = date_received / 1000")
    mac.sync()
    assert notices(mac) == {}


def test_force_reads_a_database_that_lacks_a_column_but_not_one_with_no_mailboxes(mac, rows):
    mac.store.db.execute("ALTER TABLE messages RENAME COLUMN flagged TO starred")
    assert mac.sync("--force")["coverage"]["with_body"] == 30
    mac.store.db.execute("ALTER TABLE mailboxes RENAME COLUMN url TO address")
    mac.store.db.commit()
    assert mac.error("sync", "--force")["code"] == "check_failed"
    assert len(mac.search()) == 30


@pytest.mark.parametrize("trouble", ["loss", "check"])
def test_alfred_has_a_row_that_goes_on(workflow, mac, rows, trouble):
    mac.store.forget(rows[3:] if trouble == "loss" else rows[5:6])
    mac.store.commit()
    miscount(mac, 150 if trouble == "check" else 0)
    alfred = Alfred(workflow, mac.env).keyword("mail ardoises5 ").settle()
    assert alfred.titles[0] == "Lot 5"
    assert "mailspur sync" not in alfred.item("stale")["subtitle"]
    alfred.enter("stale")
    alfred.keyword("mail ardoises5 ").settle()
    assert [title.partition(".")[0] for title in alfred.titles if "Did you" not in title] == [
        "Results may be incomplete",
        "No match",
    ]


@pytest.mark.parametrize(
    "change",
    [
        "ALTER TABLE mailboxes DROP COLUMN deleted_count",
        "ALTER TABLE mailboxes DROP COLUMN total_count",
        "DROP INDEX recipients_by_message; ALTER TABLE recipients DROP COLUMN position",
        "ALTER TABLE recipients RENAME message TO message_id;"
        " ALTER TABLE recipients RENAME address TO address_id",
        "DROP TABLE message_global_data",
    ],
)
def test_other_shapes_of_the_database_are_indexed_even_with_no_body_downloaded(mac, change):
    for n in range(8):
        mac.store.add(mail(f"Lot {n}"), mac.inbox, file="none")
    mac.store.commit()
    mac.store.db.executescript(change)
    assert mac.json("sync")["coverage"]["messages"] == 8
    assert len(mac.search("lot to:camille")) == 8
