"""Messages whose text or files are wrapped, encoded or labelled in unusual ways."""

import base64
import quopri
import struct
import tracemalloc
from pathlib import Path

import pytest
from compressed_rtf import compress

from mailspur.mime.payload import CHUNK, Payload, Span
from mailspur.mime.walk import content_of_bytes
from mailspur.mime.wrappers import MAX_RTF_BYTES
from mailspur.text.charsets import decode
from mailspur.text.links import Link
from mailspur.text.markup import visible_text
from tests.support.raw_mail import encoded, html, multipart
from tests.support.store import mail

LEDGER = b"zinguerie;12\n"
BINARY = bytes(range(256)) + b"\0\0\0"


def message(subject, content):
    id = f"{subject}@x.example"
    return mail(subject, raw=f"Message-ID: <{id}>\n{content}".encode(), message_id=id)


def attribute(level, name, data):
    checksum = struct.pack("<H", sum(data) % 65536)
    return struct.pack("<BHHI", level, name, 6, len(data)) + data + checksum


def one_property(kind, name, data):
    return struct.pack("<IHHII", 1, kind, name, 1, len(data)) + data + bytes(-len(data) % 4)


def winmail(body, files):
    data = bytes.fromhex("789f3e220100") + attribute(1, 0x9007, struct.pack("<II", 1252, 0))
    data += attribute(1, 0x9003, body)
    for name, content in files.items():
        data += attribute(2, 0x9002, bytes(14)) + attribute(2, 0x8010, b"SHORT~1\0")
        data += attribute(2, 0x800F, content)
        data += attribute(2, 0x9005, one_property(0x1E, 0x3707, f"{name}\0".encode("cp1252")))
    return data


def signed(content):
    """As programs that stream write it: with open lengths, and the content in pieces."""
    pieces = [content[at : at + 100] for at in range(0, len(content), 100)]
    start = (
        "3080 06092a864886f70d010702 a080 3080 020101 3100 3080 06092a864886f70d010701 a080 2480"
    )
    middle = b"".join(bytes([4, len(piece)]) + piece for piece in pieces)
    return bytes.fromhex(start) + middle + bytes(6) + b"\x31\x00" + bytes(6)


RTF = compress(rb"{\rtf1\ansi\ansicpg1252 Le ch\'e9neau fuit\par}")
WINMAIL = winmail(one_property(0x102, 0x1009, RTF), {"métré.csv": LEDGER, "plan.bin": BINARY})
OPAQUE = "application/pkcs7-mime; name=smime.p7m"
CALENDAR = """Content-Type: text/calendar; method=REQUEST

BEGIN:VCALENDAR
BEGIN:VEVENT
SUMMARY:Réception\\, lot 2
DTSTART;TZID=Europe/Paris:20240305T140000
DTEND;TZID=Europe/Paris:20240305T153000
LOCATION:Salle Vauban
ATTENDEE;CN="Roy: Ada";PARTSTAT=NEEDS-ACTION:mailto:ada@x.example
DESCRIPTION:Apporter\\nles échan
 tillons
BEGIN:VALARM
DESCRIPTION:REMINDER
END:VALARM
END:VEVENT
END:VCALENDAR
"""


def saved(mac, id, folder):
    return {
        each["name"]: Path(each["path"]).read_bytes()
        for each in mac.json("save", id, "--to", folder)["saved"]
    }


