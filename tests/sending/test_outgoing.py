"""A file that another program wrote leaves as it is too, or not at all."""

import email
import json
from codecs import BOM_UTF8
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mailspur.drafts.draft import StoredDraft
from mailspur.drafts.eml import reading
from mailspur.sending.outgoing import Outgoing
from tests.support.mail_servers import FLAGGED_SENT

HEADERS = b"From: camille@atelier.example\nTo: Eux: a@x.example, b@x.example;\nSubject: Devis\n"
PLAIN = HEADERS + "Content-Type: text/plain; charset=utf-8\n\nÉté\n.\nBcc: du texte\n".encode()


def put(mac, data):
    (mac.home / "drafts").mkdir(exist_ok=True)
    (mac.home / "drafts/mine.eml").write_bytes(data)
    return ["mine.eml", "--confirm", mac.json("draft show", "mine.eml")["draft"]["digest"]]


@pytest.mark.parametrize(
    "data",
    [
        b"BCC: c@x.example,\n\td@x.example\n" + PLAIN,
        BOM_UTF8 + (b"bcc: c@x.example\nBcc: d@x.example\n" + PLAIN).replace(b"\n", b"\r\n"),
        b"From - Mon Jan  1 10:00:00 2024\nBcc: c@x.example, d@x.example\n" + PLAIN.rstrip(),
    ],
    ids=["folded", "from Windows", "from an mbox"],
)
def test_however_it_was_saved_the_same_bytes_leave(mac, account, data):
    account.log_in()
    assert mac.json("draft send", *put(mac, data))["filed"]
    (delivery,) = account.smtp.deliveries
    assert delivery.recipients == [f"{name}@x.example" for name in "abcd"]
    date = f"Date: {email.message_from_bytes(delivery.data)['Date']}\n"
    assert delivery.data == PLAIN.replace(b"\n\n", f"\n{date}\n".encode()).replace(b"\n", b"\r\n")
    assert len(account.sent) == 1


def test_with_no_message_id_a_copy_that_the_server_filed_is_still_found(mac, account):
    def file_own_copy(data):
        with account.dovecot.session(account.user) as imap:
            imap.append(FLAGGED_SENT, None, None, data)

    account.log_in()
    account.smtp.on_delivery = file_own_copy
    assert mac.json("draft send", *put(mac, PLAIN + b"Content-Transfer-Encoding: binary\n"))[
        "filed"
    ]
    assert len(account.sent) == 1


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (PLAIN + b"x" * 999, "998 bytes"),
        (PLAIN.replace(b"\n", b"\r"), "not encoded"),
        (b"Content-Type: image/png\nContent-Transfer-Encoding: binary\n" + PLAIN, "raw binary"),
        (PLAIN.replace(b"From: ", b"From: other@x.example, "), "Its From cannot be read"),
        (b"Cc: Dupont\n" + PLAIN, "“Dupont” is not an address"),
        (b"From: other@x.example\n" + PLAIN, "Its From cannot be read"),
    ],
)
def test_what_a_server_could_take_another_way_is_refused(mac, account, data, reason):
    error = mac.error("draft send", *put(mac, data))
    assert (error["code"], reason in error["message"]) == ("unfit_draft", True)


def test_the_review_names_what_it_does_not_show(mac, account):
    put(
        mac,
        HEADERS
        + b"Reply-To: r@x.example\nIn-Reply-To: <1@x>\nSender: s@x.example\nContent-Type: text/html\n\n<b>Oui</b>",
    )
    notices = json.loads(mac.run("draft", "send", "--json", "mine.eml").out)["notices"]
    (unshown,) = [notice["message"] for notice in notices if notice["code"] == "unshown_parts"]
    assert (
        "its text/html part and its Reply-To (r@x.example) and its Sender (s@x.example)," in unshown
    )


LINES = [b"Bcc: hidden@x.example", b"bcc:", b" hidden@x.example", b": odd", b"From x", b"A: b", b""]


@given(st.lists(st.sampled_from(LINES), max_size=6), st.sampled_from([b"\n", b"\r\n"]))
def test_nobody_who_was_reviewed_as_bcc_can_be_read_by_the_others(lines, newline):
    data = newline.join([*lines, b"", b"Text"])
    draft = reading.from_bytes(data)
    left = reading.from_bytes(Outgoing(StoredDraft(Path(), "", data, draft)).message)
    assert left.bcc == []
    assert left.body.count("hidden") <= draft.body.count("hidden")
