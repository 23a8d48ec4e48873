import json
import os
from pathlib import Path
from unittest import mock

from mailspur.messages.highlights import add_excerpts
from mailspur.search.find import find_messages
from tests.support.alfred import Alfred
from tests.support.store import APRIL_2023, ME, mail


def test_html_is_shown_with_its_paragraphs_lists_and_link_targets(mac):
    html = """<h1>Devis</h1><p>Deux
        postes&nbsp;:<br>voici.</p><ol><li>Toiture<li>Zinc</ol><ul><li><a href="https://t.example/?a=1&amp;b">Payer</a>
        <li><a href="javascript:x()">Non</a> &#27;[2J</ul><img src="https://t.example/pixel"><script>x()</script>"""
    mac.receive(mail(body="plain twin", html=html, files=[("a.pdf", b"x")]))
    shown = mac.run("show", mac.one("devis")["id"]).out
    assert shown.endswith(
        "Attachments: a.pdf (1 byte)\n\nDevis\n\nDeux postes :\nvoici.\n\n1. Toiture\n2. Zinc\n\n"
        "• Payer <https://t.example/?a=1&b>\n• Non [2J\n"
    )
    assert mac.calls("osascript") == []


def test_a_message_out_of_reach_says_why_and_offers_mail(workflow, mac):
    mac.store.add(mail("Ici"), mac.inbox)
    mac.receive(mail(), file="none")
    error = mac.error("show", mac.one("devis")["id"])
    assert "not been downloaded" in error["message"]
    assert "mailspur open" in error["hint"]
    with mac.without_disk_access():
        assert (
            json.loads(mac.spawn("show", "--json", mac.one("ici")["id"]).out)["error"]["code"]
            == "no_access"
        )

    alfred = Alfred(workflow, mac.env).keyword("mail devis").enter(mod="fn")
    assert "not been downloaded" in alfred.text
    alfred.enter_in_text_view()
    assert mac.calls("open") == [[mac.one("devis")["link"]]]


def test_a_renumbered_file_is_not_shown_as_another_message(mac):
    mac.receive(mail("Un", "premier"), mail("Deux", "second"))
    mac.store.renumber()
    assert mac.error("show", mac.one("premier")["id"])["code"] == "no_body"


def test_results_are_read_though_a_sync_has_since_rewritten_or_deleted_them(mac):
    mac.env["MAILSPUR_INDEX_ATTACHMENTS"] = "0"
    _, row = mac.receive(
        mail("Kept", "la toiture", date=APRIL_2023 + 60, files=[("a.txt", b"zinc")]),
        mail("Deleted", "la toiture", files=[("b.txt", b"tuile")]),
    )
    with mock.patch.dict(os.environ, mac.env, clear=True):
        answer = find_messages("toiture", limit=9, sort="date")
        del mac.env["MAILSPUR_INDEX_ATTACHMENTS"]
        mac.store.remove(row)
        mac.sync()
        add_excerpts(answer, with_previews=True)
    kept, deleted = answer.hits
    assert (kept.excerpt, deleted.excerpt) == ("la toiture", "")
    assert "Attachments: a.txt (4 bytes)" in Path(kept.preview).read_text("utf-8")


def test_a_thread_crosses_accounts_in_order_by_either_kind_of_tie(mac):
    other = mac.store.add_mailbox(mac.store.add_account("Home"), "INBOX")
    root = mail("A", message_id="a@x")
    mac.store.add(root, mac.trash)
    mine = mac.store.add(
        mail("B", sender=ME, date=APRIL_2023 + 1, message_id="b@x", references=["a@x"]), mac.sent
    )
    last = mac.store.add(mail("D", date=APRIL_2023 + 3, references=["b@x"]), other)
    mac.store.add(mail("C", date=APRIL_2023 + 2, references=["a@x"]), other, file="none")
    mac.store.add(mail("A"), mac.inbox)
    mac.store.update(mine, conversation_id=0)
    mac.store.update(last, conversation_id=77)
    mac.sync()
    assert [
        message["subject"] for message in mac.json("thread", mac.one("subject:d")["id"])["results"]
    ] == list("ABCD")


def test_sharing_a_message_id_does_not_make_a_thread(mac):
    mac.receive(mail("Un", message_id="same@x"), mail("Deux", message_id="same@x"))
    mac.store.db.execute("UPDATE messages SET conversation_id = ROWID")
    mac.sync()
    assert len(mac.json("thread", mac.one("deux")["id"])["results"]) == 1
