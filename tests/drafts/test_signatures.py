"""On request, a draft carries its account's signature from Mail."""

import json
import plistlib
from pathlib import Path

import pytest

from tests.support.drafting import attachments, new, parsed, write
from tests.support.store import DUPONT, mail

HOME, CLUB = "camille@maison.example", "camille@club.example"
TEXT = "Camille Roux\nAtelier Roux, ébéniste"
WITH_LOGO = b"""\
Content-Type: multipart/related; type="text/html"; boundary="Apple-Mail=_1"
Mime-Version: 1.0 (Mac OS X Mail 16.0)

--Apple-Mail=_1
Content-Transfer-Encoding: quoted-printable
Content-Type: text/html; charset=utf-8

<head><meta charset=3D"UTF-8"></head><body dir=3D"auto"><div><b>Camille Roux</b></div><div>Atelier =
Roux, =C3=A9b=C3=A9niste</div><SPAN class=3DApple-string-attachment><OBJECT height=3D50 =
type=3Dapplication/x-apple-msg-attachment data=3D"cid:LOGO@home"></OBJECT></SPAN></body>
--Apple-Mail=_1
Content-Transfer-Encoding: base64
Content-Disposition: inline; filename=logo.png
Content-Type: image/png; name="logo.png"
Content-Id: <LOGO@home>

AAEC
--Apple-Mail=_1--
"""
SHORT = b"Content-Type: text/html; charset=us-ascii\n\n<body>Camille</body>"


@pytest.fixture
def signing(mac):
    home, club = mac.store.add_account("Home", HOME), mac.store.add_account("Club", CLUB)
    for account in (home, club):
        mac.store.add_mailbox(account, "INBOX")
    (folder := mac.store.folder / "MailData/Signatures").mkdir()
    (folder / "WORK.mailsignature").write_bytes(WITH_LOGO)
    (folder / "HOME.mailsignature").write_bytes(SHORT)
    preferences = {
        "SignaturesSelected": {mac.account.uuid: "WORK", home.uuid: "HOME", club.uuid: "HOME"},
        "SignatureSelectionMethods": {mac.account.uuid: "SelectedOnly", club.uuid: "None"},
    }
    folder = mac.folder / "Library/Containers/com.apple.mail/Data/Library/Preferences"
    folder.mkdir(parents=True)
    (folder / "com.apple.mail.plist").write_bytes(
        plistlib.dumps(preferences, fmt=plistlib.FMT_BINARY)
    )
    mac.receive(mail("Devis", "Bonjour <b>"))
    return mac


def page(draft):
    return parsed(draft).get_body(["html"]).get_content()


def pictures(draft):
    parts = [part for part in parsed(draft).walk() if part.get_content_maintype() == "image"]
    return [(part["Content-ID"], part.get_content()) for part in parts]


def edit(mac, draft, *changes):
    return mac.json("draft edit", draft["path"], *changes)["draft"]


def test_it_has_its_logo_in_a_form_that_every_program_shows(signing):
    words = "<script>&amp;"
    draft = new(signing, "--to", DUPONT, "--body", words, "--signature", write(signing, "a.pdf"))
    assert (draft["body"], draft["signature"]) == (f"{words}\n\n{TEXT}", True)
    assert ([file["name"] for file in draft["attachments"]], attachments(draft)) == (
        ["a.pdf"],
        [("a.pdf", b"x")],
    )
    assert pictures(draft) == [("<LOGO@home>", b"\0\1\2")]
    assert '<SPAN><img height=50 src="cid:LOGO@home"></SPAN></div>' in page(draft)
    assert ("&lt;script&gt;&amp;amp;" in page(draft), "<head" in page(draft)) == (True, False)


def test_none_is_added_unasked(signing):
    assert new(signing, "--to", DUPONT, "--body", "Voici.")["body"] == "Voici."


