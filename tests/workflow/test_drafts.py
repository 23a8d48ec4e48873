"""From files to a draft, through the built workflow's own scripts."""

import os
import time
from pathlib import Path

import pytest

from tests.support.alfred import Alfred
from tests.support.store import DUPONT, ME, mail

ATTACH = "Attach to Mail Draft"


@pytest.fixture
def files(demo):
    (folder := demo.folder / "Documents/Chantier").mkdir(parents=True)
    paths = [folder / name for name in ("Situation mars.xlsx", "tab\tand 'quote'.pdf")]
    for path in paths:
        path.write_bytes(b"data")
    return paths


def only_draft(mac):
    (draft,) = mac.json("draft list")["drafts"]
    return draft


def test_select_files_and_just_press_return(alfred, demo, files):
    alfred.trigger("universalaction", *files, name=ATTACH).enter()
    draft = only_draft(demo)
    assert (len(draft["attachments"]), draft["to"]) == (2, [])
    assert demo.calls("open") == [["-a", "Mail", draft["path"]]]
    (notification,) = alfred.notifications
    assert notification.startswith("Mail will choose the sender.")


def test_several_recipients_are_completed(alfred, demo, files):
    alfred.trigger("hotkey", f"{files[0]}\t{files[0].parent}/").type("dup").tab()
    alfred.type(f"{alfred.query}hél").enter()
    draft = only_draft(demo)
    assert [person["address"].partition("@")[0] for person in draft["to"]] == [
        "jean.dupont",
        "helene.martin",
    ]
    assert [file["name"] for file in draft["attachments"]] == [
        "Situation mars.xlsx",
        "Chantier.zip",
    ]


def test_files_can_join_a_waiting_draft(alfred, demo, files):
    demo.json("draft new", "--no-open", "--subject", "Pièces")
    alfred.trigger("universalaction", files[0], name=ATTACH).enter("Add to “Pièces”")
    assert only_draft(demo)["attachments"] == [{"name": "Situation mars.xlsx", "size": 4}]


def test_it_works_with_no_index_and_says_what_is_left_to_do(workflow, mac):
    mac.script_answers("send-again", error=-25211)
    alfred = Alfred(workflow, mac.env).trigger("universalaction", __file__, name=ATTACH)
    assert "not an email address" in alfred.type("dupont").titles[0]
    alfred.type("a@x.example").enter()
    assert "Send Again" in alfred.notifications[0]
    assert "Turn on Alfred" in alfred.notifications[0]


def test_the_size_is_warned_of_before_anything_opens(alfred, files):
    os.truncate(files[0], 20_000_000)
    assert "27.4 MB" in alfred.trigger("universalaction", files[0], name=ATTACH).titles[1]


@pytest.mark.parametrize("typed", ["mars situ", "~/Documents/Chantier/sit"])
def test_the_keyword_finds_a_file_by_name_or_path(alfred, demo, files, typed):
    alfred.keyword(f"draft {typed}").enter("Situation mars.xlsx").enter()
    assert only_draft(demo)["subject"] == "Situation mars.xlsx"


def test_the_keyword_lists_drafts_to_preview_open_reveal_and_discard(alfred, demo):
    path = demo.json("draft new", "--no-open", "--subject", "Pièces")["draft"]["path"]
    assert alfred.keyword("draft").item()["quicklookurl"] == path
    alfred.enter().keyword("draft piec").enter(mod="cmd").keyword("draft").enter(mod="ctrl")
    assert demo.calls("open") == [["-a", "Mail", path], ["-R", path]]
    assert not Path(path).exists()
    assert alfred.keyword("draft").titles == ["No such file", "Discarded drafts"]
    alfred.enter("Discarded drafts").enter("Restore “Pièces”")
    assert only_draft(demo)["path"] == path


def test_a_draft_that_was_sent_is_listed_and_restored(workflow, mac):
    path = mac.json("draft new", "--no-open", "--subject=Pièces", "--to", DUPONT)["draft"]["path"]
    mac.store.add(mail("Pièces", sender=ME, to=[DUPONT], date=int(time.time()) + 1), mac.sent)
    mac.sync()
    alfred = Alfred(workflow, mac.env).keyword("draft")
    assert alfred.titles == ["No such file", "Sent drafts"]
    alfred.enter("Sent drafts").enter("Restore “Pièces”")
    mac.sync()
    assert only_draft(mac)["path"] == path


def test_stray_entries_are_named_beside_the_drafts(alfred, demo):
    path = Path(demo.json("draft new", "--no-open", "--subject", "Pièces")["draft"]["path"])
    os.mkfifo(path.with_name("pipe.eml"))
    draft, notice = alfred.keyword("draft").titles
    assert (draft, "“pipe.eml”" in notice) == ("Pièces", True)


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("dupont, martin", ["jean.dupont", "helene.martin"]),
        ("Dupont, Jean", ["jean.dupont"]),
        ("dupont, ", ["jean.dupont"]),
        ("Roux, Ada <a@x.example>; dupont; hél", ["a", "jean.dupont", "helene.martin"]),
    ],
)
def test_names_that_were_not_completed_one_by_one(alfred, demo, files, typed, expected):
    subtitle = alfred.keyword(f"draft {files[0]} {typed}").item()["subtitle"]
    alfred.enter()
    addresses = [person["address"] for person in only_draft(demo)["to"]]
    assert [address.partition("@")[0] for address in addresses] == expected
    assert all(address in subtitle for address in addresses)


def test_no_row_is_offered_while_a_name_is_nobodys(alfred, files):
    assert alfred.keyword(f"draft {files[0]} zzz, martin").titles == [
        "“zzz” is not an email address."
    ]
