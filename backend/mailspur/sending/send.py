"""Reviewing a draft, and sending exactly that file, at most once."""

from __future__ import annotations

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from mailspur import settings
from mailspur.drafts import folder, names, senders
from mailspur.drafts.draft import StoredDraft, digest_of
from mailspur.drafts.eml import changing, reading, writing
from mailspur.errors import MailspurError, Notice
from mailspur.index.reader import is_restricted
from mailspur.sending import keychain, smtp
from mailspur.sending.outgoing import Outgoing, require_fit
from mailspur.sending.sent_mailbox import sent_mailbox
from mailspur.sending.servers import Login
from mailspur.system import locks
from mailspur.system.log import explain

CAVEAT = "macOS will ask before Mailspur may use the password. Choose Allow, never Always Allow."


@dataclass(frozen=True)
class Review:
    stored: StoredDraft
    warnings: list[Notice]
    obstacle: MailspurError | None  # Why it could not be sent, even once confirmed.

    @property
    def notices(self) -> list[Notice]:
        return [*self.warnings, self.obstacle] if self.obstacle else self.warnings


@dataclass(frozen=True)
class Sent:
    stored: StoredDraft
    notices: list[Notice]

    @property
    def is_filed(self) -> bool:
        return all(notice.code != "not_filed" for notice in self.notices)


def review(name: str, permission: settings.Switch) -> Review:
    """It reads no password, and makes no network request."""
    stored = _sendable(name, permission)
    draft = stored.draft
    warnings = stored.summary.notices + names.stranger_warnings(draft.everyone, or_why_not=True)
    if draft.unshown:
        cause = f"It also leaves with its {' and its '.join(draft.unshown)}, not shown here."
        warnings.append(Notice("unshown_parts", cause, "`draft open` shows it as it will be read."))
    try:
        with _nothing_sent():
            _sender_with_login(stored)
    except MailspurError as error:
        return Review(stored, warnings, error)
    return Review(stored, warnings, None)


def send(name: str, digest: str, permission: settings.Switch) -> Sent:
    stored = _confirmed(name, digest, permission)
    with _nothing_sent():
        sender = _sender_with_login(stored)
        login = keychain.read(sender)
    notices = []
    # The user may have taken a while to answer macOS, so the lock is taken only now.
    with locks.hold("drafts"):
        stored = _confirmed(name, digest, permission)
        _require_not_in_sent(stored, login)
        outgoing = Outgoing(stored)
        _submit(stored, sender, outgoing, login)
        try:
            stored = _put_away(stored)
        except (OSError, MailspurError) as error:  # An error would read as "not sent".
            cause = f"The message was sent, but its draft stays in the list. {explain(error)}"
            notices.append(Notice("not_put_away", cause, "Discard it."))
    return Sent(stored, notices + _file_copy(stored, outgoing, login))


def _sendable(name: str, permission: settings.Switch) -> StoredDraft:
    if not permission.is_on():
        raise MailspurError(
            "sending_disabled",
            "Sending is turned off.",
            f"Send it from Mail, with `draft open`, or set {permission.name}=1.",
        )
    stored = folder.load(name)
    draft = stored.draft
    with _nothing_sent():
        require_fit(stored)
    if not draft.everyone or not draft.subject:
        cause = "The draft lacks a recipient or a subject."
        raise MailspurError("incomplete_draft", cause, "Finish it with `draft edit`, or in Mail.")
    if is_restricted() and (
        not draft.sender or draft.sender.address.lower() not in senders.available()
    ):
        raise _no_sender()
    if stored.digest in folder.spent_messages():
        raise _already_sent("This very draft was sent before it was restored.")
    return stored


def _confirmed(name: str, digest: str, permission: settings.Switch) -> StoredDraft:
    stored = _sendable(name, permission)
    if digest == stored.digest:
        return stored
    doubts = stored.summary.doubts
    cause = doubts[0].message if doubts else "The draft is not the one that was reviewed."
    hint = f"{doubts[0].hint} Then review it again." if doubts else "Review it again."
    raise MailspurError("draft_changed", cause, hint)


def _sender_with_login(stored: StoredDraft) -> str:
    if not stored.draft.sender:
        raise _no_sender()
    address = stored.draft.sender.address
    if not keychain.has(address):
        raise keychain.no_login(address)
    return address


def _require_not_in_sent(stored: StoredDraft, login: Login) -> None:
    """Gmail would drop it without a word, and any other server would deliver it again."""
    is_there = False
    with suppress(MailspurError), sent_mailbox(login) as mailbox:  # Filing will say what is wrong.
        is_there = mailbox.holds(stored.draft.message_id)
    if is_there:
        raise _already_sent("The Sent mailbox has this message already.")


def _submit(stored: StoredDraft, sender: str, outgoing: Outgoing, login: Login) -> None:
    """While the outcome is unknown the file says so, which gives it another digest."""
    attempt = {reading.MAYBE_SENT: f"{writing.date_now()} ({secrets.token_hex(4)})"}
    try:
        with _nothing_sent(), smtp.logged_in(login.smtp, login.password) as submission:
            submission.offer(sender, outgoing.recipients, outgoing.message)
            folder.rewrite(stored.path, changing.with_headers(stored.data, attempt))
            try:
                submission.commit()
            except MailspurError:
                folder.rewrite(stored.path, stored.data)
                raise
    except smtp.UnknownOutcomeError as error:
        raise MailspurError(
            "maybe_sent",
            f"The message may have been sent: {login.smtp.host} never said ({error}).",
            "Look in Sent, or ask a recipient. To send it again, review the draft again.",
        ) from error


def _put_away(stored: StoredDraft) -> StoredDraft:
    """In this order, so that a crash between two steps cannot let it be sent again."""
    data = stored.data
    if stored.draft.maybe_sent:
        data = changing.with_headers(data, {reading.MAYBE_SENT: ""})
    folder.spend(digest_of(data))
    folder.rewrite(stored.path, data)
    return folder.read(folder.move_to_sent(stored.path))


def _file_copy(stored: StoredDraft, outgoing: Outgoing, login: Login) -> list[Notice]:
    try:
        with sent_mailbox(login) as mailbox:
            mailbox.file(outgoing.own_copy, stored.draft.message_id)
    except MailspurError as error:
        cause = f"The message was sent, but no copy could be filed in Sent. {error.message}"
        return [Notice("not_filed", cause, f"Do not send it again. It is kept at {stored.path}.")]
    with suppress(OSError), locks.hold("drafts"):
        folder.let_expire(stored.path)
    return []


@contextmanager
def _nothing_sent() -> Iterator[None]:
    try:
        yield
    except MailspurError as error:
        way_on = (
            "" if "draft open" in error.hint else " Or use `draft open`, and press Send in Mail."
        )
        raise MailspurError(
            error.code, error.message, f"Nothing was sent. {error.hint}{way_on}"
        ) from error


def _no_sender() -> MailspurError:
    cause = "The draft does not say which of your addresses it is from."
    return MailspurError("no_sender", cause, "Give it a sender with `draft edit`.")


def _already_sent(cause: str) -> MailspurError:
    hint = "Discard the draft. To send another like it, use `draft edit` or `draft open`."
    return MailspurError("already_sent", cause, hint)
