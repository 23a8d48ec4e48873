"""`mailspur mcp`, through the SDK's own client."""

import json
import sys
import time
from pathlib import Path

import pytest

from tests.support.assistant import converse
from tests.support.mac import wait_until
from tests.support.store import APRIL_2023, DUPONT, ME, mail

pytest.importorskip("mcp", reason="needs Python 3.10")

CHANGING = {"mark", "flag", "archive", "move", "trash", "draft_discard", "draft_restore"}
QUERY_ARGUMENTS = {
    "search": "query",
    "files": "query",
    "save_all": "query",
    "draft_new": "attach_all",
}


def test_by_default_it_reads_and_cannot_change_or_send(demo):
    async def conversation(assistant):
        assert not await assistant.tools() & {*CHANGING, "draft_send"}
        found = await assistant.call("search", query="with:dupont date:2023-04", limit=2)
        assert (found["results"], found["more"]) == (
            demo.search("with:dupont date:2023-04")[:2],
            True,
        )

        (bill,) = (await assistant.call("search", query="FA-2023/0412"))["results"]
        message = (await assistant.call("show", id=bill["id"]))["message"]
        file = (await assistant.call("show_file", id=message["attachments"][0]["id"]))["file"]
        assert (message["body"], "22 140,00 €" in file["body"]) == (
            "Ci-joint la facture des travaux.",
            True,
        )
        assert (await assistant.call("files", query="FA-2023/0412"))["results"][0]["id"] == file[
            "id"
        ]
        assert len((await assistant.call("thread", id=demo.one("lucarnes")["id"]))["results"]) == 3
        assert {
            "account": "Atelier",
            "mailbox": "Corbeille",
            "role": "trash",
            "messages": 1,
            "unread": 0,
        } in (await assistant.call("mailboxes"))["mailboxes"]
        assert len((await assistant.call("status"))["accounts"]) == 5
        assert "no_such_mailbox" in await assistant.refusal("search", query="in:nowhere")

    converse(demo, conversation, MAILSPUR_ALLOW_SEND="1")
    assert demo.calls("osascript") == []


def test_it_counts_looks_people_up_and_pays_for_each_answer_once(demo):
    async def conversation(assistant):
        counted = await assistant.call("count", by="sender", limit=1)
        assert (counted["groups"], counted["more"]) == (
            demo.json("count", "--by=sender")["groups"][:1],
            True,
        )
        (person,) = (await assistant.call("people", query="helene"))["people"]
        assert (await assistant.call("count", query=person["query"]))["total"] == len(
            demo.search("with:helene.martin")
        )
        tools = (await assistant.client.list_tools()).tools
        assert len({tool.title for tool in tools} - {None}) == len(tools)
        result = await assistant.client.call_tool("search", {"query": "décompte"})
        (text,) = [each.text for each in result.content]
        assert text == json.dumps(json.loads(text), ensure_ascii=False, separators=(",", ":"))
        assert result.structured_content is None

    converse(demo, conversation, MAILSPUR_MCP_ALLOW_CHANGES="1", MAILSPUR_MCP_ALLOW_SEND="1")


def test_several_messages_are_archived_and_each_failure_is_named(mac):
    mac.store.add_mailbox(mac.account, "Archive", "archive")
    mac.receive(mail("Un"), mail("Deux"))
    ids = [each["id"] for each in mac.search()]

    async def conversation(assistant):
        answer = await assistant.call("archive", ids=[*ids, "0" * 16])
        assert answer["done"] == ids
        assert [(each["id"], each["code"]) for each in answer["failed"]] == [
            ("0" * 16, "no_such_message")
        ]
        assert "already_there" in await assistant.refusal("archive", id=ids[0])
        assert "No message was named" in await assistant.refusal("trash")

    converse(mac, conversation, MAILSPUR_MCP_ALLOW_CHANGES="1")
    assert (len(mac.script_calls()), mac.subjects("in:inbox")) == (1, [])


def test_a_refused_sync_is_explained_and_can_be_forced(mac):
    rows = mac.receive(*(mail(f"Lot {n}") for n in range(10)))
    mac.store.forget(rows[2:])
    mac.store.commit()

    async def conversation(assistant):
        async def settled():
            await assistant.call("search")
            wait_until(lambda: not mac.is_syncing())
            answer = await assistant.call("search")
            return len(answer["results"]), [notice["code"] for notice in answer["notices"]]

        assert await settled() == (10, ["sudden_loss"])
        await assistant.call("sync", force=True)
        assert await settled() == (2, ["forced_sync"])

    converse(mac, conversation)