def test_what_is_wrapped_is_found_shown_and_saved(mac, tmp_path):
    inner = multipart("\nLe faîtage", encoded("text/csv; name=lot.csv", b"voliges"), boundary="=i")
    forward = "Content-Type: message/rfc822\nContent-Transfer-Encoding: quoted-printable\n\n"
    fork = encoded("application/applefile; name=a.bin", b"fork")
    data = encoded("application/octet-stream; name=a.bin", BINARY)
    pgp = [
        "Content-Type: application/pgp-encrypted\n\nVersion: 1",
        encoded("a/b; name=x.asc", b"x"),
    ]
    report = "Content-Type: message/delivery-status\n\nReporting-MTA: dns; mx.example\n\n"
    report += "Final-Recipient: rfc822; parti@x.example\nDiagnostic-Code: smtp; 550\n inconnu"
    link = "https://eur01.safelinks.protection.outlook.com/?url=https%3A%2F%2Fdepot.example%2F%3Fu%3Dmouchard"
    contents = {
        "outlook": multipart("\n", encoded("application/ms-tnef; name=winmail.dat", WINMAIL)),
        "signed": encoded(OPAQUE, signed(inner.encode())),
        "forward": forward + quopri.encodestring(inner.encode()).decode(),
        "double": multipart(fork, data, kind="appledouble"),
        "smime": encoded(OPAQUE, bytes.fromhex("3080 06092a864886f70d010703 a080")),
        "pgp": multipart(*pgp, kind="encrypted"),
        "invitation": CALENDAR,
        "bounce": multipart("\nFailed", report, kind="report"),
        "named": multipart("Content-Type: text/html; name=body.htm\n\n<p>lucarne</p>"),
        "link": html(f'<a href="{link}">Ouvrir</a>'),
    }
    mac.receive(*(message(subject, content) for subject, content in contents.items()))
    ids = {each["subject"]: each["id"] for each in mac.search()}

    for query, subjects in {
        "cheneau": ["outlook"],
        "zinguerie": ["outlook"],
        "filename:metre": ["outlook"],
        "filename:winmail": [],
        "faitage": ["forward", "signed"],
        "voliges": ["forward", "signed"],
        "vauban echantillons roy 2024-03-05": ["invitation"],
        "vevent OR partstat OR reminder": [],
        "parti@x.example inconnu": ["bounce"],
        "lucarne": ["named"],
        "depot.example": ["link"],
        "mouchard OR safelinks": [],
        "has:attachment": ["double", "forward", "outlook", "signed"],
    }.items():
        assert sorted(mac.subjects(query)) == subjects, query

    assert mac.json("status")["accounts"][0]["without_body"] == {"encrypted": 2}
    assert "its text was not read" in mac.run("show", ids["pgp"]).out
    assert saved(mac, ids["outlook"], tmp_path / "a") == {"métré.csv": LEDGER, "plan.bin": BINARY}
    assert saved(mac, ids["double"], tmp_path / "b") == {"a.bin": BINARY}
    assert mac.error("save", f"{ids['outlook']}-2")["code"] == "no_such_attachment"


def test_a_wrapper_kept_beside_a_partial_file_is_opened_when_it_arrives(mac):
    mac.receive(mail(files=[("winmail.dat", WINMAIL)]), file="partial")
    assert [file["name"] for file in mac.one("cheneau")["attachments"]] == ["métré.csv", "plan.bin"]


def test_a_damaged_winmail_is_listed_as_it_is():
    content = content_of_bytes(
        encoded("application/ms-tnef; name=winmail.dat", WINMAIL[:-200]).encode()
    )
    assert [file.name for file in content.attachments] == ["winmail.dat"]


def test_an_invitation_reads_like_one():
    assert content_of_bytes(CALENDAR.encode()).body().splitlines() == [
        "Réception, lot 2",
        "When: Tuesday 5 March 2024 (2024-03-05), 14:00 to 15:30 Europe/Paris",
        "Where: Salle Vauban",
        "Who: Roy: Ada <ada@x.example>",
        "",
        "Apporter",
        "les échantillons",
    ]


def test_flowed_paragraphs_are_joined_at_each_depth():
    source = b"Content-Type: text/plain; format=flowed\n\n> un \n> deux \ntrois \n quatre\n-- \nAda"
    assert content_of_bytes(source).body() == "> un deux \ntrois quatre\n-- \nAda"


@pytest.mark.parametrize(
    ("text", "codec", "label"),
    [
        ("décompte", "utf-8", "iso-8859-1"),
        ("cœur brisé", "cp1252", "x-unknown"),
        ("청구서", "cp949", "MS949"),
        ("①請求書", "cp932", "Shift_JIS"),
        ("décompte", "utf-7", "unicode-1-1-utf-7"),
        ("décompte", "utf-16", None),
        ("décompte", "utf-8", "us-ascii"),
        ("décompte", "utf-8-sig", "koi8-r"),
    ],
)
def test_a_wrong_or_unusual_label(text, codec, label):
    assert decode(text.encode(codec), label) == text


def test_half_a_character_spoils_only_itself():
    assert decode(b"un +2D0- deux +2D3eAA-", "utf-7") == "un \ufffd deux 😀"


