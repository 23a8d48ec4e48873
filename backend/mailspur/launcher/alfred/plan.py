"""A draft in the making, as one screen hands it to the next in Alfred's variables."""

from __future__ import annotations

import json
import os
from dataclasses import asdict, dataclass, field, replace

from mailspur.drafts import senders
from mailspur.drafts.draft import Draft
from mailspur.drafts.recipients import parse_recipients
from mailspur.errors import Notice
from mailspur.launcher.actions.on_drafts import NEW_DRAFT, NEW_REPLY_TO_ALL
from mailspur.launcher.alfred import items
from mailspur.launcher.alfred.addressing import Addressing
from mailspur.launcher.alfred.commands import PATH_SEPARATOR, chosen_files
from mailspur.launcher.alfred.items import Item, Route
from mailspur.launcher.deferred import compose
from mailspur.launcher.request import Request
from mailspur.messages import picking
from mailspur.model import Person


@dataclass(frozen=True)
class Plan:
    files: list[str] = field(default_factory=list)  # Paths, and received files not yet copied.
    reply_to: str = ""
    reply_all: bool = False
    line: str = ""  # The recipients and subject that were typed before picking another file.
    left_out: list[Notice] = field(default_factory=list)

    @classmethod
    def handed_over(cls, request: Request) -> Plan:
        saved = json.loads(request.variables.get("plan") or "{}")
        left_out = [Notice(**notice) for notice in saved.pop("left_out", [])]
        return cls(files=chosen_files(request), left_out=left_out, **saved).with_copies()

    def with_copies(self) -> Plan:
        paths, left_out = picking.paths_of(self.files)
        return replace(self, files=paths, left_out=self.left_out + left_out)

    def adding(self, file: str) -> Plan:
        return replace(self, files=[*self.files, file])

    @property
    def variables(self) -> dict[str, str]:
        saved = {
            "reply_to": self.reply_to,
            "reply_all": self.reply_all,
            "line": self.line,
            "left_out": [notice.to_json() for notice in self.left_out],
        }
        return {"files": PATH_SEPARATOR.join(self.files), "plan": json.dumps(saved)}

    @property
    def purpose(self) -> str:
        if not self.reply_to:
            return NEW_DRAFT.title
        return NEW_REPLY_TO_ALL.title if self.reply_all else "Reply"

    @property
    def files_label(self) -> str:
        if len(self.files) == 1:
            return os.path.basename(self.files[0])
        return f"{len(self.files)} files"

    def sender(self) -> Person | None:
        """That of a reply, which does not depend on what is typed."""
        return senders.of_reply(self.reply_to) if self.reply_to else None

    def outline(self, addressing: Addressing) -> Draft:
        """The recipients and subject that the draft would have."""
        if not self.reply_to:  # Which spares the keystroke all that `compose` imports.
            return Draft(
                to=parse_recipients(addressing.to),
                cc=parse_recipients(addressing.cc),
                bcc=parse_recipients(addressing.bcc),
                subject=addressing.subject,
            )
        draft, _ = compose.outline(
            reply_to=self.reply_to, reply_all=self.reply_all, **asdict(addressing)
        )
        return draft

    def carried_out(self, addressing: Addressing) -> Item:
        """What a row does to write the draft and open it."""
        action = NEW_REPLY_TO_ALL if self.reply_all else NEW_DRAFT
        form = {"cc": addressing.cc, "bcc": addressing.bcc, "subject": addressing.subject}
        variables = {"files": self.variables["files"], "form": json.dumps(form)}
        return items.takes(action, self.reply_to, addressing.to, **variables)

    def going_to(self, screen: str, query: str = "") -> Item:
        return items.leads_to(Route.SCREEN, screen, arg=query, **self.variables)
