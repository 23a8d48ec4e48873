"""The drafts folder: what else may be in it, and what becomes of a discarded draft."""

import errno
import fcntl
import json
import os
import time
from pathlib import Path

import pytest

from mailspur.demo.papers import spreadsheet
from tests.support.store import DUPONT, ME, mail

DAY = 86_400
NESTED = b"".join(
    b"Content-Type: multipart/mixed; boundary=%d\n\n--%d\n" % (n, n) for n in range(2000)
)
SEMICOLONS = b'Content-Type: text/plain; a="' + b";" * 500_000 + b'"\n\n'


def new(mac, subject, *arguments):
    return Path(
        mac.json("draft new", "--no-open", "--subject", subject, *arguments)["draft"]["path"]
    )


def subjects(mac, *options):
    return sorted(draft["subject"] for draft in mac.json("draft list", *options)["drafts"])


def send_from_mail(mac, subject, **more):
    mac.store.add(
        mail(subject, sender=ME, to=[DUPONT], date=int(time.time()) + 1, **more), mac.sent
    )


def make_huge(path):
    path.touch()
    os.truncate(path, 10**10)


STRAYS = {
    "folder": Path.mkdir,
    "pipe": os.mkfifo,
    "dangling link": lambda path: path.symlink_to("nowhere"),
    "looping link": lambda path: path.symlink_to(path.name),
    "link": lambda path: path.symlink_to(__file__),
    "huge": make_huge,
    "nested": lambda path: path.write_bytes(NESTED),
    "semicolons": lambda path: path.write_bytes(SEMICOLONS),
    "lines": lambda path: path.write_bytes(b"\n" * 5_000_000),
}


@pytest.mark.parametrize("kind", STRAYS)
def test_a_stray_entry_is_named_and_spoils_nothing(mac, kind):
    new(mac, "Waits")
    stray = new(mac, "Sent", "--to", DUPONT).with_name("x.eml")
    STRAYS[kind](stray)
    send_from_mail(mac, "Sent")
    mac.receive(mail("Bill", files=[("a.xlsx", spreadsheet(["zinc"]))]))
    assert (mac.subjects("zinc"), subjects(mac)) == (["Bill"], ["Waits"])
    (notice,) = mac.json("draft list")["notices"]
    assert (notice["code"], "“x.eml”" in notice["message"]) == ("unreadable_draft", True)
    assert "“x.eml”" in mac.run("draft", "list").err
    assert mac.error("draft show", stray)["code"] in ("no_such_draft", "unreadable_draft")


def test_a_file_that_may_not_be_read_is_named(mac):
    new(mac, "Waits").with_name("x.eml").touch(mode=0)
    answer = json.loads(mac.spawn("draft", "list", "--json").out)
    assert (len(answer["drafts"]), "Permission denied" in answer["notices"][0]["message"]) == (
        1,
        True,
    )


@pytest.mark.parametrize(
    "date", ["1 Jan 12345 00:00 +0000", "1 Jan 2020 00:00 +99999999999999999999", "soon"]
)
def test_raw_accents_and_a_senseless_date_are_read(mac, date):
    path = new(mac, "x")
    path.write_text(
        f"Subject: Été\nTo: Hélène <h@x.example>\nDate: {date}\n\nVoilà", encoding="utf-8"
    )
    os.utime(path, (1_700_000_000, 1_700_000_000))
    mac.receive(mail())
    (draft,) = mac.json("draft list")["drafts"]
    assert (draft["subject"], draft["to"][0]["name"], draft["date"][:10]) == (
        "Été",
        "Hélène",
        "2023-11-14",
    )


def test_files_in_place_of_our_folders_lose_nothing(mac):
    path = new(mac, "Sent", "--to", DUPONT)
    path.with_name("sent").touch()
    path.with_name("discarded").touch()
    path.with_name(".mailspur-unfinished-x").mkdir()
    send_from_mail(mac, "Sent")
    mac.sync()
    new(mac, "Other")
    assert mac.error("draft discard", path)["code"] == "unreadable_draft"
    assert (subjects(mac), len(mac.json("draft list")["notices"])) == (["Other", "Sent"], 2)