def test_the_first_answer_has_the_mail_that_has_just_come(mac):
    mac.receive(mail("Connexion", "Bonjour", message_id="a@x.example"))
    first = mac.one("connexion")["id"]

    def arrives(*fields, **more):
        mac.store.add(mail(*fields, **more), mac.inbox)
        mac.store.commit()

    async def conversation(assistant):
        arrives("Code", "Votre code est 493817")
        found = await assistant.call("search", query="493817")
        assert ([each["subject"] for each in found["results"]], found["notices"]) == (["Code"], [])
        arrives("Billet", files=[("billet.txt", b"voiture douze")])
        assert (await assistant.call("files", query="voiture"))["total"] == 1
        arrives("Re: Connexion", references=["a@x.example"])
        assert (await assistant.call("conversation", id=first))["total"] == 2

        wait_until(lambda: not mac.is_syncing())
        mac.let_time_pass()
        with mac.holding("write"):
            arrives("Code", "Votre code est 205564")
            notices = (await assistant.call("search", query="205564"))["notices"]
        assert [notice["code"] for notice in notices] == ["checking", "no_match"]

    converse(mac, conversation)


def test_it_acts_on_the_files_that_it_was_told_of_and_on_no_guess(mac):
    def ticket(content):
        return mail(content, files=[("ticket.txt", content.encode())])

    _, row = mac.receive(ticket("a"), ticket("b"))

    async def conversation(assistant):
        for tool, argument in QUERY_ARGUMENTS.items():
            assert "bad_query" in await assistant.refusal(tool, **{argument: "ticket after:202"})
        assert "count=2" in await assistant.refusal("save_all", query="ticket", count=3)
        mac.store.remove(row)
        mac.receive(ticket("c"))
        assert "set_changed" in await assistant.refusal("save_all", query="ticket", count=2)
        assert not (mac.folder / "Downloads").exists()
        assert len((await assistant.call("save_all", query="ticket", count=2))["saved"]) == 2

        assert (await assistant.call("files", query="ticket"))["total"] == 2
        mac.receive(ticket("d"))
        assert "3 files" in await assistant.refusal("draft_new", attach_all="ticket")
        draft = (await assistant.call("draft_new", attach_all="ticket"))["draft"]
        assert len(draft["attachments"]) == 3

    converse(mac, conversation)


def test_a_large_set_is_saved_only_given_its_count(mac):
    mac.receive(mail(files=[(f"ticket {n}.txt", b"%02d" % n) for n in range(51)]))

    async def conversation(assistant):
        for count in (0, 50):
            refusal = await assistant.refusal("save_all", query="ticket", count=count)
            assert "51 files, 102 bytes" in refusal
        assert not (mac.folder / "Downloads").exists()
        assert len((await assistant.call("save_all", query="ticket", count=51))["saved"]) == 51

    converse(mac, conversation)


def test_received_files_go_in_a_draft_and_those_left_out_are_named(mac):
    mac.store.add(mail("Mars", files=[("facture 3.txt", b"three")]), mac.inbox, file="hollow")
    files = [("facture 1.txt", b"one"), ("facture 2.txt", b"two")]
    mac.receive(mail("Relance", to=[ME, "Ada Byron <ada@x.example>"], files=files))
    (file,) = mac.json("files", "filename:1")["results"]

    async def conversation(assistant):
        reply = await assistant.call(
            "draft_new", reply_to=file["message"]["id"], reply_all=True, attachments=[file["id"]]
        )
        assert reply["draft"]["cc"] == [{"name": "Ada Byron", "address": "ada@x.example"}]
        assert reply["draft"]["attachments"] == [{"name": "facture 1.txt", "size": 3}]

        empty = (await assistant.call("draft_new", subject="Factures"))["draft"]
        for answer in (
            await assistant.call("draft_new", attach_all="facture"),
            await assistant.call("draft_attach", path=empty["path"], attach_all="facture"),
        ):
            assert len(answer["draft"]["attachments"]) == 2
            assert "facture 3.txt" in answer["notices"][0]["message"]

    converse(mac, conversation)


