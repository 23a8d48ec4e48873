"""Picking files for a draft, from the disk and from received mail alike."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass

from mailspur.drafts import compose
from mailspur.drafts.disk_search import find_on_disk
from mailspur.drafts.draft import DraftChanges, DraftFields, StoredDraft
from mailspur.errors import MailspurError, NoAccessError, Notice
from mailspur.search.find import find_files
from mailspur.search.hits import FileHit, file_facts
from mailspur.system import places

_RECEIVED = "received:"
_ON_DISK_SHOWN = 20
_RECEIVED_SHOWN = 10
_ON_DISK_FIRST = 5  # The others follow the received files, which they would push out of sight.


@dataclass(frozen=True)
class Candidate:
    key: str  # A path, or what stands for a received file until `paths_of` copies it.
    name: str
    origin: str  # Its folder, or who sent it and when.

    @property
    def is_on_disk(self) -> bool:
        return not self.key.startswith(_RECEIVED)


def candidates(query: str) -> tuple[list[Candidate], list[Notice]]:
    query = query.strip()
    paths, notices = find_on_disk(query, _ON_DISK_SHOWN)
    on_disk = [_on_disk(path) for path in paths]
    try:
        received = [_received(hit) for hit in _search_mail(query)]
    except NoAccessError as error:
        received = []
        notices.append(error)
    except MailspurError:
        received = []
    return on_disk[:_ON_DISK_FIRST] + received + on_disk[_ON_DISK_FIRST:], notices


def key_of_received(target: str) -> str:
    """`target` is a file's id, or names every match of a search."""
    return _RECEIVED + target


def paths_of(keys: Sequence[str]) -> tuple[list[str], list[Notice]]:
    """A path for each file picked, once. Received files are copied out of Mail's store."""
    paths, notices = [], []
    for key in keys:
        if key.startswith(_RECEIVED):
            from mailspur.messages import attachments  # It imports `email`, too slow for typing.

            copies, left_out = attachments.copies_to_attach(key.removeprefix(_RECEIVED))
            paths += [str(copy) for copy in copies]
            notices += left_out
        else:
            paths.append(key)
    return list(dict.fromkeys(paths)), notices


def put_in_draft(
    draft: DraftFields | str, picked: Sequence[str], *, paths: Sequence[str] = ()
) -> tuple[StoredDraft, list[Notice]]:
    """Attach files to a new draft with these fields, or to the waiting one of that name.

    `picked` are keys, as a `Candidate` has. `paths` are taken as paths, whatever they look like.
    """
    more_paths, left_out = paths_of(picked)
    if isinstance(draft, DraftFields):
        stored, notices = compose.write_draft(draft, [*paths, *more_paths])
    else:
        from mailspur.drafts.edit import edit

        stored, notices = edit(draft, DraftChanges(), [*paths, *more_paths])
    return stored, left_out + notices


def short_path(path: str) -> str:
    home = os.getenv("HOME", "")
    return f"~{path.removeprefix(home)}" if path.startswith(f"{home}/") else path


def _search_mail(query: str) -> list[FileHit]:
    if not query or query.startswith(("/", "~/")):
        return []
    if not places.has_index():  # Drafting needs none, and must not start its build.
        return []
    return find_files(query, limit=_RECEIVED_SHOWN, live=True, count=False).hits


def _on_disk(path: str) -> Candidate:
    folder, _, name = short_path(path).rpartition("/")
    return Candidate(key=path, name=name, origin=folder)


def _received(hit: FileHit) -> Candidate:
    return Candidate(key_of_received(hit.file.id), hit.file.name, origin=file_facts(hit))
