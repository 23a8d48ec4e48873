"""A cell's number or date, written the ways people see it.

Punctuation folds to spaces, so 12,450.50 and 12 450,50 are already one and the same. What must be spelled
out is the rounding, the grouping, the order of a date and the name of its month.
"""

from __future__ import annotations

import math
import re
from datetime import date, datetime, time
from decimal import ROUND_HALF_UP, Context, Decimal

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
_PLACEHOLDERS = ("0", "#", "?")
_ROUNDING = Context(prec=400, rounding=ROUND_HALF_UP)


def shown(value: object, style: str) -> str:
    """`style` is the cell's number format."""
    if isinstance(value, date):
        forms = _date_forms(value, style)
    elif isinstance(value, time):
        forms = [f"{value:%H:%M:%S}"]
    elif isinstance(value, (int, float)) and not isinstance(value, bool) and math.isfinite(value):
        forms = _number_forms(abs(Decimal(f"{value:.15g}")), _codes(style))
    else:
        forms = [str(value)]
    return " ".join(dict.fromkeys(forms))


def _codes(style: str) -> list[str]:
    codes = _CODES.findall(style)
    return codes[: codes.index(";")] if ";" in codes else codes


def _literal(code: str) -> str:
    if code.startswith("[$"):
        return f" {code[2:-1].partition('-')[0]} "  # A currency.
    return " " if code[0] in "[_*" else code.strip('"\\')


def _number_forms(number: Decimal, codes: list[str]) -> list[str]:
    forms = [f"{number:f}", f"{number:,f}"]
    if not any(code in _PLACEHOLDERS for code in codes):
        return forms
    point = codes.index(".") if "." in codes else len(codes)
    decimals = sum(code in _PLACEHOLDERS for code in codes[point:])
    rounded = (number * 100 if "%" in codes else number).quantize(Decimal(10) ** -decimals, context=_ROUNDING)
    whole, _, fraction = f"{rounded:f}".partition(".")
    return [f"{_fill(whole, codes[:point])}.{fraction}".rstrip("."), f"{rounded:f}", f"{rounded:,f}", *forms]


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


def _date_forms(day: date, style: str) -> list[str]:
    moment = day if isinstance(day, datetime) else datetime.combine(day, time())
    styles = [style, "yyyy-mm-dd", "dd/mm/yyyy"]
    if style.lower() in _LOCAL_DATE_STYLES:
        styles += ["m/d/yyyy", "mm/dd/yyyy", "dd/mm/yy"]
    if "F800" in style.upper() or "sysdate" in style:  # The system's long date.
        styles += ["d mmmm yyyy", "mmmm d yyyy"]
    return [_write_date(moment, _codes(each), language) for each in styles for language in range(len(_MONTHS))]


def _write_date(moment: datetime, codes: list[str], language: int) -> str:
    numbers = {"y": moment.year % 100, "m": moment.month, "d": moment.day, "h": moment.hour, "s": moment.second}
    written = []
    for code in codes:
        letter = code[0].lower()
        if letter == "m" and len(code) > 2:
            written.append((_MONTHS if len(code) > 3 else _SHORT_MONTHS)[language].split()[moment.month - 1])
        elif letter in numbers and len(code) > 2:
            written.append(str(moment.year) if letter == "y" else " ")  # Nobody searches for a weekday.
        else:
            written.append(f"{numbers[letter]:0{len(code)}}" if letter in numbers else _literal(code))
        if letter == "h":
            numbers["m"] = moment.minute
    return "".join(written).strip()
