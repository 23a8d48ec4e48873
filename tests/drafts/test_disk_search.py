"""Looking through the user's folders, which may be slow, guarded or in the cloud."""

import os
import time
from itertools import count
from types import SimpleNamespace

import pytest

from mailspur.drafts import disk_search
from tests.support.alfred import Alfred


@pytest.fixture
def documents(mac, monkeypatch):
    for name, value in mac.env.items():
        monkeypatch.setenv(name, value)
    (mac.folder / "Documents/2023/Lyon").mkdir(parents=True)
    (mac.folder / "Documents/2023/Lyon/devis.pdf").touch()
    return mac.folder / "Documents"


def find(query):
    paths, notices = disk_search.find_on_disk(query, 10)
    return [os.path.basename(path) for path in paths], [notice.code for notice in notices]


def test_a_slow_walk_says_so_and_the_next_keystroke_goes_on(documents, monkeypatch):
    minutes = count(step=60)
    monkeypatch.setattr(time, "monotonic", lambda: next(minutes))
    partial = ([], ["more_folders"])
    assert [find("devis") for _ in range(3)] == [partial, partial, (["devis.pdf"], [])]


def test_a_folder_in_the_cloud_is_listed_and_not_entered(documents, monkeypatch):
    lstat = os.lstat

    def as_on_macos(path):
        return SimpleNamespace(st_flags=0x40000060) if str(path).endswith("Lyon") else lstat(path)

    monkeypatch.setattr(os, "lstat", as_on_macos)
    assert (find("lyon"), find("devis")) == ((["Lyon"], []), ([], ["cloud_folders"]))
    assert find(f"{documents}/2023/Lyon/dev") == (["devis.pdf"], [])


@pytest.mark.parametrize("typed", ["devis", "~/Documents/dev"])
def test_a_refused_folder_is_named_and_return_opens_the_permission(workflow, mac, documents, typed):
    documents.chmod(0)
    Alfred(workflow, mac.env).keyword(f"draft {typed}").enter("Mailspur may not look in Documents.")
    assert mac.calls("open")[0][0].endswith("Privacy_FilesAndFolders")


def test_a_file_is_found_by_its_folders_after_those_with_the_words_in_their_name(
    workflow, mac, documents
):
    (documents / "Moreau/2026").mkdir(parents=True)
    (documents / "Décompte Moreau.pdf").touch()
    for name in ("2026/Décompte décembre.xlsx", "Plan.pdf", "../2023/Décompte.xlsx"):
        (documents / "Moreau" / name).touch()
    titles = Alfred(workflow, mac.env).keyword("draft décompte moreau").titles
    assert titles[:2] == ["Décompte Moreau.pdf", "Décompte décembre.xlsx"]
    assert find("decompte moreau 2026") == (["Décompte décembre.xlsx"], [])
    assert find("decompte lyon") == find("decompte documents") == ([], [])
