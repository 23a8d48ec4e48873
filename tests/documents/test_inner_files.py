"""The files inside a PDF, a compressed file or a signed one."""

import gzip
import io
import tarfile
import zlib
from base64 import b64encode, encodebytes
from unittest import mock

from mailspur.demo.papers import pdf, pdf_of_pages, shown
from mailspur.documents import formats, limits
from tests.support.files import file_states, names_found, shown_text, signed, zipped
from tests.support.mac_readers import MacReaders
from tests.support.store import mail

INVOICE = b'<?xml version="1.0"?><Invoice><Note>ardoises</Note></Invoice>'
ENCRYPTED = bytes.fromhex("3080 06092a864886f70d010703 a080 3080 020100")
SCAN = "BI /W 1 /H 1 /BPC 8 /CS /G ID x EI "
FACTURE = shown("Facture")
ENTRY = "<< /F (factur-x.xml) /EF << /F 90 0 R >> >>"
BY_NAME = f"/Names << /EmbeddedFiles << /Kids [<< /Names [(a) {ENTRY}] >>] >> >>"
PINNED = f"<< /Subtype /FileAttachment /Rect [0 0 9 9] /FS {ENTRY} >>"


def pdf_holding(*packed, catalog=BY_NAME, annotations="", page=FACTURE):
    """The streams, already deflated, are the objects from 90 on."""
    data = pdf_of_pages(page, annotations=annotations)
    data = data.replace(b"/Catalog", f"/Catalog {catalog}".encode())
    template = b"\n%d 0 obj << /Filter /FlateDecode /Length %d >> stream\n%s\nendstream endobj"
    streams = b"".join(template % (n, len(each), each) for n, each in enumerate(packed, start=90))
    return data.replace(b"endobj", b"endobj" + streams, 1)


def tarred(members):
    with tarfile.open(fileobj=(output := io.BytesIO()), mode="w") as archive:
        for name, data in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return output.getvalue()


def test_a_file_is_read_once_however_a_pdf_holds_it(mac):
    packed = zlib.compress(INVOICE)
    files = {
        "named.pdf": pdf_holding(packed),
        "associated.pdf": pdf_holding(packed, catalog=f"/AF [{ENTRY}]"),
        "pinned.pdf": pdf_holding(packed, catalog="", annotations=PINNED),
        "thrice.pdf": pdf_holding(packed, catalog=f"{BY_NAME} /AF [{ENTRY}]", annotations=PINNED),
        "circular.pdf": pdf_holding(packed, catalog=f"/AF [1 0 R 77 0 R 3 {ENTRY}]"),
        "portfolio.pdf": pdf_holding(zlib.compress(pdf("ardoises")), page=""),
    }
    mac.receive(mail(files=list(files.items())))
    assert names_found(mac, "ardoises factur-x.xml") == sorted(files)
    assert file_states(mac) == {"indexed": len(files)}
    assert shown_text(mac, "thrice.pdf").count("ardoises") == 1


def test_a_scan_keeps_the_words_of_its_files_when_macos_reads_it(mac):
    scan = ("scan.pdf", pdf_holding(zlib.compress(INVOICE), page=SCAN))
    readers = MacReaders(mac)
    readers.teach("accurate", scan, "notaire")
    readers.draw_from("Battery Power")
    mac.receive(mail(files=[scan]))
    assert (names_found(mac, "ardoises"), file_states(mac)) == (["scan.pdf"], {"no_text": 1})
    readers.draw_from("AC Power")
    mac.sync()
    assert (names_found(mac, "ardoises notaire"), file_states(mac)) == (
        ["scan.pdf"],
        {"indexed": 1},
    )
    assert {"notaire", "ardoises"} <= set(shown_text(mac, "scan.pdf").split())
    mac.assert_equals_fresh_build()


