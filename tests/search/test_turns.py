"""`is:unanswered` and `is:awaiting`."""

import pytest

from tests.support.store import APRIL_2023, DAY, DUPONT, ME, mail

MARTIN = "Hélène Martin <h@cabinet.example>"
LIST = "List-Id: <toits.example>\nList-Post: <mailto:liste@toits.example>"
# Who writes, to whom, in which mailbox it is, and with what other headers.
TURNS = {
    "asks": (DUPONT, [ME], "inbox", ""),
    "alias": (DUPONT, ["contact@atelier.example"], "inbox", ""),
    "copies": (DUPONT, [MARTIN], "inbox", f"Cc: {ME}"),
    "unaddressed": (DUPONT, [], "inbox", ""),
    "binned": (DUPONT, [ME], "trash", ""),
    "away": (DUPONT, [ME], "inbox", "Auto-Submitted: auto-replied"),
    "notice": ("no-reply@banque.example", [ME], "inbox", ""),
    "tracker": ("notifications@forge.example", [ME], "inbox", LIST),
    "letter": (DUPONT, [ME], "inbox", "List-Unsubscribe: <https://a.example>"),
    "posts": (DUPONT, ["liste@toits.example"], "inbox", LIST),
    "posts-to-me": (DUPONT, [ME, "liste@toits.example"], "inbox", LIST),
    "form": (ME, [ME], "inbox", f"Reply-To: {DUPONT}"),
    "writes": (ME, [DUPONT], "sent", ""),
    "filed": (ME, [DUPONT], "archive", ""),
    "note": (ME, [ME], "sent", ""),
    "draft": (ME, [DUPONT], "drafts", ""),
    "abandoned": (ME, [DUPONT], "trash", ""),
}
STANDINGS = {
    "unanswered": [
        *("asks", "alias", "form", "writes asks", "writes posts-to-me"),
        *("asks draft", "asks abandoned", "asks note", "asks notice", "asks posts-to-me"),
    ],
    "awaiting": [
        *("writes", "asks writes", "asks filed", "writes draft"),
        *("writes away", "writes notice", "writes tracker", "writes letter"),
    ],
    "neither": [
        *("away", "notice", "tracker", "letter", "posts", "note", "draft", "copies"),
        *("writes copies", "writes posts", "writes binned", "unaddressed"),
    ],
}


def add(mac, story):
    for day, turn in enumerate(story.split()):
        sender, to, box, headers = TURNS[turn]
        name = story.replace(" ", ".")
        cc = [ME] if headers.startswith("Cc") else []
        message = mail(
            story, sender=sender, to=to, cc=cc, date=APRIL_2023 + day * DAY, references=[name]
        )
        if headers and not cc:
            message.raw = f"{headers}\n".encode() + message.to_bytes()
        mac.store.add(message, getattr(mac, box))


def test_who_wrote_last(mac):
    mac.drafts = mac.store.add_mailbox(mac.account, "Drafts", "drafts")
    for stories in STANDINGS.values():
        for story in stories:
            add(mac, story)
    mac.sync()
    for trait in ("unanswered", "awaiting"):
        assert set(mac.subjects(f"in:anywhere is:{trait}")) == set(STANDINGS[trait])
    assert set(mac.subjects("in:anywhere -is:unanswered -is:awaiting")) >= set(STANDINGS["neither"])
    assert mac.search("is:unanswered in:drafts") == []


def test_a_mailing_with_no_list_header_is_known_by_its_sender_or_its_footer(mac):
    footer = "Soldes ! Pour vous désabonner : https://a.example/stop"
    mac.receive(
        mail("Soldes", footer),
        mail("Solde bas", sender="alertes@banque.example"),
        mail("Tr: Soldes", footer),
        mail("Question", "Comment me désabonner ?"),
    )
    assert set(mac.subjects("is:unanswered")) == {"Tr: Soldes", "Question"}


def test_own_mail_that_reads_like_a_mailing_awaits_once_it_is_in_sent(mac):
    body = "Merci de me désabonner, car https://a.example/stop ne répond pas."
    drafts = mac.store.add_mailbox(mac.account, "Drafts", "drafts")
    row = mac.store.add(mail("Abonnement", body, sender=ME, to=[DUPONT]), drafts)
    mac.sync()
    assert mac.subjects("in:anywhere is:awaiting") == []
    mac.store.move(row, mac.sent)
    mac.sync()
    assert mac.subjects("is:awaiting") == ["Abonnement"]


@pytest.mark.parametrize("words", ["ardoises", "from:dupont", "in:inbox", "has:attachment"])
def test_any_message_of_the_conversation_can_find_it(mac, words):
    question = mail(body="Et les ardoises ?", files=[("plan.txt", b"toit")])
    mac.receive(question)
    assert (len(mac.search(f"is:unanswered {words}")), mac.search("is:awaiting")) == (1, [])
    reply = mail(sender=ME, to=[DUPONT], date=APRIL_2023 + 60, references=[question.message_id])
    mac.store.add(reply, mac.sent)
    mac.sync()
    assert (len(mac.search(f"is:awaiting {words}")), mac.search("is:unanswered")) == (1, [])
    assert len(mac.json("files", "is:awaiting")["results"]) == 1
