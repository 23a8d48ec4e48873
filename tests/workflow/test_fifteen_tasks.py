"""What people do with mail every day, key by key, through the built workflow on the demo archive."""

from pathlib import Path

import pytest

from mailspur.launcher.actions import on_messages
from tests.support.store import mail

DUPONT = "jean.dupont@dupont-toitures.example"


@pytest.fixture
def statement(demo):
    (demo.folder / "Documents").mkdir()
    (path := demo.folder / "Documents/Décompte situation mars.xlsx").write_bytes(b"cells")
    return path


def opened(mac):
    """The subject of the message that Mail was asked to show."""
    ((link,),) = mac.calls("open")
    (message,) = [message for message in mac.search("in:anywhere") if message["link"] == link]
    return message["subject"]


def handed_draft(mac):
    (draft,) = mac.json("draft list")["drafts"]
    assert mac.calls("open") == [["-a", "Mail", draft["path"]]]
    assert mac.script_calls()[-1][0] == "send-again"
    return mac.json("draft show", draft["path"])["draft"]


def test_a_certificate_from_years_ago(alfred, demo):
    alfred.keyword("mail attestation urss").enter()
    assert opened(demo) == "Votre attestation de vigilance"


def test_the_latest_from_a_person(alfred, demo):
    alfred.keyword("mail dupont").enter()
    assert opened(demo) == "Relance : solde du lot 4"


def test_the_2023_quote(alfred, demo):
    alfred.keyword("mail devis from:dup").tab().type(f"{alfred.query}date:2023").enter()
    assert alfred.query == f"devis from:{DUPONT} date:2023"
    assert opened(demo) == "Devis lot 4"


def test_an_invoice_number_printed_only_in_a_pdf(alfred, demo):
    assert "📎 facture.pdf" in alfred.keyword("mail FA-2023/0412").item()["subtitle"]
    alfred.enter()
    assert opened(demo) == "Notre facture"


def test_the_newest_version_of_a_spreadsheet(alfred, demo):
    assert (
        alfred.keyword("mailfile decompte xlsx").titles == ["Décompte.xlsx"] * 2
    )  # Of three, two are identical.
    assert "Feb 2024" in alfred.item()["subtitle"]
    alfred.enter()
    assert Path(demo.calls("open")[0][0]).name == "Décompte.xlsx"


def test_check_a_plan_without_leaving(alfred, demo):
    preview = Path(alfred.keyword("mailfile plan toiture").settle().item()["quicklookurl"])
    assert (preview.name, preview.read_bytes()[:4]) == ("Plan toiture.pdf", b"%PDF")
    assert demo.calls("open") == []


def test_save_the_files_of_a_message(alfred, demo):
    for _ in range(2):
        alfred.keyword("mail lot 4 has:attachment").enter(mod="ctrl")
    saved = sorted(path.name for path in (demo.folder / "Downloads").iterdir())
    assert saved == [
        "Devis lot 4 2.pdf",
        "Devis lot 4.pdf",
        "Plan toiture 2.pdf",
        "Plan toiture.pdf",
    ]
    alfred.keyword("mail drawings").enter(mod="ctrl")
    assert "Not on this Mac: Drawings rev C.pdf" in alfred.notifications[-1]


def test_mail_files_from_finder(alfred, demo, statement):
    alfred.trigger("universalaction", statement, __file__, name="Attach to Mail Draft").type(
        "dup"
    ).tab().enter()
    draft = handed_draft(demo)
    assert (draft["to"][0]["address"], draft["from"]["address"]) == (
        DUPONT,
        "camille@atelier-roux.example",
    )
    assert len(draft["attachments"]) == 2


def test_mail_a_file_by_name(alfred, demo, statement):
    alfred.keyword("draft situation mars").tab()
    path = alfred.query
    for typed in ("t", "to:", "to:dup"):
        assert "No such file" not in alfred.type(path + typed).titles
    alfred.tab().enter()
    draft = handed_draft(demo)
    assert (draft["to"][0]["address"], draft["subject"]) == (DUPONT, statement.name)


def test_pass_on_a_received_file(alfred, demo):
    alfred.keyword("mailfile kbis").enter(mod="cmd").type("martin").tab().enter()
    draft = handed_draft(demo)
    assert (draft["to"][0]["address"], draft["subject"]) == (
        "helene.martin@cabinet-martin.example",
        "Kbis.pdf",
    )
    assert not (demo.folder / "Downloads").exists()