def test_compressed_and_signed_files_are_opened_whatever_their_names(mac):
    armour = b"-----BEGIN PKCS7-----\n%s-----END PKCS7-----\n"
    files = {
        "a.xml.gz": gzip.compress(INVOICE),
        "b.gz": gzip.compress(b"ardoises"),
        "c.tar.gz": gzip.compress(tarred({"lot/._a.pdf": b"\0", "lot/a.pdf": pdf("ardoises")})),
        "d.tgz": gzip.compress(tarred({"a.xml.p7m": signed(INVOICE), "vide.txt": b""})),
        "e.tar": tarred({"a.xml": INVOICE}),
        "f.pdf.p7m": signed(pdf_holding(zlib.compress(INVOICE))),
        "twice.xml.p7m": signed(signed(INVOICE)),
        "base64.p7m": b64encode(signed(INVOICE)),
        "armour.p7m": armour % encodebytes(signed(INVOICE)),
        "mime.p7m": b"Content-Type: application/pkcs7-mime\n\n" + encodebytes(signed(INVOICE)),
        "signed.pdf": signed(pdf("ardoises")),
        "message.p7m": signed(
            b"Content-Transfer-Encoding: base64\nContent-Type: text/plain\n\nYXJkb2lzZXM="
        ),
        "unwrapped.xml.p7m": INVOICE,
    }
    mac.receive(mail(files=list(files.items())))
    assert names_found(mac, "ardoises") == sorted(files)
    assert names_found(mac, '"invoice"') == []
    assert file_states(mac) == {"indexed": len(files)}
    assert "Note: ardoises" in shown_text(mac, "a.xml.gz")


def test_a_wrapper_says_why_it_gave_nothing(mac):
    files = {
        "a.p7m": ENCRYPTED,
        "b.p7m": encodebytes(ENCRYPTED),
        "c.p7m": signed(ENCRYPTED),
        "cut.p7m": signed(INVOICE)[:70],
        "cut.gz": gzip.compress(INVOICE)[:30],
        "detached": signed(b""),
        "photo.jpg.gz": gzip.compress(b"\xff\xd8"),
    }
    mac.receive(mail(files=list(files.items())))
    assert file_states(mac) == {"encrypted": 3, "damaged": 2, "unsupported": 2}
    assert "protected by a password" in shown_text(mac, "a.p7m")


def test_a_damaged_inner_file_costs_no_other_its_text(mac):
    entries = f"/AF [<< /F (a.pdf) /EF << /F 91 0 R >> >> {ENTRY}]"
    files = {
        "a.pdf": pdf_holding(zlib.compress(INVOICE), b"noise", catalog=entries),
        "b.tar": tarred({"facture.pdf": pdf("x")[:90], "a.xml": INVOICE}),
    }
    mac.receive(mail(files=list(files.items())))
    assert names_found(mac, "facture ardoises") == sorted(files)
    assert file_states(mac) == {"partly_read": 2}


def test_a_bomb_is_refused_and_the_text_around_it_is_kept(mac):
    megabyte = b" " * 1_000_000
    count = limits.MAX_MEMORY // len(megabyte) + 100
    deflater = zlib.compressobj()
    start = deflater.compress(megabyte) + deflater.flush(zlib.Z_FULL_FLUSH)
    again = deflater.compress(megabyte) + deflater.flush(zlib.Z_FULL_FLUSH)
    deep = INVOICE
    for _ in range(limits.MAX_DEPTH // 2):
        deep = gzip.compress(signed(deep))
    files = {
        "a.pdf": pdf_holding(start + again * count),
        "b.zip": zipped({"a.gz": gzip.compress(megabyte) * count, "b.txt": "facture"}),
        "c.tar": tarred({"a.gz": deep, "b.txt": b"facture"}),
    }
    mac.receive(mail(files=list(files.items())))
    assert names_found(mac, "facture -ardoises") == sorted(files)
    assert file_states(mac) == {"too_large": 3}


def test_an_index_made_by_older_readers_reads_its_files_again(mac):
    with (
        mock.patch.object(formats, "READER_VERSION", 3),
        mock.patch.object(formats, "is_supported", return_value=False),
    ):
        mac.receive(mail(files=[("a.xml.gz", gzip.compress(INVOICE))]))
    assert names_found(mac, "ardoises") == []
    mac.sync()
    assert names_found(mac, "ardoises") == ["a.xml.gz"]
