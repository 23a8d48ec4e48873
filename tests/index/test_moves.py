"""Flags, labels and moves are followed without reading the messages again."""

import json
from contextlib import contextmanager
from unittest import mock

from mailspur.mime.walk import Walk
from tests.support.store import APRIL_2023, DUPONT, ME, mail


def sync_without_reading(mac):
    """In a process that may see the message files, but not open them.

    It is forced past the check that a sample of them can be read.
    """
    mac.store.commit()
    files = list(mac.store.folder.glob("**/*.emlx"))
    for file in files:
        file.chmod(0)
    answer = json.loads(mac.spawn("sync", "--force", "--json").out)
    for file in files:
        file.chmod(0o644)
    mac.assert_equals_fresh_build()
    return answer["changed"]


@contextmanager
def counting_parses():
    with mock.patch.object(Walk, "content", autospec=True, side_effect=Walk.content) as parse:
        yield parse


def test_flags_labels_and_moves_need_no_file(mac):
    store = mac.store
    gmail = store.add_account("Gmail")
    all_mail = store.add_mailbox(gmail, "[Gmail]/All Mail", "all")
    projects = store.add_mailbox(gmail, "Projets", backing=all_mail)
    labelled = store.add(mail("Étiqueté"), all_mail)
    unsent = store.add(mail("Parti", sender=DUPONT, to=[ME]), mac.sent)
    same_id = [mail("Alerte", f"alerte{number}", message_id="") for number in range(2)]
    flagged, trashed, sent, alert, _ = mac.receive(
        mail("Marqué"),
        mail("Jeté", "amiante", files=[("notes.txt", b"ardoises")]),
        mail("Envoyé", sender=ME, to=[DUPONT]),
        *same_id,
        file="whole",
    )
    (partial,) = mac.receive(mail("Rangé", files=[("plan.txt", b"lucarne")]), file="partial")

    store.update(flagged, read=0)
    store.set_flag(flagged, 3)
    store.update(alert, read=0)
    store.set_labels(labelled, projects)
    store.move(trashed, mac.trash)
    store.move(sent, mac.sent)
    store.move(unsent, mac.inbox)
    store.move(partial, mac.archive)
    assert sync_without_reading(mac) == 7

    assert mac.subjects("is:unread is:flagged") == ["Marqué"]
    assert mac.subjects("is:unread alerte0") == ["Alerte"]
    assert mac.subjects("is:unread alerte1") == []
    assert mac.subjects("label:projets") == ["Étiqueté"]
    assert mac.subjects("amiante") == []
    assert mac.subjects("in:trash amiante ardoises") == ["Jeté"]
    assert mac.subjects("from:me") == ["Envoyé"]
    assert mac.subjects("in:renovations lucarne") == ["Rangé"]


def test_a_rewritten_file_is_parsed_only_if_its_message_has_changed(mac):
    (row,) = mac.receive(mail(body="ardoises"))
    mac.store.update(row, read=0)
    mac.store.rewrite_flags_in_file(row)
    with counting_parses() as parse:
        assert mac.sync()["changed"] == 1
    assert not parse.called
    assert mac.subjects("is:unread ardoises") == ["Devis"]

    mac.store.update(row, read=1)
    mac.store.write_file(mail(body="lucarnes"), mac.inbox, row)
    with counting_parses() as parse:
        mac.sync()
    assert parse.called
    assert mac.subjects("is:read lucarnes") == ["Devis"]
    mac.assert_equals_fresh_build()


def test_what_a_moved_message_lacks_is_awaited_in_its_new_mailbox(mac):
    late = mail(files=[("plan.txt", b"lucarne"), ("notes.txt", b"ardoises")])
    (row,) = mac.receive(late, file="partial")
    attachments = mac.store.files(row)[1]
    (attachments / "3/notes.txt").unlink()
    mac.sync("--rebuild")
    row = mac.store.move(row, mac.archive)
    mac.sync()
    (mac.store.files(row)[1] / "3/notes.txt").write_bytes(b"ardoises")
    mac.sync()
    assert mac.subjects("ardoises") == ["Devis"]


def test_a_sync_killed_while_renumbered_copies_take_each_others_rows(mac):
    twice = mail("Double", bcc=[DUPONT])
    mac.store.add(mail("Seul", date=APRIL_2023 + 1), mac.inbox)
    mac.store.add(twice, mac.inbox)
    mac.receive(twice, *(mail("Alerte", f"alerte{number}", message_id="") for number in range(2)))
    mac.store.renumber()
    assert mac.sync_killed_after(1, batch_size=1).returncode < 0
    mac.sync()
    mac.assert_equals_fresh_build()


def test_renumbering_leaves_nothing_to_read_again(mac):
    mac.receive(*(mail(f"N{n}", date=APRIL_2023 + n) for n in range(6)))
    mac.store.renumber()
    assert sync_without_reading(mac) == 6
    assert mac.sync()["changed"] == 0
