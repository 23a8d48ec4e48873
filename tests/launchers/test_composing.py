"""The details of the ways to a draft, asked of the front ends in this process."""

import json
import os
from unittest import mock

import pytest

from mailspur.drafts.draft import DraftFields
from mailspur.launcher import alfred, raycast
from mailspur.launcher.field_line import read_line
from mailspur.search.answer import EveryMatch
from tests.support.drafting import write
from tests.support.store import APRIL_2023, DAY, ME, mail


@pytest.fixture
def invoices(mac):
    """Two invoices on this Mac, and one that is not."""
    mac.store.add(mail("Mars", files=[("facture 3.txt", b"three")]), mac.inbox, file="hollow")
    files = [("facture 1.txt", b"one"), ("facture 2.txt", b"two")]
    mac.receive(mail("Relance", to=[ME, "Ada Byron <ada@x.example>"], files=files))
    with mock.patch.dict(os.environ, mac.env, clear=True):
        yield EveryMatch("facture").id


def screen(name, query, **variables):
    return json.loads(alfred.respond(["screen", name, query], variables))


def in_raycast(verb, name, **request):
    return json.loads(raycast.respond([verb, name, json.dumps(request)]))


def test_both_launchers_name_the_file_that_is_left_out(invoices):
    first = screen("pass-on", "", target=invoices)
    later = screen("pass-on", "subject:2023", target=invoices, **first["variables"])
    made, notice = later["items"]
    assert made["subtitle"].startswith("“2023” · With 2 files")
    assert "facture 3.txt" in notice["title"]
    plan = in_raycast("screen", "pass-on", target=invoices)["form"]["plan"]
    assert (len(plan["files"]), plan["left_out"][0]["message"]) == (2, notice["title"])


def test_the_row_of_a_reply_says_who_gets_it(invoices, mac):
    query = f"{write(mac, 'a.txt')} bcc:b@x.example"
    row = screen("reply-all-with-file", query, target=mac.one("relance")["id"])["items"][0]
    assert row["title"] == "Reply to all: Jean Dupont"
    assert row["subtitle"].startswith("Cc Ada Byron · Bcc b@x.example · “Re: Relance” · With a.txt")


OLD, NEW = "helene@old.example", "helene@new.example"
JEAN = "jean.dupont@toitures.example"


def write_to_helene(mac, address, times, days_ago):
    for minute in range(times):
        date = APRIL_2023 - days_ago * DAY + 60 * minute
        mac.store.add(mail(sender=ME, to=[f"Hélène Martin <{address}>"], date=date), mac.sent)
    mac.sync()


def recipient_rows(mac, line):
    path = write(mac, "a.txt")
    rows = screen("drafts", f"{path} {line}")["items"]
    return [
        row | {"autocomplete": row.get("autocomplete", "")[len(str(path)) + 1 :]} for row in rows
    ]


def first_recipients(mac, line):
    return json.loads(recipient_rows(mac, line)[0]["variables"]["value"])["fields"]["to"]


def form(to, **fields):
    plan = json.dumps({"fields": {"to": to, **fields}})
    return in_raycast("data", "form-help", value=plan, query=to)


def test_a_name_stands_for_the_address_in_use(invoices, mac):
    write_to_helene(mac, OLD, 25, days_ago=5 * 365)
    write_to_helene(mac, NEW, 12, days_ago=10)
    mac.receive(
        mail(sender="Hélène Martin <news@network.example>", bulk=True),
        mail(cc=[f"Hélène Martin <{OLD}>"]),
    )
    assert first_recipients(mac, "hélène, dupont") == f"{NEW}, {JEAN}"
    assert first_recipients(mac, "hélène") == NEW
    assert first_recipients(mac, "hélène subject:Lot 4") == NEW
    assert first_recipients(mac, "hélène old, dupont") == f"{OLD}, {JEAN}"
    assert form("hélène, dupont")["completions"][0]["text"] == f"{NEW}, {JEAN}, "


@pytest.mark.parametrize("rest", [", dupont", " cc:dupont", " subject:Lot 4"])
def test_two_addresses_in_use_are_both_listed_and_neither_is_filled_in(invoices, mac, rest):
    write_to_helene(mac, OLD, 3, days_ago=40)
    write_to_helene(mac, NEW, 1, days_ago=10)
    rows = recipient_rows(mac, f"hélène{rest}")
    assert [(row["valid"], row["autocomplete"]) for row in rows] == [
        (False, NEW + rest),
        (False, OLD + rest),
    ]
    assert recipient_rows(mac, "hélène")[1]["subtitle"].startswith(f"{OLD} · Last used 2 Mar 2023")


