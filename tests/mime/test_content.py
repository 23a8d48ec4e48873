"""The text and attachments of awkward messages."""

import base64

import pytest

from tests.support.raw_mail import html, multipart, raw
from tests.support.store import mail


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("ISO-8859-1", "cp1252", "cœur"),
        ("utf8", "utf-8", "décompte"),
        ("koi8-r", "koi8-r", "счёт"),
        ("ks_c_5601-1987", "cp949", "청구서"),
        ("iso-2022-jp", "iso-2022-jp", "請求書"),
        ("gb2312", "gbk", "发票"),
        ("x-mac-roman", "mac-roman", "décompte"),
        ("unknown-8bit", "cp1252", "décompte"),
        ("", "cp1252", "Réunion très tôt à Besançon, gros œuvre"),
        ("", "utf-8", "Réunion très tôt à Besançon, gros œuvre"),
    ],
)
def test_charsets(mac, label, codec, text):
    mac.receive(raw(f"Content-Type: text/plain; charset={label}\n\n".encode() + text.encode(codec)))
    assert mac.one(text)["excerpt"] == text


def test_only_the_visible_text_of_html_is_found(mac):
    source = """<html><head><title>secret</title><style>.secret{}</style></head><!-- secret > secret -->
        <div style="display: none"><div>secret</div>secret</div><script>if (a<b) secret()</script>
        <p title="a > secret">Gros&nbsp;&oelig;uvre</p><p>ar<b>doi</b>ses</p><td>un</td><td>deux</td>
        <a href="https://x.example/secret?u=secret">prix</a> 3 < 4 <img hidden src=x>fin<style>secret"""
    mac.receive(raw(html(source)))
    assert mac.one("ardoises")["excerpt"] == "Gros œuvre ardoises un deux prix 3 < 4 fin"
    assert mac.search("secret") == []


@pytest.mark.parametrize(
    "unit", ["<style>", "<!--", "<", "<a b='", "<a b= ", "<p hidden>", "</script", "&#", "<title>"]
)
def test_unclosed_html_does_not_stall(mac, unit):
    mac.receive(raw(html("ardoises " + unit * 100_000)))
    assert mac.subjects("ardoises") == ["Devis"]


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
