"""`MAILSPUR_MCP_ACCOUNTS`: to an assistant, the Mac looks as if it had only those accounts."""

import json
import re
import sqlite3
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from unittest import mock

import pytest

from mailspur.errors import BadSettingError
from mailspur.index import reader, schema
from tests.support.assistant import converse
from tests.support.mac import Mac, wait_until
from tests.support.store import APRIL_2023, DAY, DUPONT, ME, mail

EVERY_TOOL = {"MAILSPUR_MCP_ALLOW_CHANGES": "1", "MAILSPUR_MCP_ALLOW_SEND": "1"}
# Whatever only the hidden account has holds this, and no call does.
MARK = "zq"
HIDDEN_ME = "Camille Roux <camille@zqhome.example>"
DURAND = "Anne Durand <anne@durand.example>"
# The index's date and size, and those of a draft, whose Message-ID has a random length.
VARYING = re.compile(r'"(synced_at|bytes)":[^,]*|"date": ?"(?!2023)[^,]*,\s*"size":[^,]*')
PLAN = ("plan.txt", b"charpente")


def letter(day, subject, body="Bonjour", **more):
    date = APRIL_2023 + day * DAY
    return mail(subject, body, date=date, message_id=f"{day}@x.example", **more)


def reply(day, parent, **more):
    return letter(day, "Re: Toiture", references=[f"{parent}@x.example"], **more)


IN_BOTH = letter(20, "Assemblée", sender=DURAND)
TRASHED_AT_WORK = letter(21, "Prospectus")
SENT_FROM_HOME = {"sender": "Camille Roux <roux@family.example>"}


def fill_allowed_accounts(mac):
    store = mac.store
    for each in (
        letter(1, "Toiture", "La facture du devis, pour le jardin"),
        reply(3, 2),  # Only a hidden message ties it to the first.
        letter(5, "Plans", files=[PLAN]),
        letter(6, "Réunion", "compile marmotte", sender=DURAND),
        letter(7, "Réunion", "carotte", sender="Jürgen Müller <jm@bau.example>"),
        letter(8, "Pense-bête", **SENT_FROM_HOME),
        IN_BOTH,
    ):
        store.add(each, mac.inbox)
    # So many that the ranking has to look for the old one whose whole subject is the query.
    for day in range(100, 155):
        store.add(letter(day, "Chantier" if day == 100 else f"Chantier du lot {day}"), mac.archive)
    store.add(letter(4, "Bonjour", sender="A. Durand <anne@durand.example>"), mac.inbox)
    store.add(letter(9, "Merci", sender=ME, to=[DURAND]), mac.sent)
    store.add(TRASHED_AT_WORK, mac.trash)
    club = store.add_mailbox(store.add_account("Vélo, club", "camille@velo.example"), "INBOX")
    store.add(letter(10, "Sortie", to=["camille@velo.example"]), club)


def fill_hidden_account(mac):
    store = mac.store
    account = store.add_account("Work zq", "camille@zqhome.example")
    inbox = store.add_mailbox(account, "INBOX")
    sent = store.add_mailbox(account, "Sent", "sent")
    trash = store.add_mailbox(account, "Trash", "trash")
    store.add_mailbox(account, "Santé zq")
    home = {"to": [HIDDEN_ME]}
    for each in (
        reply(2, 1, body="zqreply", **home),
        letter(0, "Zqfirst", files=[("zqplan.txt", PLAN[1]), ("zq.bin", b"\0")], **home),
        letter(11, "Zqsecret", "factures devis jardins compilerzq hopitalzq", **home),
        letter(12, "Zqword", "marmitte marmitte anesthesistezq", sender="Dr Zq <dr@zq.example>"),
        letter(13, "Zqword", "marmitte", sender="Jurgen Mueller <jm@zq.example>", **home),
        IN_BOTH,
        TRASHED_AT_WORK,
    ):
        store.add(each, inbox, read=each is not IN_BOTH)
    store.add(letter(14, "Zqlate", files=[("zqlate.txt", b"zq")]), inbox, file="none")
    store.add(letter(15, "Zqtrash", "brocante", **home), trash)
    store.add(letter(8, "Pense-bête", bcc=["Zq <blind@zq.example>"], **SENT_FROM_HOME), sent)
    nickname = "Zqdarling <jean.dupont@toitures.example>"
    initial = "A. Durand <anne@durand.example>"
    for day in range(30, 34):
        store.add(letter(day, "Zqsent", sender=HIDDEN_ME, to=[nickname, DUPONT, initial]), sent)


