"""Searching through the built workflow's own scripts."""

import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.support.alfred import Alfred
from tests.support.mac import wait_until
from tests.support.store import APRIL_2023, mail

DUPONT = "jean.dupont@dupont-toitures.example"
MARTIN = "Hélène Martin <martin@cabinet.example>"


def test_a_row_and_what_return_does(alfred, demo):
    row = alfred.keyword("mail attestation urss").item()
    assert row["title"] == "Votre attestation de vigilance"
    assert (
        row["subtitle"] == "Urssaf · 12 Mar 2018 · 📎 attestation-2018.pdf · Gmail ▸ Administratif"
    )
    assert row["icon"] == {"path": "icons/message-flag-clip.png"}
    assert demo.calls("open") == []
    alfred.enter()
    assert demo.calls("open") == [[row["text"]["copy"]]]
    assert (demo.calls("osascript"), alfred.notifications) == ([], [])


def test_a_link_encodes_the_message_id_once(workflow, mac):
    mac.receive(mail(message_id="a/b+c=$d%e@X.example"))
    Alfred(workflow, mac.env).keyword("mail").enter()
    assert mac.calls("open") == [["message://%3Ca%2Fb%2Bc%3D%24d%25e@X.example%3E"]]


@pytest.mark.parametrize("message_id", ["", "shared@x.example"])
def test_a_message_that_no_link_can_name_is_opened_by_its_row(workflow, mac, message_id):
    subject = '-"Un" $(x)'
    mac.store.add(mail("Autre", message_id=message_id), mac.inbox)
    row = mac.store.add(mail(subject, message_id=message_id), mac.archive)
    mac.sync()
    Alfred(workflow, mac.env).keyword("mail un").enter()
    folder = "Chantiers/Re\u0301novations"
    expected = [message_id, ""] if message_id else ["", subject]
    assert mac.script_calls() == [
        ["message", "open", str(row), mac.account.uuid, folder, *expected, "", ""]
    ]
    assert mac.calls("open") == []


def test_the_first_keystroke_builds_the_index_and_later_ones_keep_it_fresh(workflow, mac):
    mac.store.add(mail("Premier"), mac.inbox)
    mac.store.commit()
    alfred = Alfred(workflow, mac.env, mail_keyword="courrier").keyword("courrier")
    assert alfred.titles[0].startswith("Indexing your mail")
    assert alfred.settle().titles == ["Premier"]

    mac.store.add(mail("Second", date=APRIL_2023 + 1), mac.inbox, read=False)
    mac.store.commit()
    mac.let_time_pass()
    assert alfred.keyword("courrier").settle().titles == ["Second", "Premier"]
    assert alfred.item()["icon"] == {"path": "icons/unread.png"}


def test_keystrokes_start_one_sync_in_five_seconds(alfred, demo):
    marker = demo.home / "sync.requested"
    alfred.keyword("mail a")
    assert not marker.exists()
    demo.store.add(mail(), demo.store.box(1))
    demo.store.commit()
    marker.touch()
    # The clock is kept fresh, so that a slow machine cannot let the five seconds pass.
    with ThreadPoolExecutor() as pool:
        keystroke = pool.submit(alfred.keyword, "mail xyzzy")
        wait_until(lambda: marker.touch() or keystroke.done())
    assert "rerun" in keystroke.result().output
    assert list(demo.state.glob("sync.errors.*")) == []
    demo.let_time_pass()
    alfred.type("xyzzy")
    assert len(list(demo.state.glob("sync.errors.*"))) == 1


def test_without_disk_access_results_stay_and_return_opens_the_pane(alfred, demo):
    with demo.without_disk_access():
        alfred.keyword("mail attestation").settle()
        assert alfred.titles[0] == "Votre attestation de vigilance"
        assert "Alfred needs Full Disk Access" in alfred.item("stale")["title"]
        alfred.enter("stale")
        alfred.keyword("mail attestation").enter()
    pane, link = demo.calls("open")
    assert pane[0].endswith("Privacy_AllFiles")
    assert link[0].startswith("message://")


def test_each_failure_is_a_row(workflow, mac):
    def titles(**configured):
        return Alfred(workflow, mac.env, **configured).keyword("mail devis").settle().titles

    assert titles(MAILSPUR_PYTHON="/no/python") == ["Mailspur needs Python 3.9 or later"]
    assert titles(MAILSPUR_MAIL_ROOT="/nowhere") == ["There is no Apple Mail store at /nowhere."]
    mac.store.db.execute("DROP TABLE subjects")
    mac.store.db.commit()
    assert "missing subjects.subject" in titles()[0]


