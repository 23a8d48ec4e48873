"""Bank statements and ledgers as plain text, where codes, dates and amounts run together.

Each is rewritten so that they stand apart, and whatever is not understood stays as it is. The
libraries for these formats refuse a whole file over one line that a bank writes in its own way.
"""

from __future__ import annotations

import re
from decimal import Decimal

from mailspur.documents.formats import START_BYTES

_COMPACT_DATE = re.compile(
    r"""(?<!\d) (?P<year>(?:19|20)\d\d) (?P<month>0[1-9]|1[0-2]) (?P<day>[0-3]\d)
    (?: (?P<hour>[0-2]\d) (?P<minute>[0-5]\d) (?:[0-5]\d (?:\.\d+)?)? )? (?!\d)""",
    re.VERBOSE,
)
_DATE_FIELD = re.compile(r"(?<=[\t|])\d{8}(?=[\t|\n])")

_QIF_START = re.compile(r"\s*!(Type:|Account|Option:)", re.IGNORECASE)
_FEC_START = re.compile(r"JournalCode[\t|]", re.IGNORECASE)  # France's export of a firm's books.
_EDIFACT_START = re.compile(r"\s*(UNA:\+|UNB\+UNO)")
_EDIFACT_MARK = re.compile(r"\?(.)|'\s*|[+:]+")

_MT940_START = re.compile(r"^:(25|28C?|60[FM]|61):", re.MULTILINE)
_MT940_FULL_LINE = re.compile(r"^((?::86:)?.{65})\n(?!:)", re.MULTILINE)  # Cut, even in a word.
_MT940_FIGURES = re.compile(
    r"""^:6[01245][FM]?: (?P<balance>[CD])? (?P<date>\d{6})
    (?: (?:[\d ]{4})? (?P<entry>R?[CD]) [A-Z]? | (?P<currency>[A-Z]{3}) )
    (?P<whole>\d{1,15}) ,? (?P<cents>\d*) (?:[NFS].{3})?""",
    re.MULTILINE | re.VERBOSE,
)
_MT940_CODE = re.compile(r"^:\d\d[A-Z]?:|\?\d\d", re.MULTILINE)

# CFONB 120, the French banks' statement. A record is a balance, an entry, or more about an entry.
_CFONB_RECORD = re.compile(r"\S.{0,119}")  # Some banks end no line.
_CFONB_FIGURES = re.compile(
    r"""0[147] .{17} (?P<decimals>[\d ]) . (?P<account>.{11}) .. (?P<date>\d{6}) .{8}
    (?P<label>.{31}) .{11} (?P<digits>\d{13}) (?P<last>[{}A-R]) (?P<reference>.*)""",
    re.VERBOSE,
)
_CFONB_DETAIL = "05"
_CFONB_DETAIL_START = 48
_CREDIT_DIGITS, _DEBIT_DIGITS = "{ABCDEFGHI", "}JKLMNOPQR"  # An amount's last, which has its sign.


def readable(source: str) -> str:
    """Any other text is returned as it is."""
    start = source[:START_BYTES]
    if _QIF_START.match(start):
        return "\n".join(map(_qif_line, source.split("\n")))
    if _FEC_START.match(start):
        return _with_spelled_dates(source)
    if _EDIFACT_START.match(start):
        return _with_spelled_dates(_EDIFACT_MARK.sub(_edifact_mark, source))
    if _CFONB_FIGURES.match(start.lstrip()):
        return "\n".join(map(_cfonb_record, _CFONB_RECORD.findall(source)))
    if _MT940_START.search(start):
        entries = _MT940_FIGURES.sub(_mt940_figures, _MT940_FULL_LINE.sub(r"\1", source))
        return _MT940_CODE.sub("\t", entries).replace("\n\t", "\n")
    return source


def spelled_date(text: str) -> str:
    """20220719 as 2022-07-19, with any time that follows it."""

    def spelled(found: re.Match[str]) -> str:
        time = f" {found['hour']}:{found['minute']}" if found["hour"] else ""
        return f"{found['year']}-{found['month']}-{found['day']}{time}"

    return _COMPACT_DATE.sub(spelled, text)


def _with_spelled_dates(table: str) -> str:
    """The digits stay too, since they may as well be an invoice's number."""

    def both_forms(field: re.Match[str]) -> str:
        return "\t".join(dict.fromkeys([field[0], spelled_date(field[0])]))

    return _DATE_FIELD.sub(both_forms, table)


def _qif_line(line: str) -> str:
    """Its first character says what it is. A date may be written ` 7/ 4'22`."""
    if line.startswith("D") and not line[1:2].isalpha():
        return line[1:].replace(" ", "").replace("'", "/")
    return line[1:]


def _edifact_mark(mark: re.Match[str]) -> str:
    if escaped := mark[1]:
        return escaped
    return "\n" if mark[0].startswith("'") else "\t"


def _mt940_figures(found: re.Match[str]) -> str:
    day = spelled_date(f"20{found['date']}")
    sign = "-" if (found["entry"] or found["balance"]) in ("D", "RC") else ""
    amount = f"{sign}{int(found['whole'])}.{found['cents']:0<2}"
    return f"{day}\t{amount}\t{found['currency'] or ''}"


def _cfonb_record(record: str) -> str:
    if record.startswith(_CFONB_DETAIL):
        return record[_CFONB_DETAIL_START:].strip()
    found = _CFONB_FIGURES.match(record)
    if not found:
        return record
    day, month, year = re.findall("..", found["date"])
    sign, digits = ("-", _DEBIT_DIGITS) if found["last"] in _DEBIT_DIGITS else ("", _CREDIT_DIGITS)
    cents = Decimal(f"{sign}{found['digits']}{digits.index(found['last'])}")
    amount = cents.scaleb(-int(found["decimals"].strip() or 2))
    label = found["label"].strip() or found["account"]  # A balance has none.
    return f"20{year}-{month}-{day}\t{amount}\t{label}\t{found['reference'].strip()}"