def test_answers_are_paged_and_bounded(mac):
    text = " ".join(map(str, range(9000)))
    mac.receive(mail("x" * 5000, text, to=[f"p{n}@x.example" for n in range(70)]))

    async def conversation(assistant):
        (found,) = (await assistant.call("search"))["results"]
        assert (len(found["subject"]), found["to"][-1]) == (1001, {"omitted": 20})
        pages, offset = [], 0
        while offset is not None:
            message = (await assistant.call("show", id=found["id"], offset=offset))["message"]
            pages.append(message["body"])
            offset = message["next_offset"]
        assert ("".join(pages), len(pages)) == (text, 3)
        await assistant.refusal("search", limit=51)

    converse(mac, conversation)


def test_the_pages_of_a_conversation_hold_all_of_it_once(mac):
    bodies = ["Début", "mot\n" * 7000 + "fin", *(f"Réponse {n}" for n in range(60))]
    first = mail(body=bodies[0])
    replies = [
        mail("Re: Devis", body, date=APRIL_2023 + 60 * n, references=[first.message_id])
        for n, body in enumerate(bodies[1:], start=1)
    ]
    mac.receive(first, *replies)
    id = mac.one("début")["id"]

    async def conversation(assistant):
        offset, read = 0, []
        while offset is not None:
            page = await assistant.call("conversation", id=id, offset=offset)
            assert len(page["messages"]) <= 50
            for each in page["messages"]:
                read.append(read.pop() + each["body"] if each["continued"] else each["body"])
            offset = page["next_offset"]
        assert read == bodies

    converse(mac, conversation)


def test_files_come_from_and_go_to_allowed_folders_only(demo):
    (documents := demo.folder / "Documents").mkdir()
    (demo.folder / "Documents secrets").mkdir()
    (secret := demo.folder / "Documents secrets/key").write_text("secret")
    (documents / "link").symlink_to(secret)
    (documents / "way out").symlink_to(secret.parent)
    (documents / "loop").symlink_to("loop")
    kbis = demo.one("filename:kbis")["id"]

    async def conversation(assistant):
        for path in (
            secret,
            documents / "link",
            "~/Documents/../Documents secrets/key",
            "Documents/x",
        ):
            assert "folder_not_allowed" in await assistant.refusal("draft_new", files=[str(path)])
        assert "folder_not_allowed" in await assistant.refusal(
            "save", id=kbis, to="~/Documents/way out/new"
        )
        past_loop = "~/Documents/loop/../way out"
        assert "folder_not_allowed" in await assistant.refusal(
            "draft_new", files=[f"{past_loop}/key"]
        )
        assert "folder_not_allowed" in await assistant.refusal("save", id=kbis, to=past_loop)
        for path in (str(secret), "~/Documents/loop/x.eml", "x\0.eml"):
            assert "no_such_draft" in await assistant.refusal("draft_show", path=path)

        assert "folder_not_allowed" in await assistant.refusal("save_all", query="", to=past_loop)
        every = await assistant.call("save_all", query="filename:kbis", to="~/Documents/all")
        assert [file["name"] for file in every["saved"]] == ["2021-09-02 Hélène Martin - Kbis.pdf"]

        (saved,) = (await assistant.call("save", id=kbis))["saved"]
        path = (
            await assistant.call("draft_new", files=[saved["path"]], to="a@x.example", body="Voici")
        )["draft"]["path"]
        assert "folder_not_allowed" in await assistant.refusal(
            "draft_attach", path=path, files=[str(secret)]
        )
        Path(path).with_name("link.eml").symlink_to(secret)
        assert "no_such_draft" in await assistant.refusal("draft_show", path="link.eml")
        listed = await assistant.call("draft_list")
        assert [draft["subject"] for draft in listed["drafts"]] == ["Kbis.pdf"]
        assert "“link.eml”" in listed["notices"][0]["message"]
        assert (await assistant.call("draft_show", path=path))["draft"]["body"] == "Voici"
        assert demo.calls("open") == []
        await assistant.call("draft_open", path=path)
        assert demo.calls("open") == [["-a", "Mail", path]]

    converse(demo, conversation)
    assert list(secret.parent.iterdir()) == [secret]