@pytest.mark.parametrize(
    ("text", "codec", "label"),
    [
        ("décompte", "utf-8", "utf-8"),
        ("décompte", "utf-8-sig", None),
        ("décompte", "utf-16", None),
        ("décompte", "cp1252", "iso-8859-1"),
        ("請求書", "cp932", "Shift_JIS"),
    ],
)
def test_one_bad_byte_spoils_only_itself(text, codec, label):
    assert decode(text.encode(codec) + b"\x81", label)[:-1] == text


def test_a_footer_in_another_charset_leaves_the_message_readable(mac):
    source = "Content-Type: text/plain; charset=utf-8\n\nLe décompte\n".encode() + b"\xa9 Liste"
    mac.receive(mail(raw=b"Subject: Devis\n" + source, message_id=""))
    assert mac.one("decompte")["excerpt"].startswith("Le décompte")


def test_rich_text_with_many_links_in_a_winmail():
    link = rb'{\field{\*\fldinst{HYPERLINK "https://x.example/"}}{\fldrslt lien}} '
    body = one_property(0x102, 0x1009, compress(rb"{\rtf1 " + link * 3000 + b"fin}", False))
    source = encoded("application/ms-tnef; name=winmail.dat", winmail(body, {}))
    assert content_of_bytes(source.encode()).body().split() == ["lien"] * 3000 + ["fin"]


def test_rich_text_that_is_left_out_is_counted():
    body = one_property(0x102, 0x1009, bytes(MAX_RTF_BYTES + 1))
    source = encoded("application/ms-tnef; name=winmail.dat", winmail(body, {}))
    assert content_of_bytes(source.encode()).state == "too_large"


def test_the_cells_of_a_table_do_not_make_one_number():
    assert visible_text("<tr>\t<td> 2 </td> <td>150,00\t€</td>") == "2\t150,00 €"


@pytest.mark.parametrize(("written", "read"), [("le  lot ", "le lot "), ("&oelig;uf ", "œuf ")])
def test_a_page_of_one_long_paragraph_takes_little_memory(written, read):
    source = written * 100_000
    tracemalloc.start()
    text = visible_text(source)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert text == (read * 100_000).strip()
    assert peak < 12 * len(source)


@pytest.mark.parametrize(
    "footer", [b"", b"\nCordialement\n", b"-- \nThe list", b"Sent by the list"]
)
@pytest.mark.parametrize("sizes", [[4], [4, 5, 6, 100], [CHUNK, 7, CHUNK]])
def test_base64_in_runs_is_whole_and_a_footer_is_left_out(sizes, footer):
    runs = [(BINARY * 4000)[:size] for size in sizes]
    payload = Payload(Span.of_bytes(b"".join(map(base64.encodebytes, runs)) + footer), "base64")
    assert payload.read() == b"".join(runs)
    assert payload.size() == sum(sizes)


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ('un<b style="DISPLAY: block">de<b>u</b>x</b>trois', ["un", "deux", "trois"]),
        ('<a style="margin-right:8px">un</a><a>deux</a>', ["un", "deux"]),
        ('<div style="display:flex"><i>un</i><i>deux</i></div>', ["un", "deux"]),
        ('ar<span style="margin:0;color:red">doi</span>se', ["ardoise"]),
    ],
)
def test_styles_set_words_apart(source, words):
    assert visible_text(source).split() == words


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


def test_a_file_that_the_server_emptied_is_not_saved_as_if_whole(mac, tmp_path):
    emptied = [
        encoded("application/pdf; name=bail.pdf", b""),
        encoded("text/csv; name=lots.csv", b"", "MS-Blob-Excluded: 1"),
    ]
    mac.receive(message("Bail", multipart("\nx", encoded("a/b; name=a.bin", BINARY), *emptied)))
    answer = mac.json("save", mac.one("bail")["id"], "--to", tmp_path / "saved")
    assert [file["name"] for file in answer["saved"]] == ["a.bin"]
    assert answer["missing"] == [{"name": "bail.pdf"}, {"name": "lots.csv"}]


def test_links_come_from_targets_and_from_text():
    source = html('<a href="https://a.example/?x=1&amp;y">Le <b>plan</b></a> (www.b.example).')
    assert content_of_bytes(source.encode()).links == [
        Link("Le plan", "https://a.example/?x=1&y"),
        Link("www.b.example", "http://www.b.example"),
    ]
