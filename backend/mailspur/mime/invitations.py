"""An iCalendar file as a person reads it: what, when, where and who, without its keywords.

The `icalendar` library is six times slower, and refuses a file that was cut short.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

from mailspur.text.markup import visible_text

_FOLD = re.compile(r"\r?\n[ \t]")
_LINE = re.compile(
    r'^(?:\w+\.)?([A-Za-z-]+)((?:;(?:[^":\n]|"[^"\n]*"){0,2000})?):([^\r\n]*)', re.MULTILINE
)
_PARAMETER = re.compile(r';(?:([A-Za-z-]+)=)?(?:"([^"]*)"|([^;]*))')
_ESCAPE = re.compile(r"\\([nN,;\\])")
_HTML = re.compile(r"<(?:br|p|html|a href)\b", re.IGNORECASE)
_ENTRIES = ("VEVENT", "VTODO", "VJOURNAL")
_DAY = "%Y%m%d"
_DAY_AND_TIME = "%Y%m%dT%H%M%S"


@dataclass(frozen=True)
class Property:
    name: str
    parameters: dict[str, str]
    value: str


def readable(calendar_text: str, *, descriptions: bool = True) -> str:
    """Each event in a few lines, with its times in the zone that the sender chose."""
    events = [_describe(event, descriptions) for event in _events(calendar_text)]
    return "\n\n".join(filter(None, events))


def properties(text: str) -> Iterator[Property]:
    """The lines of a calendar or of a contact card, which are written alike."""
    for line in _LINE.finditer(_FOLD.sub("", text)):
        name, parameters, value = line.groups()
        named = {
            key.upper(): quoted or bare for key, quoted, bare in _PARAMETER.findall(parameters)
        }
        yield Property(name.upper(), named, _ESCAPE.sub(_unescaped, value).strip())


def _unescaped(escape: re.Match[str]) -> str:
    return "\n" if escape[1] in "nN" else escape[1]


def _events(calendar_text: str) -> Iterator[list[Property]]:
    """Each event's own properties. Its reminders and the time zones have some of the same names."""
    event: list[Property] = []
    components: list[str] = []
    for each in properties(calendar_text):
        is_in_event = bool(components) and components[-1] in _ENTRIES
        if each.name == "BEGIN":
            components.append(each.value.upper())
        elif each.name == "END":
            del components[-1:]
            if is_in_event:
                yield event
                event = []
        elif is_in_event:
            event.append(each)
    yield event  # The file may have been cut short.


def _describe(event: list[Property], with_description: bool) -> str:
    named = {each.name: each for each in event}
    values = {each.name: each.value for each in event}
    people = [_person(each) for each in event if each.name in ("ORGANIZER", "ATTENDEE")]
    title = values.get("SUMMARY", "")
    if values.get("STATUS", "").upper() == "CANCELLED":
        title += " (cancelled)"
    details = {
        "When": _when(named.get("DTSTART") or named.get("DUE"), named.get("DTEND")),
        "Where": values.get("LOCATION"),
        "Who": ", ".join(dict.fromkeys(people)),
    }
    lines = [title, *(f"{label}: {value}" for label, value in details.items() if value)]
    if not with_description:
        return "\n".join(lines).strip()
    description = values.get("DESCRIPTION") or values.get("X-ALT-DESC", "")
    if _HTML.search(description):
        description = visible_text(description)
    paragraphs = ["\n".join(lines), description, values.get("COMMENT"), values.get("URL")]
    return "\n\n".join(filter(None, paragraphs)).strip()


def _person(person: Property) -> str:
    address = re.sub(r"(?i)^mailto:", "", person.value)
    name = person.parameters.get("CN", address)
    return address if name == address else f"{name} <{address}>"


def _when(start: Property | None, end: Property | None) -> str:
    if start is None:
        return ""
    try:
        if "T" in start.value:
            return _hours(start, end or start)
        first = datetime.strptime(start.value, _DAY)
        # An event of whole days ends on the morning after its last.
        last = datetime.strptime(end.value, _DAY) - timedelta(days=1) if end else first
    except (ValueError, OverflowError):
        return start.value
    return f"{_day(first)} to {_day(last)}" if last > first else _day(first)


def _hours(start: Property, end: Property) -> str:
    first = datetime.strptime(start.value.removesuffix("Z"), _DAY_AND_TIME)
    last = datetime.strptime(end.value.removesuffix("Z"), _DAY_AND_TIME)
    text = f"{_day(first)}, {first:%H:%M}"
    if _zone(end) != _zone(start):  # A flight, for one.
        text += f" {_zone(start)}"
    if last.date() != first.date():
        text += f" to {_day(last)}, {last:%H:%M}"
    elif last != first:
        text += f" to {last:%H:%M}"
    return f"{text} {_zone(end)}".strip()


def _zone(moment: Property) -> str:
    return "UTC" if moment.value.endswith("Z") else moment.parameters.get("TZID", "")


def _day(moment: datetime) -> str:
    return f"{moment:%A} {moment.day} {moment:%B %Y} ({moment:%Y-%m-%d})"
