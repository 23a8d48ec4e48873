"""Opening a draft in Mail, in each of the three ways."""

from pathlib import Path

import pytest

from tests.support.drafting import new, write
from tests.support.store import ME, mail


@pytest.fixture
def draft(mac):
    people = ["--to", "a@x.example", "--bcc", "b@x.example"]
    file = write(mac, "Devis n°4.pdf", b"%PDF")
    return new(mac, *people, "--subject", '-"Devis"', "--body", "Bonjour", file)


def windows(mac):
    return [window["kind"] for window in mac.desktop.windows]


def test_edit_waits_for_mail_clicks_send_again_once_and_closes_the_viewer(mac, draft):
    mac.arrange_desktop(seconds_to_activate=3, send_again="Renvoyer")
    assert mac.json("draft open", draft["path"])["notices"] == []
    assert mac.calls("open") == [["-a", "Mail", draft["path"]]]
    assert (mac.desktop.events, windows(mac)) == ([["Renvoyer", '-"Devis"']], ["compose", "main"])


def test_a_draft_opened_again_is_not_edited_twice_nor_from_an_old_viewer(mac, draft):
    mac.arrange_desktop(quirks=["keeps composing"])
    mac.json("draft open", draft["path"])
    (notice,) = mac.json("draft open", draft["path"])["notices"]
    assert (notice["code"], windows(mac)) == ("already_open", ["viewer", "compose", "main"])

    mac.arrange_desktop(quirks=[], events=[])
    assert mac.json("draft open", draft["path"])["notices"] == []
    assert (len(mac.desktop.events), windows(mac), len(mac.calls("open"))) == (
        1,
        ["compose", "main"],
        4,
    )


@pytest.mark.parametrize(
    ("script", "number", "remedy"),
    [
        ("windows", -1743, "Automation"),
        ("windows", -600, "Open Mail"),
        ("send-again", -1719, "compose windows"),
        ("send-again", -25211, "Accessibility"),
        ("send-again", -1712, "in time"),
        ("send-again", 9002, "compose windows"),
        ("send-again", 9003, "doctor --menu"),
        ("send-again", -10000, "Restart Mail"),
    ],
)
def test_on_any_doubt_the_viewer_stays_and_the_menu_item_is_named(
    mac, draft, script, number, remedy
):
    mac.env["MAILSPUR_SEND_AGAIN"] = "Invia di nuovo"
    mac.script_answers(script, error=number, text="Erreur (-128) dans Mail")
    (notice,) = mac.json("draft open", draft["path"])["notices"]
    assert "Message ▸ Invia di nuovo" in notice["message"]
    assert remedy in notice["hint"]
    assert len(mac.calls("open")) == 1


@pytest.mark.parametrize(
    ("quirk", "codes"), [("closes a window", []), ("denies Accessibility", ["no_accessibility"])]
)
def test_a_window_that_closes_is_not_taken_for_a_missing_permission(mac, draft, quirk, codes):
    mac.arrange_desktop(quirks=[quirk])
    notices = mac.json("draft open", draft["path"])["notices"]
    assert [notice["code"] for notice in notices] == codes


def test_the_title_of_send_is_refused(mac, draft):
    mac.env["MAILSPUR_SEND_AGAIN"] = "Envoyer"
    assert mac.error("draft open", draft["path"])["code"] == "bad_setting"
    assert mac.script_calls() == []


def test_review_only_opens_and_a_failure_keeps_the_draft(mac):
    mac.env["MAILSPUR_HANDOFF"] = "review"
    mac.script_answers("open", error=1)
    assert mac.error("draft new")["code"] == "open_failed"
    assert (len(mac.json("draft list")["drafts"]), mac.script_calls()) == (1, [])


def test_compose_passes_every_field_as_an_argument(mac, draft):
    mac.env["MAILSPUR_HANDOFF"] = "compose"
    mac.json("draft open", draft["path"])
    ((*values, file),) = mac.script_calls()
    assert values == [
        "compose",
        "",
        '-"Devis"',
        "Bonjour",
        "to",
        "a@x.example",
        "bcc",
        "b@x.example",
        "file",
    ]
    assert (Path(file).name, Path(file).read_bytes()) == ("Devis n°4.pdf", b"%PDF")
    assert mac.desktop.outgoing == {
        "sender": "",
        "recipients": [
            {"kind": "to", "address": "a@x.example"},
            {"kind": "bcc", "address": "b@x.example"},
        ],
        "subject": '-"Devis"',
        "content": "Bonjour\r\r",
        "files": ["Devis n°4.pdf"],
        "visible": True,
    }
    assert mac.desktop.events == []


def test_scripted_mail_keeps_the_names_of_its_sender_and_recipients(mac):
    mac.store.add(mail(sender=ME, to=["jean@x.example"]), mac.sent)
    mac.sync()
    mac.env["MAILSPUR_HANDOFF"] = "compose"
    mac.json(
        "draft new",
        "--from",
        "camille@atelier.example",
        "--to",
        "Jean <jean@x.example>, b@x.example",
    )
    assert mac.desktop.outgoing["sender"] == ME
    assert [person.get("name") for person in mac.desktop.outgoing["recipients"]] == ["Jean", None]


@pytest.mark.parametrize(
    ("header", "lost"),
    [("Content-Type: text/html", "text/html"), ("Reply-To: r@x.example", "Reply-To")],
)
def test_a_draft_that_mail_would_rebuild_with_less_is_refused(mac, header, lost):
    path = Path(new(mac)["path"])
    path.write_text(f"To: a@x.example\nSubject: Devis\n{header}\n\n<b>Oui</b>")
    mac.env["MAILSPUR_HANDOFF"] = "compose"
    error = mac.error("draft open", path)
    assert (error["code"], lost in error["message"], mac.script_calls()) == (
        "draft_too_rich",
        True,
        [],
    )