def test_a_crash_is_a_row_that_opens_the_log(workflow, demo, tmp_path):
    broken = shutil.copytree(workflow, tmp_path / "broken")
    (broken / "lib/mailspur/search/ranking.py").write_text("1 / 0")
    alfred = Alfred(broken, demo.env).keyword("mail devis")
    assert "ZeroDivisionError" in alfred.titles[0]
    alfred.enter()
    assert demo.calls("open") == [[str(demo.home / "mailspur.log")]]
    assert "ranking.py" in (demo.home / "mailspur.log").read_text()


def test_python_is_found_on_the_path_and_found_again_when_it_goes(workflow, demo):
    (demo.bin / "python3").write_text(f'#!/bin/sh\nexec "{sys.executable}" "$@"')
    (demo.bin / "python3").chmod(0o755)
    alfred = Alfred(workflow, demo.env, MAILSPUR_PYTHON="").keyword("mail kbis")
    remembered = demo.folder / "Caches/Workflow Data/python"
    assert remembered.read_text() == f"\n{sys.executable}\n"
    remembered.write_text("\n/upgraded/away/python3\n")
    assert alfred.type("attestation").titles == ["Votre attestation de vigilance"]


def test_a_query_is_only_ever_text(alfred, demo):
    alfred.keyword("mail -n $(touch a) `touch b`; \\ ' \"")
    assert alfred.titles[-1].startswith("No match")
    assert "autocomplete" not in alfred.items[-1]  # Tab or Return would replace what was typed.
    assert not (alfred.folder / "a").exists()
    assert not (alfred.folder / "b").exists()


def test_the_rows_in_sight_are_read_at_the_first_pause_and_the_others_at_the_second(workflow, mac):
    mac.receive(*(mail(f"Lot {n}", "la charpente") for n in range(12)))
    alfred = Alfred(workflow, mac.env).keyword("mail charpente")
    for read in (9, 12):
        assert alfred.output["rerun"] == 0.1
        has_excerpt = [
            "la charpente" in item["subtitle"] for item in alfred.type("charpente").items
        ]
        assert has_excerpt == [True] * read + [False] * (12 - read)
    assert "rerun" not in alfred.output
    assert all(Path(item["quicklookurl"]).exists() for item in alfred.items)


def test_the_excerpt_comes_on_the_rerun(alfred):
    assert "charpente" not in alfred.keyword("mail charpente").item("Devis lot 4")["subtitle"]
    assert "lot 4, charpente et couverture" in alfred.settle().item("Devis lot 4")["subtitle"]


@pytest.mark.parametrize(
    ("typed", "completed"),
    [
        ("devis fro", "devis from:"),
        ("devis from:dup", "devis from:jean.dupont@dupont-toitures.example "),
        ("-to:hélè", "-to:helene.martin@cabinet-martin.example "),
        ("in:elem", 'in:"Éléments envoyés" '),
        ("account:nor", "account:Northbridge "),
        ("is:", "is:unread "),
        ("atestation", "attestation"),
        ("parpaings", "in:anywhere parpaings"),
    ],
)
def test_tab(alfred, typed, completed):
    assert alfred.keyword(f"mail {typed}").tab().query == completed
    assert not any("No match" in title for title in alfred.titles)


def test_people_are_offered_most_written_to_first(alfred):
    assert alfred.keyword("mail to:").titles[:2] == ["to:me", "to:g.okafor@northbridge.example"]


def test_a_question_mark_lists_the_syntax(alfred):
    assert {"from:dupont", "devis OR quote"} <= set(alfred.keyword("mail ?").titles)


def test_every_result_can_be_reached(alfred, demo):
    query = "roux -subject:re -subject:devis le"  # One message of each conversation.
    seen = [item["uid"] for item in alfred.keyword(f"mail {query}").items if "arg" in item]
    while "More results" in alfred.titles:
        seen += [item["uid"] for item in alfred.enter("More results").items if "arg" in item]
    assert seen == [message["id"] for message in demo.search(query)]
    assert len(seen) > 60


def test_a_slashed_date_is_echoed_or_refused(workflow, demo):
    assert "ambiguous" in Alfred(workflow, demo.env).keyword("mail date:11/04/2023").titles[0]
    alfred = Alfred(workflow, demo.env, MAILSPUR_DATE_ORDER="dmy").keyword("mail date:11/04/2023")
    assert alfred.item("Devis lot 4")["subtitle"].startswith("[during 11 Apr 2023]")


