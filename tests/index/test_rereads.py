"""After an update, what older readers read is read again, and stays searchable meanwhile."""

import os
from unittest import mock

import pytest

from mailspur.demo.papers import pdf
from mailspur.documents import formats
from mailspur.index.reader import Index
from mailspur.mime.content import TextPart
from mailspur.mime.payload import CHUNK
from mailspur.sync import attachment_pass, entries, run
from tests.support.store import mail


@pytest.fixture
def indexed(mac):
    files = [("note.txt", b"ardoises"), ("photo.jpg", b"x")]
    mac.receive(mail("Devis", "toiture", files=files), mail("Relance", "solde"))
    return mac


def first_pass_only(mac, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(run, "read_attachments", lambda *_, **__: True)
        return mac.sync()["changed"]


def find_one_more_word(monkeypatch):
    visible = TextPart.visible
    monkeypatch.setattr(TextPart, "visible", lambda part, **_: f"{visible(part)} trouvaille")
    monkeypatch.setattr(entries, "READER_VERSION", 99)


def test_a_newer_reader_of_documents(indexed, monkeypatch):
    before = indexed.json("files")["results"]
    monkeypatch.setattr(formats, "READER_VERSION", 99)
    assert first_pass_only(indexed, monkeypatch) == 0
    assert indexed.json("status")["attachments"] == {"waiting": 2}
    assert indexed.subjects("ardoises") == ["Devis"]
    indexed.sync()
    assert indexed.json("files")["results"] == before
    assert indexed.subjects("ardoises toiture") == ["Devis"]
    indexed.assert_equals_fresh_build()
    assert first_pass_only(indexed, monkeypatch) == 0
    assert "waiting" not in indexed.json("status")["attachments"]


def test_a_newer_reader_of_messages(indexed, monkeypatch):
    find_one_more_word(monkeypatch)
    indexed.store.update(1, read=0)
    assert first_pass_only(indexed, monkeypatch) == 2
    assert indexed.subjects("trouvaille") == ["Relance"]
    assert indexed.subjects("ardoises is:unread") == ["Devis"]
    assert indexed.sync()["changed"] == 0
    assert indexed.subjects("trouvaille ardoises") == ["Devis"]
    indexed.assert_equals_fresh_build()


def test_new_text_does_not_wait_for_attachments_that_are_then_turned_off(indexed, monkeypatch):
    find_one_more_word(monkeypatch)
    first_pass_only(indexed, monkeypatch)
    indexed.env["MAILSPUR_INDEX_ATTACHMENTS"] = "0"
    indexed.sync()
    assert indexed.subjects("trouvaille subject:devis") == ["Devis"]
    assert indexed.sync()["changed"] == 0
    indexed.assert_equals_fresh_build()


def test_turning_attachments_off_keeps_the_text_that_an_older_reader_found(indexed, monkeypatch):
    monkeypatch.setattr(formats, "READER_VERSION", 99)
    first_pass_only(indexed, monkeypatch)
    indexed.env["MAILSPUR_INDEX_ATTACHMENTS"] = "0"
    assert indexed.sync()["changed"] == 0
    assert indexed.subjects("ardoises") == ["Devis"]


def test_a_damaged_file_that_is_mended_without_changing_size(mac):
    whole = pdf("lucarne")
    (row,) = mac.receive(mail(files=[("plan.pdf", bytes(len(whole)))]), file="partial")
    assert mac.json("status")["attachments"] == {"damaged": 1}
    (mac.store.files(row)[1] / "2/plan.pdf").write_bytes(whole)
    mac.sync()
    assert mac.subjects("lucarne") == ["Devis"]
    assert mac.sync()["changed"] == 0
    mac.assert_equals_fresh_build()


def test_a_message_that_changes_between_the_passes_is_left_to_the_next_sync(mac, monkeypatch):
    row = mac.store.add(mail(files=[("note.txt", b"ardoises")]), mac.inbox)
    read_attachments = run.read_attachments

    def flag_then_read(*arguments, **options):
        mac.store.set_flag(row, 1)
        mac.store.commit()
        return read_attachments(*arguments, **options)

    with monkeypatch.context() as patch:
        patch.setattr(run, "read_attachments", flag_then_read)
        assert mac.sync()["coverage"]["stale"]
    assert mac.json("status")["attachments"] == {"waiting": 1}
    mac.sync()
    assert mac.subjects("ardoises is:flagged") == ["Devis"]
    mac.assert_equals_fresh_build()


def test_a_large_message_that_moves_as_it_is_read_again_keeps_its_words(mac, monkeypatch):
    (row,) = mac.receive(mail(files=[("note.txt", b"ardoises" + b" " * CHUNK)]))

    def open_then_move(*arguments):
        reading = entries.best_reading(*arguments)
        mac.store.move(row, mac.archive)
        return reading

    monkeypatch.setattr(formats, "READER_VERSION", 99)
    with monkeypatch.context() as patch:
        patch.setattr(attachment_pass, "best_reading", open_then_move)
        mac.sync()
    assert mac.subjects("ardoises") == ["Devis"]
    mac.sync()
    assert mac.json("status")["attachments"] == {"indexed": 1}
    mac.assert_equals_fresh_build()


def test_files_that_go_between_the_passes_keep_their_words(indexed, monkeypatch):
    monkeypatch.setattr(formats, "READER_VERSION", 99)
    read_attachments = run.read_attachments

    def lose_then_read(*arguments, **options):
        indexed.inbox.data.rename(indexed.folder / "elsewhere")
        return read_attachments(*arguments, **options)

    monkeypatch.setattr(run, "read_attachments", lose_then_read)
    indexed.sync()
    assert indexed.subjects("ardoises toiture") == ["Devis"]


def test_another_copy_of_a_message_does_not_have_its_files_read_again(mac, monkeypatch):
    twice = mail(files=[("note.txt", b"ardoises")], message_id="same@x.example")
    mac.receive(twice)
    mac.store.add(twice, mac.archive)
    assert first_pass_only(mac, monkeypatch) == 1
    assert mac.json("status")["attachments"] == {"indexed": 1}
    mac.assert_equals_fresh_build()


def test_a_message_found_before_its_attachments_were_read_still_leads_to_them(mac, monkeypatch):
    mac.store.add(mail(files=[("note.txt", b"ardoises")]), mac.inbox)
    first_pass_only(mac, monkeypatch)
    id = mac.one("devis")["id"]
    with mock.patch.dict(os.environ, mac.env), Index() as index:
        found = index.message(id)
    mac.sync()
    with mock.patch.dict(os.environ, mac.env), Index() as index:
        assert [file.name for file in index.files_of(found)] == ["note.txt"]
