"""When a sync refuses to follow Mail's store, and what it remembers once the user overrules it."""

from __future__ import annotations

import json
import time
from dataclasses import dataclass, field

from mailspur.applemail import checks
from mailspur.applemail.store import FileLocation, Store
from mailspur.errors import MailspurError
from mailspur.index.writer import Writer
from mailspur.sync.changes import Changes
from mailspur.text.display import count

# Healthy stores keep the files of up to 1% of deleted messages, so a small loss is believed.
_ALWAYS_SUDDEN = 200
_SUDDEN_SHARE = 0.1
_FEWEST_SUDDEN = 5
_FEWEST_LOST_BODIES = 100
_WITNESSES = 20
_SECONDS_REMEMBERED = 7 * 86_400


@dataclass
class Overruled:
    """What `sync --force` went past. Later syncs go past it too, and results say so meanwhile."""

    failed_checks: dict[str, str] = field(default_factory=dict)  # The detail of each, by name.
    loss: str = ""  # A sentence that describes it.
    lost_at: float = 0
    # The files of some of the lost messages. While most are still abandoned, the loss lasts.
    witnesses: list[FileLocation] = field(default_factory=list)

    @classmethod
    def load(cls, index: Writer) -> Overruled:
        saved = json.loads(index.overruled() or "{}")
        witnesses = [FileLocation(folder, row) for folder, row in saved.pop("witnesses", [])]
        return cls(**saved, witnesses=witnesses)

    def save(self, index: Writer) -> None:
        doubts = [
            f"A check of Mail’s store fails ({name}): {detail}."
            for name, detail in self.failed_checks.items()
        ]
        index.save_overruled(json.dumps(vars(self)), doubt=" ".join([*doubts, self.loss]).strip())

    def judge_checks(self, results: list[checks.Check], *, force: bool) -> None:
        """Raise if a check fails that the user has not overruled."""
        not_overruled = [check for check in results if check.name not in self.failed_checks]
        refusal = checks.refusal(not_overruled)
        if refusal and not force:
            raise refusal
        self.failed_checks = {check.name: check.detail for check in checks.failed(results)}

    def judge_loss(self, index: Writer, store: Store, changes: Changes, *, force: bool) -> None:
        """Raise if following these changes would drop mail that Mail has probably only mislaid."""
        abandoned = _abandoned_files(index, store, changes)
        loss = _loss_of_rows(index, len(abandoned)) or _loss_of_files(index, changes)
        if loss and not force:
            hint = "The index is left as it was. Mail may be rebuilding: if so, wait."
            raise MailspurError("sudden_loss", loss, f"{hint} {checks.how_to_go_on()}")
        if loss:
            self.loss = loss
            self.lost_at = time.time()
            self.witnesses = abandoned[:_WITNESSES]
        elif self.loss and not self._loss_lasts(store):
            self.loss = ""
            self.lost_at = 0
            self.witnesses = []

    def _loss_lasts(self, store: Store) -> bool:
        if time.time() - self.lost_at > _SECONDS_REMEMBERED:
            return False
        return len(store.abandoned(self.witnesses)) > len(self.witnesses) / 2


def _abandoned_files(index: Writer, store: Store, changes: Changes) -> list[FileLocation]:
    """One file for each message that has left Mail's database but not the disk."""
    ids_by_location = {
        FileLocation(folder, row): id
        for _, id, folder, row in index.known.file_locations(list(changes.gone))
    }
    locations_by_id = {
        ids_by_location[location]: location for location in store.abandoned(list(ids_by_location))
    }
    return list(locations_by_id.values())


def _loss_of_rows(index: Writer, abandoned: int) -> str:
    """A sentence if too many messages have left Mail's database without their files."""
    messages = index.state.messages
    is_much_of_the_index = abandoned >= _FEWEST_SUDDEN and abandoned > messages * _SUDDEN_SHARE
    is_most_of_the_index = messages > 0 and abandoned > messages / 2
    if abandoned > _ALWAYS_SUDDEN or is_much_of_the_index or is_most_of_the_index:
        lost = count(abandoned, "message")
        return f"Mail’s database has lost {lost} whose files are still on disk."
    return ""


def _loss_of_files(index: Writer, changes: Changes) -> str:
    """A sentence if too many messages have kept their rows and lost their files."""
    bodies = sum(1 for id in changes.without_file if index.known.has_body(id))
    if bodies > _FEWEST_LOST_BODIES and bodies > index.state.with_body / 2:
        lost = count(bodies, "message")
        return f"The files of {lost} that Mail still lists are no longer where they were."
    return ""
