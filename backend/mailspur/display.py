"""Dates, sizes and untrusted text as people should see them."""

from __future__ import annotations

import time

_DAY = 86_400
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")

# Controls drive terminals, and direction overrides can make "fdp.exe" read as "exe.pdf".
_CONTROLS = dict.fromkeys([*range(9), *range(11, 32), *range(127, 160)], " ")
_CONTROLS |= dict.fromkeys([*range(0x202A, 0x202F), *range(0x2066, 0x206A)], "")


def printable(text: str) -> str:
    """Text with no control character but tabs and line feeds."""
    return text.replace("\r\n", "\n").translate(_CONTROLS)


def one_line(text: str) -> str:
    """Printable, composed text with single spaces."""
    if not text.isprintable():
        text = printable(text.encode("utf-8", "replace").decode())
    if not text.isascii():
        from unicodedata import normalize

        text = normalize("NFC", text)
    return " ".join(text.split())


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def size(length: int) -> str:
    """Decimal units, as Finder shows them."""
    if length < 1000:
        return count(length, "byte")
    return f"{length / 1e3:.0f} KB" if length < 999_500 else f"{length / 1e6:,.1f} MB"


def day(moment: float) -> str:
    local = time.localtime(moment)
    return f"{local.tm_mday} {_MONTHS[local.tm_mon - 1]} {local.tm_year}"


def day_and_time(moment: float) -> str:
    return f"{day(moment)} {time.strftime('%H:%M', time.localtime(moment))}"


def when(moment: float) -> str:
    """The shortest clear way to date a message: "Today 09:14", "Monday 17:02", "11 Apr 2023"."""
    if abs(time.time() - moment) < 6 * _DAY:
        local = time.localtime(moment)
        days_ago = (time.localtime().tm_wday - local.tm_wday) % 7
        name = {0: "Today", 1: "Yesterday"}.get(days_ago, _WEEKDAYS[local.tm_wday])
        return f"{name} {local.tm_hour:02}:{local.tm_min:02}"
    return day(moment)


def iso(moment: float) -> str:
    text = time.strftime("%Y-%m-%dT%H:%M:%S%z", time.localtime(moment))
    return f"{text[:-2]}:{text[-2:]}"
