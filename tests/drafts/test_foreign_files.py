"""A change to an `.eml`, whoever wrote it, changes nothing else."""

import email
from codecs import BOM_UTF8
from pathlib import Path

import pytest

HEADERS = """\
From: Camille <camille@atelier.example>
To: Les associés: a@x.example, b@x.example;
Reply-To: compta@atelier.example
Subject: =?iso-8859-1?q?D=E9compte?=
Date: Mon, 1 Jan 2024 10:00:00 +0100
Message-ID: <1@atelier.example>
Content-Language: fr
X-Unknown: one
X-Unknown:   two,
\tfolded
""".encode()
HTML = b"Content-Type: text/html; charset=iso-8859-1\nContent-Transfer-Encoding: 8bit\n\n<b>\xc9t\xe9</b>"
PICTURE = b"Content-Type: image/png\nContent-ID: <p>\nContent-Transfer-Encoding: base64\n\nAAEC"
PLAIN = "Content-Type: text/plain; charset=utf-8; format=flowed\n\nÉté".encode()


def multipart(kind, *parts):
    delimiter = b"\n--" + kind + b"(+\n"
    start = b'Content-Type: multipart/%b;\n boundary="%b(+"\n' % (kind, kind)
    return start + b"".join(delimiter + part for part in parts) + delimiter[:-1] + b"--\n"


RICH = multipart(b"alternative", PLAIN, multipart(b"related", HTML, PICTURE))
MESSAGES = {
    "HTML": HEADERS + HTML,
    "no MIME": HEADERS + b"\nFrom here\n--\n",
    "no body": HEADERS.rstrip(),
    "alternative": HEADERS + RICH,
    "mixed": HEADERS + multipart(b"mixed", RICH, b"Content-Type: text/calendar\n\nBEGIN") + b"End",
    "never closed": HEADERS + multipart(b"mixed", HTML).removesuffix(b"\n--mixed(+--\n"),
    "encloses another": HEADERS + multipart(b"mixed", b"Content-Type: message/rfc822\n\n" + RICH),
    "only a file": HEADERS + PICTURE,
    "CRLF": (HEADERS + RICH).replace(b"\n", b"\r\n"),
    "BOM": BOM_UTF8 + HEADERS + HTML,
}


def leaves(data):
    message = email.message_from_bytes(data.removeprefix(BOM_UTF8))
    return [
        (
            part.get_content_type(),
            part.get_params(),
            part["Content-ID"],
            part.get_payload(decode=True),
        )
        for part in message.walk()
        if not part.is_multipart()
    ]


@pytest.fixture
def path(mac):
    (mac.folder / "Devis n°4.pdf").write_bytes(b"%PDF\n")
    (mac.home / "drafts").mkdir(parents=True)
    return mac.home / "drafts/mine.eml"


@pytest.mark.parametrize("kind", MESSAGES)
def test_every_part_and_header_is_kept(mac, path, kind):
    path.write_bytes(before := MESSAGES[kind])
    for _ in range(2):
        draft = mac.json("draft attach", path, mac.folder / "Devis n°4.pdf")["draft"]
    after = path.read_bytes()
    *kept, first, second = leaves(after)
    assert (kept, first[-1], second[-1]) == (leaves(before), b"%PDF\n", b"%PDF\n")
    assert after.startswith(HEADERS.replace(b"\n", b"\r\n") if kind == "CRLF" else HEADERS)
    assert after.count(b"\r") in (0, after.count(b"\n"))
    assert (draft["subject"], draft["attachments"][-1]["name"]) == ("Décompte", "Devis n°4.pdf")


@pytest.mark.parametrize("kind", MESSAGES)
def test_a_header_changes_alone(mac, path, kind):
    path.write_bytes(before := MESSAGES[kind])
    mac.json("draft edit", path, "--subject", "Solde")
    expected = before.removeprefix(BOM_UTF8).replace(b"=?iso-8859-1?q?D=E9compte?=", b"Solde")
    assert path.read_bytes() == expected + (b"\n\n" if kind == "no body" else b"")


@pytest.mark.parametrize("kind", MESSAGES)
def test_a_file_comes_off_alone(mac, path, kind):
    path.write_bytes(MESSAGES[kind])
    mac.json("draft attach", path, __file__)
    before = path.read_bytes()
    mac.json("draft attach", path, mac.folder / "Devis n°4.pdf")
    mac.json("draft edit", path, "--remove", "Devis n°4.pdf")
    assert path.read_bytes() == before


@pytest.mark.parametrize("kind", MESSAGES)
def test_a_new_text_leaves_no_form_of_the_old_one_and_every_file(mac, path, kind):
    path.write_bytes(MESSAGES[kind])
    before = mac.json("draft show", path)["draft"]
    after = mac.json("draft edit", path, "--body", "Hiver")["draft"]
    assert (after["body"], after["attachments"]) == ("Hiver", before["attachments"])
    if kind != "encloses another":
        assert [each for each, *_ in leaves(path.read_bytes()) if "text" in each] == ["text/plain"]
    assert path.read_bytes().replace(b"\r", b"").startswith(HEADERS)


@pytest.mark.parametrize(
    ("content", "left"),
    [
        (multipart(b"alternative", PLAIN, multipart(b"mixed", HTML, PICTURE)), ["plain", "html"]),
        (multipart(b"mixed", PLAIN, multipart(b"appledouble", PICTURE)), ["plain"]),
        (PICTURE, ["plain"]),
    ],
)
def test_a_file_comes_off_at_any_depth(mac, path, content, left):
    path.write_bytes(HEADERS + content)
    assert mac.json("draft edit", path, "--remove", "Untitled")["draft"]["attachments"] == []
    assert [kind for kind, *_ in leaves(path.read_bytes())] == [f"text/{each}" for each in left]


def test_recipients_in_several_headers_are_all_replaced(mac, path):
    path.write_bytes(b"TO: old@x.example\n" + MESSAGES["HTML"])
    mac.json("draft edit", path, "--to", "new@x.example")
    assert email.message_from_bytes(path.read_bytes()).get_all("To") == ["new@x.example"]


def test_the_text_of_an_html_draft_is_shown(mac, path):
    path.write_bytes(MESSAGES["HTML"])
    assert mac.json("draft show", path)["draft"]["body"].strip() == "Été"


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (multipart(b"signed", PLAIN, PICTURE), "signed or encrypted"),
        (b"Content-Type: application/pkcs7-mime\n\nAAEC", "signed or encrypted"),
    ],
)
def test_what_cannot_be_kept_whole_is_refused(mac, path, content, reason):
    path.write_bytes(HEADERS + content)
    for error in (
        mac.error("draft attach", path, __file__),
        mac.error("draft edit", path, "--body=x"),
    ):
        assert (reason in error["message"], path.read_bytes()) == (True, HEADERS + content)


def test_our_own_draft_keeps_what_the_user_added_and_gets_a_new_id(mac):
    path = Path(mac.json("draft new", "--no-open", "--subject", "Devis")["draft"]["path"])
    path.write_bytes(before := b"Reply-To: compta@atelier.example\n" + path.read_bytes())
    mac.json("draft attach", path, __file__)
    old, new = (dict(email.message_from_bytes(data)) for data in (before, path.read_bytes()))
    assert list(old) == list(new)
    assert {name for name in old if old[name] != new[name]} - {"Date"} == {"Message-ID"}
