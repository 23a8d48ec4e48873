"""Electronic invoices and bank statements: their dates, their amounts and what they enclose."""

from base64 import b64encode, encodebytes

import pytest

from mailspur.demo.papers import pdf
from tests.support.files import file_states, names_found, shown_text, zipped
from tests.support.store import mail

CII = """<?xml version="1.0" encoding="UTF-8"?>
<rsm:CrossIndustryInvoice xmlns:rsm="urn:example:invoice" xmlns:ram="urn:example:entities">
<ram:Guideline><ram:ID>urn:example:norm:2017</ram:ID></ram:Guideline>
<rsm:ExchangedDocument><ram:ID schemeID="0088">FC-5520</ram:ID><ram:Empty/>
<ram:IssueDateTime><DateTimeString format="{format}">{date}</DateTimeString></ram:IssueDateTime>
</rsm:ExchangedDocument><ram:SellerTradeParty><ram:Name>Toitures Roux</ram:Name></ram:SellerTradeParty>
<ram:GrandTotalAmount currencyID="EUR">{total}</ram:GrandTotalAmount>{more}</rsm:CrossIndustryInvoice>"""


def cii(format="102", date="20220719", total="1234.50", more=""):
    return CII.format(format=format, date=date, total=total, more=more).encode()


def cfonb(code, label, amount):
    return f"{code}10278    02204EUR2 00012345603B1190722  190722{label:<42}{amount}".ljust(120)


def test_an_invoice_is_found_by_its_date_and_total_however_it_writes_them(mac):
    files = {
        "a.xml": cii(),
        "b.xml": cii("203", "202207191405", "1234.5"),
        "c.xml": cii("204", "20220719140559", "-1234.5000"),
        "d.xml": cii("205", "202207191405+0200", "+001234.500"),
        "e.xml": b"<Invoice><IssueDate>2022-07-19+02:00</IssueDate><Amount>1234.5</Amount></Invoice>",
        "f.xml": b'<Export><Ligne DateFacture="20220719" Total="1234.50"/></Export>',
        "no extension": cii(more=" "),
        "g.txt": cii(more="  "),
        "cut.xml": cii().partition(b"</ram:GrandTotal")[0],
    }
    mac.receive(mail(files=[*files.items(), ("month.xml", cii("610", "202109", "234.500"))]))
    assert names_found(mac, "19/07/2022 1 234,50") == sorted(files)
    assert names_found(mac, "09/2021 234,50") == ["month.xml"]
    for markup in ("234500", "102", "0088", "2017", "seller"):
        assert names_found(mac, markup) == []


def test_an_invoice_is_shown_with_the_names_of_its_values(mac):
    mac.receive(mail(files=[("a.xml", cii())]))
    shown = shown_text(mac, "a.xml")
    assert "Exchanged Document\nID: FC-5520\n" in shown
    assert "Issue Date Time\nDate Time String: 2022-07-19\n" in shown
    assert "Seller Trade Party\nName: Toitures Roux\nGrand Total Amount: 1234.50 EUR" in shown


def test_what_an_invoice_encloses_is_read_as_a_file(mac):
    detail = encodebytes(pdf("ardoises")).decode()
    enclosures = {
        "ubl.xml": f'<EmbeddedDocumentBinaryObject mimeCode="" filename="a.pdf">{detail}</EmbeddedDocumentBinaryObject>',
        "unnamed.xml": f'<AttachmentBinaryObject mimeCode="text/csv">{b64encode(b"1;ardoises").decode()}</AttachmentBinaryObject>',
        "fattura.xml": f"<NomeAttachment>a</NomeAttachment><Attachment>{b64encode(zipped({'a.txt': 'ardoises'})).decode()}</Attachment>",
        "undeclared.xml": "<Scan>" + detail.replace("\n", "&#13;\n") + "</Scan>",
        "ill-formed.xml": f"<Note>Roux & Fils < 3</Note><Scan>{detail}</Scan>",
        "nested.xml": '<Copy><![CDATA[<?xml version="1.0"?><Seller>ardoises</Seller>]]></Copy>',
    }
    mac.receive(mail(files=[(name, cii(more=more)) for name, more in enclosures.items()]))
    assert names_found(mac, "ardoises FC-5520") == sorted(enclosures)
    assert names_found(mac, "seller") == []
    assert file_states(mac) == {"indexed": len(enclosures)}
    for name in enclosures:
        assert detail[:12] not in shown_text(mac, name)


