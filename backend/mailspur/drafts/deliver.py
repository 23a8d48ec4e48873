"""Handing a draft to Mail, to edit or to send."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from mailspur import settings
from mailspur.drafts import eml, folder, senders
from mailspur.drafts.draft import Draft, StoredDraft
from mailspur.errors import MailspurError, Notice
from mailspur.handoff import file_copies
from mailspur.handoff.apps import open_item, run_script
from mailspur.index.reader import is_restricted
from mailspur.system import locks

SEND_CAVEAT = (
    "Mail rebuilds the message to send it: the text goes out marked as a quotation, "
    "without threading headers."
)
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
            run_script("compose", "show", *_script_values(stored.draft))
        elif mode == "review":
            _open_viewer(stored.path)
        else:
            return _open_to_edit(stored)
    except MailspurError as error:
        raise MailspurError(
            error.code, error.message, f"{error.hint} The draft is kept at {stored.path}."
        ) from error
    return []


def review(name: str, permission: settings.Switch = settings.ALLOW_SEND) -> StoredDraft:
    """The draft exactly as it would leave, if it may be sent at all."""
    if not permission.is_on():
        raise MailspurError(
            "sending_disabled",
            "Sending is turned off.",
            f"Send it from Mail, or set {permission.name}=1.",
        )
    stored = folder.load(name)
    # With no subject, Mail would stop at a dialog.
    if not any(stored.draft.recipients.values()) or not stored.draft.subject:
        raise MailspurError(
            "incomplete_draft", "The draft lacks a recipient or a subject.", "Finish it in Mail."
        )
    if is_restricted():
        _require_known_sender(stored.draft)
    _require_scriptable(stored)
    return stored


def send(name: str, digest: str, permission: settings.Switch = settings.ALLOW_SEND) -> StoredDraft:
    """Send once, if the file is still the one that was reviewed."""
    with locks.hold("drafts"):
        stored = review(name, permission)
        if digest != stored.digest:
            raise MailspurError(
                "draft_changed", "The draft is not the one that was reviewed.", "Review it again."
            )
        run_script("compose", "send", *_script_values(stored.draft))
        return replace(stored, path=folder.file_as_sent(stored.path))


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


def _require_known_sender(draft: Draft) -> None:
    """Otherwise Mail sends from its default account, which an assistant may be kept from."""
    if not draft.sender or draft.sender.address.lower() not in senders.available():
        cause = "Mail would choose the account that this draft is sent from."
        raise MailspurError(
            "no_sender", cause, "Write it again with a sender, or send it from Mail."
        )


def _require_scriptable(stored: StoredDraft) -> None:
    """A script gives Mail only the people, the subject, a plain text and the files."""
    draft = stored.draft
    way_on = f"Open the draft with {settings.HANDOFF.set_to('edit')}."
    if extras := eml.beyond_a_draft(stored.data):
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
