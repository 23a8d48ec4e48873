"""What only a lot of mail brings about, here with every threshold made small."""

from tests.support.sql import run_sql
from tests.support.store import APRIL_2023, mail


def add_messages(mac, count):
    for n in range(count):
        mac.store.add(mail(f"N{n}", f"ardoises{n}", date=APRIL_2023 + n), mac.inbox)


def test_transactions_double_and_keep_the_newest_when_killed(mac):
    mac.receive(mail("Ancien", date=APRIL_2023 - 1))
    add_messages(mac, 12)
    mac.sync_killed_after(batches=2, batch_size=3)
    assert mac.subjects() == ["N11", "N10", "N9", "N8", "N7", "N6", "Ancien"]
    mac.sync()
    mac.assert_equals_fresh_build()


def test_many_small_syncs_leave_few_segments(mac):
    add_messages(mac, 200)
    for number in range(20):
        mac.receive(mail(f"Suite {number}"))
    assert run_sql(mac.index, "SELECT count(DISTINCT segid) FROM message_text_0_idx")[0][0] < 8
