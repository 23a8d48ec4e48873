"""What each released format wrote must open whole.

The files here are never regenerated; a format adds its own when it is released. Each index is of
the demo archive, whose store is gone, as it would be once disk access is withdrawn.
"""

import gzip
import shutil
from pathlib import Path

import pytest

from tests.support.mac import Mac
from tests.support.old_index import format_of, schema_of
from tests.support.sql import run_sql
from tests.support.store import mail

HERE = Path(__file__).parent
RELEASED_INDEX_FORMATS = [1, 2, 3]


@pytest.fixture(params=RELEASED_INDEX_FORMATS)
def stored(request, tmp_path):
    mac = Mac(tmp_path)
    (mac.home / "drafts").mkdir(parents=True)
    mac.index.write_bytes(gzip.decompress((HERE / f"index-{request.param}.sqlite.gz").read_bytes()))
    shutil.copy(HERE / "draft-1.eml", mac.home / "drafts/draft.eml")
    return mac


def test_the_index_answers_with_no_store(stored):
    assert stored.json("status")["coverage"]["messages"] == 249
    assert stored.subjects("is:flagged in:administratif attestation urss") == [
        "Votre attestation de vigilance"
    ]
    assert stored.subjects("is:flagged in:administratif attestation ur") == [
        "Votre attestation de vigilance"
    ]
    assert stored.one("FA-2023/0412 has:pdf date:2023-10")["matched_file"] == "facture.pdf"
    assert stored.subjects("from:me to:helene.martin@cabinet-martin.example") == [
        "Re: Documents de la société"
    ]
    assert len(stored.json("thread", stored.one("lucarnes")["id"])["results"]) == 3
    assert [file["name"] for file in stored.json("files", '"gros oeuvre" 12450,5')["results"]] == [
        "Décompte.xlsx"
    ]


def test_it_counts_and_knows_who_wrote_last(stored):
    assert stored.json("count", "--by=year", "lucarnes")["groups"] == [{"key": "2023", "count": 1}]
    assert sum(each["unread"] for each in stored.json("mailboxes")["mailboxes"]) == 2
    assert set(stored.subjects("is:awaiting with:helene")) == {
        "Documents de la société",
        "Re: Documents de la société",
    }


def test_once_opened_it_has_the_tables_of_a_new_index(stored, mac):
    """A change of the tables needs a new format, and a step that leads to it."""
    mac.receive(mail())
    stored.json("status")
    assert schema_of(stored.index) == schema_of(mac.index)


def test_neither_migrating_nor_a_sync_with_no_store_loses_a_word(stored):
    def words(slice):
        tables = ("message_text", "header_text", "file_text")
        return [run_sql(stored.index, f"SELECT * FROM {table}{slice}_terms") for table in tables]

    before = words("_0" if format_of(stored) >= 3 else "")
    assert stored.error("sync")["code"] == "no_store"
    assert stored.json("status")["index"]["format"] == format_of(stored)
    assert words("_0") == before


def test_the_draft_opens_whole(stored):
    draft = stored.json("draft show", "draft.eml")["draft"]
    assert (draft["subject"], draft["body"]) == ("Décompte.csv", "Voilà.")
    assert draft["to"] == [{"name": "Martin, Hélène", "address": "h@cabinet.example"}]
    assert draft["attachments"] == [{"name": "Décompte.csv", "size": 5}]
