"""A sheet as text: a line that names it, a line for each row, and a tab between cells.

Excel stores a number and its style. Neither openpyxl nor xlrd puts the two together, so we do.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple, Union

MAX_COLUMNS = 16_384  # Excel's own limits. They bound a count of repeats that a file declares.
MAX_ROWS = 1_048_576
SHEET_TITLE = "Sheet: "

_BREAKS = re.compile(r"[\t\n\v\f\r\x1c-\x1e\x85\u2028\u2029]+")
_ENGLISH, _FRENCH = 0, 1  # Positions in the tables of months.
_MONTHS = (
    "January February March April May June July August September October November December",
    "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
)
_SHORT_MONTHS = (
    "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec",
    "janv févr mars avr mai juin juil août sept oct nov déc",
)
# Excel shows these in the order of the reader's country.
_LOCAL_DATE_STYLES = ("mm-dd-yy", "m/d/yy", "m/d/yy h:mm")
_CODES = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|y+|m+|d+|h+|s+|.', re.IGNORECASE)
_NUMBER = re.compile(r"[0-9]+(?:\.[0-9]+)?")
_LIKE_THOUSANDS = re.compile(r"(?<![\d.])[1-9]\d{0,2}\.\d{3}(?![\d.])")  # 1.859 is not 1859.
_LONGEST_STYLE = 255  # Excel's own limit.
_PLACEHOLDERS = ("0", "#", "?")
_ROUNDING = Context(prec=400, rounding=ROUND_HALF_UP)


class StyledCell(NamedTuple):
    """A cell of Excel's."""

    value: object
    style: str = "General"

    def searchable(self) -> str:
        """The value in one plain form. What its style hides or adds is given too, after a tab."""
        value, style = self
        if isinstance(value, date):
            return _searchable_date(_as_moment(value), style)
        if isinstance(value, (int, float)) and not isinstance(value, bool) and math.isfinite(value):
            return _searchable_number(_decimal(value), style)
        return self.as_seen()

    def as_seen(self) -> str:
        """The one form that a spreadsheet program would show."""
        value, style = self
        if isinstance(value, bool):
            return str(value).upper()
        if isinstance(value, date):
            return _date_as_seen(value, style)
        if isinstance(value, time):
            return value.isoformat("seconds" if "ss" in style.lower() else "minutes")
        if isinstance(value, timedelta):
            return _duration_as_seen(value, style)
        if isinstance(value, (int, float)) and math.isfinite(value):
            return _number_as_seen(_decimal(value), style, grouped=True)
        return str(value)


Cell = Union[str, StyledCell]


class Sheet(NamedTuple):
    name: str
    rows: Iterable[Sequence[Cell]]


def for_searching(sheet: Sheet) -> Iterator[str]:
    """Never a space between cells, which could join two numbers into one."""
    yield sheet.name
    for row in sheet.rows:
        yield "\t".join(
            cell if isinstance(cell, str) else cell.searchable() for cell in row if cell
        )


def for_showing(sheet: Sheet) -> Iterator[str]:
    """Empty cells and rows keep their places."""
    yield SHEET_TITLE + _on_one_line(sheet.name)
    empty_rows = 0
    for row in sheet.rows:
        if line := "\t".join(map(_on_one_line, row)).rstrip("\t"):
            yield "\n" * empty_rows + line
            empty_rows = 0
        else:
            empty_rows += 1


def _on_one_line(cell: Cell) -> str:
    return _BREAKS.sub(" ", cell if isinstance(cell, str) else cell.as_seen()).strip()


def _date_as_seen(day: date, style: str) -> str:
    moment = _as_moment(day)
    if style.lower() in (*_LOCAL_DATE_STYLES, "general"):  # No order of its own, so the clearest.
        style = "yyyy-mm-dd hh:mm" if "h" in style else "yyyy-mm-dd"
    if style.lower().startswith("mm:ss"):
        return f"{moment:%M:%S}"
    style = re.sub("AM/PM|A/P", "", style, flags=re.IGNORECASE)  # Hours run to 24.
    is_french = re.search(r"\[\$-(\w*0C\]|fr)", style, re.IGNORECASE)
    return _write_date(moment, _codes(style), _FRENCH if is_french else _ENGLISH).lstrip(", ")


def _duration_as_seen(duration: timedelta, style: str) -> str:
    minutes, seconds = divmod(round(abs(duration.total_seconds())), 60)
    sign = "-" if duration < timedelta() else ""
    clock = f"{sign}{minutes // 60}:{minutes % 60:02}"
    return f"{clock}:{seconds:02}" if "ss" in style.lower() else clock