def test_changing_mail_is_one_setting(demo):
    async def conversation(assistant):
        assert await assistant.tools() & {*CHANGING, "draft_send"} == CHANGING
        id = demo.one("subject:couvreur")["id"]
        await assistant.call("mark", id=id, read=False)
        await assistant.call("flag", id=id, color="green")
        await assistant.call("move", id=id, mailbox="renovations")
        await assistant.call("trash", id=id)
        path = (await assistant.call("draft_new", subject="Devis"))["draft"]["path"]
        await assistant.call("draft_discard", path=path)
        (kept,) = (await assistant.call("draft_list", discarded=True))["drafts"]
        assert (await assistant.call("draft_restore", path=kept["path"]))["path"] == path

    converse(demo, conversation, MAILSPUR_MCP_ALLOW_CHANGES="1")
    assert demo.one("couvreur is:unread in:trash")["flag_color"] == "green"


def test_a_draft_that_was_filed_as_sent_is_listed_read_and_restored(mac):
    path = mac.json("draft new", "--no-open", "--to", DUPONT, "--subject", "Plan")["draft"]["path"]
    mac.store.add(mail("Plan", sender=ME, to=[DUPONT], date=int(time.time()) + 60), mac.sent)
    mac.sync()

    async def conversation(assistant):
        (filed,) = (await assistant.call("draft_list", sent=True))["drafts"]
        shown = await assistant.call("draft_show", path=filed["path"])
        assert shown["draft"]["subject"] == "Plan"
        assert (await assistant.call("draft_restore", path=filed["path"]))["path"] == path

    converse(mac, conversation, MAILSPUR_MCP_ALLOW_CHANGES="1")


def test_a_draft_is_corrected_then_sent_with_its_own_switch_and_its_digest(mac, account):
    async def conversation(assistant):
        assert await assistant.tools() & {*CHANGING, "draft_send"} == {"draft_send"}
        written = await assistant.call("draft_new", to="dupont", cc="a@x.example", subject="Devis")
        path = written["draft"]["path"]
        first = await assistant.call("draft_send", path=path)
        assert (first["sent"], first["notices"][0]["code"]) == (False, "new_recipient")

        await assistant.call("draft_edit", path=path, cc="", subject="null", body='["a"]')
        stale = first["draft"]["digest"]
        assert "draft_changed" in await assistant.refusal("draft_send", path=path, confirm=stale)
        draft = (await assistant.call("draft_send", path=path))["draft"]
        assert (draft["subject"], draft["body"], draft["cc"]) == ("null", '["a"]', [])
        sent = await assistant.call("draft_send", path=path, confirm=draft["digest"])
        assert (sent["sent"], sent["filed"]) == (True, True)

    account.log_in()
    converse(mac, conversation, MAILSPUR_MCP_ALLOW_SEND="1")
    (delivery,) = account.smtp.deliveries
    assert delivery.recipients == ["jean.dupont@toitures.example"]
    assert account.keychain["questions"] == 1


def test_an_argument_that_a_tool_does_not_take_is_an_error(demo):
    async def conversation(assistant):
        for tool in (await assistant.client.list_tools()).tools:
            assert tool.input_schema["additionalProperties"] is False
            refusal = await assistant.refusal(tool.name, attachements=["a.pdf"])
            assert "unknown_argument" in refusal
            assert f"{tool.name} has no argument named attachements" in refusal

    converse(demo, conversation, MAILSPUR_MCP_ALLOW_CHANGES="1", MAILSPUR_MCP_ALLOW_SEND="1")
    assert demo.json("draft list")["drafts"] == []


def test_without_disk_access_it_searches_and_names_the_interpreter(demo):
    id = demo.one("subject:couvreur")["id"]

    async def conversation(assistant):
        assert (await assistant.call("search", query="subject:couvreur"))["results"][0]["id"] == id
        refusal = await assistant.refusal("show", id=id)
        assert "no_access" in refusal
        assert str(Path(sys.executable).resolve()) in refusal

    with demo.without_disk_access():
        converse(demo, conversation)


def test_without_disk_access_it_is_told_that_the_index_is_guarded(mac):
    async def conversation(assistant):
        for tool in ("search", "status", "mailboxes", "sync"):
            refusal = await assistant.refusal(tool)
            assert "The index is guarded" in refusal and "index-access open" in refusal
        assert not (await assistant.client.call_tool("draft_new", {"subject": "Un"})).is_error

    mac.with_default_folders().receive(mail())
    with mac.without_disk_access():
        converse(mac, conversation)
