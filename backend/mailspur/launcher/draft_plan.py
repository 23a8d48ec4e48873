"""A draft in the making, as one screen hands it to the next."""

from __future__ import annotations

import json
import os
from dataclasses import dataclass, field, replace
from typing import Any

from mailspur.drafts import senders
from mailspur.drafts.draft import Draft, DraftFields
from mailspur.errors import Notice
from mailspur.launcher import catalog
from mailspur.launcher.screen import Action, Offer
from mailspur.messages import picking
from mailspur.model import Person


@dataclass(frozen=True)
class DraftPlan:
    files: list[str] = field(default_factory=list)  # Paths, and received files not yet copied.
    fields: DraftFields = field(default_factory=DraftFields)
    add_to: str = ""  # The path of a draft that takes the files, in place of a new one.
    stays_closed: bool = False  # That draft is not opened in Mail afterwards.
    line: str = ""  # The recipients and subject that were typed before picking another file.
    left_out: list[Notice] = field(default_factory=list)  # Received files that are not on this Mac.

    def to_json(self) -> dict[str, Any]:
        left_out = [notice.to_json() for notice in self.left_out]
        return vars(self) | {"fields": vars(self.fields), "left_out": left_out}

    def packed(self) -> str:
        """Without what is empty, since each row of a list carries several plans."""
        filled = self.to_json() | {"fields": _filled(vars(self.fields))}
        return json.dumps(_filled(filled))

    @classmethod
    def unpack(cls, packed: str) -> DraftPlan:
        saved = json.loads(packed or "{}")
        fields = DraftFields(**saved.pop("fields", {}))
        left_out = [Notice(**notice) for notice in saved.pop("left_out", [])]
        return cls(fields=fields, left_out=left_out, **saved)

    def offer(self, action: Action, query: str = "") -> Offer:
        return Offer(action, value=self.packed(), query=query)

    def finishing(self) -> Offer:
        if self.add_to:
            return self.offer(catalog.ADD_TO_DRAFT)
        return self.offer(catalog.WRITE_DRAFT)

    def adding(self, file: str) -> DraftPlan:
        return self if file in self.files else replace(self, files=[*self.files, file])

    def with_copies(self) -> DraftPlan:
        paths, left_out = picking.paths_of(self.files)
        return replace(self, files=paths, left_out=self.left_out + left_out)

    @property
    def needs_copies(self) -> bool:
        return not all(map(os.path.isabs, self.files))

    @property
    def purpose(self) -> str:
        if self.add_to:
            return "Add to the draft"
        if not self.fields.reply_to:
            return "New draft"
        return "Reply to all" if self.fields.reply_all else "Reply"

    @property
    def files_label(self) -> str:
        if len(self.files) == 1:
            return os.path.basename(self.files[0])
        return f"{len(self.files)} files"

    def reply_sender(self) -> Person | None:
        """That of a reply does not depend on what is typed."""
        return senders.of_reply(self.fields.reply_to) if self.fields.reply_to else None


def _filled(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value}


def sender_facts(draft: Draft) -> list[str]:
    """Nothing for a user who has a single address."""
    sender = senders.choose(draft)
    if sender.is_only_one:
        return []
    return [f"From {sender.person.address}" if sender.person else "Mail chooses the sender"]