def test_a_sync_files_a_large_draft_that_was_never_listed(mac):
    (plans := mac.folder / "plans.bin").write_bytes(bytes(3_000_000))
    new(mac, "Plans", plans)
    send_from_mail(mac, "Plans", files=[("plans.bin", plans.read_bytes())])
    mac.sync()
    assert subjects(mac) == []


def test_a_discarded_draft_is_restored_whole_and_over_no_other(mac):
    path = new(mac, "Devis", "--body", "first")
    content = path.read_bytes()
    kept = mac.json("draft discard", path)["path"]
    assert (subjects(mac), subjects(mac, "--discarded")) == ([], ["Devis"])
    new(mac, "Devis", "--body", "second")
    assert Path(mac.json("draft restore", kept)["path"]).read_bytes() == content
    assert (subjects(mac), subjects(mac, "--discarded")) == (["Devis", "Devis"], [])
    assert mac.error("draft restore", path)["code"] == "no_such_draft"


def age(path, days):
    os.utime(path, (time.time() - days * DAY,) * 2)


def test_it_is_deleted_thirty_days_after_it_was_discarded(mac):
    age(old := new(mac, "Written long ago"), 400)
    mac.json("draft discard", old)
    age(mac.json("draft discard", new(mac, "Recent"))["path"], 29)
    age(mac.json("draft discard", new(mac, "Expired"))["path"], 31)
    mac.receive(mail())
    assert subjects(mac, "--discarded") == ["Recent", "Written long ago"]


def test_it_is_deleted_thirty_days_after_it_was_filed(mac):
    for subject in ("Recent", "Expired"):
        new(mac, subject, "--to", DUPONT)
        send_from_mail(mac, subject)
    mac.sync()
    for draft in mac.json("draft list", "--sent")["drafts"]:
        age(draft["path"], 29 if draft["subject"] == "Recent" else 31)
    mac.sync()
    assert subjects(mac, "--sent") == ["Recent"]


def test_what_was_filed_with_no_proof_is_kept(mac):
    path = new(mac, "Filed long ago")
    (sent := path.with_name("sent")).mkdir()
    age(path := path.rename(sent / path.name), 400)
    mac.sync()
    assert subjects(mac, "--sent") == ["Filed long ago"]


@pytest.mark.parametrize("place", ["discarded", "sent"])
def test_a_file_that_mailspur_did_not_write_is_never_deleted(mac, place):
    (mine := mac.home / "drafts" / place / "mine.eml").parent.mkdir(parents=True)
    mine.write_text("Subject: Mine\nMessage-ID: <1@atelier.example>\n\n")
    for _ in range(2):
        age(mine, 400)
        mac.sync()
        mac.json("draft discard", new(mac, "Ours"))
    assert mine.exists()


def test_a_name_that_is_both_discarded_and_sent_needs_its_path(mac):
    discarded = mac.json("draft discard", new(mac, "Devis", "--to", "a@x.example"))["path"]
    path = new(mac, "Devis", "--to", DUPONT)
    send_from_mail(mac, "Devis")
    mac.sync()
    assert mac.error("draft restore", path.name)["code"] == "ambiguous_draft"
    assert mac.error("draft list", "--sent", "--discarded")["code"] == "bad_request"
    assert mac.json("draft show", discarded)["draft"]["to"][0]["address"] == "a@x.example"


def test_only_a_draft_waits_for_the_drive_and_a_refusal_is_harmless(mac, monkeypatch):
    commands = []

    def refuse(_, command):
        commands.append(command)
        raise OSError(errno.ENOTSUP, "Operation not supported")

    monkeypatch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr(fcntl, "fcntl", refuse)
    mac.json("draft attach", new(mac, "Devis"), __file__)
    assert (commands, subjects(mac)) == ([51, 51], ["Devis"])
