"""Vision, PDFKit and mdimport themselves."""

import sys

import pytest

from mailspur.documents.macos import READERS
from tests.support.mac_readers import sample
from tests.support.store import mail

pytestmark = pytest.mark.skipif(sys.platform != "darwin", reason="needs macOS")


@pytest.mark.parametrize("reader", READERS, ids=lambda reader: reader.name)
def test_each_reader_proves_itself(reader, tmp_path, monkeypatch):
    monkeypatch.setenv("MAILSPUR_HOME", str(tmp_path))
    assert reader.objection() == ""


@pytest.mark.parametrize("name", ["photo.png", "scan.pdf", "encrypted.pdf"])
def test_a_sync_finds_the_words(mac, name):
    mac.receive(mail(files=[sample(name)]))
    assert mac.one("garden 4827")["matched_file"] == name
