"""Telling apart messages to which Mail's database gives the same id.

They have no Message-ID, and the same second, sender, subject and size. Scanners and alarms send
such mail. Only their files show whether two rows are copies of one message, or two messages.

The digests made here become part of message ids, so their formulas must never change.
"""

from __future__ import annotations

from dataclasses import dataclass
from hashlib import blake2b

from mailspur.applemail.emlx import read_content
from mailspur.applemail.store import Copy
from mailspur.model import BodyState
from mailspur.system.hashes import digest
from mailspur.text.folding import words


@dataclass(frozen=True)
class _Likeness:
    """Digests of what a copy holds. None is for what is not on this Mac, and could be anything."""

    recipients: int
    text: int | None = None
    files: int | None = None

    def could_be(self, other: _Likeness) -> bool:
        if self.recipients != other.recipients:
            return False
        return self.text in (None, other.text) and self.files in (None, other.files)

    @property
    def unknowns(self) -> int:
        return [self.text, self.files].count(None)

    @property
    def suffix(self) -> str:
        digests = f"{self.recipients} {self.text} {self.files}"
        return blake2b(digests.encode(), digest_size=8).hexdigest()


def tell_apart(copies: list[Copy]) -> dict[str, list[Copy]]:
    """Copies that share an id, grouped under the id of the message that each really is.

    The first to have arrived keeps the shared id, and the others add a digest of their content.
    Row numbers play no part, so the ids survive moves and rebuilds.
    """
    if not copies:
        return {}
    shared_id = copies[0].id
    if len(copies) == 1 or copies[0].id_hash:
        return {shared_id: copies}

    groups = _group(copies)

    def arrival(likeness: _Likeness) -> tuple[int, str]:
        return min(copy.received for copy in groups[likeness]), likeness.suffix

    first, *others = sorted(groups, key=arrival)
    return {shared_id: groups[first], **{shared_id + each.suffix: groups[each] for each in others}}


def _group(copies: list[Copy]) -> dict[_Likeness, list[Copy]]:
    """A copy that is partly unknown joins the first group of better known ones that it could be."""
    copies_by_likeness: dict[_Likeness, list[Copy]] = {}
    for copy in copies:
        copies_by_likeness.setdefault(_likeness(copy), []).append(copy)
    groups: dict[_Likeness, list[Copy]] = {}
    for likeness in sorted(copies_by_likeness, key=lambda each: (each.unknowns, each.suffix)):
        group = next((known for known in groups if likeness.could_be(known)), likeness)
        groups.setdefault(group, []).extend(copies_by_likeness[likeness])
    return groups


def _likeness(copy: Copy) -> _Likeness:
    recipients = digest(sorted(person.address for person in copy.to + copy.cc))
    try:
        content = read_content(copy.file)
        if not content.texts and content.awaited:
            return _Likeness(recipients)
        text = digest(words(content.body()))
        if content.awaited:
            return _Likeness(recipients, text)
        # All that an encrypted message holds is in parts that are not listed.
        parts = content.unlisted if content.state is BodyState.ENCRYPTED else content.attachments
        files = digest(
            [(part.name, blake2b(part.read() if part.size else b"").digest()) for part in parts]
        )
    except Exception:  # noqa: BLE001 - the cause is recorded later, when its entry is made
        return _Likeness(recipients)
    return _Likeness(recipients, text, files)
