"""A draft is filed only on proof, and can be brought back."""

import os
import time
from pathlib import Path

import pytest

from tests.support.drafting import new, write
from tests.support.store import DAY, DUPONT, ME, mail

OTHER = "other@x.example"
PLAN = ("plan.dwg", b"the plan")
SAME = {"subject": "Plan"}
TEXT = "Bonjour,\n\nNous acceptons."


def waiting(mac, *options, files=(PLAN,)):
    paths = [write(mac, name, data) for name, data in files]
    return Path(new(mac, "--subject", "Plan", *options, *paths)["path"])


def send(mac, subject="Changed", *, to=(DUPONT,), after=60, files=(PLAN,), box=None, **more):
    date = int(time.time()) + after
    message = mail(subject, sender=ME, to=to, date=date, files=list(files), **more)
    return mac.store.add(message, box or mac.sent)


def is_filed(mac, path):
    mac.sync()
    filed = [Path(draft["path"]).name for draft in mac.json("draft list", "--sent")["drafts"]]
    assert path.exists() != (path.name in filed)
    return not path.exists()


@pytest.mark.parametrize(
    ("options", "sent", "expected"),
    [
        (["--to", DUPONT], {}, True),
        (["--to", DUPONT], {"after": 90 * DAY}, True),
        (["--to", DUPONT], {"files": [("renamed.dwg", PLAN[1]), ("added.dwg", b"more")]}, True),
        (["--to", DUPONT.upper()], {"to": [OTHER], "cc": [DUPONT]}, True),
        (["--to", DUPONT], SAME | {"files": [("plan.dwg", b"another!")]}, False),
        (["--to", DUPONT], SAME | {"files": []}, False),
        (["--to", DUPONT], SAME | {"to": [OTHER]}, False),
        (["--to", DUPONT], SAME | {"after": -60}, False),
        (["--to", DUPONT, "--cc", OTHER], SAME, False),
        (["--to", DUPONT, "--bcc", OTHER], SAME, False),
        (["--to", DUPONT, "--bcc", OTHER], {"bcc": [OTHER]}, True),
        (["--to", DUPONT, "--body", TEXT], {}, False),
        (["--to", DUPONT, "--body", TEXT], SAME, False),
        (["--to", DUPONT, "--body", TEXT], {"body": TEXT}, True),
        ([], SAME, True),
        ([], {}, False),
    ],
)
def test_a_draft_with_a_file(mac, options, sent, expected):
    path = waiting(mac, *options)
    send(mac, **sent)
    assert is_filed(mac, path) == expected


@pytest.mark.parametrize(
    ("options", "sent", "expected"),
    [
        (["--to", DUPONT], SAME, True),
        (["--to", DUPONT], {}, False),
        (["--to", DUPONT, "--body", TEXT], SAME | {"body": "Bonjour,\n\nNous refusons."}, False),
        (["--to", DUPONT, "--body", TEXT], {"body": TEXT}, False),
        (
            ["--body", TEXT],
            SAME | {"html": "Bonjour,<p>Merci.<p>Nous<br>acceptons. Camille", "body": ""},
            True,
        ),
        ([], SAME, False),
    ],
)
def test_a_draft_with_no_file(mac, options, sent, expected):
    path = waiting(mac, *options, files=[])
    send(mac, files=[], **sent)
    assert is_filed(mac, path) == expected


@pytest.mark.parametrize(("name", "role"), [("Drafts", "drafts"), ("Outbox", "")])
def test_a_message_that_has_not_left_is_no_proof(mac, name, role):
    path = waiting(mac, "--to", DUPONT)
    row = send(mac, "Plan", box=mac.store.add_mailbox(mac.account, name, role))
    assert not is_filed(mac, path)
    mac.store.move(row, mac.sent)
    assert is_filed(mac, path)


def test_attachments_need_not_be_indexed(mac):
    mac.env["MAILSPUR_INDEX_ATTACHMENTS"] = "0"
    path = waiting(mac, "--to", DUPONT)
    send(mac)
    assert is_filed(mac, path)


def test_one_message_files_one_draft_even_once_that_is_deleted(mac):
    unsent, sent = waiting(mac, "--to", DUPONT, "--subject", "Again"), waiting(mac, "--to", DUPONT)
    send(mac, "Plan")
    assert (is_filed(mac, sent), is_filed(mac, unsent)) == (True, False)
    (sent.parent / "sent" / sent.name).unlink()
    mac.sync("--rebuild")
    assert not is_filed(mac, unsent)


@pytest.mark.parametrize("syncs_between", [False, True])
@pytest.mark.parametrize("recipient", [DUPONT, OTHER])
def test_discarding_the_draft_that_was_sent_does_not_file_its_twin(mac, recipient, syncs_between):
    unsent, sent = waiting(mac, "--to", recipient), waiting(mac, "--to", DUPONT)
    send(mac, "Plan")
    if syncs_between:
        mac.sync()
    if sent.exists():
        mac.json("draft discard", sent)
    assert not is_filed(mac, unsent)


def test_a_twin_too_large_for_a_sync_to_parse_is_a_rival_too(mac):
    files = [("plans.bin", bytes(2_000_000))]
    unsent, sent = (waiting(mac, "--to", DUPONT, files=files) for _ in range(2))
    send(mac, "Plan", files=files)
    mac.json("draft discard", sent)
    assert not is_filed(mac, unsent)


def test_a_draft_that_was_discarded_before_is_no_rival(mac):
    mac.json("draft discard", waiting(mac, "--to", DUPONT))
    path = waiting(mac, "--to", DUPONT)
    send(mac, "Plan")
    assert is_filed(mac, path)


def test_what_mailspur_sent_itself_does_not_file_a_twin(mac, account):
    account.log_in()
    unsent, sent = waiting(mac, "--to", DUPONT), waiting(mac, "--to", DUPONT)
    mac.json("draft send", sent, "--confirm", mac.json("draft show", sent)["draft"]["digest"])
    send(mac, "Plan")
    assert (is_filed(mac, unsent), mac.subjects("in:sent")) == (False, ["Plan"])


def test_a_restored_draft_is_whole_and_only_a_new_message_files_it_again(mac):
    path = waiting(mac, "--to", DUPONT)
    content = path.read_bytes()
    send(mac)
    assert is_filed(mac, path)
    assert mac.json("draft restore", path.name)["path"] == str(path)
    assert (is_filed(mac, path), path.read_bytes()) == (False, content)
    send(mac, after=120)
    assert is_filed(mac, path)


def test_a_message_from_before_the_restoring_does_not_file_it_when_it_is_seen_late(mac):
    (filed := mac.home / "drafts/sent/old.eml").parent.mkdir(parents=True)
    filed.write_text(f"To: {DUPONT}\nSubject: Plan\nDate: 1 Jan 2024 10:00 +0000\n\n")
    os.utime(filed, (0, 0))
    send(mac, "Plan", after=-60)
    assert not is_filed(mac, Path(mac.json("draft restore", filed)["path"]))