def test_a_stranger_who_borrows_a_name_does_not_replace_its_address(invoices, mac):
    write_to_helene(mac, OLD, 1, days_ago=700)
    mac.receive(mail(sender=f"MARTIN Helene <{NEW}>"))
    asked = form("hélène, dupont")
    assert asked["addresses"]["to"] == "hélène, dupont"
    assert asked["question"] == "Which address for “hélène”?"
    assert [each["text"] for each in asked["completions"]] == [f"{NEW}, dupont", f"{OLD}, dupont"]


def test_both_launchers_show_the_sender_of_a_reply(invoices, mac):
    home = "camille@maison.example"
    mac.store.add_mailbox(mac.store.add_account("Home", home), "INBOX")
    post = mail("Liste", to=["members@x.example"])
    post.raw = f"Delivered-To: {home}\n".encode() + post.to_bytes()
    mac.receive(post)
    target = mac.one("liste")["id"]
    path = write(mac, "a.txt")
    for query in ("facture", f"{path} ", f"{path} ada"):
        row = screen("reply-with-file", query, target=target)["items"][0]
        assert f"From {home}" in row["subtitle"]
    assert form("", reply_to=target)["sender"] == home
    assert form("nobody@x.example")["sender"] == ""


def test_the_form_shows_the_sender_that_a_blind_copy_decides(invoices, mac):
    mac.store.add_mailbox(mac.store.add_account("Home", "camille@maison.example"), "INBOX")
    mac.sync()
    assert (form("")["sender"], form("", bcc=JEAN)["sender"]) == ("", "camille@atelier.example")


def test_a_file_that_is_picked_twice_counts_once(invoices, mac):
    path = str(write(mac, "a.txt"))
    row = screen("picker", f"{path} ", value=json.dumps({"files": [path]}))["items"][0]
    assert "With a.txt" in row["subtitle"]


def titles_in_alfred(name, query):
    return [row["title"] for row in screen(name, query)["items"]]


def titles_in_raycast(name, query):
    return [row["title"] for row in in_raycast("screen", name, query=query)["rows"]]


@pytest.mark.parametrize("titles", [titles_in_alfred, titles_in_raycast])
@pytest.mark.parametrize("name", ["drafts", "picker"])
def test_a_folder_is_offered_only_once_it_is_asked_for(invoices, mac, titles, name):
    folder = write(mac, "Chantier/plan.pdf").parent
    folder.with_name("Raccourci").symlink_to(folder)
    assert set(titles(name, "")) - {"New Draft"} == {"plan.pdf"}
    assert titles(name, "chantier")[0] == "Chantier"
    assert "Chantier" in titles(name, "~/Documents/")


def test_a_new_draft_can_start_with_its_recipient_typed_and_no_file(invoices):
    row = screen("compose", "marie@dupont.example ")["items"][0]
    assert row["title"] == "New draft to marie@dupont.example"
    assert json.loads(row["variables"]["value"]) == {"fields": {"to": "marie@dupont.example"}}


A, B = "a@x.example", "b@x.example"


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (f"{A}, CC: {B} subject:Re: lot 4", DraftFields(to=f"{A},", cc=B, subject="Re: lot 4")),
        (f"subject:Pie\u0300ces to:{A} bcc:{B}", DraftFields(to=A, bcc=B, subject="Pièces")),
        (f'subject:"Note to: all" cc:{B}', DraftFields(cc=B, subject="Note to: all")),
        (f'subject:Écran 27" cc:{B}', DraftFields(cc=B, subject='Écran 27"')),
        (f"mailto:{A} cc:{A} cc:{B}", DraftFields(to=f"mailto:{A}", cc=f"{A}; {B}")),
    ],
)
def test_a_field_runs_until_the_next_mark(line, expected):
    assert read_line(line) == expected


@pytest.mark.parametrize("subject", ["Devis lot A: Girard", "Réponse à : votre courrier"])
def test_what_only_looks_like_a_french_mark_stays_in_the_subject(subject):
    assert read_line(f"objet:{subject}") == DraftFields(subject=subject)
