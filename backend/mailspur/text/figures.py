"""Reading the amounts, dates, times, phone and account numbers of a text as values.

Mail and queries are both read here, so two spellings match exactly when they give one value.
Any change to a value is a change of the index format.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from enum import Enum, auto
from typing import NamedTuple

from mailspur.text.folding import fold, words

_MONTH_NAMES = (
    "janvier january janv jan",
    "fevrier february fevr fev feb",
    "mars march mar",
    "avril april avr apr",
    "mai may",
    "juin june jun",
    "juillet july juil jul",
    "aout august aug",
    "septembre september sept sep",
    "octobre october oct",
    "novembre november nov",
    "decembre december dec",
)
MONTHS = {name: n for n, names in enumerate(_MONTH_NAMES, start=1) for name in names.split()}
FRENCH_MONTHS = [names.split()[0] for names in _MONTH_NAMES]
WHOLE_MONTH_NAMES = {name for names in _MONTH_NAMES for name in names.split()[:2]}

# In a value. The index would split a word at any punctuation of ASCII.
POINT, _DASH, _SLASH, _COLON = "·", "‒", "∕", "∶"

# `[0-9][0-9]*` rather than `[0-9]+`: `re` skips quickly over text without digits only when a
# pattern starts with a single character.
_DIGITS = re.compile(r"[0-9][0-9]*(?:[.,:][0-9]+)*")
_NOT_A_DIGIT = re.compile(r"[^0-9]")
_SPACES = " \u00a0\u202f\u2009"
_INSIDE_A_WORD = re.compile(r"(?<=[a-zA-Z])(?<!EUR|USD|GBP|CHF)")

_DAY = r"(?P<day>[0-9]{1,2})(?i:er|st|nd|rd|th)?"
_MONTH = r"(?P<month>[^\s0-9,./_-]{3,10})\.?"
_YEAR = r"(?:19|20|21)[0-9]{2}"
_YEAR_FIRST = re.compile(
    rf"(?P<year>{_YEAR})(?P<gap>[-/._])(?P<month>[0-9][0-9]?)(?P=gap)(?P<day>[0-9][0-9]?)(?![0-9])"
)
_YEAR_LAST = re.compile(
    rf"""(?P<day>[0-9][0-9]?) (?P<gap>[-/._]) (?P<month>[0-9][0-9]?) (?P=gap)
    (?P<year>{_YEAR}|[0-9]{{2}}) (?!(?P=gap)?[0-9])""",
    re.VERBOSE,
)
# With a short year, 3.2.21 may be a version, and 12-05-21 may be in any order.
_SURELY_A_DATE = re.compile(r".*/.*|[0-9]{2}\.[0-9]{2}\..*|.*[0-9]{4}")
_DAY_AND_MONTH = re.compile(
    rf"{_DAY}(?:\.?\s+(?:of\s+)?|[-/_]?){_MONTH}(?:,?\s+|[-/_]?)"
    rf"(?P<year>{_YEAR}|(?<=[-/])[0-9]{{2}})(?![0-9])"
)
_DAY_AFTER_MONTH = re.compile(rf"{_DAY}(?:,\s*|\s+|[-/_])(?P<year>{_YEAR})(?![0-9])")
_MONTH_BEFORE = re.compile(r"(?P<month>[^\W0-9_]{3,9})\.?[\s/_-]+\Z")
_FIRST_SHORT_YEAR = 1970

_TIME = re.compile(r"([0-9]{1,2}):([0-5][0-9])(?::([0-5][0-9]))?(?![0-9]|:[0-9])")

# One mark before exactly three digits sets thousands apart: 4,310 is not 4.31.
_AMOUNT = re.compile(
    rf"""(?P<whole> [1-9][0-9]{{0,2}} (?=(?P<gap>[{_SPACES}.,'’])) (?:(?P=gap)[0-9]{{3}}){{1,6}}
                 | [1-9][0-9]{{0,20}} | 0 )
    (?: (?!(?P=gap)) [.,] (?P<decimals>[0-9]{{1,20}}) | €(?P<cents>[0-9]{{2}}) )?
    (?![0-9] | [.,][0-9])""",
    re.VERBOSE,
)

# FA-12.04, 2023.045 and 1.0412 may as well be references.
_LIKE_A_REFERENCE = re.compile(r"(?<=[a-zA-Z][-_/])|20[0-9]{2}\.[0-9]{3}|[0-9]+\.[0-9]{3}[1-9]")
_THOUSANDS_OR_NOT = re.compile(r"([1-9][0-9]{0,2})[.,]([0-9]{3})")
_LIST_OR_NOT = re.compile(r"[1-9][0-9]{2}(?:,[1-9][0-9]{2})+")
# In digits, of a date or a phone number. A longer word of digits is its own value, and needs none.
LONGEST_PART = 4
_ALONE = re.compile(r"(?<!/)(?<![a-zA-Z][-_])[0-9]+(?![0-9]|[/:][0-9]|(?!(?i:eur|usd))[a-zA-Z])")

_GAP = rf"[{_SPACES}.()/-]{{0,3}}"
_NO_MORE_DIGITS = r"(?![0-9]|,[0-9])"
# A number with no country code is taken to be French, British or North American, by its shape.
# With each code, the length of a number and what is dialled in its place at home.
_HOME_COUNTRIES = {"33": (9, "0"), "44": (10, "0"), "1": (10, "")}
_COUNTRY_CODE = re.compile(
    rf"""(1|7|2[07]|3[0-469]|4[013-9]|5[1-8]|6[0-6]|8[1246]|9[0-58]|[2-9][0-9]{{2}})
    (?:{_GAP}0)?""",
    re.VERBOSE,
)
_SUBSCRIBER = {
    code: re.compile(rf"(?:{_GAP}[0-9]){{{length}}}{_NO_MORE_DIGITS}")
    for code, (length, _) in _HOME_COUNTRIES.items()
}
_ANY_SUBSCRIBER = re.compile(rf"(?:{_GAP}[0-9]){{8,12}}{_NO_MORE_DIGITS}")
_HOME_PHONE = re.compile(
    rf"""(?P<number> 0[1-9] (?:[{_SPACES}.-][0-9]{{2}}){{4}}
                  | [2-9][0-9]{{2}} (?:\)\ ?|[ .-]) [0-9]{{3}} [.-] [0-9]{{4}} )
    {_NO_MORE_DIGITS}""",
    re.VERBOSE,
)

# The separator changes only in what starts with a zero, as in 0475/12.34.56.
_GROUPS = re.compile(
    rf"""(?<![0-9][{_SPACES}./-])
    (?: 0[0-9]+ (?:[{_SPACES}./-][0-9]{{2,}})+
      | [0-9]+ (?=(?P<gap>[{_SPACES}.-])) (?:(?P=gap)[0-9]{{2,}})+ )
    (?:[{_SPACES}-][0-9](?![0-9]))?  # A check digit.
    """,
    re.VERBOSE,
)
# An IBAN or a VAT number: a country, two digits, perhaps a bank's letters, then groups of digits.
_COUNTRY_BEFORE = re.compile(rf"\b(?:[a-zA-Z]{{2}}|[A-Z]{{2}}[{_SPACES}])\Z")
_ACCOUNT = re.compile(
    rf"""[0-9]{{2}} (?:[{_SPACES}]?[a-zA-Z]{{4}})?
    (?:[{_SPACES}.-]?[a-zA-Z]{{0,3}}[0-9]){{6,30}} [a-zA-Z]{{0,3}}""",
    re.VERBOSE,
)
# By country. With these, a word that follows an IBAN cannot pass for its end.
IBAN_LENGTHS = {
    country: length
    for length, countries in {
        15: "NO",
        16: "BE",
        18: "DK FI FO GL NL",
        19: "MK SI",
        20: "AT BA EE KZ LT LU XK",
        21: "CH HR LI LV",
        22: "BG BH CR DE GB GE IE ME RS VA",
        23: "AE GI IL",
        24: "AD CZ ES MD PK RO SA SE SK TN",
        25: "PT",
        26: "IS TR",
        27: "FR GR IT MC MR SM",
        28: "AL AZ CY DO HU LB PL",
        29: "BR EG QA UA",
        30: "JO KW MU",
        31: "MT",
    }.items()
    for country in countries.split()
}
_DECIMALS = re.compile(r"[.,][0-9]")
_FEWEST_DIGITS = 8  # Any shorter, and groups of digits would make one number by chance.
_LONGEST_IDENTIFIER = 34  # An IBAN's limit.


class FigureKind(Enum):
    AMOUNT = auto()
    TIME = auto()
    DATE = auto()
    PHONE = auto()
    IDENTIFIER = auto()  # A long number in groups, which may as well be several numbers.


class Figure(NamedTuple):
    kind: FigureKind
    start: int
    end: int
    value: str
    maybe: tuple[str, ...] = ()  # Values that it could also be, and that nothing proves.
    days: tuple[date, ...] = ()  # Of a date. For 03/02/2021, day first and then month first.
    has_parts: bool = True  # Which mean something alone, like a date's year and unlike cents.
    as_decimal: str = ""  # Of 1,859, which someone who types it may mean as less than two.


def figures_in(text: str) -> Iterator[Figure]:
    """In order. An identifier is followed by the other figures that lie inside it."""
    position = 0
    while digits := _DIGITS.search(text, position):
        start, position = digits.span()
        if account := _account(text, start):
            yield account
        if _INSIDE_A_WORD.match(text, start):
            continue
        figure = _date(text, start) or _phone(text, start)
        if not figure:
            figure = _time(text, start) or _amount(text, start)
            identifier = _identifier(text, start)
            if identifier and not (figure and figure.end >= identifier.end):
                yield identifier
        if figure:
            yield figure
            position = figure.end


def only_figure(text: str) -> Figure | None:
    """The figure that is all of a text, but for signs such as € around it."""
    for figure in figures_in(text):
        if not words(f"{text[: figure.start]} {text[figure.end :]}"):
            return figure
    return None


def day_value(day: date) -> str:
    return f"{day.year}{_DASH}{day.month}{_DASH}{day.day}"


def either_day_value(first: int, second: int, year: int) -> str:
    """Of a date that does not show which of its first two numbers is the month."""
    return f"{first}{_SLASH}{second}{_SLASH}{year}"


def _date(text: str, start: int) -> Figure | None:
    if found := _YEAR_FIRST.match(text, start):
        return _day_of(found, start, int(found["month"]))
    if found := _YEAR_LAST.match(text, start):
        return _date_in_either_order(found)
    found = _DAY_AND_MONTH.match(text, start)
    if found and (month := MONTHS.get(fold(found["month"]))):
        return _day_of(found, start, month)
    found = _DAY_AFTER_MONTH.match(text, start)
    before = found and _MONTH_BEFORE.search(text, max(0, start - 16), start)
    if found and before and (month := MONTHS.get(fold(before["month"]))):
        return _day_of(found, before.start(), month)
    return None


def _day_of(found: re.Match[str], start: int, month: int) -> Figure | None:
    days = _existing_days(_year(found), [(month, int(found["day"]))])
    if not days:
        return None
    return Figure(FigureKind.DATE, start, found.end(), day_value(days[0]), days=days)


def _date_in_either_order(found: re.Match[str]) -> Figure | None:
    start, end = found.span()
    before = found.string[max(0, start - 2) : start]
    if before[:1].isdigit() and before[1:] == found["gap"]:  # The end of a longer number.
        return None
    first, second, year = int(found["day"]), int(found["month"]), _year(found)
    days = _existing_days(year, [(second, first), (first, second)])
    if not days:
        return None
    value = day_value(days[0]) if len(days) == 1 else either_day_value(first, second, year)
    if not _SURELY_A_DATE.fullmatch(found[0]):
        return Figure(FigureKind.IDENTIFIER, start, end, _DASH.join(words(found[0])), (value,))
    return Figure(FigureKind.DATE, start, end, value, days=days)


def _year(found: re.Match[str]) -> int:
    year = int(found["year"])
    if year < 100:
        return _FIRST_SHORT_YEAR + (year - _FIRST_SHORT_YEAR) % 100
    return year


def _existing_days(year: int, months_and_days: list[tuple[int, int]]) -> tuple[date, ...]:
    days = []
    for month, day in dict.fromkeys(months_and_days):
        with suppress(ValueError):
            days.append(date(year, month, day))
    return tuple(days)


def _time(text: str, start: int) -> Figure | None:
    found = _TIME.match(text, start)
    if not found:
        return None
    hours, minutes, seconds = found.groups()
    value = f"{int(hours)}{_COLON}{minutes}"
    if seconds and seconds != "00":
        value += POINT + seconds
    return Figure(FigureKind.TIME, start, found.end(), value, has_parts=False)


def _amount(text: str, start: int) -> Figure | None:
    found = _AMOUNT.match(text, start)
    if not found:
        return None
    if found[0].isdigit():
        stands_alone = len(found[0]) <= LONGEST_PART and _ALONE.match(text, start)
        return Figure(FigureKind.AMOUNT, start, found.end(), found[0]) if stands_alone else None
    decimals = (found["decimals"] or found["cents"] or "").rstrip("0")
    ending = POINT + decimals if decimals else ""
    value = _digits(found["whole"]) + ending
    maybe, as_decimal = [], ""
    if found["gap"] == " ":  # "2 150,00" may be a quantity and its price.
        price = _digits(found["whole"].partition(" ")[2])
        maybe = [] if price.startswith("0") else [price + ending]
    if _LIST_OR_NOT.fullmatch(found[0]):  # "Lots 101,102,103".
        maybe = found[0].split(",")
    if in_doubt := _THOUSANDS_OR_NOT.fullmatch(found[0]):
        maybe.append(POINT.join(in_doubt.groups()).rstrip("0").removesuffix(POINT))
        as_decimal = "" if found[0].endswith("0") else maybe[-1]
    has_parts = bool(_LIKE_A_REFERENCE.match(text, start))
    end = found.end()
    return Figure(FigureKind.AMOUNT, start, end, value, tuple(maybe), (), has_parts, as_decimal)


def _phone(text: str, start: int) -> Figure | None:
    """Its value is what is dialled in its own country if that is a home country, else abroad."""
    if found := _HOME_PHONE.match(text, start):
        return Figure(FigureKind.PHONE, start, found.end(), _digits(found["number"]))
    if text.startswith("00", start):
        country = _COUNTRY_CODE.match(text, start + 2)
    elif text.endswith("+", 0, start) or text.startswith(("1-", "1 ("), start):
        country = _COUNTRY_CODE.match(text, start)
    else:
        return None
    if not country:
        return None
    code = country[1]
    subscriber = _SUBSCRIBER.get(code, _ANY_SUBSCRIBER).match(text, country.end())
    if not subscriber:
        return None
    number = _digits(subscriber[0])
    if code in _HOME_COUNTRIES:
        _, trunk = _HOME_COUNTRIES[code]
        return Figure(FigureKind.PHONE, start, subscriber.end(), trunk + number)
    return Figure(FigureKind.PHONE, start, subscriber.end(), f"00{code}{number}", (f"0{number}",))


def _identifier(text: str, start: int) -> Figure | None:
    found = _GROUPS.match(text, start)
    if not found or _DECIMALS.match(text, found.end()):
        return None
    value = _digits(found[0])
    if not _FEWEST_DIGITS <= len(value) <= _LONGEST_IDENTIFIER:
        return None
    return Figure(FigureKind.IDENTIFIER, start, found.end(), value)


def _account(text: str, start: int) -> Figure | None:
    found = _ACCOUNT.match(text, start)
    country = found and _COUNTRY_BEFORE.search(text, max(0, start - 3), start)
    if not found or not country:
        return None
    longest = IBAN_LENGTHS.get(country[0][:2].upper(), _LONGEST_IDENTIFIER)
    positions = [at for at in range(country.start(), found.end()) if text[at].isalnum()][:longest]
    value = "".join(text[at] for at in positions).lower()
    return Figure(FigureKind.IDENTIFIER, country.start(), positions[-1] + 1, value)


def _digits(text: str) -> str:
    return _NOT_A_DIGIT.sub("", text)
