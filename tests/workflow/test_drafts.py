"""From files to a draft, through the built workflow's own scripts."""

import os
import time
from pathlib import Path

import pytest

from tests.support.alfred import Alfred
from tests.support.drafting import attachments, write
from tests.support.store import APRIL_2023, DAY, DUPONT, ME, mail

JEAN, ADA = "jean.dupont@toitures.example", "ada@x.example"
JEAN_IN_DEMO = "jean.dupont@dupont-toitures.example"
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


@pytest.mark.parametrize("typed", ["", "dup", JEAN_IN_DEMO])
def test_people_come_before_the_drafts_to_add_to(alfred, demo, files, typed):
    demo.json("draft new", "--no-open", "--subject", "Pièces", "--to", "Jean Dupont")
    titles = alfred.trigger("universalaction", files[0], name=ATTACH).type(typed).titles
    assert "Jean Dupont" in titles
    assert titles[-1] == "Add to “Pièces”"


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
    row = alfred.keyword("draft").item()
    assert (row["type"], row["arg"], row["quicklookurl"]) == ("file:skipcheck", path, path)
    alfred.enter().keyword("draft piec").enter(mod="cmd").keyword("draft").enter(mod="ctrl")
    assert demo.calls("open") == [["-a", "Mail", path], ["-R", path]]
    assert not Path(path).exists()
    assert alfred.keyword("draft").titles == ["No such file", "New Draft", "Discarded drafts"]
    alfred.enter("Discarded drafts").enter(mod="ctrl").enter(mod="cmd")
    assert not Path(path).exists()
    alfred.enter("Restore “Pièces”")
    assert only_draft(demo)["path"] == path


def test_a_draft_has_a_list_of_actions_that_reads_it_and_adds_files(alfred, demo, files):
    path = demo.json("draft new", "--no-open", "--subject=Pièces", "--body=Bonjour")["draft"][
        "path"
    ]
    alfred.keyword("draft").enter(mod="shift").enter("Add Files")
    alfred.type("situation").enter(mod="cmd").type("kbis").enter()
    assert [file["name"] for file in only_draft(demo)["attachments"]] == [
        "Situation mars.xlsx",
        "Kbis.pdf",
    ]
    assert (alfred.notifications, demo.calls("open")) == (["Added"], [])
    assert alfred.keyword("draft").enter(mod="shift").enter("Read").text.strip() == "Bonjour"
    alfred.enter_in_text_view()
    assert demo.calls("open") == [["-a", "Mail", path]]


def test_a_draft_needs_no_file(alfred, demo):
    alfred.keyword("draft").enter("New Draft").type("dupont subject:Rendez-vous").enter()
    draft = only_draft(demo)
    assert (draft["to"][0]["address"], draft["subject"], draft["attachments"]) == (
        JEAN_IN_DEMO,
        "Rendez-vous",
        [],
    )


def test_a_draft_that_was_sent_is_listed_and_restored(workflow, mac):
    path = mac.json("draft new", "--no-open", "--subject=Pièces", "--to", DUPONT)["draft"]["path"]
    mac.store.add(mail("Pièces", sender=ME, to=[DUPONT], date=int(time.time()) + 1), mac.sent)
    mac.sync()
    alfred = Alfred(workflow, mac.env).keyword("draft")
    assert alfred.titles == ["No such file", "New Draft", "Sent drafts"]
    alfred.enter("Sent drafts").enter("Restore “Pièces”")
    mac.sync()
    assert only_draft(mac)["path"] == path


def test_stray_entries_are_named_beside_the_drafts(alfred, demo):
    path = Path(demo.json("draft new", "--no-open", "--subject", "Pièces")["draft"]["path"])
    os.mkfifo(path.with_name("pipe.eml"))
    draft, notice, _ = alfred.keyword("draft").titles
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


@pytest.fixture
def statement(demo):
    (demo.folder / "Documents").mkdir()
    (path := demo.folder / "Documents/Décompte situation mars.xlsx").write_bytes(b"cells")
    return path


def handed_draft(mac):
    (draft,) = mac.json("draft list")["drafts"]
    assert mac.calls("open") == [["-a", "Mail", draft["path"]]]
    assert mac.script_calls()[-1][0] == "send-again"
    return mac.json("draft show", draft["path"])["draft"]


