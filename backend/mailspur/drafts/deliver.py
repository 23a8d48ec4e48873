"""Handing a draft to Mail, where the user finishes it and presses Send."""

from __future__ import annotations

from pathlib import Path

from mailspur import settings
from mailspur.drafts.draft import Draft, StoredDraft
from mailspur.errors import MailspurError, Notice
from mailspur.handoff import file_copies
from mailspur.handoff.apps import open_item, run_script

MAX_SCRIPTED_TEXT = 100_000  # Bytes. It travels as one argument.
MAX_SCRIPTED_FILES = 60  # Mail needs a second for each.

# A click on one of these would send the draft, so none may be set as the title of Send Again.
TITLES_OF_SEND = {"send", "envoyer", "senden", "enviar", "invia", "verstuur"}


def open_draft(stored: StoredDraft) -> list[Notice]:
    """Show it in Mail, as the setting says. Returns what is left for the user to do."""
    mode = settings.HANDOFF.chosen()
    try:
        if mode == "compose":
            _require_scriptable(stored)
            run_script("compose", *_script_values(stored.draft))
        elif mode == "review":
            _open_viewer(stored.path)
        else:
            return stored.summary.doubts + _open_to_edit(stored)
    except MailspurError as error:
        raise MailspurError(
            error.code, error.message, f"{error.hint} The draft is kept at {stored.path}."
        ) from error
    return stored.summary.doubts


def send_again_titles() -> list[str]:
    return [title.strip() for title in settings.SEND_AGAIN.text().split(",") if title.strip()]


def _open_viewer(path: Path) -> None:
    open_item(str(path), "-a", "Mail")  # Another app may own `.eml`.


def _open_to_edit(stored: StoredDraft) -> list[Notice]:
    titles = send_again_titles()
    if not titles or TITLES_OF_SEND.intersection(map(str.lower, titles)):
        raise settings.SEND_AGAIN.invalid("the title of Send Again, never that of Send")
    # The script closes a viewer left from an earlier opening, which may show an older version.
    # The draft is then opened a second time.
    for _ in range(2):
        try:
            windows = run_script("windows")
        except MailspurError as error:
            _open_viewer(stored.path)
            return [_choose_it_yourself(titles, error)]
        _open_viewer(stored.path)
        try:
            outcome = run_script("send-again", windows, stored.draft.subject, *titles)
        except MailspurError as error:
            return [_choose_it_yourself(titles, error)]
        if outcome != "closed an old viewer":
            return []
    _open_viewer(stored.path)
    doubt = Notice(
        "unsure_window", "Mail had several windows with this subject.", "Close the others."
    )
    return [_choose_it_yourself(titles, doubt)]


def _choose_it_yourself(titles: list[str], cause: Notice) -> Notice:
    message = f"To edit the draft, choose Message ▸ {' / '.join(titles)} in Mail."
    return Notice(cause.code, message, f"{cause.message} {cause.hint}")


def _require_scriptable(stored: StoredDraft) -> None:
    """A script gives Mail only the people, the subject, a plain text and the files."""
    draft = stored.draft
    way_on = f"Open the draft with {settings.HANDOFF.set_to('edit')}."
    if extras := draft.unshown + (["signature"] if draft.signature else []):
        message = f"Mail would rebuild this draft without its {' or its '.join(extras)}."
        raise MailspurError("draft_too_rich", message, way_on)
    if len(draft.body.encode()) > MAX_SCRIPTED_TEXT or len(draft.attachments) > MAX_SCRIPTED_FILES:
        raise MailspurError(
            "draft_too_large",
            f"A script can give Mail at most {MAX_SCRIPTED_TEXT:,} bytes of text "
            f"and {MAX_SCRIPTED_FILES} files.",
            way_on,
        )


def _script_values(draft: Draft) -> list[str]:
    """In the order that the head of `compose.applescript` describes."""
    values = [
        str(draft.sender) if draft.sender else "",
        draft.subject,
        draft.body.replace("\0", ""),
    ]
    if draft.sender:
        values += ["from", draft.sender.address]
    for field, people in draft.recipients.items():
        for person in people:
            if person.name:
                values += ["name", person.name]
            values += [field, person.address]
    for file in draft.attachments:
        values += ["file", str(file_copies.asked_for().put(file.name, file.data))]
    return values