def _number_as_seen(number: Decimal, style: str, *, grouped: bool) -> str:
    """A negative number always has a minus, since a style's red ink cannot be shown."""
    codes = _codes(style)
    places = [position for position, code in enumerate(codes) if code in _PLACEHOLDERS]
    if not places or {"E", "e", "/"} & set(codes):  # Exponents and fractions are written out.
        return f"{number:f}"
    pattern, after = codes[places[0] : places[-1] + 1], codes[places[-1] + 1 :]
    before = codes[: places[0]]
    if before[-1:] == ["."]:
        pattern.insert(0, before.pop())
    size = abs(number) * 100 if "%" in codes else abs(number)
    size /= 1000 ** len(list(takewhile(lambda code: code == ",", after)))  # In thousands.
    prefix = "".join(map(_literal, before)).lstrip()
    suffix = "".join(_literal(code) for code in after if code != ",")
    if not grouped:
        pattern = [code for code in pattern if code != ","]
    sign = "-" if number < 0 else ""
    return re.sub(" +", " ", f"{sign}{prefix}{_digits(size, pattern)}{suffix}").strip()


def _digits(size: Decimal, pattern: list[str]) -> str:
    point = pattern.index(".") if "." in pattern else len(pattern)
    decimals = sum(code in _PLACEHOLDERS for code in pattern[point:])
    rounded = size.quantize(Decimal(10) ** -decimals, context=_ROUNDING)
    whole, _, fraction = f"{rounded:f}".partition(".")
    if "," in pattern[:point]:
        whole = f"{int(whole):,}"
    elif pattern.count(".") > 1:  # Separators, as in a telephone number.
        return _fill(f"{size:.0f}", pattern)
    else:
        whole = _fill(whole, pattern[:point]).strip() or "0"
    fraction = fraction.rstrip("0").ljust(pattern[point:].count("0"), "0")
    return f"{whole}.{fraction}".rstrip(".")


@lru_cache(maxsize=1000)
def _codes(style: str) -> list[str]:
    codes = _CODES.findall(style[:_LONGEST_STYLE])
    return codes[: codes.index(";")] if ";" in codes else codes


def _literal(code: str) -> str:
    if code.startswith("[$"):
        return f" {code[2:-1].partition('-')[0]} "  # A currency.
    return " " if code[0] in "[_*" else code.strip('"\\')


def _fill(digits: str, codes: list[str]) -> str:
    """Deal digits to a style's places from the right, as for "FA-"0000 or a telephone number."""
    first = next((position for position, code in enumerate(codes) if code in _PLACEHOLDERS), 0)
    written = []
    for position, code in reversed(list(enumerate(codes))):
        if code in _PLACEHOLDERS:
            taken, digits = (digits, "") if position == first else (digits[-1:], digits[:-1])
            written.append(taken or ("0" if code == "0" else ""))
        elif code != ",":
            written.append(_literal(code))
    return "".join(reversed(written))


def _searchable_number(number: Decimal, style: str) -> str:
    written = _number_as_seen(number, style, grouped=False)
    if list(map(Decimal, _NUMBER.findall(written))) != [abs(number)]:
        written += f"\t{number:f}"  # It is rounded, a percentage, or in groups like a telephone's.
    return unlike_thousands(written)


def unlike_thousands(written: str) -> str:
    """For numbers whose point is known to be a decimal one."""
    return _LIKE_THOUSANDS.sub(r"\g<0>0", written)


def _searchable_date(moment: datetime, style: str) -> str:
    codes = _codes(style)
    letters = {code[0].lower() for code in codes}
    if letters & {"h", "s"} and not letters & {"y", "d"}:
        return _date_as_seen(moment, style)  # A time of day.
    forms = [moment.date().isoformat()]
    if "h" in letters:
        forms.append(f"{moment:%H:%M}")
    if "mmm" in style.lower():  # The month's name, which is shown in the reader's language.
        forms += [_write_date(moment, codes, language) for language in (_ENGLISH, _FRENCH)]
    return "\t".join(dict.fromkeys(forms))


def _decimal(number: float) -> Decimal:
    return Decimal(f"{number:.15g}")  # Excel's own precision.


def _as_moment(day: date) -> datetime:
    return day if isinstance(day, datetime) else datetime.combine(day, time())


def _write_date(moment: datetime, codes: list[str], language: int) -> str:
    numbers = {
        "y": moment.year % 100,
        "m": moment.month,
        "d": moment.day,
        "h": moment.hour,
        "s": moment.second,
    }
    written = []
    for code in codes:
        letter = code[0].lower()
        if letter not in numbers:
            written.append(_literal(code))
        elif len(code) <= 2:
            written.append(f"{numbers[letter]:0{len(code)}}")
        elif letter == "m":
            names = _MONTHS if len(code) > 3 else _SHORT_MONTHS
            written.append(names[language].split()[moment.month - 1])
        elif letter == "y":
            written.append(str(moment.year))
        else:
            written.append(" ")  # Nobody searches for a weekday.
        if letter == "h":
            numbers["m"] = moment.minute  # After an hour, "m" means minutes.
    return "".join(written).strip()