def test_it_stays_once_above_the_quotation_through_every_change(signing):
    plain = new(signing, "--reply-to", signing.one("devis")["id"], "--body", "Merci.")
    signed = edit(signing, plain, "--signature")
    assert signed["body"] == plain["body"].replace("Merci.", f"Merci.\n\n{TEXT}")
    assert (
        page(signed).index("cid:")
        < page(signed).index("<blockquote")
        < page(signed).index("&lt;b&gt;")
    )
    assert edit(signing, plain, "--signature") == signed

    for given in ("Non.", signed["body"].replace("Merci.", "Non.")):
        changed = edit(signing, plain, "--body", given)
        assert changed["body"] == signed["body"].replace("Merci.", "Non.")
        assert ("Merci" in page(changed), len(pictures(changed))) == (False, 1)
    with_postscript = changed["body"].replace(TEXT, f"{TEXT}\n\nPS : à demain")
    assert edit(signing, plain, "--body", with_postscript)["body"] == with_postscript

    bare = edit(signing, plain, "--no-signature", "--body", "Merci.")
    assert (bare["body"], pictures(bare), parsed(bare).get_body(["html"])) == (
        plain["body"],
        [],
        None,
    )


def test_a_changed_copy_in_the_text_does_not_make_two(signing):
    draft = new(signing, "--to", DUPONT, "--body", "Voici.", "--signature")
    changed = draft["body"].replace("ébéniste", "ébénisterie")
    assert signing.error("draft edit", draft["path"], "--body", changed)["code"] == "ambiguous_text"
    assert edit(signing, draft, "--body", "Voici.\nCamille Roux")["body"].endswith(
        f"Roux\n\n{TEXT}"
    )
    assert edit(signing, draft, "--body", changed, "--no-signature")["body"] == changed


def test_it_changes_with_the_sender(signing):
    draft = new(signing, "--to", DUPONT, "--body", "Camille ici.", "--signature")
    at_home = edit(signing, draft, "--from", HOME)
    assert (at_home["body"], pictures(at_home)) == ("Camille ici.\n\nCamille", [])
    answer = signing.json("draft edit", draft["path"], "--from", CLUB)
    assert (answer["draft"]["body"], answer["notices"][0]["code"]) == (
        "Camille ici.",
        "no_signature",
    )


@pytest.mark.parametrize("sender", [["--from", CLUB], []])
def test_a_draft_that_cannot_have_one_is_not_written(signing, sender):
    assert signing.error("draft new", "--signature", *sender)["code"] == "no_signature"
    assert signing.json("draft list")["drafts"] == []


def test_the_review_vouches_for_its_page_only_while_that_says_the_same(signing):
    def codes():
        answer = json.loads(signing.run("draft", "send", "--json", draft["path"]).out)
        return [notice["code"] for notice in answer["notices"]]

    signing.env["MAILSPUR_ALLOW_SEND"] = "1"
    draft = new(signing, "--to", DUPONT, "--subject", "Prix", "--body", "100 euros", "--signature")
    assert "In the signature: logo.png" in signing.run("draft", "send", draft["path"]).out
    assert codes() == ["no_login"]
    path = Path(draft["path"])
    path.write_bytes(path.read_bytes().replace(b"100 euros", b"900 euros", 1))
    assert codes() == ["unshown_parts", "no_login"]


def test_a_line_of_the_users_is_not_taken_for_it(signing):
    words = "Présents :\nCamille\nLuc\n\nBises,\nCamille"
    draft = new(signing, "--from", HOME, "--body", words, "--signature")
    assert draft["body"] == f"{words}\n\nCamille"
    assert edit(signing, draft, "--no-signature")["body"] == words


def test_it_does_not_cost_a_page_its_links(signing):
    path = Path(new(signing)["path"])
    path.write_text(f'From: {HOME}\nContent-Type: text/html\n\n<a href="https://x.example">ici</a>')
    assert signing.error("draft edit", path, "--signature")["code"] == "cannot_edit"
