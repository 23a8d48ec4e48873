"""Which parts of an awkward message are its text, and which are its files."""

import base64
import struct

import pytest

from mailspur.mime.walk import content_of_bytes
from tests.support.raw_mail import encoded, html, multipart, raw
from tests.support.store import mail


def test_every_text_part_and_forwarded_message_is_found(mac):
    forwarded = (
        "From: Ada <ada@x.example>\nSubject: =?utf-8?q?Zinguerie_pr=C3=A9vue?=\n"
        + multipart(
            "\nchéneau", 'Content-Type: application/pdf; name="inner.pdf"\n\nx', boundary="b_inner"
        )
    )
    alternative = multipart("\nplainword", html("htmlword"), kind="alternative", boundary="b_alt")
    flowed = "Content-Type: text/plain; format=flowed; delsp=yes\n\nanticonsti \ntutionnel"
    mac.receive(
        raw(multipart(alternative, f"Content-Type: message/rfc822\n\n{forwarded}", flowed)[:-2])
    )
    message = mac.one("plainword htmlword zinguerie prevue ada cheneau anticonstitutionnel")
    assert message["attachments"] == [{"name": "inner.pdf"}]


def test_an_inline_pdf_is_an_attachment_and_a_logo_or_signature_is_not(mac):
    parts = [
        html('<img src="cid:logo">'),
        "Content-Type: image/png; name=brand.png\nContent-ID: <logo>\n\nx",
        "Content-Type: application/pdf\nContent-Disposition: inline; filename*=utf-8''Tu%CC%88bingen.pdf\n\nx",
        'Content-Type: application/pdf; name="=?iso-8859-1?q?r=E9sum=E9.pdf?="\n\nx',
        'Content-Type: image/jpeg\nContent-Disposition: attachment; filename="façade.jpg"\nContent-ID: <a>\n\nx',
        "Content-Type: application/pkcs7-signature; name=smime.p7s\n\nx",
    ]
    mac.receive(raw(multipart(*parts)))
    assert [file["name"] for file in mac.one("")["attachments"]] == [
        "Tübingen.pdf",
        "résumé.pdf",
        "façade.jpg",
    ]


@pytest.mark.parametrize("place", ["Attachments/1/1/Mail Attachment.txt", "Messages/1.1.emlxpart"])
def test_an_emptied_body_is_read_from_beside_the_file(mac, place):
    mac.receive(
        raw("Content-Type: text/plain\nContent-Transfer-Encoding: base64\n\n"), file="hollow"
    )
    assert mac.json("status")["coverage"]["with_body"] == 0
    path = mac.inbox.data / place
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(base64.b64encode(b"ardoises") if place.endswith("part") else b"ardoises")
    mac.sync()
    assert mac.subjects("ardoises") == ["Devis"]


@pytest.mark.parametrize("count", [b"%d", b"%-10d", b"9%d", b"1%.0a"])
def test_a_wrong_byte_count_neither_cuts_the_text_nor_adds_the_trailer(mac, count):
    path = mac.store.files(mac.store.add(mail(body="ardoises"), mac.inbox))[0]
    declared, _, rest = path.read_bytes().partition(b"\n")
    path.write_bytes(count % int(declared) + b"\n" + rest)
    mac.sync()
    assert mac.one("ardoises")["excerpt"] == "ardoises"


def test_bad_messages_are_counted_and_the_rest_is_indexed(mac):
    rows = [mac.store.add(mail(f"Abîmé {n}", "mot " * 200), mac.inbox) for n in range(2)]
    garbage, cut = (mac.store.files(row)[0] for row in rows)
    garbage.write_bytes(b"\x00\xff not a message")
    cut.write_bytes(cut.read_bytes()[:500])
    broken_headers = b"Date: 08 Oct 2006 \xef\xbf\xbd0100\nSubject: =?x?b?\xff?=\nReferences: <\xe9@x>\n\nardoises"
    mac.receive(raw(broken_headers), *(mail(f"Sain {n}") for n in range(4)))
    assert mac.json("status")["accounts"][0]["without_body"] == {"damaged": 1, "truncated": 1}
    assert len(mac.search("abime")) == 2
    assert mac.subjects("ardoises") == ["Devis"]


ENCLOSED = "Subject: Zinc\n\nardoises"
ENCODED = base64.b64encode(ENCLOSED.encode()).decode()


@pytest.mark.parametrize(
    "content",
    [
        html('<p style="display:none">x<p>ardoises</p><p>fin</p>'),
        multipart(f"\n{ENCLOSED}", kind="digest"),
        multipart(f"Content-Type: message/rfc822\nContent-Transfer-Encoding: base64\n\n{ENCODED}"),
        multipart(
            "\nardoises",
            "Content-Disposition: attachment; filename*=utf-8''a; filename*0=a; filename*1=b\n\nx",
        ),
        multipart("\nardoises", "Content-Type: application/pdf\n\nx", kind="alternative"),
        multipart("\nardoises", html("<html></html>"), kind="alternative"),
        "Content-Transfer-Encoding: base64 \n\nYXJkb2lzZXM=",
        "Content-Type: text/html; name=message.html\n\nardoises",
    ],
)
def test_odd_structures_keep_their_text(mac, content):
    mac.receive(raw(content))
    assert "ardoises" in mac.one("body:ardoises")["excerpt"]


def test_a_small_screenshot_is_kept_under_its_mixed_name(mac):
    image = 'Content-Type: image/png; name="Capture d’œil =?utf-8?q?=C3=A9t=C3=A9?=.png"\nContent-ID: <a>\n\nx'
    mac.receive(raw(multipart("\nx", image)))
    assert mac.one("has:attachment")["attachments"] == [{"name": "Capture d’œil été.png"}]


@pytest.mark.parametrize(
    ("attributes", "pixels", "is_listed"),
    [
        ('width="800" height="450"', (0, 0), True),
        ("", (800, 450), True),
        ('style="width:600px"', (1200, 900), True),
        ('width="120"', (800, 450), False),
        ("", (600, 90), False),
    ],
)
def test_a_screenshot_is_listed_and_a_logo_is_not(attributes, pixels, is_listed):
    png = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + struct.pack(">II", *pixels)
    picture = encoded("image/png; name=image001.png", png, "Content-ID: <p>")
    source = multipart(html(f'<img src="cid:p" {attributes}>'), picture, kind="related")
    assert bool(content_of_bytes(source.encode()).attachments) == is_listed


@pytest.mark.parametrize(
    ("name", "pixels", "length", "is_listed"),
    [
        ("boarding-pass.png", None, 30_000, True),
        ("boarding-pass.png", (300, 80), 30_000, True),
        ("ticket.png", (150, 150), 900, True),
        ("cabinet-martin.png", (150, 60), 6_000, False),
        ("image002.jpg", None, 60_000, True),
        ("logo-v3.png", (900, 600), 30_000, True),
        ("logo.png", (300, 80), 30_000, False),
        ("image001.png", (300, 300), 30_000, False),
        ("linkedin.png", (32, 32), 900, False),
    ],
)
def test_a_picture_that_someone_named_is_listed(name, pixels, length, is_listed):
    png = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + struct.pack(">II", *pixels) if pixels else b""
    picture = encoded(f"image/png; name={name}", png.ljust(length), "Content-ID: <p>")
    source = multipart(html('<img src="cid:p">'), picture, kind="related")
    assert bool(content_of_bytes(source.encode()).attachments) == is_listed