def write_hidden_drafts(mac):
    """Returns the names of those that wait, and of one that is discarded."""

    def new(*options):
        return Path(mac.json("draft new", "--no-open", *options)["draft"]["path"])

    answered = mac.one("subject:zqsecret")["id"]
    by_sender = new("--from", "camille+tag@zqhome.example", "--to", DUPONT, "--subject", "Private")
    by_parent = new("--reply-to", answered, "--from", ME, "--subject", "Answer")
    discarded = new("--from", HIDDEN_ME, "--subject", "Dropped")
    mac.json("draft discard", discarded)
    by_sender.with_name("zq.eml").symlink_to(by_sender)
    return [by_sender.name, by_parent.name], discarded.name


QUERIES = [
    *("", "in:anywhere", "devis", "facture ", "jardin ", "muller ", "toiture charpente absent"),
    *("hopitalz", "hopitalzx ", "anesthesistexx ", "marmette ", "compiling ", "brocante", "-devis"),
    *("prospectus", "from:me", "to:me", "from:d", "to:j", "to:b", "with:c", "from:roux"),
    *("in:s", "in:sent", "in:sante", "in:trash", "account:w", "account:home", "id:11@x.example"),
    *("has:attachment", "devis OR is:unread", "chantier", "marmitte "),
]


def calls(mac):
    """To make on both Macs, each a tool and its arguments. `mac` has the hidden account."""
    waiting, discarded = write_hidden_drafts(mac)
    ids = {each["message_id"]: each["id"] for each in mac.search("in:anywhere")}
    first, plans, note, in_both, hidden = (ids[f"{day}@x.example"] for day in (1, 5, 8, 20, 0))
    planned = [("status", {}), ("mailboxes", {})]
    planned += [("search", {"query": query}) for query in QUERIES]
    for by in ("sender", "domain", "month", "account", "mailbox"):
        planned.append(("count", {"query": "in:anywhere", "by": by}))
    planned += [("count", {"query": query}) for query in ("is:unanswered", "is:awaiting")]
    planned += [("people", {"query": name}) for name in ("", "zqdarling", "dupont", "mueller")]
    planned += [("files", {"query": query}) for query in ("", "charpente", "charpante ", "bin")]
    for id in (first, in_both, hidden):
        planned += [(tool, {"id": id}) for tool in ("show", "thread", "conversation")]
    for id in (f"{plans}-2", f"{hidden}-2"):
        planned += [("show_file", {"id": id}), ("save", {"id": id})]
        planned += [("draft_new", {"attachments": [id], "to": DUPONT})]
    for name in waiting:
        tools = ("draft_show", "draft_attach", "draft_open", "draft_send", "draft_discard")
        planned += [(tool, {"path": name}) for tool in tools]
        planned.append(("draft_edit", {"path": name, "sender": ME}))
    planned += [("draft_new", {"forward": id}) for id in (plans, hidden)]
    planned += [("draft_new", {"to": name}) for name in ("zqdarling", "dupont", "j", "mueller")]
    return [
        *planned,
        ("save_all", {"query": "charpente"}),
        ("draft_new", {"attach_all": "charpente"}),
        ("draft_new", {"reply_to": hidden}),
        ("draft_new", {"reply_to": note}),
        ("draft_new", {"reply_to": in_both, "reply_all": True}),
        ("draft_new", {"sender": "roux@family.example"}),
        ("draft_show", {"path": discarded}),
        ("draft_restore", {"path": discarded}),
        ("draft_list", {"discarded": True}),
        ("draft_list", {}),
        ("draft_new", {"attachments": [f"{plans}-2"], "to": "dr@zq.example"}),
        ("mark", {"id": hidden, "read": False}),
        ("flag", {"id": hidden}),
        ("trash", {"id": hidden}),
        ("move", {"id": hidden, "mailbox": "inbox"}),
        ("move", {"id": in_both, "mailbox": "sante"}),
        ("archive", {"ids": [hidden, in_both]}),
        ("mark", {"id": first, "read": False, "conversation": True}),
        ("flag", {"id": in_both}),
        ("trash", {"id": in_both}),
        ("sync", {}),
    ]