def test_a_damaged_enclosure_or_a_signature_costs_the_invoice_nothing(mac):
    signature = f"<ds:DigestValue>c2lnbmF0dXJl</ds:DigestValue><Logo>{'AAEC' * 99}</Logo>"
    files = [
        ("a.xml", cii(more='<File mimeCode="" filename="a.pdf">JVBER</File><Note>voliges</Note>')),
        ("b.xml", cii(more=f"{signature}<Note>voliges</Note>")),
    ]
    mac.receive(mail(files=files))
    assert names_found(mac, "FC-5520 voliges") == ["a.xml", "b.xml"]
    assert names_found(mac, "c2lnbmF0dXJl") == []
    assert file_states(mac) == {"partly_read": 1, "indexed": 1}


def test_a_statement_is_found_by_an_entry_s_date_amount_and_label(mac):
    entry = "<STMTTRN><DTPOSTED>20220719120000.000[+2:CEST]<TRNAMT>-0001234,50<NAME>Plâtrerie"
    records = [cfonb("01", "", "0000000500000{"), cfonb("04", "PRLV Plâtrerie", "0000000012345}")]
    statements = {
        "a.ofx": f"OFXHEADER:100\r\nCHARSET:1252\r\n\r\n<OFX>{entry}</STMTTRN></OFX>",
        "b.qfx": '<?xml version="1.0"?><?OFX VERSION="200"?><OFX><DTPOSTED>20220719120000.000</DTPOSTED>'
        "<TRNAMT>-1234.5</TRNAMT><NAME>Pl&#226;trerie</NAME></OFX>",
        "c.qif": "!Type:Bank\r\nD19/ 7'22\r\nT-1,234.50\r\nPPlâtrerie\r\n^\r\n",
        "d.sta": f"\x01\r\n:25:123\r\n:61:2207190720DR1234,5NTRFNONREF\r\n:86:{'Plât':>65}\r\nrerie\r\n-\x03",
        "e.dat": "\r\n".join(records),
        "f.txt": "".join(records),
        "camt.053": "<Document><Amt Ccy='EUR'>1234.50</Amt><Dt>2022-07-19</Dt><Nm>Plâtrerie</Nm></Document>",
        "fec.txt": "JournalCode|EcritureDate|EcritureLib|Debit\r\nAC|20220719|Plâtrerie|1234,50\r\n",
        "h.json": r'{"date": "19\/07\/2022", "total": 1234.5, "nom": "Roux\nPl\u00e2trerie"}',
        "g.edi": "UNB+UNOC:3'DTM+137:20220719:102'NAD+SE+++L?'ami Plâtrerie'MOA+77:1234.5'",
    }
    mac.receive(mail(files=[(name, text.encode("cp1252")) for name, text in statements.items()]))
    assert names_found(mac, "19/07/2022 1 234,50 plâtrerie") == sorted(statements)
    assert names_found(mac, "ofxheader") == []
    assert "2022-07-19\t-1234.50\tPRLV Plâtrerie" in shown_text(mac, "e.dat")
    assert "2022-07-19\t-1234.50\tNONREF" in shown_text(mac, "d.sta")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_text_is_read_under_any_name_but_not_a_drawing_s_or_a_key_s(mac, encoding):
    names = ["a.yaml", "b.srt", "LISEZMOI", "c.dxf", "d.pem"]
    files = [(name, f"{name} chéneau".encode(encoding)) for name in names]
    mac.receive(mail(files=[*files, ("e.bin", b"\0\1 cheneau")]))
    assert names_found(mac, "chéneau") == sorted(names[:3])
    assert file_states(mac) == {"indexed": 3, "unsupported": 3}