def test_selected_text_and_the_fallback_search(alfred):
    alfred.trigger("universalaction", "Réception\ndu chantier", name="Search Mail")
    assert alfred.titles[0] == "Réception du chantier"
    assert alfred.trigger("fallback", "attestation").titles == ["Votre attestation de vigilance"]


def test_an_update_never_runs_the_code_cached_before_it(workflow, demo, tmp_path):
    installed = shutil.copytree(workflow, tmp_path / "installed")
    alfred = Alfred(installed, demo.env).keyword("mail zzzz")
    engine = installed / "lib/mailspur/search/proposals.py"
    engine.write_text(engine.read_text().replace("No match.", "No catch."))
    assert alfred.type("zzzz").titles[0].startswith("No catch.")


def test_the_matched_word_is_in_sight_and_every_row_has_a_preview_and_a_link(workflow, mac):
    sender = "Service des marchés publics de la ville <marches@ville.example>"
    body = "Madame, nous vous prions de bien vouloir trouver ci-après le bordereau demandé."
    mac.receive(mail("Avis", body, sender=sender, files=[("bordereau des prix.txt", b"x")]))
    mac.receive(mail("Bordereau", date=APRIL_2023 - 1), file="none")
    alfred = Alfred(workflow, mac.env).keyword("mail bordereau").settle()
    assert alfred.item("Avis")["subtitle"].startswith(
        "Service des marchés pub… · 11 Apr 2023 · 📎 bordereau des prix.txt · …le bordereau demandé."
    )
    absent = alfred.item("Bordereau")
    assert "has not been downloaded" in Path(absent["quicklookurl"]).read_text()
    assert absent["action"] == {"url": mac.one("subject:bordereau")["link"]}


def test_no_way_to_answer_is_offered_on_a_draft(workflow, mac):
    mac.store.add(mail("Brouillon"), mac.store.add_mailbox(mac.account, "Drafts", "drafts"))
    mac.sync()
    alfred = Alfred(workflow, mac.env).keyword("mail brouillon")
    assert alfred.item("Brouillon")["mods"]["cmd"]["valid"] is False
    titles = alfred.enter("Brouillon", "shift").titles
    assert "Open in Mail" in titles
    assert [title for title in titles if title.startswith(("Reply", "Forward"))] == []


def opened(mac):
    """The subject of the message that Mail was asked to show."""
    ((link,),) = mac.calls("open")
    (message,) = [message for message in mac.search("in:anywhere") if message["link"] == link]
    return message["subject"]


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


def test_what_has_just_arrived(alfred, demo):
    demo.store.add(mail("À l’instant", date=2**31 - 9), demo.store.box(1), read=False)
    demo.store.commit()
    assert alfred.keyword("mail is:unread").settle().titles[:2] == [
        "À l’instant",
        "Clés de la cave",
    ]


def test_a_conversation_is_one_row_that_says_the_words(workflow, mac):
    question = mail("Lot 4", "Et les gouttières ?", sender=MARTIN, date=APRIL_2023 + 1)
    quoting = "Oui.\n> Et les gouttières ?"
    replies = [
        mail(f"Re: Lot 4 ({n})", quoting, references=[question.message_id], date=APRIL_2023 + n)
        for n in (2, 3)
    ]
    mac.receive(question, *replies, mail("Zinc", "gouttières posées"))
    alfred = Alfred(workflow, mac.env).keyword("mail gouttiere ")
    assert sorted(alfred.titles) == ["Lot 4", "Zinc"]
    assert "3 messages" in alfred.item("Lot 4")["subtitle"]
    assert len(mac.search("gouttiere ")) == 4
    assert alfred.type("dupont ").titles[0] == "Re: Lot 4 (3)"

    alfred.type("gouttieres posees cuivre")
    assert alfred.titles == ["Zinc"]
    assert alfred.item()["subtitle"].startswith("≈ lacks “cuivre” · Jean Dupont")


def test_typing_after_paging_returns_to_the_first_page(workflow, mac):
    mac.receive(*(mail(f"N{n}", "ardoises", date=APRIL_2023 + n) for n in range(25)))
    alfred = Alfred(workflow, mac.env).keyword("mail ardo")
    assert alfred.settle().item("More results")["subtitle"] == "⇥ Page 2 · 25 matches"
    assert alfred.enter("More results").titles[0] == "N4"
    assert alfred.type(f"{alfred.query}i").titles[0] == "N24"
    assert alfred.enter("More results").titles[0] == "N4"