def answers(mac, planned, **settings):
    """The text of each, less what depends on the Mac's folder and on the time."""
    texts = []

    async def conversation(assistant):
        assert await assistant.tools() == {tool for tool, _ in planned}, "A tool is not compared."
        for tool, arguments in planned:
            result = await assistant.client.call_tool(tool, arguments)
            text = result.content[0].text.replace(str(mac.folder), "~")
            texts.append(VARYING.sub("", text))

    converse(mac, conversation, **EVERY_TOOL, **settings)
    wait_until(lambda: not mac.is_syncing())
    return texts


def in_any_order(draft_list):
    """Drafts are listed by the second in which they were written."""
    return sorted(re.split(r"[][{},]", draft_list))


def test_every_tool_answers_as_on_a_mac_without_the_other_account(tmp_path, forked_workers):
    whole, bare = (Mac(tmp_path / name).with_one_account() for name in ("whole", "bare"))
    fill_allowed_accounts(bare)
    fill_allowed_accounts(whole)
    fill_hidden_account(whole)
    bare.sync()
    whole.sync()
    planned = calls(whole)
    settings = {"MAILSPUR_MCP_ACCOUNTS": "work:Vélo, club", "MAILSPUR_FROM": HIDDEN_ME}

    with ThreadPoolExecutor() as pool:
        expected = pool.submit(answers, bare, planned)
        given = answers(whole, planned, **settings)

    for call, answer, model in zip(planned, given, expected.result()):
        if call[0] == "draft_list":
            answer, model = in_any_order(answer), in_any_order(model)
        assert answer == model, call
        asked = str(call[1])
        assert MARK not in str(answer).lower() or MARK in asked, call
    # The syncs that it made and started have kept the other account, whose copy is untouched.
    places = [(each["account"], each["mailbox"]) for each in whole.one("assemblee")["locations"]]
    assert places == [("Work zq", "INBOX"), ("Work", "Trash")]
    assert not whole.one("assemblee")["flagged"]
    whole.assert_equals_fresh_build()


@pytest.fixture
def two_accounts(mac):
    account = mac.store.add_account("Zq", "camille@zqhome.example")
    mac.hidden_inbox = mac.store.add_mailbox(account, "INBOX")
    return mac


def test_its_syncs_serve_every_account_and_tell_nothing_of_the_others(two_accounts):
    mac = two_accounts
    hidden_sent = mac.store.add_mailbox(mac.store.add_account("Zq 2", "c@zq.example"), "Sent")
    mac.store.add_mailbox(mac.store.add_account("Club", "camille@velo.example"), "INBOX")
    rows = [mac.store.add(mail(f"Lot {n}"), mac.hidden_inbox) for n in range(17)]
    (row,) = mac.receive(mail("Devis"))
    id = mac.one("devis")["id"]
    draft = mac.json("draft new", "--no-open", "--to", DURAND, "--subject", "Zq")["draft"]

    async def conversation(assistant):
        async def notices():
            mac.store.commit()
            mac.let_time_pass()
            await assistant.call("search")
            wait_until(lambda: not mac.is_syncing())
            found = (await assistant.call("status"))["notices"]
            assert "17 messages" not in json.dumps(found)
            return [notice["code"] for notice in found]

        with closing(sqlite3.connect(mac.index)) as db, db:  # As an interrupted sync leaves it.
            db.execute("UPDATE state SET value = 4321 WHERE name = 'remaining'")
        (interrupted,) = (await assistant.call("status"))["notices"]
        assert "4,321" not in interrupted["message"]

        assert "no_sender" in await assistant.refusal("draft_send", path=draft["path"])
        later = int(Path(draft["path"]).stat().st_mtime) + 1
        mac.store.add(mail("Zq", sender="c@zq.example", to=[DURAND], date=later), hidden_sent)
        assert await notices() == []
        assert not Path(draft["path"]).exists()

        mac.store.forget(rows)
        mac.store.move(row, mac.archive)
        assert await notices() == ["sudden_loss"]
        refusal = await assistant.refusal("mark", id=id, read=True)
        assert "sudden_loss" in refusal
        assert "17" not in refusal
        await assistant.call("sync", force=True)
        assert await notices() == ["forced_sync"]

    converse(mac, conversation, **EVERY_TOOL, MAILSPUR_MCP_ACCOUNTS="Work, Club")
    mac.env["MAILSPUR_MCP_ACCOUNTS"] = "Work"  # The command line ignores it.
    assert sorted(mac.subjects()) == ["Devis", "Zq"]
    assert "17 messages" in json.dumps(mac.json("status")["notices"])


