"""How many of a folder's electronic invoices a search finds, by what is typed in France.

The answers come from ElementTree, and from `pdfdetach`, `pdftotext` and `openssl`, which must be installed.
"""

import base64
import re
import subprocess
from collections import Counter, defaultdict
from decimal import Decimal
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.etree import ElementTree

from tests.support.mac import Mac
from tests.support.store import mail

# By the root element: where the number, the date and the total are.
_UBL = ("ID", "IssueDate", "LegalMonetaryTotal/TaxInclusiveAmount")
_FIELDS = {
    "Invoice": _UBL,
    "CreditNote": _UBL,
    "CrossIndustryInvoice": ("ExchangedDocument/ID", "IssueDateTime/*", "GrandTotalAmount"),
    "CrossIndustryDocument": ("HeaderExchangedDocument/ID", "IssueDateTime/*", "GrandTotalAmount"),
    "FatturaElettronica": ("Numero", "DatiGeneraliDocumento/Data", "ImportoTotaleDocumento"),
}
_ENCLOSURES = ("EmbeddedDocumentBinaryObject", "AttachmentBinaryObject", "Attachment")


def report(paths):
    queries = {path: typed for path in paths if (typed := _queries(path))}
    found, tried = defaultdict(Counter), defaultdict(Counter)
    with TemporaryDirectory() as folder:
        mac = Mac(Path(folder)).with_one_account()
        mac.env["MAILSPUR_DATE_ORDER"] = "dmy"
        files = [(f"a{''.join(path.suffixes[-2:])}", path.read_bytes()) for path in queries]
        mac.receive(*(mail(body=f"lot{n}x", files=[file]) for n, file in enumerate(files)))
        for n, (path, typed) in enumerate(queries.items()):
            for field, query in typed.items():
                kind = path.suffix.lower()
                tried[kind][field] += 1
                if mac.search(f"body:lot{n}x {query} "):
                    found[kind][field] += 1
                else:
                    print(f"  {path.name} is not found by {query}")
    for kind, fields in tried.items():
        shares = (f"{field} {found[kind][field]} of {count}" for field, count in fields.items())
        print(f"Invoices in {kind}, found by: {', '.join(shares)}")


def _queries(path):
    for data in _xml_in(path):
        try:
            root = ElementTree.fromstring(data)
        except (ElementTree.ParseError, ValueError):
            continue
        for element in root.iter():
            element.tag = element.tag.rpartition("}")[2]
        if root.tag in _FIELDS:
            return _typed(root)
    return {}


def _typed(root):
    number, day, total = (
        (root.findtext(path) or root.findtext(f".//{path}") or "").strip()
        for path in _FIELDS[root.tag]
    )
    typed = {}
    if number:
        typed["number"] = f'"{number}"'
    if parts := re.match(r"(\d{4})-?(\d\d)-?(\d\d)", day):
        typed["date"] = "/".join(reversed(parts.groups()))
    if re.fullmatch(r"-?\d+(\.\d+)?", total):
        typed["total"] = f"{abs(Decimal(total)):,.2f}".replace(",", " ").replace(".", ",")
    if word := _word_only_in_an_enclosure(root):
        typed["enclosed PDF"] = f'"{word}"'
    return typed


def _word_only_in_an_enclosure(root):
    outside = "".join(root.itertext()).lower()
    for element in root.iter():
        if element.tag in _ENCLOSURES and (element.text or "").strip().startswith("JVBER"):
            text = _output(["pdftotext", "-", "-"], base64.b64decode(element.text)).decode()
            for word in re.findall(r"\b[a-z]{6,}\b", text.lower()):
                if word not in outside:
                    return word
    return None


def _xml_in(path):
    suffix, data = path.suffix.lower(), path.read_bytes()
    if suffix == ".xml":
        return [data]
    if suffix == ".p7m":
        der = _output(["openssl", "base64", "-d"], data) if data.startswith(b"MI") else data
        return [_output(["openssl", "cms", "-verify", "-noverify", "-nosigs", "-inform=DER"], der)]
    if suffix == ".pdf":
        with TemporaryDirectory() as folder:
            _output(["pdfdetach", "-saveall", "-o", folder, path])
            return [each.read_bytes() for each in sorted(Path(folder).iterdir())]
    return []


def _output(command, data=b""):
    return subprocess.run(command, input=data, capture_output=True).stdout
