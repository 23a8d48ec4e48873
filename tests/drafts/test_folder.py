"""The drafts folder: what else may be in it, and what becomes of a discarded draft."""

import errno
import fcntl
import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from mailspur.demo.papers import spreadsheet
from tests.support.drafting import new, write
from tests.support.store import DAY, DUPONT, ME, mail

NESTED = b"".join(
    b"Content-Type: multipart/mixed; boundary=%d\n\n--%d\n" % (n, n) for n in range(2000)
)
SEMICOLONS = b'Content-Type: text/plain; a="' + b";" * 500_000 + b'"\n\n'


def titled(mac, subject, *arguments):
    return Path(new(mac, "--subject", subject, *arguments)["path"])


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


def test_stray_entries_are_named_and_spoil_nothing(mac):
    titled(mac, "Waits")
    folder = titled(mac, "Sent", "--to", DUPONT).parent
    strays = sorted(folder / f"{kind}.eml" for kind in STRAYS)
    for stray in strays:
        STRAYS[stray.stem](stray)
    send_from_mail(mac, "Sent")
    mac.receive(mail("Bill", files=[("a.xlsx", spreadsheet(["zinc"]))]))
    listed, warnings = mac.json("draft list"), mac.run("draft", "list").err
    assert mac.subjects("zinc") == ["Bill"]
    assert [draft["subject"] for draft in listed["drafts"]] == ["Waits"]
    assert [notice["code"] for notice in listed["notices"]] == ["unreadable_draft"] * len(strays)
    for stray, notice in zip(strays, listed["notices"]):
        assert f"“{stray.name}”" in notice["message"]
        assert f"“{stray.name}”" in warnings
        assert mac.error("draft show", stray)["code"] in ("no_such_draft", "unreadable_draft")


def test_a_file_that_may_not_be_read_is_named(mac):
    titled(mac, "Waits").with_name("x.eml").touch(mode=0)
    answer = json.loads(mac.spawn("draft", "list", "--json").out)
    assert (len(answer["drafts"]), "Permission denied" in answer["notices"][0]["message"]) == (
        1,
        True,
    )


@pytest.mark.parametrize(
    "date", ["1 Jan 12345 00:00 +0000", "1 Jan 2020 00:00 +99999999999999999999", "soon"]
)
def test_raw_accents_and_a_senseless_date_are_read(mac, date):
    path = titled(mac, "x")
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
    path = titled(mac, "Sent", "--to", DUPONT)
    path.with_name("sent").touch()
    path.with_name("discarded").touch()
    path.with_name(".mailspur-unfinished-x").mkdir()
    send_from_mail(mac, "Sent")
    mac.sync()
    titled(mac, "Other")
    assert mac.error("draft discard", path)["code"] == "unreadable_draft"
    assert (subjects(mac), len(mac.json("draft list")["notices"])) == (["Other", "Sent"], 2)


def test_a_sync_files_a_large_draft_that_was_never_listed(mac):
    (plans := mac.folder / "plans.bin").write_bytes(bytes(3_000_000))
    titled(mac, "Plans", plans)
    send_from_mail(mac, "Plans", files=[("plans.bin", plans.read_bytes())])
    mac.sync()
    assert subjects(mac) == []


def test_a_discarded_draft_is_restored_whole_and_over_no_other(mac):
    path = titled(mac, "Devis", "--body", "first")
    content = path.read_bytes()
    kept = mac.json("draft discard", path)["path"]
    assert (subjects(mac), subjects(mac, "--discarded")) == ([], ["Devis"])
    titled(mac, "Devis", "--body", "second")
    assert Path(mac.json("draft restore", kept)["path"]).read_bytes() == content
    assert (subjects(mac), subjects(mac, "--discarded")) == (["Devis", "Devis"], [])
    assert mac.error("draft restore", path)["code"] == "no_such_draft"


def age(path, days):
    os.utime(path, (time.time() - days * DAY,) * 2)


def test_it_is_deleted_thirty_days_after_it_was_discarded(mac):
    age(old := titled(mac, "Written long ago"), 400)
    mac.json("draft discard", old)
    age(mac.json("draft discard", titled(mac, "Recent"))["path"], 29)
    age(mac.json("draft discard", titled(mac, "Expired"))["path"], 31)
    mac.receive(mail())
    assert subjects(mac, "--discarded") == ["Recent", "Written long ago"]


def test_it_is_deleted_thirty_days_after_it_was_filed(mac):
    for subject in ("Recent", "Expired"):
        titled(mac, subject, "--to", DUPONT)
        send_from_mail(mac, subject)
    mac.sync()
    for draft in mac.json("draft list", "--sent")["drafts"]:
        age(draft["path"], 29 if draft["subject"] == "Recent" else 31)
    mac.sync()
    assert subjects(mac, "--sent") == ["Recent"]


def test_what_was_filed_with_no_proof_is_kept(mac):
    path = titled(mac, "Filed long ago")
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
        mac.json("draft discard", titled(mac, "Ours"))
    assert mine.exists()


def test_a_name_that_is_both_discarded_and_sent_needs_its_path(mac):
    discarded = mac.json("draft discard", titled(mac, "Devis", "--to", "a@x.example"))["path"]
    path = titled(mac, "Devis", "--to", DUPONT)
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
    mac.json("draft attach", titled(mac, "Devis"), __file__)
    assert (commands, subjects(mac)) == ([51, 51], ["Devis"])


def test_only_drafts_can_be_discarded(mac):
    draft, other = new(mac), write(mac, "mine.eml")
    for path in (other, f"{mac.home}/drafts/../../../Documents/mine.eml"):
        assert mac.error("draft discard", path)["code"] == "no_such_draft"
    mac.json("draft discard", Path(draft["path"]).name)
    assert (other.exists(), mac.json("draft list")["drafts"]) == (True, [])


def test_a_draft_that_was_edited_elsewhere_is_listed_as_it_now_is(mac):
    path = titled(mac, "Devis")
    path.write_bytes(path.read_bytes().replace(b"Subject: Devis", b"Subject: Facture"))
    mac.json("draft discard", path)
    assert subjects(mac, "--discarded") == ["Facture"]


KEYSTROKE = """
import sys
from mailspur.drafts import attaching, completion, compose, disk_search, draft, folder, senders

print(*[each.subject for shelf in folder.Shelf for each in folder.listed(shelf)[0]])
senders.choose(compose.preview(draft.DraftFields(to="a@x.example"))[0])
completion.complete_recipients("dup", 5)
disk_search.find_on_disk("devis", 5)
attaching.measure([sys.executable])
print(*sys.modules)
"""


def test_listing_and_previewing_import_nothing_heavy(mac):
    mac.receive(mail())
    mac.json("draft attach", titled(mac, "Waits"), __file__)
    mac.json("draft discard", titled(mac, "Discarded"))
    output = subprocess.check_output([sys.executable, "-c", KEYSTROKE], env=mac.env, text=True)
    listed, modules = output.splitlines()
    assert listed == "Waits Discarded"
    assert not {"email", "subprocess", "zipfile"} & set(modules.split())