def test_an_unknown_account_stops_every_tool_until_mail_has_it(two_accounts):
    mac = two_accounts
    mac.receive(mail())

    async def conversation(assistant):
        for tool in ("search", "status", "draft_new", "draft_list", "sync"):
            refusal = await assistant.refusal(tool)
            assert "bad_setting" in refusal
            assert MARK not in refusal.lower()
        mac.store.add(mail("Sortie"), mac.store.add_mailbox(mac.store.add_account("Club"), "INBOX"))
        mac.store.commit()
        assert (await assistant.call("search"))["total"] == 2

    converse(mac, conversation, MAILSPUR_MCP_ACCOUNTS="Work, Club")


def open_index(mac, accounts, look):
    """As the server does, without the second that it takes to start."""
    with (
        mock.patch.dict("os.environ", mac.env, MAILSPUR_MCP_ACCOUNTS=accounts),
        mock.patch.object(reader, "_is_restricted", False),
    ):
        reader.keep_to_assistants_accounts()
        with reader.Index() as index:
            return look(index)


def test_accounts_are_named_whole_however_they_are_typed(mac):
    for name in ("Work 2", "Léa’s", "Work, old: 2019", "🏠", "🚲"):
        mac.store.add_mailbox(mac.store.add_account(name), "INBOX")
    mac.store.add_mailbox(mac.store.add_account("On My Mac", scheme="local"), "Archives")
    mac.sync()

    def allowed(typed):
        return open_index(mac, typed, lambda index: {b.account for b in index.mailboxes.values()})

    assert allowed("Work") == allowed("Camille@Atelier.example,") == {"Work"}
    assert allowed(' "WORK  2" , “lea\'s” ') == {"Work 2", "Léa’s"}
    assert allowed(unicodedata.normalize("NFD", "on my mac:Léa’s")) == {"On My Mac", "Léa’s"}
    assert allowed("Work, old: 2019,🏠") == {"Work, old: 2019", "🏠"}
    assert len(allowed("")) == 7
    for typed in (",", '""', "Wor", "2", "Work, old", "Work;Work 2", "atelier.example", "' OR 1"):
        with pytest.raises(BadSettingError):
            allowed(typed)


def test_an_apple_id_names_only_the_account_whose_address_it_is(mac):
    icloud = mac.store.add_account("iCloud", "camille@atelier.example")
    mac.store.add_mailbox(icloud, "INBOX")
    mac.sync()
    listed = (
        f"{mac.account.uuid} camille@atelier.example\n"
        f"{icloud.uuid} camille@icloud.example camille@atelier.example"
    )
    with closing(sqlite3.connect(mac.index)) as db, db:
        db.execute("UPDATE state SET value = ? WHERE name = 'accounts'", (listed,))

    def accounts(index):
        return {mailbox.account for mailbox in index.mailboxes.values()}

    assert open_index(mac, "camille@atelier.example", accounts) == {"Work"}
    assert open_index(mac, "iCloud", lambda index: index.state.hides("camille@atelier.example"))


def test_every_table_that_a_search_could_read_is_shadowed(mac):
    mac.receive(mail())
    only_for_syncs = {"blocks", "awaited", "mac_readings", "tombstones"}
    tables = re.findall(r"CREATE (?:VIRTUAL )?TABLE (\w+)", schema.creation_script())
    query = "SELECT name FROM sqlite_temp_master WHERE type = 'view'"
    views = open_index(mac, "Work", lambda index: index.column(query))
    assert set(tables) - set(views) == {"state", "slices", *only_for_syncs}
