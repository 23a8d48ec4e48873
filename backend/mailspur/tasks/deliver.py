"""Handing a draft to Mail, to edit or to send."""

from __future__ import annotations

from pathlib import Path

from mailspur import disk, settings
from mailspur.drafts import folder
from mailspur.drafts.eml import Draft
from mailspur.errors import MailspurError, Notice
from mailspur.handoff.handouts import hand_out
from mailspur.handoff.system import open_item, run_script

SEND_CAVEAT = (
    "Mail rebuilds the message to send it: the text goes out marked as a quotation, without threading headers."
)
MAX_SCRIPTED_TEXT = 100_000  # Bytes. It travels as one argument.
MAX_SCRIPTED_FILES = 60  # Mail needs a second for each.

_TITLES_OF_SEND = {"send", "envoyer", "senden", "enviar", "invia", "verstuur"}


def open_draft(stored: folder.Stored) -> list[Notice]:
    """Show it in Mail, as the setting says. Returns what is left for the user to do."""
    mode = settings.HANDOFF.chosen()
    try:
        if mode == "compose":
            run_script("compose", "show", *_script_values(stored.draft))
        elif mode == "review":
            _open_viewer(stored.path)
        else:
            return _open_to_edit(stored.path)
    except MailspurError as error:
        raise MailspurError(error.code, error.message, f"{error.hint} The draft is kept at {stored.path}.") from error
    return []


def review(name: str, permission: settings.Switch = settings.ALLOW_SEND) -> folder.Stored:
    """The draft exactly as it would leave, if it may be sent at all."""
    if not permission.is_on():
        raise MailspurError(
            "sending_disabled", "Sending is turned off.", f"Send it from Mail, or set {permission.name}=1."
        )
    stored = folder.load(name)
    # With no subject, Mail would stop at a dialog.
    if not any(stored.draft.recipients.values()) or not stored.draft.subject:
        raise MailspurError("incomplete_draft", "The draft lacks a recipient or a subject.", "Finish it in Mail.")
    return stored


def send(name: str, digest: str, permission: settings.Switch = settings.ALLOW_SEND) -> folder.Stored:
    """Send once, if the file is still the one that was reviewed."""
    with disk.lock("drafts"):
        stored = review(name, permission)
        if digest != stored.digest:
            raise MailspurError("draft_changed", "The draft is not the one that was reviewed.", "Review it again.")
        run_script("compose", "send", *_script_values(stored.draft))
        return stored._replace(path=folder.file_as_sent(stored.path))


def _open_viewer(path: Path) -> None:
    open_item(str(path), "-a", "Mail")  # Another app may own `.eml`.


def _open_to_edit(path: Path) -> list[Notice]:
    titles = [title.strip() for title in settings.SEND_AGAIN.text().split(",") if title.strip()]
    if not titles or _TITLES_OF_SEND.intersection(map(str.lower, titles)):
        raise settings.SEND_AGAIN.invalid("the title of Send Again, never that of Send")
    try:
        windows = run_script("windows")
    except MailspurError as error:
        _open_viewer(path)
        return [_choose_it_yourself(titles, error)]
    _open_viewer(path)
    try:
        run_script("send-again", windows, *titles)
    except MailspurError as error:
        return [_choose_it_yourself(titles, error)]
    return []


def _choose_it_yourself(titles: list[str], cause: MailspurError) -> Notice:
    message = f"To edit the draft, choose Message ▸ {' / '.join(titles)} in Mail."
    return Notice(cause.code, message, f"{cause.message} {cause.hint}")


def _script_values(draft: Draft) -> list[str]:
    if len(draft.body.encode()) > MAX_SCRIPTED_TEXT or len(draft.attachments) > MAX_SCRIPTED_FILES:
        raise MailspurError(
            "draft_too_large",
            f"A script can give Mail at most {MAX_SCRIPTED_TEXT:,} bytes of text and {MAX_SCRIPTED_FILES} files.",
            f"Open the draft with {settings.HANDOFF.name}=edit.",
        )
    values = [draft.sender.address if draft.sender else "", draft.subject, draft.body.replace("\0", "")]
    for field, people in draft.recipients.items():
        values += [value for person in people for value in (field, person.address)]
    for name, data in draft.attachments:
        values += ["file", str(hand_out(name, data))]
    return values
