"""What only a lot of mail brings about, here with every threshold made small."""

from contextlib import contextmanager

from mailspur.index.writer import Writer
from tests.support.sql import run_sql
from tests.support.store import APRIL_2023, mail


def add_messages(mac, count):
    for n in range(count):
        mac.store.add(mail(f"N{n}", f"ardoises{n}", date=APRIL_2023 + n), mac.inbox)


def segment_count(mac):
    return run_sql(mac.index, "SELECT count(DISTINCT segid) FROM message_text_idx")[0][0]


def test_transactions_double_and_keep_the_newest_when_killed(mac):
    mac.receive(mail("Ancien", date=APRIL_2023 - 1))
    add_messages(mac, 12)
    mac.sync_killed_after(batches=2, batch_size=3)
    assert mac.subjects() == ["N11", "N10", "N9", "N8", "N7", "N6", "Ancien"]
    mac.sync()
    mac.assert_equals_fresh_build()


def test_a_transaction_adds_one_segment_and_segments_stay_few(mac, monkeypatch):
    mac.receive(mail("Ancien", date=APRIL_2023 - 1))
    add_messages(mac, 76)
    counts = []
    transaction = Writer.messages

    @contextmanager
    def then_count(index):
        with transaction(index) as messages:
            yield messages
        counts.append(segment_count(mac))

    with monkeypatch.context() as patch:
        patch.setattr("mailspur.index.segments.BULK", 10)
        patch.setattr("mailspur.sync.message_pass.BATCH_SIZE", 2)
        patch.setattr("mailspur.sync.message_pass.MOST_IN_A_TRANSACTION", 4)
        patch.setattr("mailspur.sync.message_pass.BATCHES_WITHOUT_WORKERS", 100)
        patch.setattr(Writer, "messages", then_count)
        mac.sync()
    assert max(after - before for before, after in zip(counts, counts[1:])) == 1
    assert max(counts) <= 16 < len(counts)
    assert segment_count(mac) == 1
    mac.assert_equals_fresh_build()
