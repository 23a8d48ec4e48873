"""Reviewing a draft, and sending exactly that file, at most once."""

from __future__ import annotations

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace

from mailspur import settings
from mailspur.drafts import folder, names, senders
from mailspur.drafts.draft import StoredDraft, digest_of
from mailspur.drafts.eml import changing, reading, writing
from mailspur.drafts.sent import file_sent_drafts
from mailspur.errors import MailspurError, Notice
from mailspur.index.reader import is_restricted
from mailspur.sending import keychain, smtp
from mailspur.sending.outgoing import Outgoing, require_fit
from mailspur.sending.sent_mailbox import sent_mailbox
from mailspur.sending.servers import Login
from mailspur.sync.freshness import catch_up
from mailspur.system import locks
from mailspur.system.log import explain

CAVEAT = "macOS will ask before Mailspur may use the password. Choose Allow, never Always Allow."
_SECONDS_FOR_A_SYNC = 10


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
    _require_allowed(permission)
    _notice_what_mail_sent()
    stored = _sendable(name)
    draft = stored.draft
    warnings = stored.summary.notices + names.stranger_warnings(draft.everyone, or_why_not=True)
    if draft.unshown:
        cause = f"It also leaves with its {' and its '.join(draft.unshown)}, not shown here."
        warnings.append(Notice("unshown_parts", cause, "`draft open` shows it as it will be read."))
    try:
        _sender_with_login(stored)
    except MailspurError as error:
        return Review(stored, warnings, error)
    return Review(stored, warnings, None)


def send(name: str, digest: str, permission: settings.Switch) -> Sent:
    _require_allowed(permission)
    _notice_what_mail_sent()
    stored = _confirmed(name, digest)
    with _nothing_sent():
        sender = _sender_with_login(stored)
        login = keychain.read(sender)
    notices = []
    # The user may have taken a while to answer macOS, so the lock is taken only now.
    with locks.hold("drafts"):
        stored = _confirmed(name, digest)
        _require_not_in_sent(stored, login)
        outgoing = Outgoing(stored)
        _submit(stored, sender, outgoing, login)
        try:
            stored = _put_away(stored)
        except (OSError, MailspurError) as error:  # An error would read as "not sent".
            cause = f"The message was sent, but its draft stays in the list. {explain(error)}"
            notices.append(Notice("not_put_away", cause, "Discard it."))
    return Sent(stored, notices + _file_copy(stored, outgoing, login))


def _require_allowed(permission: settings.Switch) -> None:
    if not permission.is_on():
        raise MailspurError(
            "sending_disabled",
            "Sending is turned off.",
            f"Send it from Mail, with `draft open`, or set {permission.name}=1.",
        )


def _notice_what_mail_sent() -> None:
    """The user may have pressed Send in Mail since the last sync."""
    with suppress(MailspurError):  # The review says so if there is no index.
        catch_up(_SECONDS_FOR_A_SYNC)
        file_sent_drafts(wait=True)


def _sendable(name: str) -> StoredDraft:
    if folder.is_filed_as_sent(name):
        raise _already_sent("It is among the sent drafts.", "`draft list --sent` shows them.")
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
        raise _already_sent("It was restored since.", "Discard it, or change it to send another.")
    return stored


def _confirmed(name: str, digest: str) -> StoredDraft:
    stored = _sendable(name)
    if digest in folder.spent_messages():
        raise _already_sent("The one now under its name is another.", "Review that one.")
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
        is_there = mailbox.holds("Message-ID", stored.draft.message_id)
    if not is_there:
        return
    if stored.draft.maybe_sent:
        _put_away(stored)
    raise _already_sent(
        "The Sent mailbox has its Message-ID.", "To send another, use `draft open`."
    )


def _submit(stored: StoredDraft, sender: str, outgoing: Outgoing, login: Login) -> None:
    """While the outcome is unknown the file says so, which gives it another digest."""
    # The random comment tells apart two attempts that are made in the same second.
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
    unmarked = folder.rewrite(stored.path, data)
    return replace(unmarked, path=folder.move_to_sent(stored.path))


def _file_copy(stored: StoredDraft, outgoing: Outgoing, login: Login) -> list[Notice]:
    try:
        with sent_mailbox(login) as mailbox:
            mailbox.file(outgoing)
    except (MailspurError, KeyboardInterrupt) as error:
        reason = str(error) or "That was interrupted."
        cause = f"The message was sent, but no copy could be filed in Sent. {reason}"
        return [Notice("not_filed", cause, f"Do not send it again. It is kept at {stored.path}.")]
    with suppress(OSError), locks.hold("drafts"):
        folder.let_expire(stored.path)
    return []


@contextmanager
def _nothing_sent() -> Iterator[None]:
    """For steps that cannot have sent anything. Their errors say so, and offer Mail instead."""
    try:
        yield
    except MailspurError as error:
        hint = f"Nothing was sent. {error.hint}"
        if "draft open" not in hint:
            hint += " Or use `draft open`, and press Send in Mail."
        raise MailspurError(error.code, error.message, hint) from error


def _no_sender() -> MailspurError:
    cause = "The draft does not say which of your addresses it is from."
    return MailspurError("no_sender", cause, "Give it one with `draft edit`, or use `draft open`.")


def _already_sent(evidence: str, hint: str) -> MailspurError:
    return MailspurError("already_sent", f"The draft has been sent already. {evidence}", hint)