def test_mail_files_from_finder(alfred, demo, statement):
    alfred.trigger("universalaction", statement, __file__, name="Attach to Mail Draft").type(
        "dup"
    ).tab().enter()
    draft = handed_draft(demo)
    assert (draft["to"][0]["address"], draft["from"]["address"]) == (
        JEAN_IN_DEMO,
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
    assert (draft["to"][0]["address"], draft["subject"]) == (JEAN_IN_DEMO, statement.name)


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


class Keyboard:
    """Counts the keys pressed. A modifier counts with its key."""

    def __init__(self, alfred):
        self.alfred, self.keys = alfred, 0

    def type(self, text):
        self.keys += len(text)
        if self.alfred.filter:
            self.alfred.type(self.alfred.query + text)
        else:
            self.alfred.keyword(text)
        return self

    def enter(self, mod=None):
        self.keys += 1
        self.alfred.enter(mod=mod)
        return self

    @property
    def row(self):
        return self.alfred.item()["title"], self.alfred.item()["subtitle"]


@pytest.fixture
def keyboard(workflow, mac):
    mac.receive(
        mail("Relance", to=[ME, f"Ada Byron <{ADA}>"]),
        mail("Papiers", sender="Greffe <greffe@x.example>", files=[("Kbis.txt", b"extract")]),
    )
    write(mac, "Solde.csv", b"cells")
    return Keyboard(Alfred(workflow, mac.env).with_python_found())


def made(mac):
    (draft,) = mac.json("draft list")["drafts"]
    assert mac.calls("open") == [["-a", "Mail", draft["path"]]]
    to, cc = ([person["address"] for person in draft[field]] for field in ("to", "cc"))
    return to, cc, draft["subject"], attachments(draft)


def test_a_reply_to_all_with_a_file_from_disk_and_a_received_one(keyboard, mac):
    keyboard.type("mail relance").enter("shift").type("all file").enter()
    keyboard.type("solde").enter("cmd").type("kbis").enter()
    files = [("Solde.csv", b"cells"), ("Kbis.txt", b"extract")]
    assert made(mac) == ([JEAN], [ADA], "Re: Relance", files)
    assert keyboard.keys == 33


def test_a_new_draft_with_a_copy_a_subject_and_one_more_file(keyboard, mac):
    keyboard.type("draft kbis").enter().type("dup cc:ada subject:Pièces").enter("cmd")
    keyboard.type("solde").enter()
    assert keyboard.row == (
        f"New draft to {JEAN}",
        f"Cc {ADA} · “Pièces” · With 2 files (12 bytes) · ⌘↩ adds a file",
    )
    keyboard.enter()
    files = [("Kbis.txt", b"extract"), ("Solde.csv", b"cells")]
    assert made(mac) == ([JEAN], [ADA], "Pièces", files)
    assert keyboard.keys == 44


def test_a_choice_of_address_and_a_sender_left_to_mail_are_both_shown(keyboard, mac):
    mac.store.add_mailbox(mac.store.add_account("Home", "camille@maison.example"), "INBOX")
    mac.receive(mail(sender="Jean Dupont <jd@new.example>", date=APRIL_2023 + DAY))
    keyboard.type("draft solde").enter().type("dupont, greffe")
    assert keyboard.alfred.titles == ["Jean Dupont <jd@new.example>", f"Jean Dupont <{JEAN}>"]
    keyboard.enter()
    assert keyboard.row[1].startswith("jd@new.example, greffe@x.example · From camille@atelier")
    keyboard.alfred.type("new@x.example")
    assert keyboard.row[1].startswith("Mail chooses the sender")
    keyboard.enter()
    assert "Mail will choose the sender." in keyboard.alfred.notifications[0]


def test_the_line_takes_french_marks(alfred, demo, files):
    alfred.trigger("universalaction", files[0], name=ATTACH)
    alfred.type("Objet : Solde à payer cci:b@x.example à:dupont").enter()
    draft = only_draft(demo)
    assert (draft["subject"], draft["to"][0]["address"]) == ("Solde à payer", JEAN_IN_DEMO)
    assert "never exchanged mail with b@x.example." in alfred.notifications[0]


def test_a_draft_is_corrected_one_choice_at_a_time(alfred, demo, files):
    def edit():
        return alfred.keyword("draft").enter(mod="alt")

    people = ["--to", JEAN_IN_DEMO, "--cc", ADA]
    demo.json(
        "draft new",
        "--no-open",
        *people,
        "--subject",
        "Reply to: lot 4",
        "--body",
        "Voici.",
        *files,
    )
    edit().enter("Take off “Situation mars.xlsx”")
    edit().enter("From camille@icloud.example")
    edit().enter("Subject: Reply to: lot 4")
    alfred.type(f"{alfred.query.replace('4', '5')} cc:").enter()
    edit().enter(f"To: {JEAN_IN_DEMO}")
    alfred.type(f"{alfred.query}, hél").enter()

    draft = demo.json("draft show", only_draft(demo)["path"])["draft"]
    assert [person["address"].partition("@")[0] for person in draft["to"]] == [
        "jean.dupont",
        "helene.martin",
    ]
    assert (draft["subject"], draft["cc"], draft["body"]) == ("Reply to: lot 5", [], "Voici.")
    assert (draft["from"]["address"], len(draft["attachments"])) == ("camille@icloud.example", 1)
    assert demo.calls("open") == []
