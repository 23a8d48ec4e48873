"""Mailspur deletes or overwrites only what it wrote, and keeps nothing where an update erases it."""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.alfred import Alfred
from tests.support.store import mail


def remove_everything(alfred):
    alfred.keyword("mail > remove").enter().enter("Remove, and Keep Drafts")


def database(path, script=""):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(f"CREATE TABLE recipes (name); {script}")


def database_with_its_log(path):
    with closing(sqlite3.connect(live := path.with_name("live"))) as db:
        db.executescript("PRAGMA journal_mode = WAL; CREATE TABLE recipes (name);")
        db.executescript("PRAGMA wal_checkpoint; INSERT INTO recipes VALUES ('soup');")
        for suffix in ("", "-wal", "-shm"):
            shutil.copy(f"{live}{suffix}", f"{path}{suffix}")


FOREIGN_INDEXES = {
    "a database": database,
    "with our format's number": lambda path: database(path, "PRAGMA user_version = 1"),
    "with a log": database_with_its_log,
    "not SQLite": lambda path: path.write_text("Chapter one\n" * 100),
}


@pytest.mark.parametrize("kind", FOREIGN_INDEXES)
def test_another_programs_index_is_named_and_left_alone(workflow, mac, kind):
    def index_files():
        return {path: path.read_bytes() for path in mac.home.glob("index*")}

    mac.home.mkdir(parents=True)
    FOREIGN_INDEXES[kind](mac.index)
    before = index_files()
    mac.store.add(mail(), mac.inbox)
    mac.store.commit()
    for command in (["sync"], ["sync", "--rebuild"], ["search", "devis"]):
        assert mac.error(*command)["code"] == "foreign_index"
    alfred = Alfred(workflow, mac.env).with_python_found()
    assert "not an index of Mailspur’s" in alfred.keyword("mail devis").settle().titles[0]
    remove_everything(alfred)
    assert index_files() == before


def test_removal_takes_what_a_killed_save_left_and_nothing_beside_it(workflow, mac):
    mac.receive(mail())
    downloads = mac.folder / "Downloads"
    downloads.mkdir()
    for name in (".mailspur-unfinished-0", "devis.pdf"):
        (downloads / name).write_bytes(b"ardoises")
    remove_everything(Alfred(workflow, mac.env).with_python_found())
    assert os.listdir(downloads) == ["devis.pdf"]


def test_our_index_is_repaired_even_if_a_crash_left_nothing_of_its_header(mac):
    mac.receive(mail("Un"))
    for subject in ("Deux", "Trois"):
        mac.store.add(mail(subject), mac.inbox)
    mac.sync_killed_after(1, batch_size=1)
    Path(f"{mac.index}-wal").unlink()
    mac.index.write_bytes(b"\xa5" * 10_000)
    mac.sync()
    assert sorted(mac.subjects()) == ["Deux", "Trois", "Un"]


def test_the_users_files_survive_under_names_that_mailspur_uses(workflow, mac):
    names = ["cache/drafts", "cache/sent", "cache/file-names", "write.lock"]
    names += ["cache/files/0123456789abcdef/notes.txt", "cache/reading/tmp/file.txt"]
    for name in names:
        (path := mac.home / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text("Mine")
        os.utime(path.parent, (0, 0))
    database(mac.home / "index.sqlite.new")
    mac.json("draft new", "--no-open")
    mac.receive(mail())
    alfred = Alfred(workflow, mac.env).with_python_found().keyword("draft xyz")
    remove_everything(alfred)
    assert {name: (mac.home / name).read_text() for name in names} == dict.fromkeys(names, "Mine")
    assert [path.name for path in mac.home.glob("index*")] == ["index.sqlite.new"]


def test_what_earlier_releases_left_is_removed_with_all_in_our_own_folders(workflow, mac):
    mac.receive(mail())
    names = ["mailspur.log.1", "index.damaged", "upkeep.requested", "proof.Vision"]
    names += ["sync.failed.your%20assistant", "sync.attempts.Raycast", "sync.errors.terminal"]
    names += ["migration.lock", "mac-readers.lock", "cache/reading/tmpa1b2c3d4/file.pdf"]
    unheard_of = [mac.state / "of/a/later/release", mac.private / "of/a/later/release"]
    for path in [*(mac.home / name for name in names), *unheard_of]:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    (mac.home / "cache/file-names").write_text('{"version": "1.1.0", "value": {}}')
    (mac.home / "unfinished").mkdir()
    (mac.home / "unfinished/.mailspur-unfinished-0").symlink_to(mac.folder / "gone")
    remove_everything(Alfred(workflow, mac.env).with_python_found())
    assert not mac.home.exists()


def test_an_edit_of_an_opened_attachment_is_kept(workflow, mac):
    mac.receive(mail(files=[("prix.txt", b"100")]))
    alfred = Alfred(workflow, mac.env).with_python_found()
    alfred.keyword("mailfile prix").enter()
    (copy,) = mac.home.glob("cache/opened.noindex/*/*")
    copy.chmod(0o600)
    copy.write_text("90")
    alfred.keyword("mailfile prix").enter()
    assert copy.read_text() == "100"
    os.utime(copy.parent, (0, 0))
    mac.sync()
    remove_everything(alfred)
    assert {path.name: path.read_text() for path in copy.parent.iterdir()} == {"prix 2.txt": "90"}


@pytest.mark.parametrize("start", ["", "./", "$HOME/"])
def test_a_folder_typed_without_the_tilde_is_in_the_home_folder(workflow, mac, start):
    mac.home = mac.folder / "Documents/Mailspur"
    mac.env["MAILSPUR_HOME"] = str(mac.home)
    mac.receive(mail(files=[("prix.txt", b"100")]))
    folders = {
        "MAILSPUR_HOME": f"{start}Documents/Mailspur",
        "MAILSPUR_MAIL_ROOT": f"'{start}Library/Mail'",
        "MAILSPUR_SAVE_FOLDER": f"{start}Reçus",
        "MAILSPUR_FILE_FOLDERS": f"Desktop:{start}Reçus",
    }
    installed = set(workflow.iterdir())
    alfred = Alfred(workflow, mac.env, **folders).with_python_found()
    alfred.keyword("mail devis").settle().enter(mod="ctrl")
    assert (mac.folder / "Reçus/prix.txt").read_text() == "100"
    assert "~/Reçus" in alfred.keyword("draft prix").item()["subtitle"]
    alfred.enter().enter()
    assert len(mac.json("draft list")["drafts"]) == 1
    assert set(workflow.iterdir()) == installed