def test_reply_with_a_file(alfred, demo, statement):
    alfred.keyword("mail relance dupont").enter(mod="cmd").type("decompte").enter()
    draft = handed_draft(demo)
    assert (draft["subject"], draft["from"]["address"]) == (
        "Re: Relance : solde du lot 4",
        "camille@atelier-roux.example",
    )
    assert "> Il reste la retenue." in draft["body"]
    assert f"In-Reply-To: <{demo.one('relance')['message_id']}>" in Path(draft["path"]).read_text()


def test_did_i_send_it(alfred):
    assert alfred.keyword("mail from:me to:martin filename:pdf").titles == [
        "Re: Documents de la société"
    ]
    assert alfred.item()["subtitle"].startswith("To Hélène Martin")


def test_the_history_before_a_call(alfred):
    alfred.keyword("mail with:dupont")
    assert [title for title in alfred.titles if "Devis" in title] == ["Re: Devis lot 4"]
    assert "3 messages" in alfred.item("Devis")["subtitle"]
    assert alfred.enter("Devis", mod="alt").titles == [
        "Devis lot 4",
        "Re: Devis lot 4",
        "Re: Devis lot 4",
    ]
    assert len(alfred.type("comprises").items) == 1


def test_a_link_survives_a_move(alfred):
    link = alfred.keyword("mail reception chantier").item()["text"]["copy"]
    alfred.enter(mod="shift").type("move").enter().type("inb").enter()
    row = alfred.keyword("mail reception chantier").item()
    assert ("Atelier ▸ INBOX" in row["subtitle"], row["text"]["copy"]) == (True, link)


def test_what_has_just_arrived(alfred, demo):
    demo.store.add(mail("À l’instant", date=2**31 - 9), demo.store.box(1), read=False)
    demo.store.commit()
    assert alfred.keyword("mail is:unread").settle().titles[:2] == [
        "À l’instant",
        "Clés de la cave",
    ]


def test_quick_look_and_the_text_view_show_the_message(alfred):
    preview = Path(alfred.keyword("mail vigilance").settle().item()["quicklookurl"])
    assert preview.read_text(encoding="utf-8-sig") == alfred.enter(mod="fn").text
    assert "valable six mois" in alfred.text
    alfred.keyword("mail relance").settle()
    assert not preview.exists()


def effects(alfred, mac, query):
    """All that an action could have done to the message that `query` finds, or with it."""
    mac.json("sync")
    message = mac.one(f"{query} in:anywhere")
    responses = {"reply", "reply-all", "forward"}
    return {
        "opened": mac.calls("open"),
        "started": [value for call in mac.script_calls() for value in call if value in responses],
        "saved": [path.name for path in mac.folder.glob("Downloads/*")],
        "copied": alfred.clipboard,
        "read": alfred.text and alfred.text.split("\n\n")[1].strip(),
        "listed": alfred.filter and alfred.titles,
        "unread": message["unread"],
        "flag": message["flag_color"],
        "roles": [location["role"] for location in message["locations"]],
    }


@pytest.mark.parametrize("action", on_messages.ON_MESSAGES, ids=lambda action: action.name)
def test_every_action_is_in_the_list_and_does_only_what_it_says(alfred, demo, action):
    query = "subject:cave" if action.name == "mark-read" else 'subject:"notre facture"'
    link = demo.one(query)["link"]
    with_dupont = alfred.keyword(f"mail with:{DUPONT} ").titles if action.name == "person" else None
    expected = {
        "open": {"opened": [[link]]},
        "read": {"read": "Ci-joint la facture des travaux."},
        "thread": {"listed": ["Notre facture"]},
        "person": {"listed": with_dupont},
        "reply": {"started": ["reply"]},
        "reply-all": {"started": ["reply-all"]},
        "reply-with-file": {"listed": ["No such file"]},
        "reply-all-with-file": {"listed": ["No such file"]},
        "forward": {"started": ["forward"]},
        "save": {"saved": ["facture.pdf"]},
        "copy-link": {"copied": link},
        "mark-read": {"unread": False},
        "mark-unread": {"unread": True},
        "flag": {"flag": "green"},
        "move": {"roles": ["inbox"]},
        "trash": {"roles": ["trash"]},
    }[action.name]
    before = effects(alfred, demo, query) | {"listed": None}
    assert before | expected != before

    alfred.keyword(f"mail {query}").enter(mod="shift").enter(action.title)
    if action.kind == "choose":
        alfred.type({"flag": "green", "move": "inbox"}[action.name]).enter()
    assert effects(alfred, demo, query) == before | expected
    assert all(
        said.startswith(("Saved", "Marked", "Flagged", "Moved")) for said in alfred.notifications
    )
