"""Messages whose text or files are wrapped: by Outlook, by a signature, or in an invitation."""

import quopri
import struct
from pathlib import Path

from compressed_rtf import compress

from mailspur.mime.walk import content_of_bytes
from mailspur.mime.wrappers import MAX_RTF_BYTES
from tests.support.files import signed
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


def test_rich_text_with_many_links_in_a_winmail():
    link = rb'{\field{\*\fldinst{HYPERLINK "https://x.example/"}}{\fldrslt lien}} '
    body = one_property(0x102, 0x1009, compress(rb"{\rtf1 " + link * 3000 + b"fin}", False))
    source = encoded("application/ms-tnef; name=winmail.dat", winmail(body, {}))
    assert content_of_bytes(source.encode()).body().split() == ["lien"] * 3000 + ["fin"]


def test_rich_text_that_is_left_out_is_counted():
    body = one_property(0x102, 0x1009, bytes(MAX_RTF_BYTES + 1))
    source = encoded("application/ms-tnef; name=winmail.dat", winmail(body, {}))
    assert content_of_bytes(source.encode()).state == "too_large"


def test_a_file_that_the_server_emptied_is_not_saved_as_if_whole(mac, tmp_path):
    emptied = [
        encoded("application/pdf; name=bail.pdf", b""),
        encoded("text/csv; name=lots.csv", b"", "MS-Blob-Excluded: 1"),
    ]
    mac.receive(message("Bail", multipart("\nx", encoded("a/b; name=a.bin", BINARY), *emptied)))
    answer = mac.json("save", mac.one("bail")["id"], "--to", tmp_path / "saved")
    assert [file["name"] for file in answer["saved"]] == ["a.bin"]
    assert answer["missing"] == [{"name": "bail.pdf"}, {"name": "lots.csv"}]
