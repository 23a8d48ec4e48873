"""The prefixes that mail programs put before the subject of a reply or a forward."""

from __future__ import annotations

import re

_OF_A_REPLY = "re|r[eé]p|aw|antw|sv"
_OF_A_FORWARD = "fwd?|tr|r[eé]exp|wg|rv"


def _prefixes(*kinds: str) -> re.Pattern[str]:
    """Those that a subject starts with. The first is a group."""
    one = rf"(?:{'|'.join(kinds)})\.?\s*(?:\[\d+\]\s*)?:\s*"
    return re.compile(rf"\A\s*({one})(?:{one})*", re.IGNORECASE)


_REPLY, _FORWARD = _prefixes(_OF_A_REPLY), _prefixes(_OF_A_FORWARD)
_TAGS = re.compile(r"(?:\s*\[[^]]*\])+")  # A list’s or a gateway’s, such as “[EXT]”.
_EITHER = _prefixes(_OF_A_REPLY, _OF_A_FORWARD)
# “Réf :” is a reply's in Lotus Notes, but it also labels a reference, so a draft keeps it.
ANY_PREFIXES = _prefixes(_OF_A_REPLY, _OF_A_FORWARD, "r[eé]f")


def of_reply(subject: str) -> str:
    return _with_one_prefix(subject, _REPLY, "Re: ")


def of_forward(subject: str) -> str:
    return _with_one_prefix(subject, _FORWARD, "Fwd: ")


def _with_one_prefix(subject: str, fitting: re.Pattern[str], usual: str) -> str:
    if (tags := _TAGS.match(subject)) and fitting.match(subject[tags.end() :]):
        return subject
    found = fitting.match(subject)
    return f"{found[1] if found else usual}{_EITHER.sub('', subject)}".strip()
